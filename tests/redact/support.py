"""Made-up secrets, and the ways in which software spells a value."""

import base64
import html
import itertools
import json
import random
import shlex
import string
import urllib.parse

MARKER = "[REDACTED:S]"

ESCAPERS = {
    "json": lambda text: json.dumps(text)[1:-1],
    "json-utf8": lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    "json-php": lambda text: json.dumps(text)[1:-1].replace("/", "\\/"),
    "json-go": lambda text: json.dumps(text)[1:-1].replace("&", "\\u0026").replace("<", "\\u003c"),
    "repr": lambda text: repr(text)[1:-1],
    "bytes-repr": lambda text: repr(text.encode())[2:-1],
    "shell": shlex.quote,
    "shell-trace": lambda text: text.replace("'", "'\\''"),
    "shell-backslash": lambda text: "".join(f"\\{c}" if c in " !\"#$&'()*;<>?[\\]`{|}" else c for c in text),
    "make": lambda text: text.replace("$", "$$"),
    "sql": lambda text: text.replace("'", "''"),
    "csv": lambda text: text.replace('"', '""'),
    "percent": lambda text: urllib.parse.quote(text, safe=""),
    "form": urllib.parse.quote_plus,
    "html": html.escape,
    "html-numeric": lambda text: "".join(c if c.isalnum() and c.isascii() else f"&#{ord(c)};" for c in text),
}


def made_up(size, seed=0, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(seed).choices(alphabet, k=size))


def b64(data):
    return base64.b64encode(data if isinstance(data, bytes) else data.encode()).decode()


def streamed(redactor, chunks, pauses=True):
    stream = redactor.stream()
    return (
        b"".join(stream.feed(chunk) + (stream.flush() if pauses else b"") for chunk in chunks)
        + stream.close()
    )


def split(data, cuts):
    edges = [0, *sorted(cut % (len(data) + 1) for cut in cuts), len(data)]
    return [data[start:end] for start, end in itertools.pairwise(edges)]


def dumped(data, style="xxd"):
    """A hex dump as `xxd`, `hexdump -C` or `od -tx1` prints it."""
    lines = []
    for start in range(0, len(data), 16):
        row = data[start : start + 16]
        shown = "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)
        lines.append(
            {
                "xxd": f"{start:08x}: {row.hex(' ', -2):39}  {shown}\n",
                "hexdump": f"{start:08x}  {row[:8].hex(' '):23}  {row[8:].hex(' '):23}  |{shown}|\n",
                "od": f"{start:07o} {row.hex(' ')}\n",
            }[style]
        )
    return "".join(lines)
