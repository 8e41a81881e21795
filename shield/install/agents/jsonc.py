"""Editing JSON with comments in place. `remove` undoes `append` to the byte, and nothing else moves."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

MAX_DEPTH = 100

Path = tuple[str | int, ...]

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
_FILLER = re.compile(rf"(?:[ \t\r\n]+|{_COMMENT.pattern}|\A\ufeff)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\]|\\.)*+"|[\w.+-]+')
_INDENT = re.compile(r'^[ \t]+(?=")', re.MULTILINE)
_CLOSERS = {"{": "}", "[": "]"}
_SPACE = " \t\r\n"


class JsoncError(ValueError):
    """Names the place and the cause, and quotes none of the text."""

    def __init__(self, text: str, position: int, cause: str) -> None:
        line = text.count("\n", 0, position) + 1
        super().__init__(f"line {line}: {cause}")


@dataclass
class Node:
    value: Any
    start: int
    end: int
    # Of keys that repeat, the last counts; `members` lists them all.
    children: dict[str | int, Node] = field(default_factory=dict)
    members: list[Node] = field(default_factory=list)
    # As a member: where its key starts, and where the comma after it is.
    lead: int = 0
    comma: int | None = None


def parse(text: str) -> Node:
    root = _value(text, _skip(text, 0), 0)
    if (rest := _skip(text, root.end)) < len(text):
        raise JsoncError(text, rest, "text after the end")
    return root


def find(root: Node, path: Path) -> Node | None:
    node: Node | None = root
    for step in path:
        node = node and node.children.get(step)
    return node


def interior(text: str, path: Path) -> str:
    """What stands between a container's brackets."""
    node = _existing(text, path)
    return text[node.start + 1 : node.end - 1]


def with_interior(text: str, path: Path, content: str) -> str:
    node = _existing(text, path)
    return text[: node.start + 1] + content + text[node.end - 1 :]


def append(text: str, path: Path, key: str | None, value: object) -> str:
    """Add a last member to an object, or to an array if `key` is None, in the file's own layout."""
    container = _existing(text, path)
    newline = "\r\n" if "\r\n" in text else "\n"
    step = found[0] if (found := _INDENT.search(text)) else "  "
    margin = newline + step * len(path)
    member = ("" if key is None else f"{json.dumps(key)}: ") + json.dumps(value, indent=step)
    member = ("\n" + member).replace("\n", margin + step)
    closer = container.end - 1
    place = len(text[:closer].rstrip(_SPACE))
    if place == container.start + 1:
        return text[:place] + member + margin + text[closer:]
    head = text[:place]
    if container.members:
        last = container.members[-1]
        if last.comma is None:
            head = f"{head[: last.end]},{head[last.end :]}"
        else:
            member += ","
    return head + member + text[place:]


def remove(text: str, path: Path) -> str:
    container, member = _existing(text, path[:-1]), _existing(text, path)
    before = [sibling for sibling in container.members if sibling.start < member.start]
    comma_before = before[-1].comma if before else None
    head, tail = text[: member.lead], text[member.end :]
    if member.comma is not None:
        tail = text[member.end : member.comma] + text[member.comma + 1 :]
    elif comma_before is not None:
        head = head[:comma_before] + head[comma_before + 1 :]
    # The member's line break goes too, unless it is all that ends a comment before it.
    comments = _COMMENT.findall(text, before[-1].end if before else container.start, member.lead)
    if not (comments and comments[-1].startswith("//")) or tail.lstrip(" \t\r").startswith("\n"):
        head = head.rstrip(_SPACE)
    return head + tail


def _existing(text: str, path: Path) -> Node:
    if node := find(parse(text), path):
        return node
    raise KeyError(path)


def _skip(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _value(text: str, start: int, depth: int) -> Node:
    if text[start : start + 1] in _CLOSERS:
        return _container(text, start, depth + 1)
    token = _SCALAR.match(text, start)
    try:
        return Node(json.loads(token[0] if token else ""), start, token.end() if token else start)
    except ValueError:
        raise JsoncError(text, start, "expected a value") from None


def _container(text: str, start: int, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise JsoncError(text, start, f"nested more than {MAX_DEPTH} deep")
    closer = _CLOSERS[text[start]]
    node = Node(None, start, start)
    position = _skip(text, start + 1)
    while not text.startswith(closer, position):
        if node.members and node.members[-1].comma is None:
            raise JsoncError(text, position, f"expected `,` or `{closer}`")
        key, value_start = _key(text, position) if closer == "}" else (len(node.members), position)
        member = node.children[key] = _value(text, value_start, depth)
        node.members.append(member)
        member.lead, position = position, _skip(text, member.end)
        if text.startswith(",", position):
            member.comma, position = position, _skip(text, position + 1)
    values = {key: child.value for key, child in node.children.items()}
    node.value, node.end = values if closer == "}" else list(values.values()), position + 1
    return node


def _key(text: str, start: int) -> tuple[str | int, int]:
    """A member's name, and where its value starts."""
    if not text.startswith('"', start):
        raise JsoncError(text, start, "expected a name in double quotes")
    name = _value(text, start, 0)
    colon = _skip(text, name.end)
    if not text.startswith(":", colon):
        raise JsoncError(text, colon, "expected `:`")
    return name.value, _skip(text, colon + 1)
