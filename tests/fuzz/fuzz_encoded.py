"""Whatever is found in decoded text gets a span inside the text that was decoded."""

import base64
import gzip

from shield.detect.catalog import load_catalog
from shield.detect.encoded.reveal import reveal
from shield.model import BLOCK, Match

_TEXT = b"some words that are long enough to be decoded, and wrapped over lines"
SEEDS = [
    base64.encodebytes(_TEXT),
    base64.b64encode(_TEXT.decode().encode("utf-16-le")),
    base64.b64encode(gzip.compress(_TEXT, mtime=0)),
    _TEXT.hex().encode() + b"\n" + _TEXT.hex(" ").encode(),
    rb"\u0061bcdefghij \\\"a\n%2541 &amp;quot; &#x1F600; &#9999999; \141 \ud800",
]


def _pieces(decoded):
    size = len(decoded)
    spans = [(0, size), (0, 1), (size - 1, size), (size // 3, size // 2 + 1)]
    return [Match("rule", BLOCK, start, end, decoded[start:end]) for start, end in spans if size]


def check(data):
    catalog = load_catalog()
    first = catalog.first_encoded_trigger
    hits = [(index - first, end) for index, end in catalog.engine.hits(data) if index >= first]
    for match in reveal(data, hits, _pieces):
        assert 0 <= match.start < match.end <= len(data)
