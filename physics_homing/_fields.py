"""One definition of each spec field serves the constructor, the files, the sliders and the docs."""

import dataclasses
import functools
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from . import _checks as checks
from ._units import warn_of_unit


class Kind:
    """What a field may hold."""

    def check(self, name: str, value: Any) -> Any:
        """Return the value in its stored form, or raise an error that names the field."""
        raise NotImplementedError

    def describe(self) -> str:
        raise NotImplementedError


@dataclass(frozen=True)
class Number(Kind):
    unit: str = ""
    low: float = 0
    high: float = checks.LARGEST
    slider: tuple[float, float] | None = None
    infinite: bool = False
    usual: float = math.inf  # a larger value was probably meant in degrees or in milliseconds

    @property
    def angular(self) -> bool:
        return self.unit.startswith("rad")

    def in_degrees(self) -> "Number":
        """The same range as files, flags and sliders show it."""
        low, high = (
            edge if abs(edge) == checks.LARGEST else math.degrees(edge)
            for edge in (self.low, self.high)
        )
        slider = self.slider and (math.degrees(self.slider[0]), math.degrees(self.slider[1]))
        return Number(self.unit.replace("rad", "deg"), low, high, slider)

    def check(self, name: str, value: Any) -> float:
        result = checks.real(name, value)
        if self.low <= result <= self.high or (self.infinite and result == math.inf):
            return result
        is_degrees = self.angular and self.low <= math.radians(result) <= self.high
        raise ValueError(
            f"{name} must be a number from {self.describe()}, not {result:g}."
            + f" If that is in degrees, write math.radians({result:g})." * is_degrees
        )

    def describe(self) -> str:
        text = f"{self.low:g} to {self.high:g} {self.unit}".strip()
        return text + (", or inf" if self.infinite else "")


@dataclass(frozen=True)
class Whole(Kind):
    low: int = 0
    high: int = 10**9
    slider: tuple[int, int] | None = None

    def check(self, name: str, value: Any) -> int:
        return checks.whole(name, value, self.low, self.high)

    def describe(self) -> str:
        return f"whole number, {self.low:,} to {self.high:,}"


class Flag(Kind):
    def check(self, name: str, value: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise TypeError(f"{name} must be true or false, not {checks.brief(value)}.")
        return bool(value)

    def describe(self) -> str:
        return "true or false"


@dataclass(frozen=True)
class Choice(Kind):
    options: tuple[str, ...]
    or_function: bool = False

    def check(self, name: str, value: Any) -> Any:
        if self.or_function and callable(value) and not isinstance(value, type):
            return value
        if isinstance(value, str) and value in self.options:
            return value
        problem = f"{name} must be {self.describe()}, not {checks.brief(value)}."
        if not isinstance(value, str):
            raise TypeError(problem)
        raise ValueError(problem + checks.suggestion(value, self.options))

    def describe(self) -> str:
        *first, last = [f'"{option}"' for option in self.options] + (
            ["a function"] if self.or_function else []
        )
        return f"{', '.join(first)} or {last}" if first else last


@dataclass(frozen=True)
class Checked(Kind):
    """A value that the function `checker` checks. `stored` is its type in a file."""

    checker: Callable[[str, Any], Any]
    description: str
    stored: Any

    def check(self, name: str, value: Any) -> Any:
        return self.checker(name, value)

    def describe(self) -> str:
        return self.description


@dataclass(frozen=True)
class Nested(Kind):
    """One of a few small specs. A file tells them apart by the key `tag`.

    `members` may be a function, for a class that is defined further down its file.
    """

    members: tuple[type["Spec"], ...] | Callable[[], tuple[type["Spec"], ...]]
    tag: str | None = None
    or_function: bool = False

    @property
    def classes(self) -> tuple[type["Spec"], ...]:
        return self.members() if callable(self.members) else self.members

    def check(self, name: str, value: Any) -> Any:
        if isinstance(value, type):
            raise TypeError(f"{name} needs an instance: write {value.__name__}(...).")
        if isinstance(value, self.classes) or (self.or_function and callable(value)):
            return value
        raise TypeError(f"{name} must be {self.describe()}, not {checks.brief(value)}.")

    def describe(self) -> str:
        names = [cls.__name__ for cls in self.classes]
        return " or ".join(names + (["a function"] if self.or_function else []))


def tag_of(cls: type) -> str:
    """CrossProduct is "cross_product" in a file and in a flag."""
    return re.sub(r"(?<=.)([A-Z])", r"_\1", cls.__name__).lower()


def _team(name: str, value: Any) -> str | int:
    if isinstance(value, str):
        return value
    if isinstance(value, bool) or not isinstance(value, int | np.integer):
        raise TypeError(f"{name} must be a name or a whole number, not {checks.brief(value)}.")
    return int(value)


PAIR = Checked(checks.pair, "(x, y) in px", tuple[float, float])
AREA = Checked(checks.area, "(left, top, right, bottom) in px", tuple[float, float, float, float])
TEAM = Checked(_team, "a name or a whole number", str | int)
USUAL_SPIN, USUAL_WAIT = 59.0, 99.0  # rad/s and s
SMALLEST = 1e-3  # the least that a field which must be above zero may be


class Param(NamedTuple):
    name: str
    kind: Kind
    default: Any
    doc: str


REQUIRED: Any = dataclasses.MISSING


def param(default: Any, kind: Kind, doc: str) -> Any:
    """Declare a spec's field. It accepts None only if None is its default."""
    return dataclasses.field(default=default, metadata={"kind": kind, "doc": doc})


@functools.cache
def params(cls: Any) -> tuple[Param, ...]:
    return tuple(
        Param(field.name, field.metadata["kind"], field.default, field.metadata["doc"])
        for field in dataclasses.fields(cls)
        if "kind" in field.metadata
    )


class Spec:
    """A frozen dataclass that checks its fields as it is made."""

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    def __post_init__(self) -> None:
        values = self.__dict__
        cls: type = type(self)
        for name, kind, default, _ in params(cls):
            if values[name] is not default:
                value = values[name] = kind.check(f"{cls.__name__}.{name}", values[name])
                if isinstance(kind, Number) and abs(value) > kind.usual:
                    warn_of_unit(f"{cls.__name__}.{name}", value, kind.unit)
