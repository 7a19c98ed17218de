"""Remembers what a sprite cannot tell: that it was once tracked, or was once in a group."""

import contextlib
import weakref
from typing import Any, NamedTuple


class Untracked(NamedTuple):
    """A sprite whose target is gone. With `terms`, it is tracked again once it is back in play."""

    sprite: Any  # a weak reference
    serial: int
    team: str | int | None
    terms: Any


class UntrackedSprites:
    """It holds each for as long as the game does. `awaited` has those that have `terms`."""

    def __init__(self, known: tuple[Untracked, ...] = ()) -> None:
        self.all: dict[int, Untracked] = {}  # these two are by the sprite's `id`
        self.awaited: dict[int, Untracked] = {}
        for each in known:
            self.add(each.sprite(), *each[1:])

    def __reduce__(self) -> tuple[Any, ...]:
        return UntrackedSprites, (), [(each.sprite(), *each[1:]) for each in self.all.values()]

    def __setstate__(self, known: list[Any]) -> None:
        for each in known:
            self.add(*each)

    def stop_awaiting(self, sprite: Any) -> None:
        if (known := self.awaited.get(id(sprite))) is not None:
            self.add(sprite, known.serial, known.team, None)

    def add(self, sprite: Any, serial: int, team: str | int | None, terms: Any) -> None:
        found, awaited, key = self.all, self.awaited, id(sprite)
        awaited.pop(key, None)
        with contextlib.suppress(TypeError):  # some objects take no weak reference
            held = weakref.ref(sprite, lambda _: (found.pop(key, None), awaited.pop(key, None)))
            found[key] = Untracked(held, serial, team, terms)
            if terms is not None:
                awaited[key] = found[key]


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
