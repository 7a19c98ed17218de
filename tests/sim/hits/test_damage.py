import math

import pymunk
import pytest
from flying import DT, ball, box, missile_spec, names, only, outcomes, run

import physics_homing as ph


def bomb(world, position, blast, **changes):
    spec = ph.MissileSpec(speed=0, lifetime=DT, targeting="none", blast=blast, **changes)
    world.fire(position, 0, spec)
    return world.step(DT)


def test_it_ignores_every_shape_of_its_owner():
    world = ph.World()
    ship, _ = box(world.space, (0, 0), (80, 40))
    world.space.add(pymunk.Circle(ship, 20, (60, 0)))
    me, enemy = world.track(ship), world.add_target((300, 0))
    missile = world.fire((0, 0), 0, missile_spec(blast=ph.Blast(400, 5, 100)), owner=ship)
    assert [hit.target for hit in only(ph.Hit, run(world, 2))] == [enemy]
    assert (me.health, ship.position, ship.velocity, missile.owner) == (1, (0, 0), (0, 0), ship)


@pytest.mark.parametrize("friendly_fire", [False, True])
def test_allies_are_never_picked_and_hit_only_with_friendly_fire(friendly_fire):
    world = ph.World()
    ally = world.add_target((100, 0), ph.TargetSpec(team="red"))
    enemy = world.add_target((300, 0), ph.TargetSpec(team="blue"))
    world.fire((0, 0), 0, missile_spec(team="red", friendly_fire=friendly_fire))
    events = run(world, 2)
    assert events[0].target is enemy
    assert events[1].target is (ally if friendly_fire else enemy)


def test_health_counts_down_without_rounding_trouble():
    world = ph.World()
    target = world.add_target((100, 0))
    world.fire_many([(-20 * n, 0) for n in range(10)], 0, missile_spec(damage=0.1))
    events = run(world, 2)
    assert names(events[-4:]) == ["Hit", "Explosion", "Destroyed", "Explosion"]
    assert (len(only(ph.Hit, events)), target.health, events[-2].missile.serial) == (10, 0, 9)


def test_a_blast_reaches_the_surface_once():
    world = ph.World()
    boss, _ = box(world.space, (0, 0), (400, 400))
    world.space.add(*(pymunk.Circle(boss, 20, (170, y)) for y in (-20, 0, 20)))
    target = world.track(boss, ph.TargetSpec(health=100))
    events = bomb(world, (205, 0), ph.Blast(60, 12, 240))
    assert target.health == pytest.approx(100 - 12 * 55 / 60)
    assert boss.velocity == pytest.approx((-240 * 55 / 60, 0))
    assert only(ph.Explosion, events)[0].radius == 60


def test_a_blast_falls_off_spares_allies_and_crosses_the_seam():
    world = ph.World(wrap=(800, 600))
    spec = ph.TargetSpec(health=10, mass=2)
    across, far = world.add_target((36, 300), spec), world.add_target((700, 300), spec)
    ally = world.add_target((790, 330), ph.TargetSpec(team=1))
    bomb(world, (790, 300), ph.Blast(60, 4, 100), team=1)
    assert (across.health, far.health, ally.health) == pytest.approx((8, 10, 1))
    assert across.velocity == pytest.approx((25, 0))


def test_a_direct_hit_takes_the_whole_blast_too():
    world = ph.World()
    target = world.add_target((100, 0), ph.TargetSpec(health=10))
    world.fire((0, 0), 0, missile_spec(damage=2, blast=ph.Blast(50, 3, 40)))
    while target.health == 10:
        world.step(DT)
    assert (target.health, *target.velocity) == pytest.approx((5, 40, 0))


def test_with_no_teams_or_owners_a_blast_deflects_thrust_missiles_only():
    world = ph.World()
    pushed, steady = (world.fire((0, 0), 0, missile_spec(drive=d)) for d in ("thrust", "physics"))
    bomb(world, (5, -33), ph.Blast(60, 1, 200))
    assert (*pushed.velocity, *steady.velocity) == pytest.approx((300, 100, 300, 0))
    run(world, 2)
    assert pushed.velocity == pytest.approx((300, 0), abs=0.1)


def test_destroying_a_missile_sets_off_its_blast():
    world = ph.World()
    target = world.add_target((30, 0))
    world.fire((0, 0), 0, missile_spec(blast=ph.Blast(60, 5), targeting="none")).destroy()
    assert names(outcomes(world.step(DT))) == ["Explosion", "Destroyed", "Explosion"]
    assert not target.alive


def test_a_missile_shoots_down_a_missile():
    world = ph.World()
    base = world.add_target((0, 0), ph.TargetSpec(team="blue"))
    raider = world.fire((900, 90), math.pi, missile_spec(team="red", health=1, blast=ph.Blast(999)))
    guard = missile_spec(team="blue", lead=1, seeker=ph.Seeker(prey="missiles"), fuse=5)
    world.fire((30, 0), 0, guard)
    events = run(world, 5)[2:]
    assert names(events) == ["Hit", "Explosion", "Destroyed", "Explosion"]
    assert (events[2].target.missile, events[2].target.kind) == (raider, "missile")
    assert (base.health, list(world.targets), len(world.space.bodies)) == (1, [base], 1)


def test_a_salvo_with_health_does_not_hit_itself_and_the_game_can_shoot_it():
    world = ph.World()
    first, second = world.fire_many((0, 0), [0, 0], missile_spec(health=2, friendly_fire=True))
    assert run(world, 0.5) == []
    found = world.space.segment_query((150, -50), (150, 50), 0, pymunk.ShapeFilter())
    assert {world.find(info.shape.body) for info in found} == {first, second}
    first.damage(1.5)
    second.damage(2)
    assert (first.health, first.alive, second.alive) == (0.5, True, False)


def test_a_tracked_body_is_hit_on_its_hull_not_its_sensor():
    world = ph.World()
    body, hull = ball(world.space, (300, 0))
    radar = pymunk.Circle(body, 150)
    radar.sensor = True
    world.space.add(radar)
    ghost, hit_box = ball(world.space, (0, 900))
    hit_box.sensor = True
    for start, target in (((0, 0), body), ((-400, 900), ghost)):
        world.fire(start, 0, target=world.track(target))
    assert [hit.shape for hit in only(ph.Hit, run(world, 2))] == [hull, hit_box]


@pytest.mark.parametrize("dt", [1 / 20, 1 / 240])
def test_a_flare_rolls_once_for_each_missile(dt):
    def fooled(dt):
        world = ph.World(seed=3)
        world.add_target((2000, 0))
        salvo = world.fire_many((0, 0), [0] * 400)
        flare = world.add_flare((450, 200), ph.FlareSpec(chance=0.5, range=300))
        run(world, 1.2, dt)
        return [missile.target is flare for missile in salvo]

    assert fooled(dt) == fooled(DT)
    assert sum(fooled(dt)) == pytest.approx(200, abs=30)


@pytest.mark.parametrize("places", [[(100, 50), (200, -150)], [(200, -150), (100, 50)]])
def test_of_two_flares_that_fool_it_a_missile_follows_the_older_wherever_that_is(places):
    world = ph.World()
    world.add_target((900, 0))
    older, _ = (world.add_flare(place, ph.FlareSpec(chance=1, range=400)) for place in places)
    missile = world.fire((0, 0), 0)
    run(world, 0.1)
    assert missile.target is older


def test_a_flare_spares_its_team_and_frees_its_victims_when_it_burns_out():
    world = ph.World(seed=1)
    target = world.add_target((900, 0))
    flare = world.add_flare((200, 100), ph.FlareSpec(chance=1, lifetime=0.2, team="blue"))
    ours, theirs = (world.fire((0, 0), 0, missile_spec(team=team)) for team in ("blue", "red"))
    world.step(DT)
    assert (ours.target, theirs.target, list(world.targets)) == (target, flare, [target])
    assert names(run(world, 0.3)) == ["LockLost", "Locked"]
    assert (theirs.target, flare.alive, flare.body.space) == (target, False, None)


@pytest.mark.parametrize(
    ("body_type", "pushes"), [(None, 1), (pymunk.Body.KINEMATIC, 1), (pymunk.Body.DYNAMIC, 2)]
)
def test_a_second_blast_in_a_step_pushes_only_a_wreck_that_is_the_games_dynamic_body(
    body_type, pushes
):
    world, pushed = ph.World(), []
    world.on(ph.Pushed, pushed.append)
    if body_type is None:
        world.add_target((0, 0))
    else:
        world.track(ball(world.space, (0, 0), body_type=body_type)[0])
    shell = missile_spec(targeting="none", blast=ph.Blast(80, 1, impulse=5, falloff="none"))
    world.add_wall((-50, 40), (50, 40))
    for x in (-20, 20):
        world.fire((x, 33), math.pi / 2, shell)
    events = world.step(DT)
    assert (len(only(ph.Hit, events)), len(only(ph.Destroyed, events))) == (2, 1)
    assert len(pushed) == pushes
