"""The runtime-neutral model of a tool call, and of the gate's answer to it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

# Actions. ALLOW vouches for a call, and so skips a runtime's own prompt; NONE only raises no objection.
ALLOW, ASK, DENY, NONE = "allow", "ask", "deny", "none"

# Risk grades, mildest first.
SAFE, LOW, HIGH, UNKNOWN = RISKS = ("safe", "low", "high", "unknown")


class FileChange:
    """What a tool proposes to do to one file.

    `content` is the whole new text. `edits` are (old, new) replacements in the present text; an
    empty `old` only adds `new`, which suits a patch's added lines. `move_to` renames the file.
    """

    __slots__ = ("content", "delete", "edits", "move_to", "path")

    def __init__(
        self,
        path: str,
        *,
        content: str | None = None,
        edits: Sequence[tuple[str, str]] = (),
        delete: bool = False,
        move_to: str | None = None,
    ) -> None:
        self.path = path
        self.content = content
        self.edits = edits
        self.delete = delete
        self.move_to = move_to


class ToolCall:
    """One call that an agent wants to make.

    `tool` is named as in Claude Code: Bash, PowerShell, Read, Write, Edit, Grep, Glob, WebFetch,
    WebSearch, `mcp__server__tool`, or any other name. Relative paths start at `cwd`.

    - `workspace`: the project folder the agent was started in; by default the repository of `cwd`.
    - `command`: the shell text of Bash or PowerShell.
    - `paths`: what Read reads (globs too), or where Grep and Glob search.
    - `changes`: what Write and Edit propose.
    - `pattern`, `globs`: a search's expression and file filters (`!` excludes).
    - `names_only`: the search prints file names or counts, not lines.
    - `urls`: what WebFetch fetches.
    - `raw`: the tool's input as the runtime gave it.
    - `has_prompts`: the runtime asks its user for permission by itself.
    - `scratch`: the runtime's own folders, which the agent may write to.
    - `origin`: which installed hook delivered the call.
    """

    __slots__ = (
        "changes",
        "command",
        "cwd",
        "globs",
        "has_prompts",
        "names_only",
        "origin",
        "paths",
        "pattern",
        "raw",
        "runtime",
        "scratch",
        "session",
        "tool",
        "urls",
        "workspace",
    )

    def __init__(
        self,
        tool: str,
        *,
        cwd: str,
        workspace: str | None = None,
        session: str = "",
        runtime: str = "api",
        command: str = "",
        paths: Sequence[str] = (),
        changes: Sequence[FileChange] = (),
        pattern: str = "",
        globs: Sequence[str] = (),
        names_only: bool = False,
        urls: Sequence[str] = (),
        raw: Mapping[str, object] | None = None,
        has_prompts: bool = False,
        scratch: Sequence[str] = (),
        origin: str = "",
    ) -> None:
        self.tool = tool
        self.cwd = cwd
        self.workspace = workspace
        self.session = session
        self.runtime = runtime
        self.command = command
        self.paths = paths
        self.changes = changes
        self.pattern = pattern
        self.globs = globs
        self.names_only = names_only
        self.urls = urls
        self.raw = raw or {}
        self.has_prompts = has_prompts
        self.scratch = scratch
        self.origin = origin


class Decision:
    """The gate's answer.

    - `reason`: for the agent or the person asked; it holds no secret.
    - `cause`: a stable key, `kind` or `kind:detail`, equal for blocks that have the same cause.
    - `risk`: the call's grade; anything but SAFE may change or ship something.
    - `cleared`: causes that this call was checked for and is free of, such as a clean commit's.
    """

    __slots__ = ("action", "cause", "cleared", "reason", "risk")

    def __init__(
        self,
        action: str,
        reason: str = "",
        cause: str = "",
        risk: str = UNKNOWN,
        cleared: Sequence[str] = (),
    ) -> None:
        self.action = action
        self.reason = reason
        self.cause = cause
        self.risk = risk
        self.cleared = cleared

    def __repr__(self) -> str:
        return f"Decision({self.action!r}, {self.reason!r}, {self.cause!r}, {self.risk!r})"
