"""A verdict for a person or an agent: what was found, where, and the next step."""

from __future__ import annotations

from shield.model import BLOCK, UNSCANNED
from shield.report.advice import next_steps
from shield.terminal import printable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from shield.model import Finding, Verdict

# A hook's message has to fit an agent's attention. A scan lists everything.
_MOST_IN_A_HOOK = 15
_ACTIONS = {"commit": "commit", "push": "push", "receive": "push", "edit": "edit"}
_RED, _YELLOW, _BOLD, _DIM = "1;31", "1;33", "1", "2"


def render(verdict: Verdict, colour: bool = False, complete: bool = False) -> str:
    """Empty if there is nothing to say. `complete` lists every finding, and also says when there are none."""

    def paint(style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if colour else text

    if not verdict.findings and not complete:
        return ""
    stopped = bool(verdict.blocking) and not verdict.overridden
    style = _RED if stopped else _YELLOW if verdict.findings else _BOLD
    lines = [paint(style, f"shield: {_headline(verdict, complete)}")]
    ordered = sorted(verdict.findings, key=lambda finding: finding.level != BLOCK)
    shown = ordered if complete else ordered[:_MOST_IN_A_HOOK]
    for finding in shown:
        blocks = finding.level == BLOCK and not verdict.overridden
        level = paint(_RED, "block") if blocks else paint(_YELLOW, "warn ")
        what = f"{finding.title} [{finding.rule}]" + (f": {finding.why}" if finding.why else "")
        lines += ["", f"{level} {paint(_BOLD, printable(_place(finding)))}  {printable(what)}"]
        if finding.excerpt:
            lines.append(f"      {printable(finding.excerpt)}")
        if finding.revoke and finding.commit:
            lines.append(f"      revoke: {printable(finding.revoke)}")
        lines.append(paint(_DIM, f"      fingerprint {finding.fingerprint}"))
    if len(shown) < len(ordered):
        lines += ["", f"and {len(ordered) - len(shown)} more; `shield scan` lists all"]
    if steps := next_steps(verdict):
        lines += ["", *map(printable, steps)]
    lines += [paint(_DIM, printable(note)) for note in verdict.notes]
    return "\n".join(lines) + "\n"


def _place(finding: Finding) -> str:
    place = finding.path if finding.line is None else f"{finding.path}:{finding.line}"
    if not finding.commit:
        return place
    return f"{place} in {'tag' if finding.path.startswith('<tag') else 'commit'} {finding.commit[:12]}"


def _headline(verdict: Verdict, is_scan: bool) -> str:
    unread = sum(finding.rule == UNSCANNED for finding in verdict.blocking)
    counts = {
        "finding": len(verdict.blocking) - unread,
        "unread part": unread,
        "warning": len(verdict.findings) - len(verdict.blocking),
        "excused finding": len(verdict.excused),
    }
    summary = ", ".join(f"{count} {noun}{'s' * (count != 1)}" for noun, count in counts.items() if count)
    if not verdict.blocking:
        return f"nothing blocks: {summary}" if summary else "no secrets found"
    action = _ACTIONS.get(verdict.operation)
    if verdict.overridden:
        return f"warning: this {action} goes through with {summary}"
    return f"{action} blocked: {summary}" if action and not is_scan else f"blocked: {summary}"
