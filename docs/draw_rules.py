"""Draws the paths in steering.md. Run: python docs/draw_rules.py"""

from pathlib import Path

import matplotlib.pyplot as plt

import physics_homing as ph

RULES = {
    "CrossProduct(4)": (300, ph.CrossProduct(4)),
    "FixedTurn(pi / 2)": (300, ph.FixedTurn()),
    "EasedTurn(3.16)": (450, ph.EasedTurn(3.16)),
    "Seek(500)": (350, ph.Seek(500)),
    "Seek(50, accumulate=True)": (350, ph.Seek(50, accumulate=True)),
    "Face()": (200, ph.Face()),
}
TARGETS = [(420, 260), (20, -110)]


def fly(speed, rule, place, assist):
    world = ph.World()
    world.add_target(place)
    spec = ph.MissileSpec(speed=speed, steering=rule, assist=assist, lifetime=5)
    missile = world.fire((0, 0), 0, spec)
    points = [missile.position]
    while missile.alive:
        world.step(1 / 60)
        points.append(missile.position)
    return zip(*points, strict=True)


figure, panels = plt.subplots(2, 3, figsize=(10, 7), sharex=True, sharey=True, layout="constrained")
for panel, (name, (speed, rule)) in zip(panels.flat, RULES.items(), strict=True):
    for place in TARGETS:
        (plain,) = panel.plot(*fly(speed, rule, place, False), color="#e69f00", linewidth=3)
        (helped,) = panel.plot(*fly(speed, rule, place, True), color="#0072b2", linewidth=1.2)
        panel.add_patch(plt.Circle(place, 16, color="#555555"))
    panel.plot(0, 0, ">", color="black")
    panel.set(title=f"{name}, {speed} px/s", aspect="equal", xlim=(-260, 560), ylim=(380, -420))
    panel.title.set_fontsize(10)
figure.supxlabel("x (px)")
figure.supylabel("y (px)")
figure.legend([plain, helped], ["assist=False", "assist=True"], loc="outside upper center", ncols=2)
figure.savefig(Path(__file__).parent / "images" / "rules.png", dpi=90)
