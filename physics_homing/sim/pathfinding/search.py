"""Dijkstra's search outwards from a goal. All the missiles that have that goal share it."""

from bisect import bisect_left
from heapq import heappop, heappush
from math import inf
from typing import Final

from ..._vec import Vec, distance
from ..geometry.outline import nearest_on_edge
from .cells import Cell
from .navmesh import NavMesh

NONE: Final = -1


class Search:
    """A search goes on from where it stopped. Its answers do not depend on who asked before.

    An arrival is a way from the goal into a cell. They are numbered as they are settled, shortest
    first. They are not objects, since thousands of those would set off a full garbage collection.
    """

    def __init__(self, mesh: NavMesh, cells: list[Cell], goal: Vec) -> None:
        self._mesh = mesh
        self._queue: list[tuple[float, int, int]] = []  # a heap of (cost, arrival before, portal)
        self._least: dict[int, float] = {}  # by portal: the least cost queued; -1 once settled
        self._latest: dict[Cell, int] = {}  # the last arrival in each cell
        # These are by arrival. The goal's own cells have no portal, and nothing before.
        self._cells: list[Cell] = []
        self._points: list[Vec] = []
        self._costs: list[float] = []
        self._portals: list[int] = []
        self._before: list[int] = []
        self._earlier: list[int] = []  # the arrival before it in the same cell
        for cell in cells:
            self._settle(cell, mesh.entry(cell, goal), 0.0, NONE, NONE)

    def best_for(self, cell: Cell, start: Vec, most: int) -> tuple[int, float]:
        """The best of the first `most` arrivals for a start, and the length of that way."""
        best, least, arrival = NONE, inf, self._latest.get(cell, NONE)
        while arrival != NONE:
            cost = self._costs[arrival] + distance(self._points[arrival], start)
            if arrival < most and cost < least:
                best, least = arrival, cost
            arrival = self._earlier[arrival]
        return best, least

    def way_from(self, arrival: int) -> tuple[list[tuple[Vec, Vec]], Cell]:
        """The ends of each portal on the way to the goal, and the last cell."""
        portals = []
        while self._portals[arrival] != NONE:
            portals.append(self._mesh.portal_ends[self._portals[arrival]])
            arrival = self._before[arrival]
        return portals, self._cells[arrival]

    def work_for(self, starts: list[tuple[Cell, Vec]], most: int) -> int:
        """How many arrivals settle the best way from any of these starts, or that there is none.

        It gives up, and returns NONE, if that is more than `most`.
        """
        least, costs = inf, self._costs
        for cell, start in starts:
            least = min(least, self.best_for(cell, start, most)[1])
        while self._queue and len(costs) < most and costs[-1] < least:
            if self._settle_next():
                for cell, start in starts:
                    if cell is self._cells[-1]:
                        least = min(least, costs[-1] + distance(self._points[-1], start))
        too_long = bisect_left(costs, least)  # the first that cannot lead to a better way
        return too_long + 1 if too_long < most else NONE

    def _settle_next(self) -> bool:
        cost, before, portal = heappop(self._queue)
        if self._least[portal] < 0:
            return False
        self._least[portal] = -1.0
        cell, point = self._mesh.portal_cells[portal], self._crossing(portal, before)
        if self._is_beaten(cell, point, cost):
            return False
        self._settle(cell, point, cost, portal, before)
        return True

    def _settle(self, cell: Cell, point: Vec, cost: float, through: int, before: int) -> None:
        arrival, mesh = len(self._costs), self._mesh
        self._cells.append(cell)
        self._points.append(point)
        self._costs.append(cost)
        self._portals.append(through)
        self._before.append(before)
        self._earlier.append(self._latest.get(cell, NONE))
        self._latest[cell] = arrival
        mesh.find_portals(cell)
        for portal in range(cell.first_portal, cell.end_portal):
            beyond = mesh.portal_cells[portal]
            if before == NONE or beyond is not self._cells[before]:
                crossing = self._crossing(portal, arrival)
                total = cost + distance(crossing, point)
                is_shorter = total < self._least.get(portal, inf)
                if is_shorter and not self._is_beaten(beyond, crossing, total):
                    self._least[portal] = total
                    heappush(self._queue, (total, arrival, portal))

    def _crossing(self, portal: int, arrival: int) -> Vec:
        ends = self._mesh.portal_ends[portal]
        return nearest_on_edge(self._points[arrival], ends[0], ends[1])

    def _is_beaten(self, cell: Cell, point: Vec, cost: float) -> bool:
        """Whether an earlier way into this cell gets to the same point as quickly."""
        earlier = self._latest.get(cell, NONE)
        while earlier != NONE:
            if (
                self._costs[earlier] + distance(self._points[earlier], point)
                <= cost + self._mesh.slack
            ):
                return True
            earlier = self._earlier[earlier]
        return False
