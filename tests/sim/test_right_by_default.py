"""What a player expects of teams, walls and launchers, with no option set."""

import dataclasses
import math
import warnings

import pygame
import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, all_events, box, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph

TURRET = ph.LauncherSpec(automatic=True)
US, THEM = ph.TargetSpec(team="us"), ph.TargetSpec(team="them")


def struck(events):
    return [hit.target for hit in only(ph.Hit, events)]


def block(center, group=None, size=(20, 20)):
    sprite = pygame.sprite.Sprite(*([] if group is None else [group]))
    sprite.rect = pygame.Rect((0, 0), size)
    sprite.rect.center = center
    return sprite


@pytest.mark.parametrize("kind", ["target", "sprite", "body", "shape"])
@pytest.mark.parametrize("mounted", [False, True])
def test_a_shot_takes_its_owners_team(kind, mounted):
    world = ph.World()
    if kind == "target":
        gunner = world.add_target((0, 0), THEM)
    else:
        body, shape = box(world.space, (0, 0), (20, 20)) if kind != "sprite" else (None, None)
        gunner = {"sprite": block((0, 0)), "body": body, "shape": shape}[kind]
        world.track(gunner, THEM)
        gunner = world.find(gunner)
    world.add_target((80, 0), THEM)
    player = world.add_target((200, 0), US)
    if mounted:
        launcher = world.add_launcher((0, 0), dataclasses.replace(TURRET, ammo=1), mount=gunner)
        assert launcher.team == "them"
    else:
        world.fire((0, 0), 0, owner=gunner)
    assert struck(run(world, 2)) == [player]


def test_the_specs_team_comes_first_and_a_shot_keeps_the_team_that_it_was_fired_with():
    world = ph.World()
    gunner = world.add_target((0, 0), THEM)
    first = world.fire((0, 0), 0, owner=gunner)
    hired = world.fire((0, 0), 0, ph.MissileSpec(team="us"), owner=gunner)
    gunner.team = "turncoats"
    second = world.fire((0, 0), 0, owner=gunner)
    world.step(DT)
    assert (first.team, hired.team, second.team) == ("them", "us", "turncoats")


def test_a_launcher_that_rides_a_missile_fires_for_that_missiles_team():
    world = ph.World()
    world.add_target((200, 100), US)
    enemy = world.add_target((300, -300), THEM)
    carrier = world.fire((0, 0), 0, unguided(speed=20, team="us"))
    (shot,) = world.add_launcher((0, 0), mount=carrier).fire()
    assert (shot.team, struck(run(world, 3))) == ("us", [enemy])


def walled(**options):
    """An enemy 105 px away behind a long wall, and another 165 px away in the open."""
    world = ph.World(**options)
    world.add_wall((-60, -600), (-60, 600), 8)
    return world, world.add_target((-105, 0)), world.add_target((165, 0))


@pytest.mark.parametrize("navigate", [False, True])
@pytest.mark.parametrize("targeting", ["nearest", "spread", "weakest", "oldest", "random"])
def test_a_target_in_the_open_is_picked_before_a_hidden_one(navigate, targeting):
    world, _, in_the_open = walled(seed=1)
    world.fire((0, 0), 0, ph.MissileSpec(navigate=navigate, targeting=targeting))
    assert struck(run(world, 0.5)) == [in_the_open]


def test_a_hidden_target_is_picked_when_no_other_is_left_or_on_request():
    world, hidden, in_the_open = walled()
    blind = ph.MissileSpec(seeker=ph.Seeker(line_of_sight=False))
    scored = ph.MissileSpec(targeting=lambda missile, target: -target.position.x)
    assert world.can_lock((0, 0), 0, blind) is world.can_lock((0, 0), 0, scored) is hidden
    in_the_open.remove()
    assert world.can_lock((0, 0), 0) is hidden
    assert world.can_lock((0, 0), 0, ph.MissileSpec(seeker=ph.Seeker(line_of_sight=True))) is None


@given(st.lists(st.tuples(st.integers(-400, 400), st.integers(-400, 400)), min_size=1, max_size=30))
def test_the_pick_is_the_nearest_on_its_side_of_a_wall_or_else_the_nearest(places):
    world = ph.World()
    world.add_wall((-60, -9000), (-60, 9000), 8)
    places = [(x, y) for x, y in places if abs(x + 60) > 30] or [(-200, 0)]
    for place in places:
        world.add_target(place)
    choices = [place for place in places if place[0] > -60] or places
    found = world.can_lock((0, 0), 0)
    assert found.position.length == pytest.approx(min(math.hypot(*each) for each in choices))
    assert tuple(found.position) in choices


def test_a_turret_kills_what_is_in_the_open_and_then_holds_fire():
    world, hidden, in_the_open = walled()
    world.add_launcher((0, 0), TURRET)
    assert struck(run(world, 1))[0] is in_the_open
    fired = world.fired
    run(world, 9)
    assert (world.fired, hidden.alive) == (fired, True)


def test_a_turret_finds_the_one_open_target_beyond_many_hidden_ones():
    world, _, in_the_open = walled()
    in_the_open.body.position = 900, 0
    for number in range(60):
        world.add_target((-100 - 40 * (number % 6), 40 * (number // 6) - 200))
    world.add_launcher((0, 0), dataclasses.replace(TURRET, ammo=1))
    assert struck(run(world, 5)) == [in_the_open]


@pytest.mark.parametrize(
    "changes",
    [{"navigate": True}, {"avoid_walls": 80}, {"bounces": 1}, {"drive": "thrust", "fuel": 0}],
)
def test_a_turret_fires_at_a_hidden_target_if_its_missile_can_get_round(changes):
    world, _, in_the_open = walled(gravity=(0, 400))
    in_the_open.remove()
    world.add_launcher((0, 0), dataclasses.replace(TURRET, missile=ph.MissileSpec(**changes)))
    run(world, 0.1)
    assert world.fired == 1


def test_a_turret_shoots_through_cover_that_can_break():
    world, bricks = ph.World(), pygame.sprite.Group()
    brick, enemy = block((80, 0), bricks, (20, 200)), world.add_target((200, 0))
    world.track_walls(bricks, ph.TargetSpec(health=2))
    world.add_launcher((0, 0), TURRET)
    run(world, 3)
    assert (brick.alive(), enemy.alive) == (False, False)


def test_walls_that_break_are_not_picked_but_can_be_given():
    world, bricks = ph.World(), pygame.sprite.Group()
    first, *_ = (block((60 + 30 * n, 70), bricks) for n in range(5))
    world.track_walls(bricks, ph.TargetSpec())
    enemy = world.add_target((400, 0), ph.TargetSpec(health=5))
    world.fire_many((0, 0), [0] * 5)
    run(world, 2)
    assert (enemy.alive, len(bricks)) == (False, 5)
    world.fire((60, 0), (0, 1), target=first)
    run(world, 1)
    assert not first.alive()


def test_a_wall_that_is_in_a_tracked_group_too_is_picked():
    world, bricks = ph.World(), pygame.sprite.Group()
    brick = block((100, 70), bricks)
    world.track_walls(bricks), world.track_group(bricks)
    world.fire((0, 0), 0)
    run(world, 2)
    assert not brick.alive()


@pytest.mark.parametrize(
    ("occluded", "behind_wall", "behind_target"), [(None, 0, 1), (True, 0, 0), (False, 1, 1)]
)
@pytest.mark.parametrize("tracked_wall", [False, True])
def test_walls_give_cover_from_a_blast_and_targets_do_not(
    occluded, behind_wall, behind_target, tracked_wall
):
    world = ph.World()
    if tracked_wall:
        world.track_walls([block((116, 0), size=(32, 400))])
    else:
        world.add_box((100, -200, 132, 200))
    spec = ph.TargetSpec(radius=10, health=9)
    sheltered, _, second = (world.add_target(at, spec) for at in [(150, 0), (85, 30), (72, 60)])
    world.fire((0, 0), 0, unguided(blast=ph.Blast(80, occluded=occluded, falloff="none")))
    run(world, 1)
    assert (9 - sheltered.health, 9 - second.health) == (behind_wall, behind_target)


@pytest.mark.parametrize(("x", "fires"), [(260, True), (319, True), (321, False)])
def test_a_seekers_range_counts_to_the_surface(x, fires):
    world = ph.World()
    world.add_target((x, 0), ph.TargetSpec(radius=120))
    missile = ph.MissileSpec(seeker=ph.Seeker(range=200))
    world.add_launcher((0, 0), dataclasses.replace(TURRET, missile=missile))
    world.step(DT)
    assert world.fired == fires


def test_a_launcher_outside_the_bounds_waits_until_it_is_inside():
    world = ph.World(bounds=(-400, -300, 400, 300))
    world.add_target((0, 200), TOUGH)
    gunship = world.add_target((0, -600), THEM, velocity=(0, 100))
    world.add_launcher((0, 0), TURRET, mount=gunship)
    assert only(ph.Fired, all_events(world, 4))[0].time == pytest.approx(3, abs=2 * DT)


@pytest.mark.parametrize("is_given", [False, True])
def test_a_missile_drops_its_own_pick_when_that_leaves_the_bounds(is_given):
    world = ph.World(bounds=(-400, -300, 400, 300))
    meteor, rock = world.add_target((150, 0)), world.add_target((300, 0))
    missile = world.fire((0, 0), 0, target=meteor if is_given else None)
    world.step(DT)
    assert missile.target is meteor
    meteor.body.position = 0, -900
    assert struck(run(world, 3)) == ([] if is_given else [rock])


def test_a_slow_turret_does_not_swing_between_two_targets():
    world = ph.World()
    left, right = (world.add_target((x, 0), TOUGH) for x in (-200, 200))
    spec = dataclasses.replace(TURRET, missile=UNGUIDED, turn_rate=2)
    world.add_launcher((0, 0), spec, angle=math.pi / 2)
    events = []
    for step in range(600):
        sway = 3 * math.sin(step / 5)
        left.body.position, right.body.position = (sway - 200, 0), (sway + 200, 0)
        events += world.step(DT)
    assert world.fired >= 30
    assert len(struck(events)) >= 0.9 * world.fired


def test_a_turret_with_friendly_fire_does_not_shoot_through_an_ally():
    world = ph.World()
    world.add_target((100, 0), dataclasses.replace(TOUGH, team="us"))
    world.add_target((200, 0), TOUGH)
    missile = ph.MissileSpec(team="us", friendly_fire=True)
    world.add_launcher((0, 0), dataclasses.replace(TURRET, missile=missile))
    run(world, 3)
    assert world.fired == 0
    other = world.add_target((0, 300), TOUGH)
    assert set(struck(run(world, 3))) == {other}


def test_a_turret_that_is_given_its_target_also_waits_for_an_ally_to_leave_the_line():
    world = ph.World()
    ally = world.add_target((100, 0), dataclasses.replace(TOUGH, team="us"))
    missile = ph.MissileSpec(team="us", friendly_fire=True)
    turret = world.add_launcher((0, 0), dataclasses.replace(TURRET, missile=missile))
    turret.target = enemy = world.add_target((200, 0), TOUGH)
    run(world, 1)
    assert world.fired == 0
    ally.body.position = (100, 200)
    assert set(struck(run(world, 2))) == {enemy}


ROCKETS = ph.LauncherSpec(missile=unguided(speed=200), magazine=4, reload_time=3, cooldown=0.1)
PISTOL = ph.LauncherSpec(missile=unguided(speed=900), cooldown=0.1)


@pytest.mark.parametrize("pistol", [PISTOL, dataclasses.replace(PISTOL, magazine=9)])
def test_swapping_weapons_does_not_refill_a_magazine(pistol):
    world = ph.World()
    launcher, shots = world.add_launcher((0, 0), ROCKETS), []
    for step in range(300):
        if step % 15 == 0:
            launcher.spec = pistol if step % 30 else ROCKETS
        shots += [(world.time, missile.spec) for missile in launcher.fire()]
        world.step(DT)
    rockets = [time for time, spec in shots if spec == ROCKETS.missile]
    assert sum(time < 3 for time in rockets) == 4
    assert rockets[4] >= rockets[3] + 3 - DT
    assert len(shots) > len(rockets)


def test_a_swap_ends_the_salvo_that_is_under_way():
    world = ph.World()
    launcher = world.add_launcher((0, 0), dataclasses.replace(ROCKETS, salvo=4, interval=0.2))
    launcher.fire()
    run(world, 0.3)
    launcher.spec = PISTOL
    run(world, 1)
    assert [missile.spec for missile in world.missiles] == [ROCKETS.missile] * 2


def test_angles_that_go_round_many_times_give_no_warning_about_degrees():
    world = ph.World()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for number in range(31):
            world.fire((0, 0), number * 2.4)
        assert caught == []
        ph.World().fire(pymunk.Vec2d(0, 0), 60)
    assert "radians" in str(caught[0].message)
