"""Where things are drawn: part of the way through the last step. `snapshot` makes arrays of it."""

from typing import Any

from librt.strings import BytesWriter, write_f64_le

from ..._vec import add, add_scaled, from_angle, length, rotated, subtract
from ..core import Core
from ..launching import aiming, launchers
from ..state.body import BodyState
from ..state.target import Lockable


class Rows:
    """Handles, and the same count of numbers for each, as little-endian doubles."""

    def __init__(self) -> None:
        self.handles: list[Any] = []
        self.numbers = BytesWriter()

    def add_pair(self, first: float, second: float) -> None:
        write_f64_le(self.numbers, first)
        write_f64_le(self.numbers, second)


def missile_rows(core: Core, alpha: float) -> Rows:
    """x, y, angle, serial, burning, team, and when it took its spec."""
    rows = Rows()
    for missile in core.missiles.values():
        if core.bodies.is_listed(missile):
            x, y, angle = _blended(core, missile, missile.traits.radius, alpha)
            rows.handles.append(missile.handle)
            rows.add_pair(x, y)
            rows.add_pair(angle, float(missile.serial))
            rows.add_pair(float(core.is_burning(missile)), float(core.teams[missile.team]))
            write_f64_le(rows.numbers, missile.stage_began)
    return rows


def target_rows(core: Core, alpha: float) -> Rows:
    """x, y, angle, health, hidden, team and velocity. Flares come last."""
    rows, flares = Rows(), [each for each in core.targets.values() if each.flare is not None]
    for target in [*core.living, *flares]:
        body = _listed_body(core, target)
        if body is not None:
            x, y, angle = _blended(core, body, target.solid_radius, alpha)
            if target.part is not None:
                x, y = add((x, y), rotated(target.aim_offset, from_angle(angle)))
            rows.handles.append(target.handle)
            rows.add_pair(x, y)
            rows.add_pair(angle, target.health)
            rows.add_pair(float(target.hidden), float(core.teams[target.team]))
            rows.add_pair(body.velocity[0], body.velocity[1])
    return rows


def launcher_rows(core: Core, alpha: float) -> Rows:
    """x, y and angle. One on a target is blended as that is, and left out while that is dead."""
    rows = Rows()
    for launcher in core.launchers.values():
        carrier = launchers.carrier_of(core, launcher)
        if carrier is not None and not carrier.alive:
            continue
        place, angle = aiming.pose_of(launcher)
        body = None if carrier is None else _listed_body(core, carrier)
        if carrier is not None and body is not None:
            x, y, _ = _blended(core, body, carrier.solid_radius, alpha)
            place = add(place, subtract((x, y), body.position))
        rows.handles.append(launcher.handle)
        rows.add_pair(place[0], place[1])
        write_f64_le(rows.numbers, angle)
    return rows


def _listed_body(core: Core, target: Lockable) -> BodyState | None:
    body = core.bodies.state_of.get(target.body)
    return (
        body if body is not None and (body.is_held_still or core.bodies.is_listed(body)) else None
    )


def _blended(core: Core, body: BodyState, size: float, alpha: float) -> tuple[float, float, float]:
    """A body that is new, or has been put elsewhere since, has no path to blend along."""
    position, angle = body.position, body.angle
    if alpha < 1 and body.moved_in == core.bodies.writes:
        move = core.arena.between(body.start, position)
        if length(subtract(move, body.move)) <= size:
            position, angle = add_scaled(position, move, alpha - 1), angle + body.turn * (alpha - 1)
    x, y = core.arena.inside(position)
    return x, y, angle
