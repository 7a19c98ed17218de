"""What ends with the step: lifetimes, flights to a last known place, and passes through shapes."""

import cmath

import numpy as np

from ..._vectors import Ints
from ..physics.bridge import Bridge
from ..state import features
from ..state.missiles import MissileTable
from ..state.outbox import Outbox
from ..state.world_state import State
from . import blasts, explosions
from .paths import Paths


def end_flights(state: State, bridge: Bridge, outbox: Outbox, paths: Paths) -> None:
    missiles, clock = state.missiles, state.clock
    if clock.is_due(missiles.next_expiry):
        _explode(
            state,
            bridge,
            outbox,
            paths,
            clock.is_due(missiles.born + missiles.lifetime).nonzero()[0],
        )
    if missiles.any_flags & features.ARRIVES:
        rows = missiles.rows_with(features.ARRIVES)
        gap = np.abs(bridge.arena.shortest(missiles.point[rows] - paths.start[rows]))
        _explode(
            state,
            bridge,
            outbox,
            paths,
            rows[gap <= np.abs(paths.move[rows]) + missiles.radius[rows]],
        )


def end_passes(missiles: MissileTable, bridge: Bridge, paths: Paths) -> None:
    """A missile that was let through a shape is asked again once the two have parted."""
    for serial, exclusions in list(missiles.exclusions.items()):
        if exclusions.passing:
            link = bridge.links.missiles[serial]
            here, reach = complex(*link.body.position), link.spec.radius * 1.02 + link.spec.fuse
            still = tuple(
                key for key in exclusions.passing if _touches(bridge, paths, key, here, reach)
            )
            if still or exclusions.ignored or exclusions.struck:
                missiles.exclusions[serial] = type(exclusions)(*exclusions[:2], still)
            else:
                del missiles.exclusions[serial]


def _touches(bridge: Bridge, paths: Paths, key: int, point: complex, reach: float) -> bool:
    shape = bridge.links.objects[key]
    if shape in bridge.colliders.row_of:
        centre = complex(paths.circles()[0][bridge.colliders.row_of[shape]])
        points = [centre + bridge.arena.between(centre, point)]
    else:
        shifts = bridge.scenery.shifts(point, point, reach) if shape.space is not None else []
        points = [point + shift for shift in shifts]
    return any(paths.shape(shape).closest(each, 1)[0] <= reach for each in points)


def _explode(state: State, bridge: Bridge, outbox: Outbox, paths: Paths, rows: Ints) -> None:
    missiles, get = state.missiles, state.missiles.get
    for row in missiles.oldest_first(rows).tolist():
        link = bridge.links.missiles.get(get("serial", row))
        if link is None:
            continue
        born, spec = get("born", row), link.spec
        when = min(max(1 - (state.clock.time - born - get("lifetime", row)) / paths.dt, 0), 1)
        move, first_angle = paths.move.item(row), paths.angle.item(row)
        position = bridge.arena.inside(paths.start.item(row) + move * when)
        angle = first_angle + (link.body.angle - first_angle) * when
        velocity = move / paths.dt
        if spec.drive != "thrust":
            velocity = cmath.rect(get("pace", row), angle) + get("drift", row)
        if get("lifetime", row) == spec.lifetime and state.clock.is_due(born + spec.lifetime):
            outbox.emit("Expired", link.handle)
        burst = explosions.explode(
            state, bridge, outbox, link, (position, angle, velocity), position, when
        )
        if burst is not None:
            blasts.apply(state, bridge, outbox, paths, burst, link)
