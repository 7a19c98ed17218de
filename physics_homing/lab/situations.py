"""What stands round one launch of a trial. `compare` measures it, and `--watch` shows it."""

import math
import random
from dataclasses import replace
from typing import NamedTuple

from .._arrays import as_pair
from ..scenes import SceneBlast, SceneBody, SceneWall, SceneWind
from ..specs.missile import MissileSpec, Solid
from ..specs.motion import Bounce, Circling, Flee, Motion, Waypoints
from .maze import Maze
from .trial import MAZE_CELLS, Shot, Trial

TARGET_TEAM = "target"  # the blasts are on this team, so that they push only the missile
_DODGE_RANGE = 200.0  # px: the most skilful dodger notices a missile this near
_DODGE_PUSH = 900.0  # px/s^2
_CIRCLE = 80.0  # px, the radius of a circling target's path
_LEG = 0.6  # s between a zigzag's turns
_DROP = 150.0  # px from the lower of ball and launcher to the floor
_FLOOR = 100  # px thick, so that a fast ball cannot pass through
_KNOCK_TIME = 0.2  # s after launch
_CRATE_MASSES, _CRATE_DAMPING = 3, 0.2
CRATE_SECONDS = 4.0  # after this long, a crate has slid all but 0.2% of its way


class Pushes(NamedTuple):
    """The things that push the missile, or that it pushes."""

    bodies: tuple[SceneBody, ...] = ()
    winds: tuple[SceneWind, ...] = ()
    blasts: tuple[SceneBlast, ...] = ()
    tether: float | None = None


def weapon_for(shot: Shot, spec: MissileSpec) -> MissileSpec:
    """Only a solid missile can move a crate. Missiles that share a maze must not hit each other's
    targets, so they join the targets' team."""
    if shot.situation == "crate" and spec.solid is None:
        return replace(spec, solid=Solid(mass=mass_of(spec)))
    return replace(spec, team=TARGET_TEAM) if shot.cell else spec


def mass_of(spec: MissileSpec) -> float:
    return (spec.solid or spec.thrust).mass


def motion_of(shot: Shot, origin: complex, trial: Trial, seconds: float) -> Motion | None:
    place = origin + shot.place
    if shot.situation == "circling" and trial.target_speed:
        centre = place + _CIRCLE * 1j * shot.side * shot.velocity / trial.target_speed
        return Circling(as_pair(centre), trial.target_speed * shot.side)
    if shot.situation == "zigzag":
        leg, count = shot.velocity * _LEG, min(math.ceil(seconds / _LEG) + 1, 1000)
        points = [place + leg * (0.6 * n + 0.8j * (n % 2)) for n in range(1, count + 1)]
        return Waypoints(tuple(map(as_pair, points)), trial.target_speed)
    if shot.situation == "dodging":
        return Flee(trial.target_speed, _DODGE_RANGE * shot.skill, _DODGE_PUSH * shot.skill)
    return Bounce() if shot.situation == "bouncing" else None


def walls_of(shot: Shot, origin: complex, trial: Trial, seconds: float) -> list[SceneWall]:
    if shot.cell:
        corner, maze = origin - shot.start, Maze(MAZE_CELLS, shot.cell, random.Random(trial.seed))
        return [_wall(corner + start, corner + end, 10) for start, end in maze.walls]
    if shot.situation == "bouncing":
        middle = origin + 1j * (max(shot.place.imag, 0) + trial.target_radius + _DROP + _FLOOR / 2)
        span = trial.far + trial.target_speed * seconds + 100
        return [_wall(middle - span, middle + span, _FLOOR)]
    return []


def pushes_of(name: str, shot: Shot, origin: complex, spec: MissileSpec, trial: Trial) -> Pushes:
    """Those of the situation `name`, placed on the way to this shot's target."""
    mass, distance = mass_of(spec), abs(shot.place)
    aside = -1j * shot.side  # what pushes lies on this side, and pushes towards the other
    if name == "wind":
        (left, _), (right, _) = sorted(as_pair(origin + shot.place * n) for n in (0.15, 0.6))
        area = left, origin.imag - distance / 2, right, origin.imag + distance / 2
        force = as_pair(-aside * trial.wind * mass)
        return Pushes(winds=(SceneWind(area=area, force=force, name=name),))
    if name in ("blast", "knock"):
        after = _KNOCK_TIME if name == "knock" else 0.3 * distance / max(spec.speed, 1)
        way = 1 if name == "knock" or not distance else shot.place / distance
        gap = max(spec.speed * after * 0.4, 60)
        blast = SceneBlast(
            position=as_pair(origin + way * (spec.speed * after + aside * gap)),
            after=after,
            radius=2 * gap,
            impulse=trial.knock * mass,
            team=TARGET_TEAM,
            name=name,
        )
        return Pushes(blasts=(blast,))
    if name == "crate":
        crate = SceneBody(
            positions=(as_pair(origin + shot.place * 0.5),),
            mass=_CRATE_MASSES * mass,
            elasticity=0.5,
            damping=_CRATE_DAMPING,
            name=name,
        )
        return Pushes(bodies=(crate,))
    return Pushes(tether=distance / 2) if name == "rope" else Pushes()


def _wall(start: complex, end: complex, thickness: float) -> SceneWall:
    return SceneWall(start=as_pair(start), end=as_pair(end), thickness=thickness)
