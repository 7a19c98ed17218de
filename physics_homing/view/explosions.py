"""Explosions and their sparks."""

import heapq
import itertools
import math
from collections.abc import Hashable
from typing import Any

import numpy as np

from .._arrays import unit
from .camera import Viewport
from .flipbook import FlipBook, look
from .particles import Pool, places_of, progress_of
from .streaks import Lines, Streaks

# For each explosion: its picture, its seconds, and the picture's size in explosion radii.
_BUNDLED = {"fireball": ("explosion", 0.6, 1.25), "spark": ("spark", 0.25, 1.0)}
_OWN_SECONDS = 0.6
_SPARK_LIFE = 0.55  # s
SPARKS = 10  # at most, for each explosion
_RADIUS_A_SPARK = 4.0  # px
_SPARK_COLORS = (0xFFE9B0, 0xFFC060, 0xFF8A48)
_GLANCE_COLORS = (0xFFFFFF, 0xC8F0FF, 0xFFE9B0)
_MOST_BOOKS = 64


class Explosions:
    """`art` is a bundled name, or a tuple of the game's Surfaces."""

    def __init__(self, capacity: int, random: np.random.Generator) -> None:
        self._random = random
        self._fires, self._sparks = Pool(capacity), Pool(capacity * SPARKS)
        self.pools = self._fires, self._sparks
        self._numbers: dict[Hashable, int] = {}  # by art; a fire's style is twice this, or one more
        self._books: dict[int, FlipBook] = {}
        self._count = itertools.count()
        self._booms: list[tuple[float, float, float, int, Any]] = []  # a heap of those to start
        self._glances: list[tuple[complex, complex]] = []  # the point and normal of each to start

    def add(self, point: complex, radius: float, art: Any) -> None:
        push = heapq.heappush if len(self._booms) < self._fires.capacity else heapq.heappushpop
        push(self._booms, (radius, point.real, point.imag, next(self._count), art))

    def add_glance(self, point: complex, normal: complex) -> None:
        if len(self._glances) < self._fires.capacity:
            self._glances.append((point, normal))

    def update(self, dt: float) -> None:
        for pool in self.pools:
            pool.grow_older(dt)
        if self._booms:
            self._ignite()
        if self._glances:
            self._spray()

    def clear(self) -> None:
        for pool in self.pools:
            pool.keep_newest(0)
        self._booms.clear()
        self._glances.clear()

    def draw(self, view: Viewport, streaks: Streaks) -> None:
        fires, sparks = self._fires.rows, self._sparks.rows
        for number in sorted(set((fires["style"] >> 1).tolist())):
            rows = fires.compress(fires["style"] >> 1 == number)
            looks = np.where(rows["style"] & 1, look(turned=True), look())
            self._books[number].draw(view, rows["position"], rows["size"], progress_of(rows), looks)
        if len(sparks):
            progress = progress_of(sparks)
            tails = places_of(sparks, np.maximum(progress - 0.14, 0))
            spans = places_of(sparks, progress) - tails
            streaks.add(view, Lines(tails, spans, sparks["style"], 1 - progress**2, sparks["size"]))

    def _ignite(self) -> None:
        """Start the largest explosions. In a storm of them, let those on show play out."""
        fires, random = self._fires, self._random
        room = math.ceil((fires.capacity - len(fires)) / 2)
        usual = float(np.median(fires.rows["size"])) if len(fires) else 0
        booms, self._booms = sorted(self._booms, reverse=True), []
        new = []
        for rank, (radius, x, y, _, art) in enumerate(booms):
            _, life, size = _BUNDLED.get(art, (None, _OWN_SECONDS, 1))
            if rank < room or radius * size > usual * 1.2:
                style = 2 * self._number_of(art) + (art in _BUNDLED and random.random() < 0.5)
                sparks = min(radius // _RADIUS_A_SPARK, SPARKS) * (art == "fireball")
                new.append((x, y, radius * size, life, style, sparks))
        if not new:
            return
        xs, ys, sizes, lives, styles, counts = np.array(new).T
        fires.add(xs + 1j * ys, life=lives, size=sizes, style=styles)
        self._forget_old_books()
        of = np.arange(len(new)).repeat(counts.astype(np.intp))
        reach = sizes[of] * random.uniform(0.65, 1.6, len(of))
        self._sparks.add(
            (xs + 1j * ys)[of],
            travel=unit(random.uniform(0, math.tau, len(of))) * reach,
            life=_SPARK_LIFE * random.uniform(0.5, 1, len(of)),
            size=1.5,
            style=random.choice(_SPARK_COLORS, len(of)),
        )

    def _number_of(self, art: Any) -> int:
        if art not in self._numbers:
            number = self._numbers[art] = max(self._books, default=0) + 1
            self._books[number] = FlipBook(_BUNDLED[art][0] if art in _BUNDLED else art)
        return self._numbers[art]

    def _forget_old_books(self) -> None:
        """A game may make new Surfaces for each explosion."""
        if len(self._books) > _MOST_BOOKS:
            shown = set((self._fires.rows["style"] >> 1).tolist())
            self._numbers = {art: n for art, n in self._numbers.items() if n in shown}
            self._books = {n: book for n, book in self._books.items() if n in shown}

    def _spray(self) -> None:
        """Sparks fly off the surface where a missile bounced or pierced."""
        places, normals = np.array(self._glances).repeat(SPARKS, axis=0).T
        self._glances.clear()
        count, random = len(places), self._random
        self._sparks.add(
            places,
            travel=normals * unit(random.uniform(-1.2, 1.2, count)) * random.uniform(15, 50, count),
            life=_SPARK_LIFE * random.uniform(0.4, 0.8, count),
            size=1.5,
            style=random.choice(_GLANCE_COLORS, count),
        )
