"""Remembers what a sprite cannot tell: that it was once tracked, or was once in a group."""

import contextlib
import weakref
from typing import Any


class FormerSprites:
    """The sprites whose targets are gone, for as long as the game keeps them."""

    def __init__(self) -> None:
        self._found: dict[
            int, tuple[object, tuple[int, Any]]
        ] = {}  # by `id`, with a weak reference

    def __reduce__(self) -> tuple[Any, ...]:
        return FormerSprites, ()

    def add(self, sprite: Any, serial: int, team: str | int | None) -> None:
        found, key = self._found, id(sprite)
        with contextlib.suppress(TypeError):  # some objects take no weak reference
            found[key] = weakref.ref(sprite, lambda _: found.pop(key, None)), (serial, team)

    def find(self, sprite: Any) -> tuple[int, str | int | None] | None:
        """The serial and the team of its last target, or None if it had none."""
        return self._found.get(id(sprite), (None, None))[1]


class JoinWatch:
    """Stands in for a pygame Sprite's `add_internal` until the sprite first joins a group.

    A sprite that joins a group and is killed, all between two steps, looks as it did before.
    """

    def __init__(self, sprite: Any) -> None:
        self._sprite, self.has_joined = sprite, False

    def __call__(self, group: Any) -> None:
        self.has_joined = True
        del self._sprite.add_internal
        self._sprite.add_internal(group)


def join_watch_for(sprite: Any) -> JoinWatch | None:
    if not (hasattr(sprite, "add_internal") and hasattr(sprite, "__dict__")):
        return None
    watch = vars(sprite).setdefault("add_internal", JoinWatch(sprite))
    return watch if isinstance(watch, JoinWatch) else None
