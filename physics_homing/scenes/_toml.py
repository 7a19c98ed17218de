"""The one place that reads and writes a file: encodings, limits and the format version."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

import chardet
import tomli_w

from .. import _checks as checks
from .._files import FilePath, write_whole

FORMAT = 1
MOST_BYTES = 512_000
DEEPEST = 32
_MOST_ACCENTS = 200

Table = dict[str, Any]

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
    "cp1252",  # Notepad's "ANSI"
)
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)'
    r"|'''.*?(?:'{3,5}|\Z)"
    r'|"(?:\\.|[^"\\\n])*"?'
    r"|'[^'\n]*'?"
    r"|#[^\n]*",
    re.DOTALL,
)
# Text that is copied from a web page brings spaces that TOML allows only inside quotes.
_TEXT_OR_ODD_SPACE = re.compile(rf"({_TEXT_OR_COMMENT.pattern})|[^\S\n\t ]|\u200b", re.DOTALL)


class FileFormatError(ValueError):
    """A scene, weapon or map file is wrong. The message names the file, the key and the fix."""


def read(path: FilePath) -> Table:
    """A file's keys, apart from `format`. The caller adds the file's name to a ValueError."""
    with Path(path).open("rb") as file:
        data = file.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise ValueError(f"the file is larger than the limit of {MOST_BYTES:,} bytes.")
    text = re.sub(r"\r\n?", "\n", _decoded(data)).lstrip("\ufeff").rstrip("\x1a")
    _check_accents(text)
    text = unicodedata.normalize("NFC", text)  # so that an accented name equals itself
    text = _TEXT_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)
    _check_depth(text)
    try:
        table = tomllib.loads(text)
    except ValueError as error:
        raise ValueError(f"this is not valid TOML: {error}.{_line_of(error, text)}") from None
    version = table.pop("format", None)
    if version is None:
        raise ValueError(f"format is missing. Begin the file with the line: format = {FORMAT}")
    if isinstance(version, bool) or version != FORMAT:
        newer = type(version) is int and version > FORMAT
        advice = (
            " Upgrade physics-homing to read this file." if newer else f" Write: format = {FORMAT}"
        )
        raise ValueError(f"format must be {FORMAT}, not {checks.brief(version)}.{advice}")
    return table


def write(table: Table, path: FilePath, overwrite: bool) -> None:
    """Write the whole file or nothing."""
    data = tomli_w.dumps({"format": FORMAT, **table}).encode()
    if len(data) > MOST_BYTES:
        raise ValueError(f"{path} would be larger than the limit of {MOST_BYTES:,} bytes.")
    write_whole(path, data, overwrite=overwrite)


def _decoded(data: bytes) -> str:
    sample = data.rstrip(b"\x1a")  # DOS's end-of-file mark makes a short file look binary
    found = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=MOST_BYTES)
    try:
        return data.decode(found["encoding"] or "")
    except (LookupError, UnicodeDecodeError):
        raise ValueError("this is not a text file. Save it as UTF-8.") from None


def _check_accents(text: str) -> None:
    """Normalising takes a time that is quadratic in a run of combining accents, so look first."""
    run = 0
    for letter in "" if text.isascii() else text:
        run = run + 1 if unicodedata.category(letter).startswith("M") else 0
        if run > _MOST_ACCENTS:
            raise ValueError(f"a letter has more than {_MOST_ACCENTS} accents. Remove them.")


def _check_depth(text: str) -> None:
    """The parser recurses on brackets and is quadratic in a dotted key, so look first."""
    depth = dots = 0
    for sign in re.findall(r"[][{}.,=\n]", _TEXT_OR_COMMENT.sub("", text)):
        depth += (sign in "[{") - (sign in "]}")
        dots = dots + 1 if sign == "." else 0
        if max(depth, dots) > DEEPEST:
            raise ValueError(f"values are nested deeper than the limit of {DEEPEST} levels.")


def _line_of(error: ValueError, text: str) -> str:
    found = re.search(r"at line (\d+)", str(error))
    if not found:
        return ""
    line = text.split("\n")[int(found[1]) - 1].strip()
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return f' Use straight quotes (") in {checks.brief(line)}.'
    if re.search(r"=\s*-?\d+,\d+\s*(#|$)", line):
        return f" Write numbers as 1234.5, with no comma, in {checks.brief(line)}."
    return f" The line is {checks.brief(line)}."
