"""What `World.save` returns."""

from collections.abc import Mapping
from typing import Any, Self

from ... import _checks as checks
from ..core import SAVED_CORE_FIELDS
from . import container, writer
from .capture import Capture


class SavedWorld:
    """A world at one moment. It never changes, and it can be restored any number of times."""

    def __init__(self, capture: Capture) -> None:
        self._capture, self._digest = capture, ""

    def __repr__(self) -> str:
        return f"<SavedWorld at {self._capture.numbers[SAVED_CORE_FIELDS.index('time')]:.3f} s>"

    @property
    def digest(self) -> str:
        """A hash of the state and of every body's pose, for two peers to compare."""
        self._digest = self._digest or writer.digest(self._capture)
        return self._digest

    def to_bytes(self, names: Mapping[str, Any] | None = None) -> bytes:
        """A save for `World.from_bytes`. `names` maps strings to the game's own objects."""
        return container.pack(writer.document(self._capture, names))

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> Any:
        raise TypeError("A SavedWorld cannot be pickled: call its to_bytes(), or pickle the World.")


def capture_of(saved: Any) -> Capture:
    if not isinstance(saved, SavedWorld):
        raise TypeError(f"saved must be a SavedWorld from save(), not {checks.brief(saved)}.")
    return saved._capture
