"""The denials that several analysers share."""

from __future__ import annotations

from shield.gate.effects import Refusal

HOOK_SKIP, SELF_PROTECT, UNREADABLE = "hook-skip", "self-protect", "unreadable"


def hook_skip(what: str) -> Refusal:
    return Refusal(
        HOOK_SKIP,
        f"{what} would get around git's hooks. Use plain `git commit` and `git push`. "
        "If a hook blocks, fix what it reports, or ask a person.",
    )


def people_only(what: str) -> Refusal:
    return Refusal(
        SELF_PROTECT,
        f"{what} would change or weaken the guard, which only a person may do. "
        "Say what you need and why, and ask a person to do it in their own terminal.",
    )


def secret_shown(name: str, how: str = "print") -> Refusal:
    return Refusal(
        f"secret-env:{name}",
        f"This would {how} the secret {name}. Let the program that needs it read it from the environment. "
        'To see whether a variable is set, use `test -n "$NAME"`; to see others, name them one by one.',
    )


def past_limit(what: str) -> Refusal:
    return Refusal(UNREADABLE, f"Shield cannot check {what}. Split it into smaller, plainer calls.")
