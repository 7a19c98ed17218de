"""Opens Tiled's XML and JSON files, and reads either through one interface.

A value is checked only when it is asked for, so nothing that solids do not need can stop a map.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ... import _checks as checks

MOST_BYTES = 20_000_000  # in a file, also once its XML entities are expanded
_BEFORE_THE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and white space


class Node:
    """An XML element or a JSON object. Paths in it are relative to `folder`."""

    def __init__(self, raw: Element | dict[str, Any], folder: Path) -> None:
        self.raw, self.folder = raw, folder

    @property
    def kind(self) -> object:
        return self.raw.tag if isinstance(self.raw, Element) else self.raw.get("type")

    def has(self, key: str) -> bool:
        return self.raw.get(key) not in (None, "")

    def text(self, key: str) -> str:
        value = self.raw.get(key)
        if isinstance(value, list | dict):
            raise ValueError(f"{key} must be text.")
        return "" if value is None else str(value)

    def choice(self, key: str, *options: str) -> str:
        """The first option is the default."""
        value = self.text(key) or options[0]
        if value not in options:
            known = ", ".join(map(repr, options))
            raise ValueError(f"{key} is {checks.brief(value)}, but must be one of {known}.")
        return value

    def number(self, key: str, default: float = 0) -> float:
        return to_number(key, self.raw.get(key)) if self.has(key) else default

    def whole(self, key: str, default: int = 0) -> int:
        value = self.number(key, default)
        if value != int(value):
            raise ValueError(f"{key} must be a whole number, not {value}.")
        return int(value)

    def pair(self, x: str, y: str, default: complex = 0) -> complex:
        return complex(self.number(x, default.real), self.number(y, default.imag))

    def path(self, key: str) -> Path:
        """A backslash is taken as Windows' separator everywhere."""
        return self.folder / self.text(key).replace("\\", "/")

    def marked(self, key: str) -> bool:
        """Whether it has this child element, or this key with a true value or a list."""
        if isinstance(self.raw, Element):
            return self.raw.find(key) is not None
        return self.raw.get(key) not in (None, False)

    def child(self, key: str) -> Node:
        """An empty node if there is none."""
        raw = self.raw.find(key) if isinstance(self.raw, Element) else self.raw.get(key)
        return self._node(key, {} if raw is None else raw)

    def children(self, tag: str, key: str) -> Iterator[Node]:
        """The XML elements with this tag, or the items of the JSON list under this key."""
        raws: Any
        if isinstance(self.raw, Element):
            raws = self.raw.iterfind(tag)
        elif not isinstance(raws := self.raw.get(key) or [], list):
            raise ValueError(f"{key} must be a list.")
        return (self._node(f"each of {key}", raw) for raw in raws)

    def _node(self, name: str, raw: object) -> Node:
        if not isinstance(raw, Element | dict):
            raise ValueError(f"{name} must be a JSON object.")
        return Node(raw, self.folder)


def to_number(name: str, value: Any) -> float:
    if isinstance(value, list | dict):
        raise ValueError(f"{name} must be a number.")
    try:
        number = float(value)
    except (ValueError, OverflowError):
        raise ValueError(f"{name} must be a number, not {checks.brief(value)}.") from None
    if not abs(number) < 2**32:  # the largest gid; it is false for NaN too
        raise ValueError(f"{name} is {number:g}, which is out of range for a solid.")
    return number


def open_file(what: str, path: Path) -> Node:
    size = path.stat().st_size
    if not path.is_file():  # a pipe or a device has no size, and could be read for ever
        raise ValueError("this is not a file.")
    if size > MOST_BYTES:
        raise ValueError(f"the file is larger than the limit of {MOST_BYTES // 10**6} MB.")
    data = path.read_bytes()
    is_json = data.lstrip(_BEFORE_THE_TEXT).startswith(b"{")
    try:
        return Node(json.loads(data) if is_json else _parse_xml(data), path.parent)
    except (ValueError, LookupError, RecursionError, expat.ExpatError) as error:
        raise ValueError(f"this is not a {what} as Tiled saves it: {error}.") from None


def _parse_xml(data: bytes) -> Element:
    """ElementTree's own parser would let entities grow a file a hundredfold."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    length, copies = 0, data.count(b"&")

    def declare_entity(name: str, is_parameter: bool, text: str | None, *_: object) -> None:
        nonlocal length, copies
        length += len(text or "")
        copies *= 1 + (text or "").count("&")
        if length * copies > MOST_BYTES:
            raise ValueError(f"its entities could expand past {MOST_BYTES // 10**6} MB")

    def declare_attribute(tag: str, name: str, *_: object) -> None:
        raise ValueError(f"its DOCTYPE declares the attribute {checks.brief(name)}")

    parser.EntityDeclHandler, parser.AttlistDeclHandler = declare_entity, declare_attribute
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler, parser.buffer_text = builder.data, True
    parser.Parse(data, True)
    return builder.close()
