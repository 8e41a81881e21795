"""The settings editor: it reads JSON as `json` does, and removing undoes appending."""

import json

from shield.install.agents import jsonc


def check(data: bytes) -> None:
    text = data.decode("utf-8", "surrogateescape")
    try:
        root = jsonc.parse(text)
    except jsonc.JsoncError:
        return
    try:
        assert json.dumps(json.loads(text)) == json.dumps(root.value)
    except json.JSONDecodeError:
        pass  # comments, a trailing comma or a byte order mark
    if not isinstance(root.value, dict | list) or "added" in root.children:
        return
    key = "added" if isinstance(root.value, dict) else None
    path = (key or len(root.value),)
    longer = jsonc.append(text, (), key, {"a": [1]})
    assert jsonc.find(jsonc.parse(longer), path).value == {"a": [1]}
    restored = jsonc.remove(longer, path)
    assert restored == text or not jsonc.interior(text, ()).strip()
    assert json.dumps(jsonc.parse(restored).value) == json.dumps(root.value)
    for member in root.children:
        assert len(jsonc.parse(jsonc.remove(text, (member,))).members) == len(root.members) - 1
