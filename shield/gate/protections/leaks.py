"""Secrets in what a call sends, or writes to a file that git does not ignore."""

from __future__ import annotations

import os

from shield.gate import marks, paths
from shield.gate.effects import APPEND, REPLACE, Refusal
from shield.gate.refusals import past_limit, secret_shown
from shield.git.repository import find_root

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from shield.gate.effects import Effects, Write
    from shield.gate.scene import Scene
    from shield.model import Verdict

SECRET_SEND = "secret-send"
_WINDOW, _OVERLAP = 1 << 20, 16 << 10
# Shorter text cannot hold a secret, and is not worth loading the detector for.
_MIN_TEXT = 12
_MAX_SENT_BYTES = 256 << 20


def first_secret(scene: Scene, texts: Iterable[str]) -> str | None:
    """The rule of the first secret in any of the texts."""
    for text in texts:
        for start in range(0, len(text), _WINDOW):
            if found := scene.secrets(text[start : start + _WINDOW + _OVERLAP]):
                return found[0].rule
    return None


def check_sent_secrets(scene: Scene, effects: Effects) -> None:
    texts = dict.fromkeys([scene.call.command, *effects.sends])
    rule = (
        first_secret(scene, texts)
        or _configured_secret(scene, texts)
        or first_secret(scene, _sent_files(effects))
    )
    if rule:
        raise Refusal(
            SECRET_SEND,
            f"This call would send a secret ({rule}) off this machine. Leave the value out. "
            'To sign in, refer to a variable in a header, as in "Authorization: Bearer $TOKEN".',
        )


def _configured_secret(scene: Scene, texts: Iterable[str]) -> str | None:
    """A secret variable whose value is spelled out, whatever it looks like."""
    from shield.gate.protections.variables import is_secret

    whole = "\n".join(texts)
    for name, value in [*scene.environ.items(), *_listed_values(scene)]:
        if len(value) >= _MIN_TEXT and value in whole and is_secret(scene, name, value):
            return f"the value of {name}"
    return None


def _listed_values(scene: Scene) -> Iterator[tuple[str, str]]:
    """The variables of the policy's `env_files`."""
    for file in scene.policy.redact.env_files:
        from shield.redact.sources import Secrets

        secrets = Secrets()
        secrets.add_listed_env_file(paths.absolute(file, scene.root, scene.home))
        yield from ((name, value.decode("utf-8", "replace")) for value, name in secrets.names.items())


def _sent_files(effects: Effects) -> Iterator[str]:
    total = 0
    for read in effects.reads:
        for path in (read.below() if read.below else [read.path]) if read.sent else ():
            text = paths.text_of(path)
            total += len(text)
            if total > _MAX_SENT_BYTES or (len(text) > 1 and text.endswith(marks.UNKNOWN)):
                effects.unchecked = "what it sends is too large to scan"
                return
            yield text
    if any(read.sent for read in effects.reads):
        sent = {os.path.normpath(read.path) for read in effects.reads if read.sent}
        yield from (write.text for write in effects.writes if os.path.normpath(write.path) in sent)


def check_written_secrets(scene: Scene, effects: Effects) -> list[str]:
    """Gives the causes of the files whose new text is clean."""
    cleared = []
    for write in effects.writes:
        if write.kind not in (REPLACE, APPEND) or not (write.text or write.source or write.hints):
            continue
        path = paths.resolve(marks.known_part(write.path), effects.links)
        if names := marks.secrets_in(write.text + "".join(write.hints)):
            from shield.gate.git_queries import is_ignored
            from shield.gate.protections.sensitive import SensitiveFiles

            if not (SensitiveFiles(scene).kind(path, stored=True) and is_ignored(path)):
                raise secret_shown(names[0], "copy to a file")
        cause = f"secret-write:{scene.shown(path)}"
        verdict = judge_write(scene, write, path)
        if verdict and verdict.blocking and _is_new_to_git(write, path):
            from shield.report.text import render

            raise Refusal(
                cause,
                f"{render(verdict)}Keep secrets in a file that git ignores, such as .env.",
            )
        cleared.append(cause)
    return cleared


def _is_new_to_git(write: Write, path: str) -> bool:
    """Whether the write puts its text where git would see it, from somewhere that git did not."""
    from shield.gate.git_queries import is_ignored

    if is_ignored(path):
        return False
    source = write.source and os.path.realpath(write.source)
    return not source or find_root(source) != find_root(path) or is_ignored(source)


def judge_write(scene: Scene, write: Write, path: str) -> Verdict | None:
    """The verdict on the text that a write adds to a file. None if it plainly adds no secret."""
    root = find_root(path)
    name = paths.relative(path, root or os.path.dirname(path))
    text = paths.text_of(write.source) if write.source else write.text
    if len(text) > paths.MAX_FILE_BYTES + 1:
        raise past_limit(f"a write of more than {paths.MAX_FILE_BYTES >> 20} MiB")
    hints = "\n".join(write.hints) if not marks.is_known(text) else ""
    new = marks.encode(marks.known_part(text, "$X"))
    if len(new) + len(hints) < _MIN_TEXT:
        return None
    old = paths.content_of(path) or b""
    if hints:
        # A secret that the file has already is more likely what a script takes out than what it puts in.
        hinted = [match for match in scene.secrets(hints, name) if match.value not in old]
        new += b"\n" + marks.encode(marks.known_part(hints, "$X")) if hinted else b""
    if len(new) <= _WINDOW and not write.source and not scene.matches(new, name):
        return None
    from shield.guard.edit import check_edit

    if write.kind == APPEND:
        new = old + b"\n" * (not old.endswith(b"\n") and bool(old)) + new
    verdict = check_edit(root, name, old, new, scene.call.runtime)
    # Making `.env` from its template is everyday work; committing it is what the path rules stop.
    verdict.findings = [finding for finding in verdict.findings if finding.line is not None]
    return verdict
