"""Brings dead targets back, each at a seeded random place that is free."""

from __future__ import annotations

import functools
import heapq
from typing import TYPE_CHECKING

import numpy as np
import pymunk

from ..events import Respawned
from .arena import as_vec
from .grid import Capsules, overlaps
from .target import Target

if TYPE_CHECKING:
    from .state import Sim

_PLACES = 8  # tried for one target in one step
_SAFE_GAP = 10.0  # px from every missile that a place should be, if any is
_RESTING = 1.0  # px by which a body at rest may sink into what it stands on
_EVERYTHING = pymunk.ShapeFilter()


class Respawns:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self._queue: list[tuple[float, int, Target]] = []

    def schedule(self, target: Target, delay: float) -> None:
        heapq.heappush(self._queue, (self._sim.time + delay, target.serial, target))

    def run_due(self) -> None:
        sim, due = self._sim, []
        while self._queue and sim.is_due(self._queue[0][0]):
            target = heapq.heappop(self._queue)[2]
            if target.tracked and target.body.space is not sim.space:
                target.remove()
            if sim.lives.by_body.get(target.body) is target:
                due.append(target)
        if not due:
            return
        outlines = [_outline(target) for target in due]
        for target, (centre, radius), places in zip(
            due, outlines, self._places(due, outlines), strict=True
        ):
            free = next((p for p in places if self._is_free(p, centre, radius, target)), None)
            if free is None:
                self.schedule(target, 0)
            else:
                self._revive(target, free - centre)

    def _places(
        self, due: list[Target], outlines: list[tuple[complex, float]]
    ) -> list[list[complex]]:
        """Places to try for each target, those clear of missiles first."""
        sim, draw = self._sim, self._sim.lives.random.random
        corners = []
        for target, (centre, _) in zip(due, outlines, strict=True):
            home = target._home + as_vec(centre)
            corners.append((target.spec.respawn and target.spec.respawn.area) or (*home, *home))
        left, top, right, bottom = np.array(corners).T[:, :, None]
        across, down = np.array([draw() for _ in range(2 * _PLACES * len(due))]).reshape(
            2, -1, _PLACES
        )
        places = sim.arena.wrapped(
            left + (right - left) * across + 1j * (top + (bottom - top) * down)
        )
        gaps = np.array([radius + _SAFE_GAP for _, radius in outlines]).repeat(_PLACES)
        circles = Capsules(places.ravel(), np.zeros(places.size, complex), gaps)
        missiles = sim.fleet.position + sim.contacts.move
        risky = np.zeros(places.shape, bool)
        risky.flat[overlaps(missiles, np.zeros(len(missiles)), circles, sim.arena)[1]] = True
        return list(np.take_along_axis(places, risky.argsort(kind="stable"), axis=1).tolist())

    def _is_free(self, place: complex, centre: complex, radius: float, target: Target) -> bool:
        body = target.body
        if target.tracked and body.shapes:
            return self._fits(body, place - centre)
        size = self._sim.arena.size
        copies = [place]
        if size is not None:
            copies = [
                place + complex(x * size.real, y * size.imag)
                for x in (-1, 0, 1)
                for y in (-1, 0, 1)
            ]
        for copy in copies:
            # Resting against a floor, within pymunk's own slop, still counts as free.
            for found in self._sim.space.point_query(
                (copy.real, copy.imag), radius - 0.1, _EVERYTHING
            ):
                if not found.shape.sensor and found.shape.body is not body:
                    return False
        return True

    def _fits(self, body: pymunk.Body, position: complex) -> bool:
        """By its true shapes: a circle round a crate would cut the floor that it stands on."""
        space, was = self._sim.space, body.position
        body.position = as_vec(position)
        depths = [
            -point.distance
            for shape in body.shapes
            if not shape.sensor
            for found in space.shape_query(shape)
            if found.shape and not found.shape.sensor and found.shape.body is not body
            for point in found.contact_point_set.points
        ]
        body.position = was
        for shape in body.shapes:
            shape.cache_bb()
        return max(depths, default=0) <= space.collision_slop + _RESTING

    def _revive(self, target: Target, position: complex) -> None:
        sim, body = self._sim, target.body
        body.position = position.real, position.imag
        if target.tracked:
            sim.space.reindex_shapes_for_body(body)
        else:
            body.velocity = target._first_velocity
        sim.lives.begin(target)
        sim.emit(Respawned(target, time=sim.time))


def _outline(target: Target) -> tuple[complex, float]:
    """A circle round the target: its centre from the body's origin, and its radius."""
    body = target.body
    if not target.tracked or not body.shapes:
        return 0j, target.spec.radius
    box = functools.reduce(pymunk.BB.merge, (shape.cache_bb() for shape in body.shapes))
    diagonal = complex(box.right - box.left, box.top - box.bottom)
    return complex(*(box.center() - body.position)), abs(diagonal) / 2
