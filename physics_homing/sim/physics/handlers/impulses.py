"""Solves a solid hit that pymunk's step has not, by the equations of pymunk's own solver."""

from math import inf
from typing import Final

import pymunk

from ...._vec import Vec, add, add_scaled, clamp, cross, dot, perpendicular, scaled, subtract
from ..raw import handler_calls, properties

_MOST_CONTACTS: Final = 200  # of the bodies that the struck one leans on
_MOST_ROUNDS: Final = 50
_SOFTER: Final = 0.98


class Mass:
    """A body, as the solver sees it. An infinite mass or moment does not move."""

    def __init__(self, mass: float, moment: float, velocity: Vec, spin: float) -> None:
        self.mass = mass
        self.moment = moment
        self.velocity = velocity
        self.spin = spin

    def velocity_at(self, arm: Vec) -> Vec:
        return add_scaled(self.velocity, perpendicular(arm), self.spin)

    def push(self, impulse: Vec, arm: Vec) -> None:
        self.velocity = add_scaled(self.velocity, impulse, 1 / self.mass)
        self.spin += cross(arm, impulse) / self.moment


class Link:
    """One point of contact. Each arm runs from a centre of gravity, and `normal` from a to b."""

    def __init__(self, a: Mass, b: Mass, arms: tuple[Vec, Vec], normal: Vec, grip: float) -> None:
        self.a, self.b = a, b
        self.arm_a, self.arm_b = arms
        self.normal = normal
        self.friction = grip
        self.rebound = 0.0  # the least speed at which the two part
        self.slide = 0.0  # the speed of b's surface over a's, as on a conveyor
        self.pressing = 0.0  # the impulse on b along the normal
        self.rubbing = 0.0  # and across it

    def impulse(self) -> Vec:
        return add_scaled(
            scaled(self.normal, self.pressing), perpendicular(self.normal), self.rubbing
        )

    def relative_velocity(self) -> Vec:
        return subtract(self.b.velocity_at(self.arm_b), self.a.velocity_at(self.arm_a))

    def mass_along(self, way: Vec) -> float:
        turn_a, turn_b = cross(self.arm_a, way), cross(self.arm_b, way)
        give = 1 / self.a.mass + turn_a * turn_a / self.a.moment
        give += 1 / self.b.mass + turn_b * turn_b / self.b.moment
        return 1 / give if give else 0.0

    def could_add_energy(self, elasticity: float) -> bool:
        """pymunk's equations can, in a lively hit with friction that is off the centre."""
        normal, across = self.normal, perpendicular(self.normal)
        coupling = cross(self.arm_b, normal) * cross(self.arm_b, across) / self.b.moment
        share = coupling * coupling * self.mass_along(normal) * self.mass_along(across)
        return self.friction > 0 and elasticity * elasticity > 1 - share

    def improve(self) -> float:
        """One round of the solver. Returns by how much the impulse has changed."""
        normal, across, relative = self.normal, perpendicular(self.normal), self.relative_velocity()
        pressing = self.pressing + (self.rebound - dot(relative, normal)) * self.mass_along(normal)
        pressing = max(pressing, 0.0)
        rubbing = self.rubbing - (dot(relative, across) + self.slide) * self.mass_along(across)
        rubbing = clamp(rubbing, -self.friction * pressing, self.friction * pressing)
        more_pressing, more_rubbing = pressing - self.pressing, rubbing - self.rubbing
        self.pressing, self.rubbing = pressing, rubbing
        change = add_scaled(scaled(normal, more_pressing), across, more_rubbing)
        self.a.push(scaled(change, -1.0), self.arm_a)
        self.b.push(change, self.arm_b)
        return abs(more_pressing) + abs(more_rubbing)


def mass_of(body: pymunk.Body) -> Mass:
    return Mass(body.mass, body.moment, properties.velocity_of(body), properties.spin_of(body))


def solve(hit: Link, struck: pymunk.Body | None) -> None:
    """`struck` is the dynamic body of `hit.b`, if it has one. That body gets its new velocity, and
    so does each body that it leans on, so that a hit cannot drive a crate into the floor."""
    masses: dict[pymunk.Body, Mass] = {} if struck is None else {struck: hit.b}
    links = [hit] if struck is None else [hit, *_supports(struck, masses)]
    before = hit.relative_velocity()
    for _ in range(_MOST_ROUNDS):
        _settle(links)
        work = dot(hit.impulse(), add(before, hit.relative_velocity()))
        if hit.slide or not hit.rebound > 0 or work <= 1e-9 * hit.pressing * hit.rebound:
            break
        hit.rebound *= _SOFTER  # see `could_add_energy`
    for body, mass in masses.items():
        if mass.mass < inf:
            properties.set_velocity(body, mass.velocity)
            properties.set_spin(body, mass.spin)


def _settle(links: list[Link]) -> None:
    for _ in range(_MOST_ROUNDS):
        change = 0.0
        for link in links:
            change += link.improve()
        if change <= 1e-12 * links[0].pressing:
            return


def _supports(struck: pymunk.Body, masses: dict[pymunk.Body, Mass]) -> list[Link]:
    """The contacts that pymunk's last step found, outwards from the struck body."""
    links: list[Link] = []
    waiting, done = [struck], set[pymunk.Body]()
    while waiting and len(links) < _MOST_CONTACTS:
        body = waiting.pop(0)
        done.add(body)
        found: list[tuple[Vec, Vec, int, pymunk.Body, Vec, float]] = []
        for contact in handler_calls.solid_contacts_of(body):
            point, is_first = contact.point, contact.a.body is body
            other = (contact.b if is_first else contact.a).body
            ours, theirs = (point.r1, point.r2) if is_first else (point.r2, point.r1)
            normal = scaled(contact.normal, 1.0 if is_first else -1.0)
            if other is not None and other not in done:
                arm, other_arm = (ours.x, ours.y), (theirs.x, theirs.y)
                found.append((arm, normal, len(found), other, other_arm, contact.friction))
        for arm, normal, _, other, other_arm, friction in sorted(found):  # the same order in a copy
            if other not in masses:
                masses[other] = mass_of(other)
                waiting += [other] if other.body_type == pymunk.Body.DYNAMIC else []
            link = Link(masses[body], masses[other], (arm, other_arm), normal, friction)
            link.rebound = min(dot(link.relative_velocity(), normal), 0.0)
            links.append(link)
    return links
