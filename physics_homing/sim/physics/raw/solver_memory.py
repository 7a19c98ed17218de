"""What pymunk's solver carries from one step to the next, and a save would miss.

A body that overlaps another keeps a hidden push for the next step. A contact keeps its impulse.
With several contacts, the result also depends on the order in which the broad phase found them.
"""

from math import floor, inf, isfinite, log2
from typing import Final

import pymunk
from mypy_extensions import mypyc_attr

from ...._vec import ZERO, Vec, add_scaled, cross, dot, length, perpendicular, scaled
from ..target_bodies import move_to
from . import handler_calls, properties
from .handler_calls import SolidContact

# After a contact, a target's position and velocity are rounded to about this share of its radius.
# That hides the last digits, which still depend on the solver's past.
_ROUNDING: Final = 2.0**-24


@mypyc_attr(serializable=True)
class SolverMemory:
    """For the game's bodies, which the library must not change: a copy to put back later."""

    def __init__(self) -> None:
        self.pushes: dict[pymunk.Body, tuple[Vec, float]] = {}  # a velocity and a spin
        self.impulses: dict[tuple[pymunk.Shape, pymunk.Shape, int], tuple[float, float]] = {}

    def read(self, space: pymunk.Space) -> None:
        for contact in handler_calls.solid_contacts(space):
            point = contact.point
            self.impulses[contact.a, contact.b, point.hash] = point.jnAcc, point.jtAcc
            if point.jBias:
                push = scaled(contact.normal, point.jBias)
                self._add_push(contact.a.body, scaled(push, -1.0), (point.r1.x, point.r1.y))
                self._add_push(contact.b.body, push, (point.r2.x, point.r2.y))

    def write_impulses(self, space: pymunk.Space) -> None:
        """Give the present contacts the impulses that they had, or none if they did not exist."""
        for contact in handler_calls.solid_contacts(space):
            point = contact.point
            key = contact.a, contact.b, point.hash
            point.jnAcc, point.jtAcc = self.impulses.get(key, ZERO)

    def apply_pushes(self, dt: float) -> None:
        for body, (velocity, spin) in self.pushes.items():
            _drift(body, velocity, spin, dt)

    def _add_push(self, body: pymunk.Body | None, push: Vec, arm: Vec) -> None:
        if body is not None and body.body_type == pymunk.Body.DYNAMIC:
            velocity, spin = self.pushes.get(body, (ZERO, 0.0))
            spin += cross(arm, push) / body.moment
            self.pushes[body] = add_scaled(velocity, push, 1 / body.mass), spin


def _drift(body: pymunk.Body, velocity: Vec, spin: float, dt: float) -> None:
    """Move a body by this velocity and by its hidden push, which is then used up."""
    usual_velocity, usual_spin = properties.velocity_of(body), properties.spin_of(body)
    properties.set_velocity(body, velocity)
    properties.set_spin(body, spin)
    pymunk.Body.update_position(body, dt)
    properties.set_velocity(body, usual_velocity)
    properties.set_spin(body, usual_spin)


class _Wall:
    """A frictionless contact of a target with a body that it cannot move. Values are speeds."""

    def __init__(self, contact: SolidContact, body: pymunk.Body, other: pymunk.Body) -> None:
        point, is_first = contact.point, contact.a.body is body
        arm = point.r2 if is_first else point.r1
        surface = add_scaled(
            properties.velocity_of(other), perpendicular((arm.x, arm.y)), properties.spin_of(other)
        )
        self.normal = scaled(contact.normal, -1.0 if is_first else 1.0)  # towards the target
        self.rebound: float = dot(surface, self.normal) - point.bounce  # its least speed on leaving
        self.clearing: float = point.bias  # the least that the hidden push moves it out at
        self.impulse: float = point.jnAcc / body.mass  # what pymunk's solver gave it
        self.push: float = point.jBias / body.mass
        point.jnAcc = 0.0


def solve_again(body: pymunk.Body, iterations: int) -> Vec:
    """Solve a library target's contacts with walls from nothing, and in a fixed order.

    Returns what to add to its hidden push.
    """
    velocity, push, walls = properties.velocity_of(body), ZERO, []
    for contact in handler_calls.solid_contacts_of(body):
        other = (contact.b if contact.a.body is body else contact.a).body
        if other is not None and not contact.friction and other.mass == inf:
            wall = _Wall(contact, body, other)
            velocity = add_scaled(velocity, wall.normal, -wall.impulse)
            push = add_scaled(push, wall.normal, -wall.push)
            walls.append((wall.normal, wall.rebound, wall.clearing))
    walls.sort()
    normals = [wall[0] for wall in walls]
    velocity = _solved(velocity, normals, [wall[1] for wall in walls], iterations)
    clearing = _solved(ZERO, normals, [wall[2] for wall in walls], iterations)
    properties.set_velocity(body, velocity)
    return add_scaled(push, clearing, 1.0)


def settle(body: pymunk.Body, push: Vec, radius: float, dt: float) -> None:
    """Apply a library target's hidden push at once, so that it has nothing hidden."""
    _drift(body, push, 0.0, dt)
    grain = 2.0 ** floor(log2(radius)) * _ROUNDING
    properties.set_velocity(body, _rounded(properties.velocity_of(body), grain))
    move_to(body, _rounded(properties.position_of(body), grain))


def _solved(velocity: Vec, normals: list[Vec], least: list[float], iterations: int) -> Vec:
    """The velocity, pushed along each normal until it has at least that speed along it."""
    given = [0.0] * len(normals)
    for _ in range(iterations):
        for index, normal in enumerate(normals):
            total = max(given[index] + least[index] - dot(velocity, normal), 0.0)
            velocity, given[index] = add_scaled(velocity, normal, total - given[index]), total
    return velocity


def _rounded(vector: Vec, grain: float) -> Vec:
    if not isfinite(length(vector)):
        return vector
    return round(vector[0] / grain) * grain, round(vector[1] / grain) * grain
