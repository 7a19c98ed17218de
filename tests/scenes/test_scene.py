import dataclasses
import math

import pytest

import physics_homing as ph
from physics_homing.scenes import Scene, SceneLauncher, SceneSpec, load_scene


def start(name, seed=1):
    return Scene(load_scene(name), seed=seed)


@pytest.mark.parametrize("fps", [25, 60, 144])
def test_any_frame_rate_gives_the_same_run(fps):
    stepped, framed = start("heat-seeker"), start("heat-seeker")
    stepped.run(3)
    for _ in range(3 * fps):
        framed.advance(1 / fps)
    assert framed.summary() == stepped.summary()


def test_a_run_without_a_seed_reports_one_that_repeats_it():
    first = start("chase", None)
    again = start("chase", first.summary()["seed"])
    first.run(1)
    again.run(1)
    assert again.summary() == first.summary()


def test_each_click_fires_one_missile_and_ends_the_autopilot():
    scene = start("heat-seeker")
    scene.run(0.1)  # the autopilot has just fired, which must not swallow the first click
    before = scene.world.fired
    for _ in range(5):
        scene.press((300, 500))
        scene.step()
        scene.release()
    scene.run(2)
    assert scene.world.fired == before + 5
    assert scene.players[0].position.get_distance((300, 500)) < 1
    scene.let_go()
    scene.run(1)
    assert scene.world.fired > before + 5


def test_a_held_button_fires_at_the_cooldown():
    scene = start("heat-seeker")
    scene.press((300, 500))
    scene.run(1.9)
    assert scene.world.fired == 4  # at 0, 0.6, 1.2 and 1.8 s


def test_keys_fly_the_ship_and_keep_it_in_view():
    ship = ph.scenes.SceneTarget(positions=[(960, 260)], control="keys", speed=330)
    scene = Scene(ph.scenes.SceneSpec(targets=[ship]))
    ship = scene.players[0]
    scene.steer((-1, 0))
    scene.run(1)
    assert tuple(ship.velocity) == pytest.approx((-330, 0), abs=1)
    scene.steer((0, 0))
    scene.run(0.5)
    assert ship.velocity.length < 1
    scene.steer((0, -1))
    scene.run(3)
    assert ship.position.y == pytest.approx(ship.spec.radius, abs=1)


def test_in_the_tracker_the_mouse_moves_the_ship_and_a_click_fires_at_it():
    scene = start("tracker")
    scene.point((200, 600))
    scene.run(2)
    (ship,), (turret,) = scene.players, scene.world.launchers
    assert ship.position.get_distance((200, 600)) < 1 and scene.world.fired == 0
    assert turret.angle % math.tau == pytest.approx(math.atan2(600 - 380, 200 - 640), abs=0.01)
    scene.press((200, 600))
    (missile,) = scene.world.missiles
    assert missile.target is ship


def test_only_the_grabbed_target_is_dragged():
    scene = start("orbit")
    scene.press((345, 375))
    scene.point((500, 200))
    scene.run(1)
    scene.release()
    scene.point((0, 0))
    scene.run(0.5)
    assert [(round(t.position.x), round(t.position.y)) for t in scene.players] == [
        (500, 200),
        (940, 370),
    ]


def test_the_players_flare_has_a_cooldown():
    scene = start("dogfight")
    scene.drop_flare()
    scene.drop_flare()
    flares = [target for target in scene.world.snapshot().targets if target.kind == "flare"]
    assert [flare.spec.team for flare in flares] == ["blue"]


def test_a_switch_changes_the_rule_and_back():
    scene = start("heat-seeker")
    weapon = scene.batteries[0].weapon
    scene.toggle(0)
    scene.press((640, 600))
    assert scene.world.missiles[0].spec.steering == ph.EasedTurn(3.16)
    scene.toggle(0)
    assert scene.batteries[0].weapon == weapon


def test_missiles_share_the_crosshairs_target_while_switched():
    scene, counts = start("heat-seeker"), {}
    scene.batteries[0].weapon = ph.MissileSpec(speed=150)  # slow, so that several fly at once
    for shared in (True, False):
        scene.toggle(1)
        seen = []
        for _ in range(240):
            scene.step()
            seen.append(len({missile.target for missile in scene.world.missiles} - {None}))
        counts[shared] = sum(count > 1 for count in seen) / len(seen)
    assert counts[True] < 0.1 < counts[False]  # for one step, a new missile has its own


def test_retuning_a_single_launcher_shows_at_once():
    scene = start("cross-product")
    scene.run(1)
    scene.batteries[0].weapon = dataclasses.replace(scene.batteries[0].weapon, speed=50)
    scene.run(0.1)
    assert [missile.spec.speed for missile in scene.world.missiles] == [50]


def test_a_foreign_weapon_joins_the_launchers_team():
    for name, team in (("dogfight", "blue"), ("maze", "player")):
        scene = Scene(load_scene(name).with_weapon(ph.MissileSpec(speed=99, team="mine")))
        (missile, *_) = scene.batteries[0].launchers[0].fire()
        assert (missile.spec.speed, missile.team) == (99, team)
    with pytest.raises(ValueError, match="no launcher"):
        SceneSpec().with_weapon(ph.MissileSpec())


def test_launchers_hold_their_fire_in_a_crowded_sky(monkeypatch):
    monkeypatch.setattr("physics_homing.scenes.battery.MOST_MISSILES", 50)
    hose = SceneLauncher(automatic=True, cooldown=0, salvo=10, target="pointer")
    scene = Scene(SceneSpec(launchers=[hose]), seed=1)
    scene.run(0.5)
    assert scene.world.fired == 50


def test_bad_input_is_refused_before_the_scene_is_taken_over():
    scene = start("heat-seeker")
    for call in (scene.point, scene.press, scene.steer):
        with pytest.raises(ValueError, match="finite"):
            call((math.nan, 0))
    with pytest.raises(ValueError, match="index"):
        scene.toggle(3)
    assert not scene.playing
