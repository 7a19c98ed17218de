"""Keeps missiles' shapes out of the Space where too many of them are in one spot.

pymunk makes a record for each pair of overlapping shapes, even a pair that a filter rejects. A
salvo of 10,000 from one point would need gigabytes. Hits do not depend on these shapes.
"""

import numpy as np

from ..physics.bridge import Bridge
from ..physics.missile_bodies import FEW_SHAPES
from ..state import features
from ..state.missiles import MissileTable

MOST_IN_A_CELL = 16
_CELL = 16  # missile radii


def thin_out(missiles: MissileTable, bridge: Bridge) -> None:
    bodies, rows = bridge.missile_bodies, missiles.rows_with(features.HAS_SHAPE)
    if len(rows) > FEW_SHAPES:
        scaled = bridge.missile_position[rows] / (_CELL * missiles.radius[rows].max())
        cell = np.floor(scaled.real) * 2.0**26 + np.floor(scaled.imag)
        order = np.lexsort((missiles.serial[rows], cell))
        cell, rows = cell[order], rows[order]
        crowded = np.zeros(len(rows), bool)
        crowded[MOST_IN_A_CELL:] = cell[MOST_IN_A_CELL:] == cell[:-MOST_IN_A_CELL]
        if np.count_nonzero(crowded):
            rows = rows[~crowded]
            wanted = set(missiles.serial[rows].tolist())
            for link in [link for link in bodies.with_shapes if link.serial not in wanted]:
                bodies.hide_shape(link)
    if len(rows) != len(bodies.with_shapes):
        for serial in sorted(missiles.serial[rows].tolist()):
            if bridge.links.missiles[serial] not in bodies.with_shapes:
                bodies.show_shape(bridge.links.missiles[serial])
