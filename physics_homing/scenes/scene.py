"""A scene in play. It needs no window, and plays itself until it is given input."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from pymunk import Vec2d

from .. import _checks as checks
from .._checks import Pair, pair
from ..events import Destroyed, Event, Hit, Respawned
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.saves.saved_world import SavedWorld
from ..specs.motion import Marker
from . import _map
from ._actor import Hand
from ._layer import Layer
from ._switchboard import Switchboard
from ._tally import Tally
from .battery import Battery, Shot
from .cast import SceneStyle, SceneTarget
from .goal import Attempt, SceneGoal
from .spec import SceneSpec

_LONGEST_FRAME = 0.5  # s


def _by_steps(dt: float) -> None:
    """As an `each_step`, it tells the world that the pointer moves in each step."""


class SavedScene(NamedTuple):
    """What `Scene.save` returns. Only `world` is for the game to read."""

    world: SavedWorld
    progress: tuple[Any, ...]
    hand: tuple[Any, ...]
    layers: tuple[tuple[SavedWorld, tuple[Any, ...]], ...]


class Scene:
    """A `SceneSpec` in play. One seed and one input always give one run.

    `batteries` has an entry for each of the spec's launchers. `score` adds up the `points` of the
    targets that died and the bodies that fell. `area` is its (left, top, right, bottom). With
    `overlay`, each table of launchers has a World of its own, and `world` is the first.
    """

    def __init__(self, spec: SceneSpec, *, seed: int | None = None) -> None:
        self.spec = checks.instance("spec", spec, SceneSpec)
        level = _map.level_of(spec)
        self.area, self.score = level.area, 0
        self._hand = Hand(Marker((0, 0)))
        first, *others = [[each] for each in spec.launchers if spec.overlay] or [[*spec.launchers]]
        self._layers = [Layer(spec, level, first, self._hand, seed)]
        self.world = self._layers[0].world
        self._layers += [Layer(spec, level, each, self._hand, self.world.seed) for each in others]
        self._hand.pointer.position = self._layers[0].roam.at(0)
        self.batteries = tuple(each for layer in self._layers for each in layer.batteries)
        self._switchboard = Switchboard(spec, self.batteries)
        self._switchboard.cycle(0)
        self._attempt: Attempt | None = None  # while a player tries for the goal
        self._tally = Tally()
        self._adopted = (0,) * len(self._layers)  # how many missiles of each have been noted
        self._last_flight = 0.0  # when a missile was last in the air
        self._list_launchers()

    @property
    def playing(self) -> bool:
        """Whether the player has taken over."""
        return self._hand.playing

    @property
    def outcome(self) -> str | None:
        """Once the player has met or failed the spec's `goal`, "won" or "lost". Play can go on."""
        return None if self._attempt is None else self._attempt.outcome

    @property
    def players(self) -> list[Target]:
        """The targets that have a `control`, dead or alive."""
        return [actor.target for actor in self._layers[0].actors if actor.spec.control != "none"]

    @property
    def switched_on(self) -> frozenset[int]:
        """The indices of the spec's switches that are on."""
        return frozenset(self._switchboard.replaced)

    def point(self, position: Pair) -> None:
        """Move the pointer. Like all input, this takes the scene over."""
        self._hand.pointer.position = pair("position", position)
        self._hand.playing = True

    def press(self, position: Pair) -> None:
        """Click: fire the player's launchers, and grab what can be dragged, until `release`."""
        self.point(position)
        self._hand.pressed = True
        for actor in (each for layer in self._layers for each in layer.actors):
            actor.grab(self._hand.pointer.position)
        for battery in self.batteries:
            battery.click()
        self._adopt()

    def release(self) -> None:
        """End a click."""
        self._hand.pressed = False

    def steer(self, direction: Pair) -> None:
        """Hold the movement keys this way. (0, 0) lets go of them."""
        self._hand.direction = Vec2d(*pair("direction", direction)).normalized()
        self._hand.playing |= any(self._hand.direction)

    def drop_flare(self) -> None:
        """Drop the player's decoy, if there is one and it is ready."""
        self._hand.playing = True
        for actor in (each for layer in self._layers for each in layer.actors):
            if actor.spec.control != "none":
                actor.drop_flare()

    def let_go(self) -> None:
        """Have the scene play itself again, until the next input."""
        self._hand.playing = self._hand.pressed = False
        self._attempt = None

    def toggle(self, index: int) -> None:
        """Turn one of the spec's switches on or off. A scene with `replay` then starts again."""
        self._switchboard.toggle(checks.whole("index", index, 0, len(self.spec.switches) - 1))
        if self.spec.replay is not None:
            self._start_again()

    def step(self) -> list[Event]:
        """Take one step of `world.timestep`, and return its events."""
        self._act()
        dt = self.world.timestep
        return self._note([event for layer in self._layers for event in layer.world.step(dt)])

    def advance(
        self, seconds: float, each_step: Callable[[float], object] | None = None
    ) -> list[Event]:
        """Take the steps that a frame of this length is due, as `World.advance` does."""
        world, left = self.world, min(checks.number("seconds", seconds, 0), _LONGEST_FRAME)
        if each_step is not None:
            checks.function("each_step", each_step)
        events = self._advance_all(0)
        # Step by step, because the scene acts before each.
        while (gap := (1 - world.alpha) * world.timestep) <= left + 1e-7:
            left -= gap
            if each_step is not None:
                each_step(world.timestep)
            self._act()
            events += self._note(self._advance_all(gap))
        return events + self._advance_all(max(left, 0))

    def run(self, seconds: float) -> None:
        """Take the steps that fit in this time."""
        steps = checks.number("seconds", seconds, 0) / self.world.timestep
        for _ in range(math.floor(steps + 1e-6)):
            self.step()

    def save(self) -> SavedScene:
        """The world, the score, the input and the weapons, for `restore`."""
        hand, layers = self._hand, tuple((each.world.save(), each.save()) for each in self._layers)
        counts = self.score, self._tally, self._adopted, self._last_flight
        return SavedScene(
            layers[0][0],
            (counts, self._attempt, self._switchboard.save()),
            (hand.pointer.position, hand.playing, hand.pressed, hand.direction),
            layers,
        )

    def restore(self, saved: SavedScene, *, keep_weapons: bool = False) -> None:
        """Go back to a save of this scene, any number of times. With `keep_weapons`, weapons that
        were tuned or switched since stay as they are."""
        keep = checks.instance("keep_weapons", keep_weapons, bool)
        checks.instance("saved", saved, SavedScene)
        keep = keep and not self._switchboard.is_cycling()
        for layer, (world, rest) in zip(self._layers, saved.layers, strict=False):
            layer.world.restore(world)  # it refuses a save of another scene
            layer.restore(rest, keep)
        counts, self._attempt, switches = saved.progress
        self.score, self._tally, self._adopted, self._last_flight = counts
        if not keep:
            self._switchboard.restore(switches)
        hand = self._hand
        hand.pointer.position, hand.playing, hand.pressed, hand.direction = saved.hand
        self._list_launchers()

    def summary(self) -> dict[str, Any]:
        """The counts so far, and a `digest` of every event and the present state."""
        world, worlds = self.world, [layer.world for layer in self._layers]
        return {
            "title": self.spec.title,
            "seed": world.seed,
            "seconds": round(world.time, 6),
            "fired": sum(each.fired for each in worlds),
            **self._tally.counts(),
            "flying": sum(len(each.missiles) for each in worlds),
            "score": self.score,
            "digest": self._tally.digest(worlds),
        }

    def _advance_all(self, seconds: float) -> list[Event]:
        return [e for layer in self._layers for e in layer.world.advance(seconds, _by_steps)]

    def _act(self) -> None:
        time = self.world.time
        if any(len(layer.world.missiles) for layer in self._layers):
            self._last_flight = time
        elif self.spec.replay is not None and time - self._last_flight >= self.spec.replay:
            self._start_again()
        if not self._hand.playing:
            self._hand.pointer.position = self._layers[0].roam.at(time)
            self._switchboard.cycle(time)
        switched_off = self._switchboard.props_off()
        for layer in self._layers:
            layer.act(switched_off)
        self._adopt()
        self._switchboard.share_target()

    def _start_again(self) -> None:
        self._last_flight = self.world.time
        for layer in self._layers:
            layer.start_again()
        self._list_launchers()

    def _list_launchers(self) -> None:
        self._battery_of = {each: b for b in self.batteries for each in b.launchers}

    def _note(self, events: list[Event]) -> list[Event]:
        self._adopt()
        self._tally = self._tally.plus(events)
        for event in events:
            if isinstance(event, Hit) and event.target is not None:
                self._count_hit(event)
            elif isinstance(event, Destroyed | Respawned):
                _map.show_life(event.target)
        dead = [event.target for event in events if isinstance(event, Destroyed)]
        specs = [each.spec for each in dead if isinstance(each.spec, SceneTarget)]
        points = sum(each.points for each in specs)
        points += sum(layer.points_for_bodies() for layer in self._layers)
        self.score += points
        if self.spec.goal is not None and self._hand.playing:
            attempt = self._attempt or self._new_attempt(self.spec.goal)
            lost = sum(each in self.players for each in dead)
            self._attempt = attempt.after(self.world.timestep, specs, points, lost)
        return events

    def _new_attempt(self, goal: SceneGoal) -> Attempt:
        named = [each for each in self.spec.targets if each.name == goal.destroy]
        return Attempt(goal, sum(each.headcount for each in named))

    def _adopt(self) -> None:
        """Note which battery fired each new missile, and when."""
        worlds = [layer.world for layer in self._layers]
        for world, adopted in zip(worlds, self._adopted, strict=True):
            if world.fired > adopted:
                shots = {battery: self._shot(battery) for battery in self.batteries}
                for missile in list(world.missiles)[adopted - world.fired :]:
                    if missile.data is None and missile.launcher in self._battery_of:
                        missile.data = shots[self._battery_of[missile.launcher]]
        self._adopted = tuple(world.fired for world in worlds)

    def _shot(self, battery: Battery) -> Shot:
        return Shot(battery, self.world.time, self._switchboard.style_of(battery))

    def _style_of(self, missile: Missile) -> SceneStyle | None:
        """For the playground. A missile that ends in the step of its launch has no Shot."""
        if isinstance(missile.data, Shot):
            return missile.data.style
        battery = None if missile.launcher is None else self._battery_of.get(missile.launcher)
        return None if battery is None else self._switchboard.style_of(battery)

    def _count_hit(self, hit: Hit) -> None:
        shot, battery = hit.missile.data, self._battery_of.get(hit.missile.launcher)
        if battery is not None:
            battery.hits += 1
            # A missile that hit in the step of its launch was never adopted.
            battery.flight_time = hit.time - shot.time if isinstance(shot, Shot) else 0.0
