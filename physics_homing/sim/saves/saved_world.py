"""What `World.save` returns."""

import functools
from collections.abc import Mapping
from typing import Any, Self

from ..core import SAVED_CORE_FIELDS
from . import container, writer
from .capture import Capture


class SavedWorld:
    """A world at one moment. It never changes, and it can be restored any number of times."""

    @property
    def digest(self) -> str:
        """A hash of the state and of every body's pose, for two peers to compare."""
        raise NotImplementedError

    def to_bytes(self, names: Mapping[str, Any] | None = None) -> bytes:
        """A save for `World.from_bytes`. `names` maps strings to the game's own objects."""
        raise NotImplementedError

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __reduce__(self) -> Any:
        raise TypeError("A SavedWorld cannot be pickled: call its to_bytes(), or pickle the World.")


class SavedCapture(SavedWorld):
    """The only kind of SavedWorld. Its capture is for the World, not for the game."""

    def __init__(self, capture: Capture) -> None:
        self.capture = capture

    def __repr__(self) -> str:
        return f"<SavedWorld at {self.capture.numbers[SAVED_CORE_FIELDS.index('time')]:.3f} s>"

    @property
    def digest(self) -> str:
        return self._digest

    def to_bytes(self, names: Mapping[str, Any] | None = None) -> bytes:
        return container.pack(writer.document(self.capture, names))

    @functools.cached_property
    def _digest(self) -> str:
        return writer.digest(self.capture)
