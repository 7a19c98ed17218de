"""Races any weapons on the course of the bundled "race" scene."""

import dataclasses
import math
from collections.abc import Mapping

from ..specs.missile import MissileSpec
from ..specs.motion import Waypoints
from .cast import Point, SceneLauncher, SceneTarget, SceneWall
from .files import load_scene
from .spec import SceneSpec

_MOST_LANES = 100


def race(weapons: Mapping[str, MissileSpec]) -> SceneSpec:
    """A scene with one labelled lane for each weapon, all with the same launch and target."""
    if not 1 <= len(weapons) <= _MOST_LANES:
        raise ValueError(f"A race has 1 to {_MOST_LANES} lanes, not {len(weapons)}.")
    course = load_scene("race")
    width, height = course.size[0] / len(course.launchers), course.size[1]
    rows = max(round(math.sqrt(len(weapons) / 4)), 1)
    columns = math.ceil(len(weapons) / rows)
    targets, launchers = [], []
    for lane, (label, weapon) in enumerate(weapons.items()):
        corner = lane % columns * width, lane // columns * height
        targets.append(_target(course.targets[0], f"lane {lane + 1}", corner))
        launchers.append(_launcher(course.launchers[0], targets[-1], label, weapon, corner))
    right, bottom = columns * width, rows * height
    lines = [((n * width, 0.0), (n * width, bottom)) for n in range(columns + 1)]
    lines += [((0.0, n * height), (right, n * height)) for n in range(rows + 1)]
    thickness = course.walls[0].thickness
    return dataclasses.replace(
        course,
        about="The same launch at the same target, in every lane.",
        size=(right, bottom),
        walls=tuple(SceneWall(start=a, end=b, thickness=thickness) for a, b in lines),
        targets=tuple(targets),
        launchers=tuple(launchers),
    )


def _moved(points: tuple[Point, ...], corner: Point) -> tuple[Point, ...]:
    return tuple((x + corner[0], y + corner[1]) for x, y in points)


def _target(model: SceneTarget, name: str, corner: Point) -> SceneTarget:
    motion = model.motion
    if isinstance(motion, Waypoints):
        motion = dataclasses.replace(motion, points=_moved(motion.points, corner))
    positions = _moved(model.positions or (), corner)
    return dataclasses.replace(model, name=name, positions=positions, motion=motion)


def _launcher(
    model: SceneLauncher, target: SceneTarget, label: str, weapon: MissileSpec, corner: Point
) -> SceneLauncher:
    positions = _moved(model.positions, corner)
    return dataclasses.replace(
        model, positions=positions, target=target.name, label=label, missile=weapon
    )
