"""Bodies, winds, blasts and tethers in play. Scenes and the trials of `compare` share them."""

from collections.abc import Collection, Iterable, Sequence

import pymunk
from pymunk import Vec2d

from ..sim.handles.missile import Missile, launch_point
from ..sim.world import World
from ..specs.missile import Blast, MissileSpec
from .prop_specs import SceneBlast, SceneBody, SceneWind

_SOLID, _ABSENT = pymunk.ShapeFilter(), pymunk.ShapeFilter(categories=0, mask=0)


class Prop:
    """One body. While it is switched off, it waits at home and touches nothing."""

    def __init__(self, space: pymunk.Space, spec: SceneBody, home: Vec2d) -> None:
        self.spec, self.home, self.body = spec, home, pymunk.Body()
        self.shape = (
            pymunk.Poly.create_box(self.body, spec.size)
            if spec.shape == "box"
            else pymunk.Circle(self.body, spec.radius)
        )
        self.shape.mass = spec.mass
        self.shape.friction, self.shape.elasticity = spec.friction, spec.elasticity
        self.body.position = home
        space.add(self.body, self.shape)
        if spec.hung_from is not None:
            length = home.get_distance(spec.hung_from)
            space.add(_rope(space, self.body, spec.hung_from, length))

    @property
    def is_on(self) -> bool:
        return self.shape.filter == _SOLID

    @property
    def distance_moved(self) -> float:
        return self.body.position.get_distance(self.home)

    def go_home(self) -> None:
        body = self.body
        body.position, body.angle, body.velocity, body.angular_velocity = self.home, 0, (0, 0), 0


class Props:
    """Call `push` before each step."""

    def __init__(
        self,
        world: World,
        bodies: Sequence[SceneBody],
        winds: Sequence[SceneWind],
        blasts: Sequence[SceneBlast],
    ) -> None:
        self._world, self._winds, self._blasts = world, winds, blasts
        self.bodies = [
            Prop(world.space, group, Vec2d(x, y - level * group.height))
            for group in bodies
            for x, y in group.positions
            for level in range(group.stack)
        ]

    def push(self, missiles: Iterable[Missile], dt: float, off: Collection[str] = ()) -> None:
        """`off` has the names of the props that are switched off."""
        for prop in self.bodies:
            if prop.is_on == (prop.spec.name in off):
                prop.shape.filter = _ABSENT if prop.is_on else _SOLID
            if not prop.is_on:
                prop.go_home()
            elif prop.spec.damping < 1:
                prop.body.velocity *= prop.spec.damping**dt
                prop.body.angular_velocity *= prop.spec.damping**dt
        flying = [each for each in missiles if each.alive] if self._winds or self._blasts else []
        for wind in (each for each in self._winds if each.name not in off):
            area = pymunk.BB(*wind.area)
            bodies = [each.body for each in flying if area.contains_vect(each.position)]
            bodies += [each.body for each in self.bodies if area.contains_vect(each.body.position)]
            for body in bodies:
                body.force += wind.force
        for blast in (each for each in self._blasts if each.name not in off):
            if any(0 <= each.age - blast.after + 1e-7 < dt for each in flying):
                self._set_off(blast)

    def _set_off(self, blast: SceneBlast) -> None:
        push = Blast(blast.radius, 0, blast.impulse, occluded=False, falloff="none")
        charge = MissileSpec(blast=push, team=blast.team, collider="on_hit")
        self._world.fire(blast.position, 0, charge).destroy()


def tether(world: World, missile: Missile, length: float) -> None:
    """Tie a missile to the place that it was fired from. No rope can hold a kinematic body."""
    space, body = world.space, missile.body
    is_tied = any(joint in space.constraints for joint in body.constraints)
    if not (is_tied or missile.spec.drive == "kinematic"):
        space.add(_rope(space, body, launch_point(missile), length))


def _rope(
    space: pymunk.Space, body: pymunk.Body, anchor: tuple[float, float], length: float
) -> pymunk.SlideJoint:
    return pymunk.SlideJoint(space.static_body, body, anchor, (0, 0), 0, length)
