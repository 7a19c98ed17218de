"""When a launcher fires: streams, magazines, timed locks, and turrets that hold their aim."""

import dataclasses
import itertools
import math

import pymunk
import pytest
from flying import DT, TOUGH, ball, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph

FAST = unguided(speed=600)


def gun(world=None, **fields):
    """An automatic launcher at the origin, with a target far along +x."""
    world = world or ph.World(seed=1)
    world.add_target((90_000, 0), TOUGH)
    spec = ph.LauncherSpec(**{"missile": FAST, "automatic": True} | fields)
    return world, world.add_launcher((0, 0), spec)


def gaps(world):
    return [a.position.x - b.position.x for a, b in itertools.pairwise(world.missiles)]


@pytest.mark.parametrize("rate", [20, 60, 144])
@pytest.mark.parametrize("barrel", [0, 25])
@pytest.mark.parametrize("fields", [{"cooldown": 0.01}, {"salvo": 20, "interval": 0.01}])
def test_a_stream_is_even_at_any_step(rate, barrel, fields):
    world, _ = gun(barrel=barrel, ammo=20, **fields)
    run(world, 0.5, 1 / rate)
    assert gaps(world) == pytest.approx([6] * 19)


def test_a_stream_from_a_moving_mount_is_even():
    world = ph.World()
    world.add_target((90_000, 0), TOUGH)
    ship, _ = ball(world.space, (0, 0), 1, pymunk.Body.KINEMATIC, (100, 0))
    spec = ph.LauncherSpec(missile=FAST, automatic=True, cooldown=0.01, ammo=20)
    world.add_launcher((0, 0), spec, mount=ship)
    run(world, 0.5)
    assert gaps(world) == pytest.approx([5] * 19)


def test_a_late_shot_does_not_skip_a_wall():
    world, launcher = gun(cooldown=0.01, ammo=9)
    world.add_wall((6, -50), (6, 50), 1)
    launcher.aim = 99, 0
    assert len(only(ph.Hit, run(world, 1, 0.1))) == 9


@pytest.mark.parametrize(("cooldown", "count"), [(0, 60), (1e-9, 1 + 983)])
def test_no_cooldown_is_one_salvo_in_a_step_and_a_tiny_one_is_a_thousand_a_second(cooldown, count):
    world, _ = gun(cooldown=cooldown)
    run(world, 1)
    assert world.fired == count


@given(
    st.sampled_from([0.013, 0.07, 0.31]),
    st.integers(1, 4),
    st.sampled_from([0, 0.011, 0.13]),
    st.none() | st.integers(1, 7),
    st.sampled_from([0, 0.003, 0.41]),
)
def test_the_shots_are_the_same_at_any_step(cooldown, salvo, interval, magazine, reload_time):
    places = []
    for rate in (10, 50):
        world, _ = gun(
            cooldown=cooldown, salvo=salvo, interval=interval, magazine=magazine,
            reload_time=reload_time, ammo=12,
        )  # fmt: skip
        run(world, 6, 1 / rate)
        places.append([missile.position.x for missile in world.missiles])
    assert len(places[0]) == 12 and places[0] == pytest.approx(places[1])


def firing_times(world, seconds):
    times = []
    for _ in range(round(seconds / DT)):
        time, before = world.time, world.fired
        world.step(DT)
        times += [time] * (world.fired - before)
    return times


def test_a_magazine_empties_reloads_and_runs_out():
    world, launcher = gun(cooldown=0.1, magazine=3, reload_time=1, ammo=7)
    assert launcher.loaded == 3
    assert firing_times(world, 4) == pytest.approx([0, 0.1, 0.2, 1.2, 1.3, 1.4, 2.4])
    assert (launcher.loaded, launcher.ammo, launcher.ready) == (0, 0, False)
    launcher.ammo = 2
    assert launcher.loaded == 0 and firing_times(world, 2) == pytest.approx([5, 5.1])


def test_progress_runs_through_a_cooldown_and_a_reload_also_after_a_load():
    world, launcher = gun(automatic=False, cooldown=0.5, salvo=2, magazine=3, reload_time=2)
    assert launcher.progress == 1
    assert len(launcher.fire()) == 2 and launcher.progress == 0
    run(world, 0.25)
    assert launcher.progress == pytest.approx(0.5)
    run(world, 0.25)
    assert len(launcher.fire()) == 1
    run(world, 0.5)
    for each in (ph.World.from_bytes(world.save().to_bytes()), world):
        (pod,) = each.launchers
        assert (pod.loaded, pod.progress, pod.fire()) == (0, pytest.approx(0.25), [])
        run(each, 1.5)
        assert (pod.loaded, pod.progress, pod.ready) == (3, 1, True)


def test_an_early_reload_ends_a_salvo_and_is_not_restarted():
    world, launcher = gun(automatic=False, salvo=4, interval=0.1, magazine=6, ammo=20)
    launcher.reload()
    assert launcher.ready
    launcher.fire()
    launcher.reload()
    run(world, 0.5)
    launcher.reload()
    assert (launcher.loaded, launcher.ready) == (5, False)
    run(world, 0.5)
    assert (launcher.loaded, launcher.ammo, world.fired) == (6, 19, 1)


def test_the_magazine_follows_a_new_spec_and_less_ammunition():
    _, launcher = gun()
    launcher.reload()
    assert launcher.loaded is None and launcher.ready
    for magazine, loaded in ((8, 8), (5, 5), (9, 5)):
        launcher.spec = dataclasses.replace(launcher.spec, magazine=magazine)
        assert launcher.loaded == loaded
    launcher.ammo = 2
    assert launcher.loaded == 2


def locker(**fields):
    world, missile = ph.World(), ph.MissileSpec(seeker=ph.Seeker(cone=0.5, line_of_sight=True))
    spec = ph.LauncherSpec(**{"missile": missile, "lock_time": 1, "turn_rate": 0} | fields)
    return world, world.add_target((900, 100), TOUGH), world.add_launcher((0, 0), spec)


def test_automatic_fire_waits_for_the_lock_and_a_nearer_target_does_not_break_it():
    world, first, launcher = locker(automatic=True, cooldown=0.25)
    run(world, 0.5)
    assert launcher.lock_progress == pytest.approx(0.5)
    world.add_target((500, -100), TOUGH)
    for each in (ph.World.from_bytes(world.save().to_bytes()), world):
        assert firing_times(each, 0.9) == pytest.approx([1, 1.25])
        assert {missile.target.serial for missile in each.missiles} == {first.serial}
    assert launcher.sighted is first and launcher.lock_progress == 1


@pytest.mark.parametrize("cause", ["wall", "turn", "hide", "respawn"])
def test_a_lock_starts_again_when_sight_is_lost(cause):
    world, target, launcher = locker()
    if cause == "respawn":
        target.remove()
        target = world.add_target((900, 100), ph.TargetSpec(respawn=ph.Respawn(delay=0)))
    run(world, 0.9)
    wall = world.add_wall((99, -99), (99, 99) if cause == "wall" else (99, -90))
    launcher.angle, target.hidden = (2 if cause == "turn" else 0), cause == "hide"
    target.damage(1)
    world.step(DT)
    world.space.remove(wall)
    launcher.angle, target.hidden = 0, False
    run(world, 0.5)
    assert launcher.lock_progress == pytest.approx(0.5)


def test_a_shot_before_the_lock_never_homes_and_one_after_it_does():
    staged = ph.MissileSpec(then=ph.Then(ph.MissileSpec(), after=0.1))
    world, target, launcher = locker(missile=staged, salvo=2, interval=0.2)
    launcher.target = target
    run(world, 0.9)
    launcher.fire([target])
    run(world, 0.5)
    assert [(missile.target, missile.angle) for missile in world.missiles] == [(None, 0)] * 2
    assert launcher.fire()[0].target is target
    world.missiles[0].target = target
    world.step(DT)
    assert world.missiles[0].angle > 0


def slow_turret(world, **fields):
    spec = ph.LauncherSpec(turn_rate=1.5, aim_tolerance=0.05, automatic=True, **fields)
    return world.add_launcher((0, 0), spec, angle=math.pi / 2)


@pytest.mark.parametrize("targeting", ["nearest", "farthest"])
def test_a_slow_turret_does_not_dither_between_two_patrols(targeting):
    world = ph.World()
    for ends in ([(170, 0), (230, 0)], [(-230, 0), (-170, 0)]):
        world.add_target(ends[0], ph.TargetSpec(health=math.inf, motion=ph.Waypoints(ends, 60)))
    slow_turret(world, missile=ph.MissileSpec(targeting=targeting))
    run(world, 20)
    assert world.fired >= 75


def test_a_slow_turret_fires_at_its_target_before_it_turns_to_a_much_nearer_one():
    world = ph.World()
    far, turret = world.add_target((900, 0), TOUGH), slow_turret(world)
    run(world, 0.5)
    near = world.add_target((-100, 0), TOUGH)
    assert [each.target for each in only(ph.Locked, run(world, 2.7))] == [far, near]
    assert turret.sighted is near


@pytest.mark.parametrize("cause", ["range", "score", "too fast"])
def test_a_slow_turret_gives_up_a_target_that_it_cannot_fire_at(cause):
    world = ph.World()
    motion = ph.Circling((0, 0), 900) if cause == "too fast" else None
    first = world.add_target((200, 0), ph.TargetSpec(motion=motion))
    missile = ph.MissileSpec(
        seeker=ph.Seeker(range=300),
        targeting=lambda missile, target: None if target.data else -target.position.length,
    )
    spec = ph.LauncherSpec(missile=missile, turn_rate=1.5, aim_tolerance=0, automatic=True)
    turret = world.add_launcher((0, 0), spec, angle=2)
    world.step(DT)
    second, first.data = world.add_target((-100, 0), TOUGH), cause == "score"
    if cause == "range":
        first.body.position = 400, 0
    run(world, 4.3 if cause == "too fast" else DT)
    assert turret.sighted is second
