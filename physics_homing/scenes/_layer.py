"""One World of a scene in play. A scene has one, or with `overlay`, one for each launcher table."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from pymunk import Vec2d

from ..sim.handles.target import Target
from ..sim.world import World
from . import _map
from ._actor import Actor, Hand, Roam, parry
from .battery import Battery
from .cast import SceneLauncher
from .props import Props
from .spec import SceneSpec
from .tiled import Level

_POINTER_SPEED = 300.0  # px/s, while it roams
_STACKING_ITERATIONS = 30  # with pymunk's usual 10, a tall tower sways


class Layer:
    """`roam` is the path of the pointer while the scene plays itself."""

    def __init__(
        self,
        spec: SceneSpec,
        level: Level,
        launchers: Sequence[SceneLauncher],
        hand: Hand,
        seed: int | None,
    ) -> None:
        self._spec, self._area, self._hand = spec, level.area, hand
        wrap = level.area[2:] if spec.edges == "wrap" else None
        self.world = world = World(seed=seed, gravity=spec.gravity, wrap=wrap, bounds=spec.bounds)
        self._tiles = _map.build(world, spec, level)
        if spec.edges == "walls":
            world.add_walls(level.area)
        for wall in spec.walls:
            world.add_wall(wall.start, wall.end, wall.thickness)
        self.props = Props(world, spec.bodies, spec.winds, spec.blasts)
        if spec.bodies:
            world.space.iterations = _STACKING_ITERATIONS
            for shape in world.walls:
                shape.friction = 1
        self._toppled: frozenset[int] = frozenset()  # the bodies that have given their points
        self.batteries = [Battery(world, group, spec.race) for group in launchers]
        self._add_cast()
        if any(group.parries for group in spec.targets):
            world.on_contact(parry)

    def act(self, switched_off: Collection[str]) -> None:
        """The scene calls this before each step."""
        for actor in self.actors:
            actor.act(self._hand)
        for battery in self.batteries:
            battery.act(self._hand)
        self.props.push(self.world.missiles, self.world.timestep, switched_off)
        if (size := self.world.wrap) is not None:
            for prop in self.props.bodies:
                if prop.spec.hung_from is None:
                    x, y = prop.body.position
                    prop.body.position = x % size.x, y % size.y

    def points_for_bodies(self) -> int:
        """Of those that have been knocked from their places since the last call."""
        fallen = {
            number: prop.spec.points
            for number, prop in enumerate(self.props.bodies)
            if number not in self._toppled and prop.distance_moved > prop.spec.height
        }
        if fallen:
            self._toppled = self._toppled.union(fallen)
        return sum(fallen.values())

    def start_again(self) -> None:
        """Put the targets, launchers and bodies back as they began. The clock runs on."""
        cast: list[Any] = [*self.world.missiles, *self.world.launchers]
        for thing in [*cast, *(actor.target for actor in self.actors)]:
            thing.remove()
        for prop in self.props.bodies:
            prop.go_home()
        self._toppled = frozenset()
        self._add_cast()

    def save(self) -> tuple[Any, ...]:
        """All but the world."""
        actors = [(actor, actor.save()) for actor in self.actors]
        return self._toppled, actors, [battery.save() for battery in self.batteries]

    def restore(self, saved: tuple[Any, ...], keep_weapons: bool) -> None:
        """Call it after the world is restored."""
        self._toppled, actors, batteries = saved
        self.actors = [actor for actor, _ in actors]
        for tile in self._tiles:
            _map.show_life(tile)
        for actor, state in actors:
            actor.restore(state)
        for battery, state in zip(self.batteries, batteries, strict=True):
            battery.restore(state, keep_weapons)

    def _add_cast(self) -> None:
        chance, arena = random.Random(f"scene {self.world.seed}"), self._area
        self.roam = Roam(self._spec.pointer_area or arena, _POINTER_SPEED, chance)
        self.actors = []
        groups: dict[str, list[Target]] = {}
        for group in self._spec.targets:
            left, top, right, bottom = group.area or arena
            scattered = [
                (chance.uniform(left, right), chance.uniform(top, bottom))
                for _ in range(group.count)
            ]
            places = [*(group.positions or ()), *scattered]
            actors = [Actor(self.world, group, Vec2d(*place), arena, chance) for place in places]
            self.actors += actors
            if group.name is not None:
                groups[group.name] = [actor.target for actor in actors]
        for battery in self.batteries:
            battery.add_launchers(groups, self._hand.pointer)
