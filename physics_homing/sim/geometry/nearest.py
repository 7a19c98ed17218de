"""The exact nearest site for each of many points, without trying every pair."""

import numpy as np

from ..._vectors import Floats, Ints, Vectors, expand, firsts, least_of_runs
from .arena import Arena

_COARSEST, _FINEST = 3, 6  # grids of 2^3 to 2^6 cells a side
_FEW = 6  # candidates a cell, below which a finer grid costs more than it saves


def nearest(points: Vectors, sites: Vectors, arena: Arena) -> Ints:
    """Halve the cells round the points again and again. A cell keeps only the sites that could be
    nearest to some point in it: those within its diagonal of the one nearest to its middle."""
    corner = complex(points.real.min(), points.imag.min())
    size = max(points.real.max() - corner.real, points.imag.max() - corner.imag) * 1.001 + 1e-6
    scaled = (points - corner) * (2**_FINEST / size)
    columns, rows = scaled.real.astype(np.intp), scaled.imag.astype(np.intp)

    parent = np.zeros(len(points), np.intp)
    candidates, counts = np.arange(len(sites)), np.array([len(sites)])

    def measure(places: Vectors, cells: Ints) -> tuple[Ints, Ints, Floats, Floats]:
        place, entry = expand(firsts(counts)[cells], counts[cells])
        site = candidates[entry]
        distance = np.abs(arena.shortest(sites[site] - places[place]))
        return place, site, distance, least_of_runs(distance, counts[cells])[place]

    for level in range(_COARSEST, _FINEST + 1):
        if len(candidates) <= _FEW * len(counts):
            break
        side, shift = 2**level, _FINEST - level
        key = (rows >> shift) * side + (columns >> shift)
        member = np.full(side * side, -1)
        member[key] = np.arange(len(points))
        used = (member >= 0).nonzero()[0]
        middles = corner + (used % side + 0.5 + 1j * (used // side + 0.5)) * size / side
        cell, site, distance, least = measure(middles, parent[member[used]])
        keep = distance <= least + 1.4143 * size / side
        candidates, counts = site[keep], np.bincount(cell[keep])
        parent = ((member >= 0).cumsum() - 1)[key]

    _, site, distance, least = measure(points, parent)
    return least_of_runs(np.where(distance == least, site, len(sites)), counts[parent])
