"""The one redactor behind streams, files, logs and checkpoints."""

from __future__ import annotations

import os

from shield.detect.windows import REACH
from shield.model import BLOCK, Match
from shield.redact import views
from shield.redact.configured import ConfiguredValues
from shield.redact.marker import MAX_NAME, OPENING, find_markers, marker_name
from shield.redact.sources import Secrets, encode
from shield.redact.spans import Span, mask, mask_text, merge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from typing import TypeVar

    from shield.policy.schema import Policy
    from shield.redact.spans import Data
    from shield.redact.stream import Stream

    T = TypeVar("T")

WINDOW = 512 << 10
# A stretch this long beside or inside a marker is a secret in its own right.
_TELLING_SIZE = 20
# Up to this many spans, looking for a marker near each beats searching a whole window for one.
_FEW = 100
_ESCAPE = 0x1B


class Redactor:
    """Masks configured secrets and, unless `detect` is false, whatever would block a commit.

    `values` are secrets, or a mapping from name to secret. `env` names variables of `environ`, with globs.
    Secret-named variables are always included; pass `environ={}` for none. `notes` say what was asked
    for and cannot be masked; each is also issued as a warning. Safe to share between threads.
    """

    def __init__(
        self,
        values: Mapping[str, str | bytes] | Iterable[str | bytes] = (),
        *,
        env: Iterable[str] = (),
        env_files: Iterable[str | os.PathLike[str]] = (),
        environ: Mapping[str, str] | None = None,
        detect: bool = True,
    ) -> None:
        secrets = Secrets()
        secrets.add_all(values, env, env_files, os.environ if environ is None else environ)
        self._prepare(secrets, None, detect)
        for note in self.notes:
            import warnings

            warnings.warn(note, stacklevel=2)

    @classmethod
    def from_policy(
        cls,
        policy: Policy,
        root: str | None = None,
        *,
        env: Iterable[str] = (),
        env_files: Iterable[str | os.PathLike[str]] = (),
        environ: Mapping[str, str] | None = None,
        detect: bool = True,
        warnings: bool = False,
    ) -> Redactor:
        """With a policy's variables, files and rules. Its `notes` are left to the caller to show.

        The policy's files are relative to `root`: by default its repository, else the working folder.
        With `warnings`, doubtful values that would not block a commit are masked too.
        """
        root = root or os.path.dirname(policy.files.get("repository", ""))
        listed = [os.path.join(root, os.path.expanduser(path)) for path in policy.redact.env_files]
        secrets = Secrets()
        for path in listed:
            secrets.add_listed_env_file(path)
        secrets.add_all((), [*env, *policy.redact.env], env_files, os.environ if environ is None else environ)
        redactor = cls.__new__(cls)
        redactor._prepare(secrets, policy, detect, warnings)
        return redactor

    def _prepare(self, secrets: Secrets, policy: Policy | None, detect: bool, warnings: bool = False) -> None:
        from shield.detect.detector import Detector

        self.notes = list(dict.fromkeys(secrets.notes))
        self.env_files = secrets.files
        self.detects = detect
        self._masks_warnings = warnings
        self.configured = ConfiguredValues(secrets.names)
        self._names = set(secrets.names.values())
        self._detector = Detector(policy, self._in_decoded if secrets.names else None)

    def text(self, text: str) -> str:
        try:
            errors, data = "strict", text.encode()
        except UnicodeEncodeError:
            data = encode(text)
            errors = "surrogateescape"
            if data.decode("utf-8", errors) != text:
                errors, data = "surrogatepass", text.encode("utf-8", "surrogatepass")
        spans = self.spans(data)
        return mask_text(data, spans, errors) if spans else text

    def data(self, data: bytes) -> bytes:
        data = bytes(data)
        return mask(data, self.spans(data))

    def value(self, value: T) -> T:
        """A nested object with its text masked. What holds no secret is shared, and nothing is changed."""
        from shield.redact.objects import Copier

        copied: T = Copier(self).copy(value)
        return copied

    def stream(self) -> Stream:
        """A redactor for one stream of bytes that arrives in pieces."""
        from shield.redact.stream import Stream

        return Stream(self)

    def spans(self, data: bytes) -> list[Span]:
        """Where the secrets are, in order and without overlaps."""
        return self.window_spans(data) if len(data) <= 2 * WINDOW else list(self.each_span(data))

    def is_plainly_clean(self, text: str) -> bool:
        """The shortest way to clear a log line. If it is not cleared, `text` has to decide."""
        if "\0" in text or "\x1b" in text or "0000" in text or len(text) >= views.SHORT:
            return self.text(text) is text
        data = encode(text)
        return not (self._detector.find(data) or self.configured.find(data))

    def each_span(self, data: Data) -> Iterator[Span]:
        """The same, with only a window's worth of text and of spans in memory."""
        found: list[Span] = []
        overlap = self.overlap
        for start in range(0, len(data), WINDOW):
            base = max(start - overlap, 0)
            yield from (span for span in found if span.end <= base)
            found = [span for span in found if span.end > base]
            for span in self.window_spans(data[base : start + WINDOW + overlap]):
                # What lies wholly in an overlap is left to the window that sees all around it.
                if base + span.end > start and base + span.start < start + WINDOW:
                    found.append(span.at(base + span.start, base + span.end))
            found = merge(found)
        yield from found

    @property
    def overlap(self) -> int:
        """What neighbouring windows share, and so the longest spelling that is sure to be seen whole."""
        return max(REACH, 4 * self.configured.longest)

    def detected(self, text: bytes) -> list[Span]:
        """The detector's share of `spans`, for one window. It is the slower one, and can be done ahead."""
        if _ESCAPE in text:
            return views.in_colour(text, lambda plain: self._unmasked(plain, self._detected_as_is(plain)))
        return self._detected_as_is(text)

    def window_spans(self, text: bytes, detected: list[Span] | None = None) -> list[Span]:
        """The spans of one window, of which the detector's share may be known already."""
        spans = self._with_configured(text, self.detected(text) if detected is None else detected)
        if 0 in text:
            spans += views.in_wide_text(text, self._in_view)
        if _ESCAPE in text:
            spans += views.in_colour(text, self._in_uncoloured)
        return self._unmasked(text, spans) if spans else spans

    def _detected_as_is(self, text: bytes) -> list[Span]:
        spans = []
        for match in self._detector.find(text) if self.detects or self._names else ():
            configured = match.rule in self._names
            if configured or (self.detects and (match.level == BLOCK or self._masks_warnings)):
                verbatim = text[match.start : match.end] == match.value
                spans.append(Span(match.start, match.end, match.rule, configured, verbatim))
        return spans

    def _with_configured(self, text: bytes, detected: list[Span]) -> list[Span]:
        spans = self.configured.find(text)
        if detected:
            # Decoding finds most configured values a second time, with a slightly different start.
            known = {(span.name, span.end) for span in spans}
            spans += [span for span in detected if (span.name, span.end) not in known]
        return spans + views.in_dumps(text, self._in_view)

    def _in_view(self, view: bytes) -> list[Span]:
        """The spans in a simplified copy of a window."""
        return self._unmasked(view, self._with_configured(view, self.detected(view)))

    def _in_uncoloured(self, plain: bytes) -> list[Span]:
        return self._unmasked(plain, self._with_configured(plain, []))

    def _unmasked(self, text: bytes, spans: list[Span]) -> list[Span]:
        if len(spans) < _FEW or OPENING in text:
            spans = [span for span in spans if not self._is_masked(text, span)]
        return merge(spans)

    def _in_decoded(self, decoded: bytes) -> list[Match]:
        """Configured values in what the detector has decoded: base64 of base64, say."""
        spans = self.configured.find(decoded)
        return [
            Match(span.name, BLOCK, span.start, span.end, decoded[span.start : span.end]) for span in spans
        ]

    def _is_masked(self, text: bytes, span: Span) -> bool:
        """Whether the span is only an earlier marker, so that redacting twice changes nothing."""
        margin = len(OPENING) + MAX_NAME
        size = unmarked = span.end - span.start
        for start, end in find_markers(text, max(span.start - margin, 0), span.end + margin):
            name = text[start + len(OPENING) : end - 1].decode()
            if start + len(OPENING) <= span.start and span.end < end:
                if size == len(name) or size >= _TELLING_SIZE:  # a secret dressed up as a marker?
                    return name in map(marker_name, self._names) or bool(self._detector.describe(name))
                return True
            unmarked -= max(min(end, span.end) - max(start, span.start), 0)
        if span.configured and span.verbatim and OPENING in text[span.start : span.end]:
            return unmarked == 0
        return unmarked < size and unmarked - text.count(b"*", span.start, span.end) < _TELLING_SIZE
