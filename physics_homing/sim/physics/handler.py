"""The library's pymunk collision handler. A missile explodes when it reports a contact."""

import weakref
from typing import Any

import pymunk

from ... import _checks as checks
from . import internals
from .replay import ReplayedArbiter
from .resumed import Resumed, ShapePair

_FIRST_TYPE = 0x7F00_0000
_types_in_use: weakref.WeakKeyDictionary[pymunk.Space, set[int]] = weakref.WeakKeyDictionary()


class MissileShape(pymunk.Circle):
    """The sensor shape of a missile of any world."""


class _Reports:
    """The handler's `data`. Contacts are keyed by (the missile's shape, the other shape)."""

    def __init__(self, games: dict[str, internals.Callback]) -> None:
        self.games = games  # the game's own callbacks under the same key, by phase
        self.touching: dict[ShapePair, pymunk.Arbiter] = {}  # valid until `separate`
        self.parted: dict[ShapePair, bool] = {}  # in this step; False if the game vetoed it
        self.resumed: Resumed | None = None  # only in the first step after a restore
        self.ending_quietly = False  # the game is not to hear `separate`

    def __reduce__(self) -> tuple[Any, ...]:
        return _Reports, (self.games,)  # a copy of the game's Space must not include the world


def begin(arbiter: pymunk.Arbiter, space: pymunk.Space, reports: _Reports) -> None:
    shapes = arbiter.shapes
    if isinstance(shapes[0], MissileShape):
        reports.touching[shapes] = arbiter
    skipped = reports.resumed is not None and reports.resumed.skips(arbiter)
    if (game := reports.games.get("begin")) and not skipped:
        game[0](arbiter, space, game[1])


def separate(arbiter: pymunk.Arbiter, space: pymunk.Space, reports: _Reports) -> None:
    shapes = arbiter.shapes
    for pair in (shapes, (shapes[1], shapes[0])):  # on a removal pymunk may give either order
        if reports.touching.pop(pair, None):
            reports.parted[pair] = arbiter.process_collision
    if (game := reports.games.get("separate")) and not reports.ending_quietly:
        game[0](arbiter, space, game[1])


class Handler:
    """It is registered for (collision_type, None). A callback of the game's under that key, set
    earlier or later, is kept and called after the library's."""

    def __init__(self, space: pymunk.Space, collision_type: int | None) -> None:
        taken = _types_in_use.setdefault(space, set())
        if collision_type is None:
            collision_type = min(set(range(_FIRST_TYPE, _FIRST_TYPE + len(taken) + 1)) - taken)
        self.collision_type = checks.whole("collision_type", collision_type, 1, 2**31 - 1)
        if self.collision_type in taken:
            raise ValueError(
                f"collision_type {collision_type} belongs to another world on this Space: "
                "pick another, or leave it out."
            )
        taken.add(self.collision_type)
        self._space, self._key = space, (self.collision_type, None)
        self._reports = _Reports({})
        self._installed = False
        self._to_resume: dict[ShapePair, bool] = {}
        self._heard_types: set[int | None] = set()
        self.game_listens = False  # the game has a callback that a missile's contact could call
        self.prepare()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_earlier": set(), "_to_resume": self.contacts()}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        _types_in_use.setdefault(self._space, set()).add(self.collision_type)

    def prepare(self) -> None:
        """Before a step: see what the game has registered, and forget the last step's contacts."""
        space, reports = self._space, self._reports
        reports.parted.clear()
        for phase, ours in (("begin", begin), ("separate", separate)):
            found = internals.callback_for(space, self._key, phase)
            if found is not None and found[1] is reports:
                continue
            if found is not None:
                theirs = found[1].games.get(phase) if isinstance(found[1], _Reports) else found
                reports.games.update({phase: theirs} if theirs else {})
            elif not reports.games.pop(phase, None) and self._installed and phase == "begin":
                continue  # the game cleared the library's own callback, to switch it off
            reports.touching.clear()  # a `separate` may have been missed, so none is safe to read
            internals.set_callback(space, self._key, phase, (ours, reports))
        self._installed, self._earlier = True, set(reports.touching)
        types = self._heard_types = set()
        for first, second in internals.keys_that_hear_sensors(space):
            if (first, second) == self._key:
                if reports.games or internals.callback_for(space, self._key, "pre_solve"):
                    types.add(None)
            elif second is None or self.collision_type == second:
                types.add(first)
            elif first == self.collision_type:
                types.add(second)
        self.game_listens = bool(types)

    def contacts(self) -> dict[ShapePair, bool]:
        """The contacts that have begun and not ended, each with its `process_collision`."""
        touching = self._reports.touching.items()
        return self._to_resume | {
            pair: bool(arbiter.process_collision) for pair, arbiter in touching
        }

    def resume(self, contacts: dict[ShapePair, bool]) -> None:
        """In the next step these go on, with no new `begin`."""
        self._to_resume = contacts.copy()

    def start_resuming(self) -> None:
        if self._to_resume:
            self._reports.resumed = resumed = Resumed(self._space)
            resumed.pairs, self._to_resume = self._to_resume, {}
            self._earlier |= resumed.pairs.keys()
            self._reports.ending_quietly = True
            resumed.start(self._key)
            self._reports.ending_quietly = False

    def finish_resuming(self, errors: list[BaseException]) -> None:
        """Send `separate` for those that ended in this step, since pymunk never found them."""
        reports, resumed = self._reports, self._reports.resumed
        if resumed is None:
            return
        reports.resumed = None
        resumed.unwrap()
        for pair, verdict in resumed.pairs.items():
            ours, other = pair
            found = pair in reports.touching or pair in reports.parted
            if not found and isinstance(ours, MissileShape) and ours.body and other.body:
                arbiter = ReplayedArbiter(ours, other, complex(*ours.body.position), 1)
                arbiter.process_collision = verdict
                arbiter.call_handlers(self._space, errors, ["separate"])

    def game_hears(self, shape: pymunk.Shape) -> bool:
        """Whether a missile's contact with this shape would call one of the game's callbacks."""
        types = self._heard_types
        return self.game_listens and (None in types or shape.collision_type in types)

    def verdict(self, ours: pymunk.Shape, other: pymunk.Shape) -> bool | None:
        """True for a reported contact, False if the game vetoed it, and None if there is none."""
        arbiter = self._reports.touching.get((ours, other))
        if arbiter is None:
            return self._reports.parted.get((ours, other))
        return bool(arbiter.process_collision)

    def began_earlier(self, ours: pymunk.Shape, other: pymunk.Shape) -> bool:
        """Whether the two were already touching when this step began."""
        return (ours, other) in self._earlier

    def earlier_contacts(self) -> list[ShapePair]:
        """Those that had begun before this step, oldest first."""
        resumed = self._reports.resumed
        return [*self._reports.touching, *(resumed.pairs if resumed else ())]

    def shapes_in_contact(self) -> list[pymunk.Shape]:
        return list(dict.fromkeys(ours for ours, _ in self._reports.touching))

    def replay(self, arbiter: ReplayedArbiter, errors: list[BaseException]) -> bool:
        """Call the handlers for a contact that pymunk's step did not find. Returns the verdict."""
        ours, other = arbiter.shapes
        arbiter.call_handlers(self._space, errors)
        self._reports.touching.pop((ours, other), None)
        reported = self._reports.parted.pop((ours, other), None) is not None
        return arbiter.process_collision and (reported or ours.collision_type != self._key[0])

    def close(self) -> None:
        for phase in ("begin", "separate"):
            found = internals.callback_for(self._space, self._key, phase)
            if found is not None and found[1] is self._reports:
                internals.set_callback(
                    self._space, self._key, phase, self._reports.games.get(phase)
                )
        _types_in_use[self._space].discard(self.collision_type)
