"""Each bundled scene plays itself, and shows what it says that it shows."""

import functools
import math
from collections import Counter

import pytest

import physics_homing as ph
from physics_homing._assets import asset_path
from physics_homing.scenes import Scene, list_scenes, load_scene

SECONDS = {"swarm": 5, "dogfight": 7, "arsenal": 25, "demolition": 20}


@functools.cache
def played(name):
    scene = Scene(load_scene(name), seed=7)
    return scene, [event for _ in range(60 * SECONDS.get(name, 12)) for event in scene.step()]


def of(kind, events):
    return [event for event in events if isinstance(event, kind)]


def fizzled(scene, missile):
    left, top, right, bottom = scene.world.bounds or (-math.inf, -math.inf, math.inf, math.inf)
    x, y = missile.position
    is_inside = left + 0.01 < x < right - 0.01 and top + 0.01 < y < bottom - 0.01
    return missile.spec.on_expiry == "fizzle" or not is_inside


def test_every_file_is_listed():
    assert sorted(list_scenes()) == sorted(path.stem for path in asset_path("scenes").iterdir())


@pytest.mark.slow
@pytest.mark.parametrize("name", list_scenes())
def test_the_events_add_up(name):
    scene, events = played(name)
    summary, counts = scene.summary(), Counter(map(type, events))
    assert summary["hits"] > 0
    assert summary["hits"] + summary["crashed"] == counts[ph.Hit]
    assert summary["destroyed"] + summary["shot_down"] == counts[ph.Destroyed]
    assert summary["respawned"] == counts[ph.Respawned] <= summary["destroyed"]
    assert summary["expired"] == counts[ph.Expired]
    spent = summary["fired"] - summary["flying"]
    spent -= counts[ph.Caught] + sum(fizzled(scene, e.missile) for e in of(ph.Expired, events))
    assert summary["explosions"] == counts[ph.Explosion] == spent + summary["destroyed"]
    assert sum(battery.hits for battery in scene.batteries) == summary["hits"]
    assert [event.time for event in events] == sorted(event.time for event in events)


@pytest.mark.parametrize("name", list_scenes())
def test_only_the_swarm_keeps_its_shapes_out_of_the_space(name):
    colliders = {launcher.missile.collider for launcher in load_scene(name).launchers}
    assert colliders == {"on_hit" if name == "swarm" else "always"}


def test_heat_seeker_scores_and_respawns():
    scene, events = played("heat-seeker")
    assert scene.score == 10 * len(of(ph.Destroyed, events)) > 50
    assert len(of(ph.Respawned, events)) > 5
    assert all(hit.target is not scene.players[0] for hit in of(ph.Hit, events))


def test_heat_seeker_follows_the_nearest_ball_and_nine_in_ten_hit_with_no_loop():
    scene, headings, nearest, clean = Scene(load_scene("heat-seeker"), seed=3), {}, [], []
    for _ in range(60 * 30):
        for event in scene.step():
            if isinstance(event, ph.Hit | ph.Expired):
                turned = headings.get(event.missile, [0])
                is_hit = getattr(event, "target", None) is not None
                clean.append(is_hit and max(turned) - min(turned) < 1.25 * math.pi)
        balls = [each.position for each in scene.world.targets if each.team is None]
        for missile in scene.world.missiles:
            headings.setdefault(missile, []).append(missile.angle)
            if missile.target is not None:
                least = min(map(missile.position.get_distance, balls))
                nearest.append(missile.position.get_distance(missile.target.position) < least + 5)
    assert len(clean) > 40 and sum(clean) / len(clean) >= 0.9
    assert sum(nearest) / len(nearest) > 0.9


def test_heat_seeker_balls_bounce_back_to_their_height():
    scene = Scene(load_scene("heat-seeker"), seed=1)
    scene.point((640, 600))
    ball, heights = scene.world.targets[1], []
    for _ in range(600):
        scene.step()
        heights.append(ball.position.y)
    assert max(heights) > 630
    assert min(heights[-200:]) == pytest.approx(170, abs=2)


def test_cross_product_has_one_missile_at_a_time():
    scene = Scene(load_scene("cross-product"), seed=7)
    for _ in range(600):
        scene.step()
        assert len(scene.world.missiles) <= 1
    assert scene.world.fired > 1


def test_orbit_traps_only_the_missile_without_assist():
    plain, assisted = played("orbit")[0].batteries
    assert (plain.hits, assisted.hits > 2) == (0, True)
    assert abs(plain.missiles[0].angle) > 3 * math.tau


@pytest.mark.parametrize("name", ["chase", "tracker", "seek"])
def test_missiles_hunt_the_player(name):
    scene, events = played(name)
    assert {event.target for event in of(ph.Locked, events)} == set(scene.players)
    assert scene.players[0] in {hit.target for hit in of(ph.Hit, events)}
    if name != "chase":
        assert bool(of(ph.Expired, events)) == (name == "seek")


@pytest.mark.slow
def test_swarm_shares_thousands_among_the_targets():
    scene, events = played("swarm")
    assert len(scene.world.missiles) > 2000
    assert len({event.target for event in of(ph.Locked, events)}) > 10


@pytest.mark.slow
@pytest.mark.parametrize(("aims", "outcome"), [(True, "won"), (False, "lost")])
def test_the_swarm_must_be_aimed(aims, outcome):
    scene = Scene(load_scene("swarm"), seed=1)
    boss = scene.world.targets[0]
    scene.press((100, 400))
    while scene.outcome is None:
        if aims:
            scene.point(boss.position + boss.velocity * 1.5)
        scene.step()
    assert scene.outcome == outcome


def test_dogfight_has_teams_walls_flares_and_missiles_shot_down():
    scene, events = played("dogfight")
    hits = [hit for hit in of(ph.Hit, events) if hit.target is not None]
    assert {hit.missile.team for hit in hits} == {"red", "blue"}
    assert all(hit.missile.team != hit.target.spec.team for hit in hits)
    assert "flare" in {event.target.kind for event in of(ph.Locked, events)}
    assert scene.summary()["shot_down"] > 0 < scene.summary()["crashed"]


def test_every_drive_finishes_the_race():
    batteries = played("race")[0].batteries
    assert [battery.weapon.drive for battery in batteries] == [b.spec.label for b in batteries]
    assert all(battery.hits >= 2 for battery in batteries)


def test_demolition_stands_until_it_is_shot_and_then_falls():
    scene = Scene(load_scene("demolition"), seed=1)
    scene.point((100, 100))
    scene.run(5)
    assert scene.score == 0
    shot, events = played("demolition")
    assert shot.score > 150 and of(ph.Bounced, events) and of(ph.Respawned, events)
