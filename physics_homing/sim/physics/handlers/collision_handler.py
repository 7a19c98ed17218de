"""The library's pymunk collision handler. A missile explodes on a contact that it reports."""

import weakref
from typing import Any

import pymunk

from ..raw import handler_calls
from . import contacts, gate

_FIRST_TYPE = 0x7F00_0000
_types_in_use: weakref.WeakKeyDictionary[pymunk.Space, set[int]] = weakref.WeakKeyDictionary()


class GameCallbacks(dict[str, handler_calls.Callback]):
    """The handler's `data`: the game's own callbacks under the same key, by phase."""

    def call(self, phase: str, arbiter: pymunk.Arbiter, space: pymunk.Space) -> None:
        if phase in self:
            callback, data = self[phase]
            callback(arbiter, space, data)


def begin(arbiter: pymunk.Arbiter, space: pymunk.Space, game: GameCallbacks) -> None:
    """Report the contact. `hits.resolve` explodes the missile, unless the game vetoes it."""
    ours, other = handler_calls.shapes_of(arbiter)
    contact = contacts.begun(ours, other)
    if contact is not None:
        contact.is_reported = True
        contacts.note_begin(contact, arbiter)
    elif not ours.sensor:  # the missile has been made solid for one other contact
        arbiter.process_collision = False
    game.call("begin", arbiter, space)


def post_solve(arbiter: pymunk.Arbiter, space: pymunk.Space, game: GameCallbacks) -> None:
    """Note the impulse of a solid hit, for `hits.solid`."""
    contact = contacts.between(*handler_calls.shapes_of(arbiter))
    if contact is not None and contact.is_expected:
        x, y = (contact.impulse or (0, 0)) - arbiter.total_impulse
        contact.impulse = x, y
    game.call("post_solve", arbiter, space)


def separate(arbiter: pymunk.Arbiter, space: pymunk.Space, game: GameCallbacks) -> None:
    first, second = handler_calls.shapes_of(arbiter)  # on a removal they may come in either order
    contacts.note_separate(first, second, arbiter)
    game.call("separate", arbiter, space)


_CALLBACKS = {"begin": begin, "post_solve": post_solve, "separate": separate}


def game_function(space: pymunk.Space, key: handler_calls.HandlerKey, phase: str) -> Any:
    """What the game has registered, behind its Gate if it has one, or None."""
    found = handler_calls.callback_for(space, key, phase)
    if found is not None and isinstance(found[1], GameCallbacks):
        found = found[1].get(phase)
    return found and found[0]


class CollisionHandler:
    """It is registered for (collision_type, None).

    A callback of the game's under that key, set earlier or later, is called after the library's.
    """

    def __init__(self, space: pymunk.Space, collision_type: int | None) -> None:
        taken = _types_in_use.setdefault(space, set())
        if collision_type is None:
            collision_type = min(set(range(_FIRST_TYPE, _FIRST_TYPE + len(taken) + 1)) - taken)
        self.collision_type = collision_type
        if self.collision_type in taken:
            raise ValueError(
                f"collision_type {collision_type} belongs to another world on this Space: "
                "close that world first, or give this one another collision_type."
            )
        taken.add(self.collision_type)
        self._space, self._key = space, (self.collision_type, None)
        self._game = GameCallbacks()
        self.is_on = False
        self.game_listens = False  # the game has a callback that a missile's contact could call
        for phase, ours in _CALLBACKS.items():
            self._install(phase, ours)

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        _types_in_use.setdefault(self._space, set()).add(self.collision_type)

    def prepare(self) -> None:
        """Before a step, see what the game has registered since the last one."""
        for phase, ours in _CALLBACKS.items():
            found = handler_calls.callback_for(self._space, self._key, phase)
            if found is None and not self._game.pop(phase, None) and phase == "begin":
                self.is_on = False  # the game has cleared the library's callback, to switch it off
            elif found is None or found[1] is not self._game:
                self._install(phase, ours)
        for phase, (callback, data) in self._game.items():
            self._game[phase] = gate.gated(callback, phase), data
        others = gate.install(self._space, self.collision_type, (begin, post_solve, separate))
        self.game_listens = others or bool(self._game)

    def close(self) -> None:
        for phase in _CALLBACKS:
            found = handler_calls.callback_for(self._space, self._key, phase)
            if found is not None and found[1] is self._game:
                handler_calls.set_callback(self._space, self._key, phase, self._game.get(phase))
        _types_in_use[self._space].discard(self.collision_type)
        if not _types_in_use[self._space]:
            gate.uninstall(self._space)

    def _install(self, phase: str, ours: Any) -> None:
        found = handler_calls.callback_for(self._space, self._key, phase)
        if found is not None and isinstance(found[1], GameCallbacks):  # from a copied Space
            found = found[1].get(phase)
        if found is not None:
            self._game[phase] = found
        handler_calls.set_callback(self._space, self._key, phase, (ours, self._game))
        self.is_on |= phase == "begin"
