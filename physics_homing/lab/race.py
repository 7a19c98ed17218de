"""The first launch of a situation as a scene, for `compare --watch`."""

import math
from collections.abc import Mapping
from dataclasses import replace

from .._arrays import as_pair
from ..scenes import SceneLauncher, SceneSpec, SceneStyle, SceneSwitch, SceneTarget
from ..scenes.spec import LARGEST_SIDE, MOST_LAYERS
from ..specs.missile import MissileSpec
from ..specs.motion import Waypoints
from .situations import TARGET_TEAM, motion_of, pushes_of, walls_of, weapon_for
from .trial import MAZE_CELLS, SITUATIONS, Shot, Trial, draw

_SWITCHES = ("wind", "blast", "crate")
_COLOURS = ("#46beff", "#ffa53c", "#60e896", "#ba82ff", "#ff5468", "#f4f4f4")
_MARGIN = 130  # px round the launcher and the target
_SHAPE = 2.1  # the width of the arena, in heights
_PAUSE = 2.0  # s between two flights


def race(against: str, weapons: Mapping[str, MissileSpec], trial: Trial) -> SceneSpec:
    """Each weapon flies in its own copy of the arena, with its label."""
    if len(weapons) > MOST_LAYERS:
        raise ValueError(
            f"--watch can show {MOST_LAYERS} weapons, not {len(weapons)}: name fewer drives, "
            "rules or aids."
        )
    spec = next(iter(weapons.values()))
    shot = draw(against, spec, replace(trial, launches=1))[0]
    origin, size = _arena(shot)
    pushes = [pushes_of(n, shot, origin, spec, trial) for n in dict.fromkeys([against, *_SWITCHES])]
    # A solid missile would knock a still target away, unless it has a motion to keep it there.
    stay = None if shot.velocity else Waypoints((as_pair(origin + shot.place),))
    target = SceneTarget(
        name="target",
        positions=(as_pair(origin + shot.place),),
        velocity=as_pair(shot.velocity),
        radius=trial.target_radius,
        health=math.inf,
        team=TARGET_TEAM,
        motion=motion_of(shot, origin, trial, spec.lifetime) or stay,
    )
    launchers = [
        SceneLauncher(
            label=label,
            positions=(as_pair(origin),),
            turn_rate=0,
            aim_tolerance=math.pi,
            target="target",
            automatic=True,
            ammo=1,
            tether=pushes[0].tether,
            missile=weapon_for(shot._replace(situation="crate"), weapon),
            style=SceneStyle(trail="none", color=_COLOURS[number % len(_COLOURS)]),
        )
        for number, (label, weapon) in enumerate(weapons.items())
    ]
    return SceneSpec(
        title=f"Race: {against}",
        about=f"The same launch under each drive, at {SITUATIONS[against]}.",
        size=size,
        gravity=(0, trial.gravity * shot.falls),
        guide="paths",
        overlay=True,
        replay=_PAUSE,
        walls=tuple(walls_of(shot, origin, trial, spec.lifetime)),
        targets=(target,),
        launchers=tuple(launchers),
        bodies=tuple(body for each in pushes for body in each.bodies),
        winds=tuple(wind for each in pushes for wind in each.winds),
        blasts=tuple(blast for each in pushes for blast in each.blasts),
        switches=tuple(SceneSwitch(label=n, enables=n, on=n == against) for n in _SWITCHES),
    )


def _arena(shot: Shot) -> tuple[complex, tuple[float, float]]:
    """Where the launcher stands, and a size that shows it and the target's first two seconds."""
    places = [0j, shot.place, shot.place + 2 * shot.velocity]
    if shot.cell:
        places = [-shot.start, (1 + 1j) * MAZE_CELLS * shot.cell - shot.start]
    xs, ys = [each.real for each in places], [each.imag for each in places]
    height = max((max(xs) - min(xs) + 2 * _MARGIN) / _SHAPE, max(ys) - min(ys) + 3 * _MARGIN)
    height = min(height, LARGEST_SIDE / _SHAPE - 1)
    middle = complex(max(xs) + min(xs), max(ys) + min(ys)) / 2
    return complex(height * _SHAPE, height) / 2 - middle, (height * _SHAPE, height)
