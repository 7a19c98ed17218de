"""Dijkstra's search outwards from a goal. All the missiles that have that goal share it."""

from heapq import heappop, heappush
from math import inf

from mypy_extensions import mypyc_attr

from ..._vec import Vec, distance
from ..geometry.outline import nearest_on_edge
from .cells import Cell, Portal
from .navmesh import NavMesh


@mypyc_attr(acyclic=True)
class Arrival:
    """A way from the goal into a cell. The goal's own cells have no portal and nothing before."""

    def __init__(
        self, cell: Cell, portal: Portal | None, point: Vec, cost: float, before: "Arrival | None"
    ) -> None:
        self.cell = cell
        self.portal = portal
        self.point = point
        self.cost = cost
        self.before = before
        self.rank = -1  # how many the search had settled before this one
        self.earlier: Arrival | None = None  # the last one that it had settled in this cell


class Search:
    """It keeps its place, and its answers do not depend on who has asked before."""

    def __init__(self, mesh: NavMesh, cells: list[Cell], goal: Vec) -> None:
        self._mesh = mesh
        self._queue: list[tuple[float, int]] = []  # a heap of costs and indices into `_queued`
        self._queued: list[Arrival] = []
        self._least: dict[Portal, float] = {}  # the least cost queued; -1 once it is settled
        self._costs: list[float] = []  # of the settled arrivals, in order
        self._latest: dict[Cell, Arrival] = {}
        for cell in cells:
            self._enqueue(Arrival(cell, None, mesh.entry(cell, goal), 0.0, None))

    def best_for(self, cell: Cell, start: Vec, most: int) -> tuple[Arrival | None, float]:
        """The best way from a start among the first `most` arrivals, and its length."""
        best, least, arrival = None, inf, self._latest.get(cell)
        while arrival is not None:
            cost = arrival.cost + distance(arrival.point, start)
            if arrival.rank < most and cost < least:
                best, least = arrival, cost
            arrival = arrival.earlier
        return best, least

    def work_for(self, starts: list[tuple[Cell, Vec]], most: int) -> int:
        """How many arrivals settle the best way from any of these starts, or that there is none.

        It gives up, and returns -1, if that is more than `most`.
        """
        least = inf
        for cell, start in starts:
            least = min(least, self.best_for(cell, start, most)[1])
        costs = self._costs
        while len(costs) < most and not (costs and costs[-1] >= least):
            arrival = self._settle_next()
            if arrival is None:
                break
            for cell, start in starts:
                if cell is arrival.cell:
                    least = min(least, arrival.cost + distance(arrival.point, start))
        low, high = 0, len(costs)
        while low < high:  # to the first that is too long to lead to a better way
            middle = (low + high) // 2
            low, high = (middle + 1, high) if costs[middle] < least else (low, middle)
        return low + 1 if low < most else -1

    def _settle_next(self) -> Arrival | None:
        while self._queue:
            arrival = self._queued[heappop(self._queue)[1]]
            if arrival.portal is not None:
                if self._least[arrival.portal] < 0:
                    continue
                self._least[arrival.portal] = -1.0
            if not self._is_beaten(arrival.cell, arrival.point, arrival.cost):
                arrival.rank = len(self._costs)
                self._costs.append(arrival.cost)
                arrival.earlier, self._latest[arrival.cell] = (
                    self._latest.get(arrival.cell),
                    arrival,
                )
                self._spread_from(arrival)
                return arrival
        return None

    def _spread_from(self, arrival: Arrival) -> None:
        came_from = None if arrival.before is None else arrival.before.cell
        for portal in self._mesh.portals(arrival.cell):
            beyond = self._mesh.open_cells[portal.beyond]
            if beyond is not came_from:
                point = nearest_on_edge(arrival.point, portal.left, portal.right)
                cost = arrival.cost + distance(point, arrival.point)
                if cost < self._least.get(portal, inf) and not self._is_beaten(beyond, point, cost):
                    self._least[portal] = cost
                    self._enqueue(Arrival(beyond, portal, point, cost, arrival))

    def _is_beaten(self, cell: Cell, point: Vec, cost: float) -> bool:
        """Whether an earlier way into this cell gets to the same point as quickly."""
        earlier = self._latest.get(cell)
        while earlier is not None:
            if earlier.cost + distance(earlier.point, point) <= cost + self._mesh.slack:
                return True
            earlier = earlier.earlier
        return False

    def _enqueue(self, arrival: Arrival) -> None:
        heappush(self._queue, (arrival.cost, len(self._queued)))
        self._queued.append(arrival)
