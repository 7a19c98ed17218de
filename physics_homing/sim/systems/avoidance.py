"""Steers missiles that have `avoid_walls` round the scenery ahead of them."""

import cmath
import math

from ..._vectors import TINY, Vectors
from ..physics.bridge import Bridge
from ..state import features
from ..state.missiles import NO_EXCLUSIONS, MissileTable
from ..state.targets import TargetTable
from .sight import Sight

_FEELERS = [math.radians(side * angle) for angle in range(0, 180, 15) for side in (1, -1)][1:]
_CLEARANCE = 14 / 3  # missile radii that it tries to keep from walls
# Above 1, holding a course beats pointing at the target, so it does not dither before a long wall.
_COMMITMENT = 1.1


def round_walls(
    missiles: MissileTable, targets: TargetTable, bridge: Bridge, offset: Vectors, heading: Vectors
) -> None:
    """Turn blocked offsets, in place, to the open feeler that best suits both aim and heading."""
    get = missiles.get
    for row in missiles.rows_with(features.AVOID).tolist():
        aim, spec, lock = offset.item(row), missiles.items[row], get("lock", row)
        margin = spec.radius * _CLEARANCE
        length = min(abs(aim) - targets.get("core", lock) - margin, spec.avoid_walls)
        if abs(aim) <= TINY or length <= 0:
            continue
        ignored = missiles.exclusions.get(get("serial", row), NO_EXCLUSIONS).ignored
        sight = Sight(targets, bridge, spec, get("owner", row), ignored)
        here, way = bridge.missile_position.item(row), aim / abs(aim)
        if sight.cast(here, way * length, spec.radius + margin, lock) is None:
            continue
        back = heading.item(row).conjugate()
        ways = [(way * cmath.rect(1, angle), abs(angle)) for angle in _FEELERS]
        costs = [
            (off + _COMMITMENT * abs(cmath.phase(w * back)), n) for n, (w, off) in enumerate(ways)
        ]
        best = math.inf, 0
        for cost, number in sorted(costs):
            if cost > best[0]:
                break
            for room, penalty in ((margin, 10), (0, 100)):
                hit = sight.cast(here, ways[number][0] * length, spec.radius + room, lock)
                if hit is None:
                    break
                cost += penalty * (2 - hit[0])
            best = min(best, (cost, number))
        # A near stand-in for the target would look to the assist like an orbit.
        offset[row] = ways[best[1]][0] * max(abs(aim), 4 * spec.avoid_walls if best[1] else 0)
