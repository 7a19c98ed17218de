"""A scene in play. It needs no window, and plays itself until it is given input."""

import math
import random
from collections.abc import Callable
from typing import Any, NamedTuple

from pymunk import Vec2d

from .. import _checks as checks
from .._checks import Pair, pair
from ..events import Destroyed, Event, Hit, Respawned
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.saves.saved_world import SavedWorld
from ..sim.world import World
from ..specs.motion import Marker
from . import _map
from ._actor import Actor, Hand, Roam, parry
from ._switchboard import Switchboard
from ._tally import Tally
from .battery import Battery, Shot
from .cast import SceneStyle, SceneTarget
from .goal import Attempt, SceneGoal
from .spec import SceneSpec

_POINTER_SPEED = 300.0  # px/s, while it roams
_LONGEST_FRAME = 0.5  # s


def _by_steps(dt: float) -> None:
    """As an `each_step`, it tells the world that the pointer moves in each step."""


class SavedScene(NamedTuple):
    """What `Scene.save` returns. Only `world` is for the game to read."""

    world: SavedWorld
    progress: tuple[Any, ...]
    hand: tuple[Any, ...]
    actors: tuple[Any, ...]
    batteries: tuple[Any, ...]


class Scene:
    """A `SceneSpec` in play. One seed and one input always give one run.

    `batteries` has an entry for each of the spec's launchers. `score` adds up the `points` of the
    targets that died. `area` is its (left, top, right, bottom).
    """

    def __init__(self, spec: SceneSpec, *, seed: int | None = None) -> None:
        self.spec = checks.instance("spec", spec, SceneSpec)
        level = _map.level_of(spec)
        self.area = arena = level.area
        wrap = arena[2:] if spec.edges == "wrap" else None
        self.world = world = World(seed=seed, gravity=spec.gravity, wrap=wrap, bounds=spec.bounds)
        self.score = 0
        self._tiles = _map.build(world, spec, level)
        if spec.edges == "walls":
            world.add_walls(arena)
        for wall in spec.walls:
            world.add_wall(wall.start, wall.end, wall.thickness)
        chance = random.Random(f"scene {world.seed}")
        self._roam = Roam(spec.pointer_area or arena, _POINTER_SPEED, chance)
        self._hand = Hand(Marker(self._roam.at(0)))
        self._actors: list[Actor] = []
        groups: dict[str, list[Target]] = {}
        for group in spec.targets:
            left, top, right, bottom = group.area or arena
            scattered = [
                (chance.uniform(left, right), chance.uniform(top, bottom))
                for _ in range(group.count)
            ]
            places = [*(group.positions or ()), *scattered]
            actors = [Actor(world, group, Vec2d(*place), arena, chance) for place in places]
            self._actors += actors
            if group.name is not None:
                groups[group.name] = [actor.target for actor in actors]
        self.batteries = tuple(
            Battery(world, group, groups, self._hand.pointer, spec.race) for group in spec.launchers
        )
        self._battery_of = {each: b for b in self.batteries for each in b.launchers}
        self._switchboard = Switchboard(spec, self.batteries)
        self._switchboard.cycle(0)
        if any(group.parries for group in spec.targets):
            world.on_contact(parry)
        self._attempt: Attempt | None = None  # while a player tries for the goal
        self._tally = Tally()
        self._adopted = 0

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
        return [actor.target for actor in self._actors if actor.spec.control != "none"]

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
        for actor in self._actors:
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
        for actor in self._actors:
            if actor.spec.control != "none":
                actor.drop_flare()

    def let_go(self) -> None:
        """Have the scene play itself again, until the next input."""
        self._hand.playing = self._hand.pressed = False
        self._attempt = None

    def toggle(self, index: int) -> None:
        """Turn one of the spec's switches on or off."""
        self._switchboard.toggle(checks.whole("index", index, 0, len(self.spec.switches) - 1))

    def step(self) -> list[Event]:
        """Take one step of `world.timestep`, and return its events."""
        self._act()
        return self._note(self.world.step(self.world.timestep))

    def advance(
        self, seconds: float, each_step: Callable[[float], object] | None = None
    ) -> list[Event]:
        """Take the steps that a frame of this length is due, as `World.advance` does."""
        world, left = self.world, min(checks.number("seconds", seconds, 0), _LONGEST_FRAME)
        if each_step is not None:
            checks.function("each_step", each_step)
        events = world.advance(0, _by_steps)
        # Step by step, because the scene acts before each.
        while (gap := (1 - world.alpha) * world.timestep) <= left + 1e-7:
            left -= gap
            if each_step is not None:
                each_step(world.timestep)
            self._act()
            events += self._note(world.advance(gap, _by_steps))
        return events + world.advance(max(left, 0), _by_steps)

    def run(self, seconds: float) -> None:
        """Take the steps that fit in this time."""
        steps = checks.number("seconds", seconds, 0) / self.world.timestep
        for _ in range(math.floor(steps + 1e-6)):
            self.step()

    def save(self) -> SavedScene:
        """The world, the score, the input and the weapons, for `restore`."""
        hand = self._hand
        return SavedScene(
            self.world.save(),
            (self.score, self._tally, self._adopted, self._attempt, self._switchboard.save()),
            (hand.pointer.position, hand.playing, hand.pressed, hand.direction),
            tuple(actor.save() for actor in self._actors),
            tuple(battery.save() for battery in self.batteries),
        )

    def restore(self, saved: SavedScene, *, keep_weapons: bool = False) -> None:
        """Go back to a save of this scene, any number of times. With `keep_weapons`, weapons that
        were tuned or switched since stay as they are."""
        keep = checks.instance("keep_weapons", keep_weapons, bool)
        self.world.restore(checks.instance("saved", saved, SavedScene).world)
        keep = keep and not self._switchboard.is_cycling()
        self.score, self._tally, self._adopted, self._attempt, switches = saved.progress
        if not keep:
            self._switchboard.restore(switches)
        for tile in self._tiles:
            _map.show_life(tile)
        hand = self._hand
        hand.pointer.position, hand.playing, hand.pressed, hand.direction = saved.hand
        for actor, state in zip(self._actors, saved.actors, strict=True):
            actor.restore(state)
        for battery, state in zip(self.batteries, saved.batteries, strict=True):
            battery.restore(state, keep)

    def summary(self) -> dict[str, Any]:
        """The counts so far, and a `digest` of every event and the present state."""
        world = self.world
        return {
            "title": self.spec.title,
            "seed": world.seed,
            "seconds": round(world.time, 6),
            "fired": world.fired,
            **self._tally.counts(),
            "flying": len(world.missiles),
            "score": self.score,
            "digest": self._tally.digest(world),
        }

    def _act(self) -> None:
        if not self._hand.playing:
            self._hand.pointer.position = self._roam.at(self.world.time)
            self._switchboard.cycle(self.world.time)
        for actor in self._actors:
            actor.act(self._hand)
        for battery in self.batteries:
            battery.act(self._hand)
        self._adopt()
        self._switchboard.share_target()

    def _note(self, events: list[Event]) -> list[Event]:
        self._adopt()
        self._tally = self._tally.plus(events)
        for event in events:
            self._score(event)
            if isinstance(event, Destroyed | Respawned):
                _map.show_life(event.target)
        if self.spec.goal is not None and self._hand.playing:
            self._attempt = self._judged(self.spec.goal, events)
        return events

    def _judged(self, goal: SceneGoal, events: list[Event]) -> Attempt:
        attempt = self._attempt or Attempt(
            goal, sum(each.headcount for each in self.spec.targets if each.name == goal.destroy)
        )
        dead = [event.target for event in events if isinstance(event, Destroyed)]
        return attempt.after(
            self.world.timestep,
            [each.spec for each in dead if isinstance(each.spec, SceneTarget)],
            sum(each in self.players for each in dead),
        )

    def _adopt(self) -> None:
        """Note which battery fired each new missile, and when."""
        new, self._adopted = self.world.fired - self._adopted, self.world.fired
        if not new:
            return
        shots = {battery: self._shot(battery) for battery in self.batteries}
        for missile in list(self.world.missiles)[-new:]:
            if missile.data is None and missile.launcher in self._battery_of:
                missile.data = shots[self._battery_of[missile.launcher]]

    def _shot(self, battery: Battery) -> Shot:
        return Shot(battery, self.world.time, self._switchboard.style_of(battery))

    def _style_of(self, missile: Missile) -> SceneStyle | None:
        """For the playground. A missile that ends in the step of its launch has no Shot."""
        if isinstance(missile.data, Shot):
            return missile.data.style
        battery = None if missile.launcher is None else self._battery_of.get(missile.launcher)
        return None if battery is None else self._switchboard.style_of(battery)

    def _score(self, event: Event) -> None:
        if isinstance(event, Destroyed) and isinstance(event.target.spec, SceneTarget):
            self.score += event.target.spec.points
        elif isinstance(event, Hit) and event.target is not None:
            shot, battery = event.missile.data, self._battery_of.get(event.missile.launcher)
            if battery is not None:
                battery.hits += 1
                # A missile that hit in the step of its launch was never adopted.
                battery.flight_time = event.time - shot.time if isinstance(shot, Shot) else 0.0
