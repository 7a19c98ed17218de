"""A scene's target in play: moved by the player or an autopilot, and dropping flares."""

import dataclasses
import math
import random
from dataclasses import dataclass

from pymunk import Vec2d

from ..events import Contact
from ..sim.world import World
from ..specs.motion import Follow, Marker
from .cast import SceneTarget

Area = tuple[float, float, float, float]

_AGILITY = 8.0  # 1/s: a controlled target reaches its top speed in an eighth of a second
_GRAB_MARGIN = 30.0  # px
_FLARE_SPEED = 110.0  # px/s


@dataclass
class Hand:
    """The player's input. `pointer` roams by itself until the player takes over."""

    pointer: Marker
    playing: bool = False
    pressed: bool = False
    direction: Vec2d = Vec2d(0, 0)  # noqa: RUF009 - a Vec2d is immutable


class Roam:
    """A seeded figure that sweeps an area, never faster than `speed`."""

    def __init__(self, area: Area, speed: float, chance: random.Random) -> None:
        left, top, right, bottom = area
        self._reach = Vec2d(right - left, bottom - top) / 2
        self._centre = self._reach + Vec2d(left, top)
        self._rate = speed / max(math.hypot(self._reach.x, 1.7 * self._reach.y), 1)
        self._phase = chance.uniform(0, 100)

    def at(self, time: float) -> Vec2d:
        phase = self._phase + self._rate * time
        sway = Vec2d(self._reach.x * math.sin(phase), self._reach.y * math.sin(1.7 * phase))
        return self._centre + sway


def parry(contact: Contact) -> str | None:
    """The `on_contact` rule of a scene in which a target parries."""
    shield = contact.target
    if shield is None or not getattr(shield.spec, "parries", False):
        return None
    contact.missile.redirect(owner=shield, team=shield.team)
    return "bounce"


class Actor:
    def __init__(
        self, world: World, spec: SceneTarget, place: Vec2d, arena: Area, chance: random.Random
    ) -> None:
        self.spec = spec
        self._world = world
        self._arena = arena
        self._goal = Marker(place)
        self._roam = Roam(spec.area or arena, min(spec.speed, 400) * 0.8, chance)
        self._held = False
        self._flare_at = 0.0
        if spec.control != "none":
            follow = Follow(self._goal, spec.speed, spec.speed * _AGILITY)
            spec = dataclasses.replace(spec, control="none", motion=follow)
        self.target = world.add_target(place, spec, velocity=spec.velocity)
        self.target.hidden = spec.hidden

    def save(self) -> tuple[Vec2d, bool, float]:
        return self._goal.position, self._held, self._flare_at

    def restore(self, saved: tuple[Vec2d, bool, float]) -> None:
        self._goal.position, self._held, self._flare_at = saved

    def act(self, hand: Hand) -> None:
        spec, target = self.spec, self.target
        if not target.alive:
            return
        if spec.control != "none":
            goal = self._wish(hand) if hand.playing else self._roam.at(self._world.time)
            self._goal.position = self._inside(goal)
        by_hand = hand.playing and spec.control != "none"
        if spec.flare is not None and not by_hand and self._world.time >= self._flare_at:
            threats = self._world.incoming(target)
            if threats and threats[0].position.get_distance(target.position) < spec.flare.range:
                self.drop_flare()

    def grab(self, point: Vec2d) -> None:
        self._held = point.get_distance(self.target.position) < self.spec.radius + _GRAB_MARGIN

    def drop_flare(self) -> None:
        flare, target = self.spec.flare, self.target
        if flare is None or not target.alive or self._world.time < self._flare_at:
            return
        self._flare_at = self._world.time + self.spec.flare_cooldown
        if flare.team is None:
            flare = dataclasses.replace(flare, team=self.spec.team)
        astern = Vec2d(-1, 0).rotated(target.velocity.angle)
        place = target.position + astern * (self.spec.radius + flare.radius)
        self._world.add_flare(place, flare, velocity=astern * _FLARE_SPEED)

    def _wish(self, hand: Hand) -> Vec2d:
        control, target = self.spec.control, self.target
        if control == "pointer" or (control == "drag" and self._held and hand.pressed):
            return hand.pointer.position
        if control == "drag":
            return self._goal.position
        # `Follow` brakes for a near goal, so put this one just beyond its braking distance.
        ahead = hand.direction * (self.spec.speed / _AGILITY)
        return target.position + target.velocity * self._world.timestep + ahead

    def _inside(self, point: Vec2d) -> Vec2d:
        if self._world.wrap is not None:
            return point
        left, top, right, bottom = self._arena
        margin = self.spec.radius
        return Vec2d(
            min(max(point.x, left + margin), right - margin),
            min(max(point.y, top + margin), bottom - margin),
        )
