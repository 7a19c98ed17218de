"""Routes and forecasts as points, for drawing. Reading them does not change the run."""

from ..._vec import Vec, add, scaled
from ...sim.core import Core
from ...sim.flight.forecast import SAMPLE, Forecast
from ...sim.state.target import POINT

_SAMPLES = 30


def route(core: Core, serial: int) -> list[Vec]:
    """The waypoints that are left. Empty if the missile flies straight, has no way or is spent."""
    missile = core.missiles.get(serial)
    if missile is None or len(missile.route) < 3:
        return []
    shift = core.arena.shift_to(missile.route[1][:2], missile.position)
    return [add(each[:2], shift) for each in missile.route[1:-1]]


def forecasts(core: Core, dt: float, most: int) -> list[list[Vec]]:
    """The path that missiles with `lead` expect of each of their targets."""
    led = {
        (missile.lock, missile.traits.predicts_curves): None
        for missile in core.missiles.values()
        if missile.traits.lead and missile.lock is not None and missile.lock.kind != POINT
    }
    paths, samples = [], range(1, _SAMPLES + 1)
    for lock, is_curved in list(led)[:most]:
        if is_curved:
            moves = list(map(Forecast(core, lock, dt).move_at, samples))
        else:
            moves = [scaled(lock.lead_velocity(), sample * SAMPLE) for sample in samples]
        paths.append([core.arena.inside(add(lock.position, move)) for move in moves])
    return paths
