"""Launchers: they aim, cool down, count ammunition and time salvos."""

from __future__ import annotations

import cmath
import dataclasses
import math
from typing import TYPE_CHECKING, Any

import numpy as np
import pymunk
from pymunk import Vec2d

from .. import _checks as checks
from ..specs.launcher import LauncherSpec
from ..specs.missile import MissileSpec
from ..steering.aim import meeting_time
from . import queries
from .arena import as_vec
from .missile import Missile

if TYPE_CHECKING:
    from .state import Sim


class Launcher:
    """A turret, placed or mounted on a body. It goes when that body leaves the Space for good.

    `data` is the game's to use.
    """

    def __init__(
        self, sim: Sim, spec: LauncherSpec, mount: pymunk.Body | None, place: complex, angle: float
    ) -> None:
        self._sim = sim
        self._mount = mount
        self._carrier = None if mount is None else sim.lives.by_body.get(mount)
        self._place = place  # in the mount's frame, as is the angle
        self._angle = angle
        self._aim: Any = None
        self._target: Any = None
        self._sighted: Any = None
        self._ready_at = -math.inf
        self._salvo: list[tuple[float, float]] = []  # (time, angle off the barrel) still to fire
        self.spec = spec
        self._ammo = spec.ammo
        self.data: Any = None

    @property
    def spec(self) -> LauncherSpec:
        """What it is. Set it to change weapons; the ammunition stays."""
        return self._spec

    @spec.setter
    def spec(self, spec: LauncherSpec) -> None:
        self._spec = checks.instance("spec", spec, LauncherSpec)
        self._all_round = _looking_all_round(spec.missile)

    @property
    def mount(self) -> pymunk.Body | None:
        """The body that carries it and owns its missiles."""
        return self._mount

    @property
    def position(self) -> Vec2d:
        """Where its pivot is."""
        place = as_vec(self._place)
        return place if self._mount is None else self._mount.local_to_world(place)

    @property
    def angle(self) -> float:
        """Where the barrel points. Set it to aim by hand a launcher whose `turn_rate` is 0."""
        return self._angle + (0 if self._mount is None else self._mount.angle)

    @angle.setter
    def angle(self, angle: float) -> None:
        self._angle += checks.number("angle", angle) - self.angle

    @property
    def ammo(self) -> int | None:
        """The missiles left, or None for no end of them. Set it to reload."""
        return self._ammo

    @ammo.setter
    def ammo(self, count: int | None) -> None:
        self._ammo = None if count is None else checks.whole("ammo", count)

    @property
    def target(self) -> Any:
        """What its missiles are given; automatic fire waits while it is dead. None: they choose."""
        return self._target

    @target.setter
    def target(self, target: Any) -> None:
        self._target = self._checked("target", target)

    @property
    def aim(self) -> Any:
        """What the barrel turns to. None: its `target`, or else what its missile would pick."""
        return self._aim

    @aim.setter
    def aim(self, aim: Any) -> None:
        self._aim = self._checked("aim", aim)

    @property
    def sighted(self) -> Any:
        """What the barrel was last turning to, or None: the place for a crosshair."""
        return self._sighted

    @property
    def ready(self) -> bool:
        """Whether `fire` would fire now."""
        cool = bool(self._sim.is_due(self._ready_at))
        return cool and self._ammo != 0 and not self._salvo and self._in_play()

    def fire(self) -> list[Missile]:
        """Pull the trigger. Returns the missiles that leave at once: none, if it is not ready."""
        if not self.ready:
            return []
        if self._spec.turn_rate is None:
            self._sim.sync()
            self._turn(0)
        self._trigger(self._sim.time)
        return self._release()

    def remove(self) -> None:
        """Take it out of the world, with the rest of any salvo."""
        self._sim.launchers.pop(self, None)

    def _checked(self, name: str, thing: Any) -> Any:
        self._sim.locks.check(thing, name)
        is_point = thing is not None and not hasattr(thing, "position")
        return as_vec(checks.point(name, thing)) if is_point else self._sim.locks.known_as(thing)

    def _in_play(self) -> bool:
        sim = self._sim
        if self._mount is not None:
            # Remembered, because the world forgets a tracked body that has died for good.
            self._carrier = sim.lives.by_body.get(self._mount, self._carrier)
        wrecked = self._carrier is not None and self._carrier.health == 0
        return self in sim.launchers and not wrecked and queries.is_present(sim, self._mount)

    def _turn(self, dt: float) -> None:
        sim, missile, here = self._sim, self._spec.missile, complex(*self.position)
        given = [thing for thing in (self._aim, self._target) if thing is not None]
        self._sighted = next((thing for thing in given if queries.is_present(sim, thing)), None)
        if self._sighted is None:
            self._sighted = queries.pick(sim, here, self.angle, self._all_round, self._mount)
        if self._sighted is None:
            return
        place, velocity = queries.whereabouts(sim, self._sighted)
        offset = sim.arena.between(here, place)
        if missile.lead:
            time = meeting_time(np.array(offset), np.array(velocity), np.array(missile.speed))
            offset += velocity * missile.lead * float(time)
        error = cmath.phase(offset * cmath.rect(1, -self.angle)) if offset else 0
        most = math.pi if self._spec.turn_rate is None else self._spec.turn_rate * dt
        self._angle += min(max(error, -most), most)

    def _has_a_shot(self) -> bool:
        if self._target is not None:
            return queries.is_present(self._sim, self._target)
        if self._sighted is None or self._spec.missile.targeting == "none":
            return self._sighted is not None
        muzzle = self._muzzle(self.angle)
        return (
            queries.pick(self._sim, muzzle, self.angle, self._spec.missile, self._mount) is not None
        )

    def _muzzle(self, angle: float) -> complex:
        return complex(*self.position) + cmath.rect(self._spec.barrel, angle)

    def _trigger(self, time: float) -> None:
        spec = self._spec
        count = spec.salvo if self._ammo is None else min(spec.salvo, self._ammo)
        gap = spec.fan / max(spec.salvo - 1, 1)
        self._salvo = [
            (time + n * spec.interval, gap * (n - (count - 1) / 2)) for n in range(count)
        ]
        self._ready_at = time + spec.cooldown

    def _release(self) -> list[Missile]:
        sim = self._sim
        due = [self.angle + angle for time, angle in self._salvo if sim.is_due(time)]
        del self._salvo[: len(due)]
        due = due[: self._ammo]
        if not due:
            return []
        shots = [(checks.point("the muzzle", as_vec(self._muzzle(a))), a) for a in due]
        target = self._target if queries.is_present(sim, self._target) else None
        missiles = sim.hangar.fire(shots, self._spec.missile, target, self._mount)
        if self._ammo is not None:
            self._ammo -= len(due)
        return missiles


def _looking_all_round(spec: MissileSpec) -> MissileSpec:
    """A barrel can turn to a target that is outside its missile's cone."""
    seeker = dataclasses.replace(spec.seeker, cone=math.pi)
    targeting = spec.targeting if callable(spec.targeting) else "nearest"
    return dataclasses.replace(spec, seeker=seeker, targeting=targeting)


def update(sim: Sim, dt: float) -> None:
    sim.sync()
    for launcher in list(sim.launchers):
        mount = launcher._mount
        if not launcher._in_play():
            launcher._salvo.clear()
            if (
                mount is not None
                and mount not in sim.lives.by_body
                and mount.space is not sim.space
            ):
                launcher.remove()
            continue
        launcher._turn(dt)
        if launcher._spec.automatic and launcher.ready and launcher._has_a_shot():
            # Count from when it was due, or the rate of fire would depend on the step.
            launcher._trigger(
                launcher._ready_at if launcher._ready_at > sim.time - dt else sim.time
            )
        if launcher._salvo:
            try:
                launcher._release()
            except ValueError as error:
                sim.bus.errors.append(error)
