"""Files that were saved under format 1 keep opening, and keep their meaning."""

import math
from pathlib import Path

import physics_homing as ph
from physics_homing.scenes import Scene, load_scene, load_weapon, save_scene

DATA = Path(__file__).parent / "data"


def test_the_stored_weapon_means_what_it_did():
    assert load_weapon(DATA / "weapon-format-1.toml") == ph.MissileSpec(
        speed=410,
        drive="thrust",
        radius=5,
        lifetime=7.5,
        assist=False,
        lead=0.5,
        targeting="spread",
        damage=2,
        team="blue",
        friendly_fire=True,
        fuse=6,
        fuel=4,
        health=3,
        avoid_walls=90,
        explosion_radius=20,
        steering=ph.CrossProduct(math.pi),
        blast=ph.Blast(70, 0.5, 40),
        launch=ph.Launch(
            speed=50, acceleration=500, delay=0.2, spread=math.pi / 4, inherit=0.25, fade=2
        ),
        weave=ph.Weave(amplitude=math.pi / 8, frequency=1.5, calm=80),
        thrust=ph.Thrust(acceleration=2000, spin_acceleration=2 * math.tau, grip=5, mass=2),
        seeker=ph.Seeker(
            range=900,
            cone=math.pi / 2,
            line_of_sight=True,
            sticky=False,
            on_lost="last_place",
            prey="all",
        ),
    )


def test_the_stored_scene_means_what_it_did(tmp_path):
    spec = load_scene(DATA / "scene-format-1.toml")
    assert [group.motion for group in spec.targets] == [
        None,
        ph.Bounce(),
        ph.Drift(60),
        ph.Circling((700, 200), -80),
        ph.Waypoints([(900, 300), (900, 100)], 70, loop=False),
        ph.Follow((600, 100), 90, 400),
        ph.Flee(120, 150, 500),
    ]
    rack = spec.launchers[0]
    assert (rack.angle, rack.turn_rate, rack.fan) == (math.pi / 2, math.tau, math.pi / 4)
    assert [switch.steering for switch in spec.switches] == [ph.EasedTurn(5), ph.Face()]
    save_scene(spec, tmp_path / "again.toml")
    assert load_scene(tmp_path / "again.toml") == spec
    scene = Scene(spec, seed=1)
    assert (len(scene.world.targets), len(scene.world.launchers)) == (9, 3)
    scene.run(4)
    assert scene.summary()["hits"] > 0


def test_stored_stages_styles_and_maps_mean_what_they_did():
    ring = load_scene(DATA / "stages-format-1.toml").launchers[2]
    stop = ring.missile.then
    assert (stop.after, stop.missile.speed, stop.missile.then.missile.speed) == (0.45, 0, 460)
    assert (ring.style.color, ring.style.explosion) == ("#ffd24a", "spark")
    scene = Scene(load_scene(DATA / "map-format-1.toml"))
    assert (scene.area, scene.batteries[0].weapon.min_speed) == ((0, 0, 960, 528), 30)
    assert len(scene.world.targets) == 10 + 5  # the crates, and the enemies
