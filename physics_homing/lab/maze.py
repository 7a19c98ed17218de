"""Seeded square mazes, in which there is exactly one way from any cell to any other."""

import itertools
import random

Cell = tuple[int, int]


class Maze:
    """`links` has the cells that each cell opens onto. `walls` has each wall's two ends."""

    def __init__(self, cells: int, size: float, chance: random.Random) -> None:
        self.size = size
        self.links: dict[Cell, list[Cell]] = {(0, 0): []}
        path = [(0, 0)]
        while path:
            x, y = here = path[-1]
            around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
            fresh = [c for c in around if c not in self.links and 0 <= min(c) <= max(c) < cells]
            if not fresh:
                path.pop()
                continue
            path.append(there := chance.choice(fresh))
            self.links[here].append(there)
            self.links[there] = [here]
        self.walls: list[tuple[complex, complex]] = []
        for line, along in itertools.product(range(cells + 1), range(cells)):
            if (line, along) not in self.links.get((line - 1, along), ()):
                self.walls.append((complex(line, along) * size, complex(line, along + 1) * size))
            if (along, line) not in self.links.get((along, line - 1), ()):
                self.walls.append((complex(along, line) * size, complex(along + 1, line) * size))

    def centre(self, cell: Cell) -> complex:
        return complex(cell[0] + 0.5, cell[1] + 0.5) * self.size

    def wander(self, start: Cell, count: int, chance: random.Random) -> list[complex]:
        """The centres of a walk that turns back only at dead ends."""
        walk = [start, start]
        for _ in range(count):
            onwards = [cell for cell in self.links[walk[-1]] if cell != walk[-2]]
            walk.append(chance.choice(onwards) if onwards else walk[-2])
        return [self.centre(cell) for cell in walk[1:]]
