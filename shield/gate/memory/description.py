"""What the gate keeps of a call, in the audit log and in its own state."""

from __future__ import annotations

import os

from shield.gate.memory.plain import is_plain
from shield.redact.marker import OPENING, marker
from shield.redact.names import is_secret_name
from shield.redact.parts import url_passwords
from shield.redact.sources import encode

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.gate.call import Decision, ToolCall
    from shield.policy.schema import Policy

# Only the start of a text is kept, and this is more than the longest secret that could begin there.
_READ = 80_000
_KEPT = 1900
_MASK = marker("password").decode()


def describe(call: ToolCall, decision: Decision, policy: Policy) -> dict[str, str]:
    """Who wanted to do what and where, and why it was stopped; redacted. File contents are never kept."""
    # After an error the policy may be unread, and with it which values are secret.
    subject = "" if decision.cause == "error" else _subject(call)[:_READ]
    fields = {"tool": call.tool, "call": subject, "cause": decision.cause, "reason": decision.reason}
    if decision.cause or not is_plain(subject.removeprefix(call.cwd + os.sep), policy):
        from shield.redact.redactor import Redactor

        redactor = Redactor.from_policy(policy, warnings=True)
        fields = {name: redactor.text(text) for name, text in fields.items()}
        fields["call"] = _cut(_without_passwords(fields["call"]))
    return {
        "runtime": call.runtime,
        "session": call.session,
        "repository": call.workspace or call.cwd,
    } | fields


def _subject(call: ToolCall) -> str:
    paths = [path for change in call.changes for path in (change.path, change.move_to) if path]
    return call.command or " ".join(filter(None, [call.pattern, *call.paths, *paths, *call.urls]))


def _without_passwords(command: str) -> str:
    """Mask what stands where a password goes. One that is a plain word gives the detector no sign."""
    words = command.split(" ")
    for index, (before, word) in enumerate(zip(["", *words], words, strict=False)):
        name, equals, _ = word.partition("=")
        if OPENING.decode() in word:
            continue
        if before.startswith("--") and "=" not in before and is_secret_name(before) and word[:1] != "-":
            words[index] = _MASK
        elif equals and is_secret_name(name):
            words[index] = f"{name}={_MASK}"
        elif before in ("-u", "--user") and ":" in word:
            words[index] = f"{word.partition(':')[0]}:{_MASK}"
        elif "://" in word:
            for password in url_passwords(encode(word)):
                words[index] = words[index].replace(f":{password.decode(errors='replace')}@", f":{_MASK}@")
    return " ".join(words)


def _cut(text: str) -> str:
    return text if len(text) <= _KEPT else f"{text[:_KEPT]} ... (cut short)"
