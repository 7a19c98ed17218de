"""Switches, the demo's choice of weapon, and the scenes that show them."""

import dataclasses

import pytest
from flying import only

import physics_homing as ph
from physics_homing.scenes import Scene, SceneLauncher, SceneSpec, load_scene

LANCE, CHAIN, RICOCHET, CLUSTER, GRAVITY = range(5)


def arsenal_with(weapon, point, seconds):
    scene = Scene(load_scene("arsenal"), seed=1)
    if weapon not in scene.switched_on:
        scene.toggle(weapon)
    scene.point(point)
    scene.run(0.1)
    scene.press(point)
    scene.release()
    return scene, [event for _ in range(round(seconds * 60)) for event in scene.step()]


@pytest.mark.parametrize("weapon", [LANCE, CHAIN])
def test_one_piercing_shot_kills_a_line(weapon):
    scene, events = arsenal_with(weapon, (690, 252), 2)
    assert scene.world.fired == 1
    assert len(only(ph.Destroyed, events)) >= 5


def test_the_ricochet_bounces_and_the_cluster_splits():
    assert len(only(ph.Bounced, arsenal_with(RICOCHET, (200, 0), 2)[1])) >= 2
    assert arsenal_with(CLUSTER, (690, 300), 2)[0].world.fired == 8


def test_the_gravity_bomb_pulls_towards_its_blast():
    scene, _ = arsenal_with(GRAVITY, (1000, 260), 1.85)
    before = {target: target.velocity for target in scene.world.targets}
    while not (booms := only(ph.Explosion, scene.step())):
        pass
    kicks = [(t.velocity - was, booms[0].point - t.position) for t, was in before.items()]
    pulls = [kick.normalized().dot(way.normalized()) for kick, way in kicks if kick.length > 100]
    assert len(pulls) >= 2
    assert min(pulls) > 0.9


def test_the_shield_parries_and_takes_the_missile_to_its_side():
    _, events = arsenal_with(RICOCHET, (800, 360), 1.2)
    parried = only(ph.Bounced, events)[0]
    assert (parried.missile.team, parried.missile.velocity.x < 0) == ("red", True)
    assert not only(ph.Hit, events)


def test_the_demo_picks_each_weapon_until_one_is_tuned():
    scene, picked = Scene(dataclasses.replace(load_scene("arsenal"), cycle=0.2), seed=1), []
    for _ in range(8):
        scene.run(0.1)
        picked += scene.switched_on
        scene.run(0.1)
    assert picked == [0, 1, 2, 3, 4, 5, 6, 0]
    tuned = scene.batteries[0].weapon = dataclasses.replace(scene.batteries[0].weapon, speed=123)
    scene.run(1)
    assert scene.batteries[0].weapon == tuned


def test_a_switch_gives_back_only_the_fields_that_it_changed():
    scene = Scene(load_scene("heat-seeker"))
    battery = scene.batteries[0]
    scene.toggle(2)
    assert (scene.spec.launchers[0].missile.lead, battery.weapon.lead) == (1, 0)
    battery.weapon = dataclasses.replace(battery.weapon, speed=500)
    scene.toggle(2)
    assert battery.weapon == dataclasses.replace(scene.spec.launchers[0].missile, speed=500)


def test_maze_missiles_crash_only_without_their_routes():
    crashes = []
    for routes in (True, False):
        scene = Scene(load_scene("maze"), seed=1)
        if not routes:
            scene.toggle(0)
        scene.run(12)
        crashes.append(scene.summary()["crashed"])
    assert crashes[0] == 0 < crashes[1]


def test_a_salvo_is_counted_with_its_children():
    cluster = ph.MissileSpec(split=ph.Split(ph.MissileSpec(), 999))
    with pytest.raises(ValueError, match="salvos add up to 21,000"):
        SceneSpec(launchers=[SceneLauncher(missile=cluster, salvo=21)])
    with pytest.raises(ValueError, match="cycle has nothing to pick"):
        SceneSpec(cycle=1)
