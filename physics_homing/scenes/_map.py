"""A scene's Tiled map: its walls, and its tiles that break."""

import pymunk

from ..sim.handles.target import Target
from ..sim.world import World
from .spec import MOST_TARGETS, SceneSpec
from .tiled import Level, add_solids, read_level


def level_of(spec: SceneSpec) -> Level:
    """A scene with no map has a level with nothing in it."""
    if spec.map is None:
        return Level((0.0, 0.0, *spec.size), {})
    breakable = [group.layer for group in spec.targets if group.layer is not None]
    level = read_level(spec.map, [*breakable, *spec.layers])
    count = sum(len(level.outlines[name]) for name in breakable)
    count += sum(group.headcount for group in spec.targets)
    if count > MOST_TARGETS:
        raise ValueError(f"targets add up to {count:,}; the limit is {MOST_TARGETS:,}.")
    if spec.edges == "wrap" and level.area[:2] != (0, 0):
        raise ValueError('edges = "wrap" needs a map that starts at (0, 0). Make it finite.')
    return level


def build(world: World, spec: SceneSpec, level: Level) -> list[Target]:
    """Returns the tiles that break."""
    shapes = {name: add_solids(world, outlines) for name, outlines in level.outlines.items()}
    tiles = []
    for group in spec.targets:
        for shape in [] if group.layer is None else shapes.pop(group.layer, []):
            tiles.append(world.track(shape, group))
            tiles[-1].hidden = group.hidden
    return tiles


def show_life(tile: Target) -> None:
    """A broken tile stays in the Space as a sensor, so that it can respawn."""
    if isinstance(tile.source, pymunk.Shape):
        tile.source.sensor = not tile.alive
