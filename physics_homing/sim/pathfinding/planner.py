"""Finds routes. It owns the meshes and the searches, and drops them all when the level changes."""

import zlib
from math import floor, inf
from typing import Any, Final

import pymunk
from mypy_extensions import mypyc_attr

from ..._vec import ZERO, Vec, add, distance, subtract
from ..geometry.arena import Arena
from ..state.missile import Waypoint
from . import paths
from .cells import Cell
from .level import Level
from .navmesh import NavMesh
from .search import NONE, Search
from .solids import Solid

MOST_SEARCHES: Final = 128
_SKIN: Final = 1.01  # a mesh is for a missile this much larger, so that rounding cannot cause a hit
_GOAL_GRID: Final = 16.0  # radii; goals in one square of this size, and one cell, share a search
_DEEPEST_START: Final = 16.0  # radii; a missile may start this far inside a solid, its owner


class Question:
    """One start and one goal, placed in a mesh. `name` is the same for all that share a search."""

    def __init__(self, mesh: NavMesh, search: Search, name: int, goal: Vec, radius: float) -> None:
        self.radius = radius  # of the missile that the mesh is for
        self.start_depth = 0.0  # how far inside a solid of the mesh the start lies
        self.mesh = mesh
        self.search = search
        self.name = name
        self.goal = goal
        self.starts: list[tuple[Cell, Vec]] = []  # in a wrapping arena, one for each shift
        self.shifts: list[Vec] = []

    def has_way(self, work: int) -> bool:
        return any([self.search.best_for(c, place, work)[0] != NONE for c, place in self.starts])  # noqa: C419

    def waypoints(self, work: int, margin: float) -> list[Waypoint]:
        """Call it once `search.work_for` has given `work`. Empty if there is no way."""
        best, least, chosen = NONE, inf, 0
        for index, start in enumerate(self.starts):
            arrival, cost = self.search.best_for(start[0], start[1], work)
            if cost < least:
                best, least, chosen = arrival, cost, index
        if best == NONE:
            return []
        portals, last = self.search.way_from(best)
        mesh, goal = self.mesh, self.goal
        end = mesh.entry(last, goal)
        tight = paths.pulled_tight(mesh, self.starts[chosen][1], portals, end)
        found = paths.widened(mesh, tight, goal, margin)
        if len(found) < 2 or distance((found[-1][0], found[-1][1]), goal) > mesh.slack:
            found.append((goal[0], goal[1], found[-1][2]))
        x, y = self.shifts[chosen]
        return [(each[0] - x, each[1] - y, each[2]) for each in found]


@mypyc_attr(serializable=True)
class Planner:
    def __init__(self, arena: Arena, level: Level) -> None:
        self.level = level
        self._arena = arena
        self._meshes: dict[tuple[float, pymunk.ShapeFilter], tuple[NavMesh, int]] = {}
        self._searches: dict[tuple[NavMesh, str], Search] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return Planner, (self._arena, self.level)

    def look(self) -> None:
        """Call it before `ask`, after the game may have changed the level."""
        if self.level.read():
            self._meshes, self._searches = {}, {}

    def ask(
        self, start: Vec, goal: Vec, depth: float, radius: float, only: pymunk.ShapeFilter
    ) -> Question:
        """`depth` is how far inside the target's own shape the goal lies."""
        (mesh, checksum), arena = self._mesh_for(radius, only), self._arena
        scroll, grid = self.level.scroll, _GOAL_GRID * radius
        start, goal = subtract(start, scroll), arena.inside(subtract(goal, scroll))
        cells = mesh.nearest_open(goal, 1.5 * (depth + mesh.radius), 1.5)
        anchor = (floor(goal[0] / grid) + 0.5) * grid, (floor(goal[1] / grid) + 0.5) * grid
        text = repr((checksum, radius, anchor, [cell.corners[:2] for cell in cells]))
        search = self._searches.get((mesh, text)) or Search(mesh, cells, anchor)
        keep_newest(self._searches, (mesh, text), search)
        question = Question(mesh, search, zlib.crc32(text.encode()), goal, radius)
        for shift in self._shifts():
            place = add(arena.inside(start), shift)
            for cell in mesh.nearest_open(place, _DEEPEST_START * radius, 1.0)[:1]:
                question.starts.append((cell, mesh.entry(cell, place)))
                question.start_depth = distance(question.starts[-1][1], place)
                question.shifts.append(
                    subtract(add(subtract(arena.inside(start), start), shift), scroll)
                )
        return question

    def _shifts(self) -> list[Vec]:
        """A wrapping arena is laid out three by three, with the goal in the middle one."""
        width, height = self._arena.size
        laps = [0.0, -1.0, 1.0]
        return (
            [(x * width, y * height) for x in laps for y in laps] if self._arena.wraps else [ZERO]
        )

    def _mesh_for(self, radius: float, only: pymunk.ShapeFilter) -> tuple[NavMesh, int]:
        found = self._meshes.get((radius, only))
        if found is None:
            obstacles = self.level.obstacles(only)
            solids = [
                Solid(box, shape, shift, radius * _SKIN, self.level)
                for shift in self._shifts()
                for box, shape in obstacles.solids
            ]
            left, low, right, high = obstacles.extent
            border = right - left + high - low + _DEEPEST_START * radius
            box = left - border, low - border, right + border, high + border
            if self._arena.wraps:
                width, height = self._arena.size
                box = -width, -height, 2 * width, 2 * height
            found = NavMesh(box, solids, radius * _SKIN), obstacles.checksum
        keep_newest(self._meshes, (radius, only), found)
        return found


def keep_newest(table: dict[Any, Any], key: object, value: object) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > MOST_SEARCHES:
        del table[next(iter(table))]
