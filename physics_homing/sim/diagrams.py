"""Routes and forecasts as points, for drawing. Reading them does not change the run."""

import numpy as np

from .._vectors import Vectors
from .handles.core import Core
from .state import features
from .state.targets import FREE
from .systems import forecast, routes

_SAMPLES = 30


def route(core: Core, serial: int, start: complex, goal: complex) -> list[complex]:
    """Empty if the missile flies straight, has no route or is spent."""
    state, bridge, _ = core
    row = state.missiles.row_of.get(serial)
    return [] if row is None else routes.trace(state, bridge, row, start, goal)


def forecasts(core: Core, dt: float, most: int) -> list[Vectors]:
    """The path that missiles with `lead` expect of each of their targets."""
    state, bridge, _ = core
    result: list[Vectors] = []
    missiles, targets = state.missiles, state.targets
    rows = missiles.rows_with(features.LEAD).tolist()
    led = {(missiles.lock.item(row), missiles.items[row].predict) for row in rows}
    for slot, predict in sorted(each for each in led if targets.kind[each[0]] > FREE)[:most]:
        slots = np.array([slot])
        if predict == "curved":
            moves = forecast.paths(targets, bridge, slots, np.array([_SAMPLES]), dt)[0]
        else:
            moves = targets.lead_velocity(slots) * np.arange(_SAMPLES + 1) * forecast.SAMPLE
        result.append(bridge.arena.wrapped(targets.position[slot] + moves[1:]))
    return result
