"""Draws the chases of moving targets in steering.md. Run: python docs/draw_pursuit.py"""

import random
from pathlib import Path

import matplotlib.pyplot as plt

import physics_homing as ph
from physics_homing.lab.maze import Maze


def circling():
    world = ph.World()
    return world, world.add_target((340, 0), ph.TargetSpec(motion=ph.Circling((250, 0), 200)))


def bouncing():
    world = ph.World(gravity=(0, 500))
    world.add_wall((-50, 200), (700, 200), 10)
    return world, world.add_target((300, -200), ph.TargetSpec(motion=ph.Bounce()), velocity=(90, 0))


def maze():
    world, corner = ph.World(), 100 + 100j
    for ends in Maze(4, 200, random.Random(3)).walls:
        world.add_wall(*(((end - corner).real, (end - corner).imag) for end in ends), 10)
    return world, world.add_target((600, 400))


SHARP = {"steering": ph.CrossProduct(9)}
PANELS = {
    "A circling target": (circling, {"assist=False": {"assist": False}, "the default": {}}),
    "A bouncing ball": (
        bouncing,
        {"lead=1": {"lead": 1}, 'and predict="curved"': {"lead": 1, "predict": "curved"}},
    ),
    "A maze": (
        maze,
        {"avoid_walls": SHARP | {"avoid_walls": 100}, "navigate": SHARP | {"navigate": True}},
    ),
}

figure, panels = plt.subplots(1, 3, figsize=(12, 4.4), layout="constrained")
for panel, (title, (make, weapons)) in zip(panels, PANELS.items(), strict=True):
    for (label, fields), color in zip(weapons.items(), ("#e69f00", "#0072b2"), strict=True):
        world, target = make()
        missile, ours, theirs = world.fire((0, 0), 0, ph.MissileSpec(**fields)), [], []
        while missile.alive:
            world.step(1 / 60)
            ours.append(missile.position)
            theirs.append(target.position)
        result = "misses" if target.alive else f"hits in {world.time:.1f} s"
        panel.plot(*zip(*theirs, strict=True), ":", color="#555555")
        panel.plot(*zip(*ours, strict=True), color=color, label=f"{label}: {result}")
        panel.add_patch(plt.Circle(theirs[-1], 16, color=color, alpha=0.5))
    for wall in world.walls:
        panel.plot(*zip(wall.a, wall.b, strict=True), color="black")
    panel.plot(0, 0, ">", color="black")
    panel.set(title=title, xlabel="x (px)", ylabel="y (px)")
    panel.set_aspect("equal", "datalim")
    panel.invert_yaxis()
    panel.legend(loc="upper center", bbox_to_anchor=(0.5, -0.15))
figure.savefig(Path(__file__).parent / "images" / "pursuit.png", dpi=90)
