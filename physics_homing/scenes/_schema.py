"""Turns TOML tables into specs and back, by the specs' own field definitions."""

import math
import re
import unicodedata
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from .. import _checks as checks
from .._fields import (
    REQUIRED,
    Checked,
    Choice,
    Flag,
    Kind,
    Nested,
    Number,
    Param,
    Spec,
    Whole,
    params,
    tag_of,
)
from ._toml import Table

S = TypeVar("S", bound=Spec)

_STORED: dict[type, type] = {Number: float, Whole: int, Flag: bool, Choice: str}


@dataclass(frozen=True)
class Many(Kind):
    """A list of specs of one class: an array of tables in a file."""

    member: type[Spec]
    most: int

    def check(self, name: str, value: Any) -> tuple[Spec, ...]:
        members = self.counted(name, checks.items(name, value, None, self.describe()))
        return tuple(checks.instance(name, member, self.member) for member in members)

    def counted(self, name: str, members: list[Any]) -> list[Any]:
        if len(members) > self.most:
            raise ValueError(f"{name} has {len(members):,} entries; the limit is {self.most:,}.")
        return members

    def describe(self) -> str:
        return f"a list of up to {self.most:,} {self.member.__name__}"


def is_angle(kind: Kind) -> bool:
    return isinstance(kind, Number) and kind.angular


def key_of(field: Param) -> str:
    return f"{field.name}_deg" if is_angle(field.kind) else field.name


def shown(kind: Kind) -> Kind:
    """A kind as a file sees it: in degrees, and without functions."""
    if isinstance(kind, Number) and kind.angular:
        return kind.in_degrees()
    return Choice(kind.options) if isinstance(kind, Choice) else kind


def degrees(radians: float) -> float:
    """The shortest decimal that converts back to exactly these radians, or else the nearest."""
    nearest = math.degrees(radians)
    rounded = [float(f"{nearest:.{digits}g}") for digits in range(1, 18)]
    beside = [math.nextafter(nearest, way) for way in (-math.inf, math.inf)]
    return next((value for value in rounded + beside if math.radians(value) == radians), nearest)


def to_spec(cls: type[S], table: Table, where: str = "") -> S:
    """`where` is the dotted path to the table, for messages."""
    plain: type = cls
    fields = {key_of(field): field for field in params(plain)}
    values = {}
    for key, value in table.items():
        if key not in fields:
            raise ValueError(_unknown(where, key, list(fields)))
        values[fields[key].name] = _loaded(fields[key], where + key, value)
    for key, field in fields.items():
        if field.default is REQUIRED and key not in table:
            nested = isinstance(field.kind, Nested)
            wanted = f"a table, such as {key} = {{}}" if nested else shown(field.kind).describe()
            raise ValueError(f"{where}{key} is missing. Give {wanted}.")
    try:
        return cls(**values)
    except ValueError as error:  # fields that are right alone, but not together
        raise ValueError(f"{where}{error}") from None


def to_table(spec: Spec, where: str = "") -> Table:
    """Every field is written, so that a file shows what can be changed. None is left out."""
    cls: type = type(spec)
    return {
        key_of(field): _stored(field.kind, where + field.name, value)
        for field in params(cls)
        if (value := getattr(spec, field.name)) not in (None, ())
    }


def changed_table(spec: Spec) -> Table:
    """`to_table`, without what loading would fill in by itself."""
    cls: type = type(spec)
    table = to_table(spec)
    for field in params(cls):
        key, value = key_of(field), getattr(spec, field.name)
        if value == field.default:
            table.pop(key, None)
        elif isinstance(field.kind, Nested):
            tag = field.kind.tag
            table[key] = ({} if tag is None else {tag: table[key][tag]}) | changed_table(value)
    return table


def _unknown(where: str, key: str, known: list[str]) -> str:
    problem = f"{where}{key[:60]} is not a known key."
    if f"{key}_deg" in known:
        return f"{problem} Did you mean '{key}_deg'? Files give angles in degrees."
    return problem + (
        checks.suggestion(key, known) or f" Known here: {', '.join(known) or 'none'}."
    )


def _loaded(field: Param, name: str, value: Any) -> Any:
    kind = field.kind
    if isinstance(kind, Nested):
        return _nested(kind, field.default, name, value)
    if isinstance(kind, Many):
        members = _typed(name, value, list[Table], f"a list of tables, each headed [[{name}]]")
        return [
            to_spec(kind.member, member, f"{name}[{number}].")
            for number, member in enumerate(kind.counted(name, members), 1)
        ]
    return _plain(kind, name, value, field.default is None)


def _nested(kind: Nested, default: Any, name: str, value: Any) -> Spec:
    cls = kind.classes[0]
    inside = f'{kind.tag} = "{tag_of(cls)}"' if kind.tag else "..."
    example = f"a table, such as {name.split('.')[-1]} = {{ {inside} }}"
    table = dict(_typed(name, value, Table, example))
    if kind.tag is not None:
        classes = {tag_of(cls): cls for cls in kind.classes}
        tags = Choice(tuple(classes))
        if kind.tag in table:
            cls = classes[_plain(tags, f"{name}.{kind.tag}", table.pop(kind.tag))]
        elif near := [key for key in table if checks.suggestion(key, [kind.tag])]:
            raise ValueError(_unknown(f"{name}.", near[0], [kind.tag]))
        elif default is None:
            raise ValueError(f"{name}.{kind.tag} is missing. Give {tags.describe()}.")
        else:
            cls = type(default)
    return to_spec(cls, table, f"{name}.")


def _plain(kind: Kind, name: str, value: Any, optional: bool = False) -> Any:
    seen = shown(kind)
    if isinstance(kind, Whole) and isinstance(value, float) and value.is_integer():
        value = int(value)
    stored = kind.stored if isinstance(kind, Checked) else _STORED[type(kind)]
    wanted = ("a number from " if isinstance(kind, Number) else "") + seen.describe()
    value = _typed(name, value, stored, wanted, optional)
    if isinstance(kind, Choice):
        value = {_letters(option): option for option in kind.options}.get(_letters(value), value)
    if isinstance(kind, Number) and kind.angular and kind.low <= math.radians(value) <= kind.high:
        return math.radians(value)
    return seen.check(name, value)


def _typed(name: str, value: Any, stored: Any, wanted: str, optional: bool = False) -> Any:
    try:
        return msgspec.convert(value, stored)
    except msgspec.ValidationError:
        quoted = isinstance(value, str) and stored in (float, int, bool)
        advice = _unquoting(name, value, stored, optional) if quoted else ""
        raise ValueError(f"{name} must be {wanted}, not {checks.brief(value)}.{advice}") from None


def _unquoting(name: str, text: str, stored: type, optional: bool) -> str:
    """Advice for a number or a flag that was given as text. Following it gives valid TOML."""
    key, word = name.rpartition(".")[2], text.strip().lower()[:60]
    if word in ("", "none", "null", "nil", "never", "unlimited"):
        return f" Leave the line out for {'none' if optional else 'the default'}."
    if stored is bool:
        meant = "false" if word in ("false", "no", "off", "0") else "true"
        return f" Write it without quotes: {key} = {meant}"
    found = re.fullmatch(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|inf)\s*(%|[^\d,.].*)?", word)
    if not found:
        return " Write a plain number, without quotes."
    number = float(found[1]) / (100 if found[2] == "%" else 1)
    return f" Write it without quotes{' or a unit' * bool(found[2])}: {key} = {number:.12g}"


def _letters(word: str) -> str:
    return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", word[:200])).casefold()


def _stored(kind: Kind, name: str, value: Any) -> Any:
    if isinstance(kind, Many):
        return [to_table(member, f"{name}[{number}].") for number, member in enumerate(value, 1)]
    if isinstance(kind, Nested) and type(value) in kind.classes:
        tag = {} if kind.tag is None else {kind.tag: tag_of(type(value))}
        return tag | to_table(value, f"{name}.")
    if not isinstance(value, bool | int | float | str | tuple):
        raise ValueError(
            f"{name} is {checks.brief(value)}, and a file holds only data, never a function or "
            "a live object. Save a built-in choice, and put yours back after loading."
        )
    return degrees(value) if isinstance(value, float) and is_angle(kind) else value
