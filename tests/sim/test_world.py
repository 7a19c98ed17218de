"""Time, callbacks, errors, handles and bad input."""

import dataclasses
import gc
import itertools
import math
import os
import signal
import subprocess
import sys
import weakref

import numpy as np
import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, ball, names, only, outcomes, run

import physics_homing as ph
from physics_homing.sim.missiles import firing

BATTLE = """
import physics_homing as ph
world = ph.World(seed=5, gravity=(0, 500))
world.add_walls((0, 0, 800, 600))
spec = ph.TargetSpec(motion=ph.Bounce(), team="blue", respawn=ph.Respawn(0.2, (50, 50, 750, 300)))
for x in (200, 400, 600):
    world.add_target((x, 200), spec, velocity=(90, 0))
missile = ph.MissileSpec(team="red", launch=ph.Launch(spread=1), weave=ph.Weave(), blast=ph.Blast())
world.add_launcher((400, 500), ph.LauncherSpec(missile=missile, automatic=True, salvo=5))
log = []
world.on(ph.Event, lambda e: log.append((type(e).__name__, e.time, getattr(e, "point", None))))
"""


def battle():
    names = {}
    exec(BATTLE, names)
    return names["world"], names["log"]


@pytest.mark.parametrize("frames", [[1 / 30], [1 / 144], [1 / 60] * 50 + [0.25], [0, 0.013, 0.04]])
def test_any_frame_rate_gives_the_same_events(frames):
    (steady, expected), (world, log) = battle(), battle()
    run(steady, 3)
    elapsed = 0
    for seconds in itertools.cycle(frames):
        world.advance(seconds)
        elapsed += seconds
        assert world.time + world.alpha * DT == pytest.approx(elapsed)
        if elapsed > 3.01:
            break
    assert len(expected) > 100
    assert log[: len(expected)] == expected


def test_the_catch_up_after_a_stall_is_bounded():
    world = ph.World()
    world.advance(3600)
    world.advance(DT)
    assert world.time == pytest.approx(0.5, abs=3 * DT)


def test_another_process_gives_the_same_run():
    world, log = battle()
    run(world, 3)
    program = BATTLE + "for _ in range(180): world.step(1 / 60)\nprint(log)"
    environment = {**os.environ, "PYTHONHASHSEED": "123"}
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, env=environment)
    assert printed.strip() == str(log)


def test_a_snapshot_blends_between_steps_and_across_the_seam():
    world = ph.World(wrap=(800, 600))
    world.add_target((100, 100), velocity=(0, 60))
    world.fire((798, 300), 0, ph.MissileSpec(targeting="none", team="red"))
    world.advance(1.2 * DT)
    world.fire((50, 50), 1)
    picture = world.snapshot()
    assert picture.positions == pytest.approx(np.array([(799, 300), (50, 50)]))
    assert picture.target_positions == pytest.approx(np.array([(100, 100.2)]))
    assert [picture.team_names[team] for team in picture.teams] == ["red", None]


def test_callbacks_may_destroy_twice_and_fire_again():
    world = ph.World()
    target = world.add_target((100, 0), ph.TargetSpec(health=5))
    second = []

    def on_hit(hit):
        for thing in (hit.missile, hit.target, hit.target, hit.missile):
            thing.destroy()
        second.append(world.fire((0, 0), 0))

    world.on(ph.Hit, on_hit)
    world.fire((0, 0), 0)
    assert names(run(world, 1)) == ["Locked", "Hit", "Explosion", "Destroyed", "Explosion"]
    assert (list(world.space.bodies), list(world.space.shapes)) == (
        [second[0].body],
        [second[0].shape],
    )
    assert second[0].position.x > target.position.x + 50


def test_a_failing_callback_reaches_the_caller_and_the_others_still_hear():
    world, heard = ph.World(), []
    world.add_target((100, 0), TOUGH)

    def failing(hit):
        raise KeyError("mine")

    world.on(ph.Hit, failing)
    world.on(ph.Event, heard.append)
    world.fire((0, 0), 0)
    with pytest.raises(KeyError, match="mine"):
        run(world, 1)
    assert names(heard) == ["Fired", "Locked", "Hit", "Explosion", "Damaged"]
    world.off(ph.Hit, failing)
    world.fire((0, 0), 0)
    assert names(run(world, 1)) == names(outcomes(heard[5:])) == ["Locked", "Hit", "Explosion"]


@pytest.mark.parametrize("where", ["handler", "callback", "rule"])
def test_ctrl_c_always_stops_the_program(where):
    world = ph.World()
    world.add_target((100, 0))
    pressed = []

    def interrupt(*arguments):
        if not pressed:
            pressed.append(True)
            signal.raise_signal(signal.SIGINT)
        return [0]

    spec = ph.MissileSpec(steering=interrupt) if where == "rule" else ph.MissileSpec()
    if where == "handler":
        world.space.on_collision(begin=interrupt)
    if where == "callback":
        world.on(ph.Hit, interrupt)
    world.fire((0, 0), 0, spec)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            run(world, 1)
    finally:
        signal.signal(signal.SIGINT, usual)
    assert len(only(ph.Destroyed, run(world, 1))) == 1


def test_a_callback_may_close_the_world_but_not_step_it():
    world = ph.World()
    world.add_target((100, 0))
    world.fire((0, 0), 0)
    world.on(ph.Locked, lambda event: world.step(DT))
    with pytest.raises(RuntimeError, match="from a callback"):
        world.step(DT)
    world.on(ph.Hit, lambda event: world.close())
    assert names(world.advance(0.5))[0] == "Hit"
    assert not world.space.bodies


def test_a_spent_handle_keeps_its_last_state():
    world = ph.World()
    world.add_target((100, 0), TOUGH)
    untouched, seen = world.fire((0, 0), 0), world.fire((0, 0), 0)
    body = seen.body
    run(world, 1)
    later = world.fire_many((0, 500), [1, 2, 3])
    run(world, 0.1)
    for missile in (untouched, seen):
        assert (*missile.position, *missile.velocity) == pytest.approx((81, 0, 300, 0))
        assert (missile.alive, missile.body.space) == (False, None)
        assert missile.body.position == pytest.approx((81, 0))
    assert body is seen.body
    assert not {body, untouched.body} & {missile.body for missile in later}


def test_a_closed_world_is_freed():
    space = pymunk.Space()
    world = ph.World(space)
    gone = weakref.ref(world.add_target((0, 900)))
    missile = weakref.ref(world.fire((0, 0), 0, target=(900, 0)))
    run(world, 0.5)
    world.close()
    del world
    gc.collect()
    assert (gone(), missile()) == (None, None)


def test_events_and_specs_are_frozen():
    for frozen in (ph.Explosion((0, 0), 1, time=0), ph.MissileSpec(), ph.Blast()):
        with pytest.raises(dataclasses.FrozenInstanceError):
            frozen.radius = 2


def test_any_pair_goes_in():
    import pygame

    world = ph.World()
    for pair in ([3, 4], pymunk.Vec2d(3, 4), pygame.Vector2(3, 4), np.array([3, 4], np.float32)):
        assert world.fire(pair, np.float32(0), target=pair).position == (3, 4)
        assert [missile.position for missile in world.fire_many([pair] * 2, 0)] == [(3, 4)] * 2
    assert world.fire_many([], []) == []
    assert ph.Respawn(1, pygame.Rect(10, 20, 30, 40)).area == (10, 20, 40, 60)


NAN, INF = math.nan, math.inf


@pytest.mark.parametrize(
    ("call", "error", "field"),
    [
        (lambda w: w.fire((NAN, 0), 0), ValueError, "position"),
        (lambda w: w.fire((1e10, 0), 0), ValueError, "position"),
        (lambda w: w.fire("xy", 0), TypeError, "position"),
        (lambda w: w.fire((1, 2, 3), 0), ValueError, "position"),
        (lambda w: w.fire((0, 0), INF), ValueError, "angle"),
        (lambda w: w.fire((0, 0), True), TypeError, "angle"),
        (lambda w: w.fire((0, 0), 0, ph.TargetSpec()), TypeError, "spec"),
        (lambda w: w.fire((0, 0), 0, target="boss"), TypeError, "target"),
        (lambda w: w.fire((0, 0), 0, target=(0, NAN)), ValueError, "target"),
        (lambda w: w.fire((0, 0), 0, target=ph.World().add_target((0, 0))), ValueError, "target"),
        (lambda w: w.fire((0, 0), 0, owner=3), TypeError, "owner"),
        (lambda w: w.fire_many([(0, 0), (0, NAN)], 0), ValueError, "positions"),
        (lambda w: w.fire_many([(0, 0), (0,)], 0), ValueError, "positions"),
        (lambda w: w.fire_many([(0, 0), (1, 1)], [0, 1, 2]), ValueError, "angles"),
        (lambda w: w.fire_many([(0, 0)], ["up"]), TypeError, "angles"),
        (lambda w: w.add_target((0, 0), velocity=(INF, 0)), ValueError, "velocity"),
        (lambda w: w.add_target((0, 0), ph.MissileSpec()), TypeError, "spec"),
        (lambda w: w.track(pymunk.Body(1, 1)), ValueError, "space.add"),
        (lambda w: w.track(w.targets[0].body), ValueError, "already"),
        (lambda w: w.add_wall((0, 0), (1, 1), -1), ValueError, "thickness"),
        (lambda w: w.add_walls((9, 0, 0, 9)), ValueError, "area"),
        (lambda w: w.add_launcher((0, 0), ph.MissileSpec()), TypeError, "spec"),
        (lambda w: w.targets[0].damage(-1), ValueError, "amount"),
        (lambda w: w.step(-1), ValueError, "dt"),
        (lambda w: w.step(NAN), ValueError, "dt"),
        (lambda w: w.advance(INF), ValueError, "seconds"),
        (lambda w: w.on("Hit", print), TypeError, "kind"),
        (lambda w: w.on(ph.Hit, None), TypeError, "callback"),
        (lambda w: ph.World(w.space, gravity=(0, 1)), ValueError, "gravity"),
        (lambda w: ph.World(wrap=(0, 9)), ValueError, "wrap"),
        (lambda w: ph.World(seed=1.5), TypeError, "seed"),
        (lambda w: ph.World("space"), TypeError, "space"),
    ],
)
def test_bad_input_is_refused_by_name_before_anything_changes(call, error, field):
    world = ph.World()
    target = world.add_target((100, 0))
    with pytest.raises(error, match=field):
        call(world)
    assert (list(world.space.bodies), world.fired, world.time) == ([target.body], 0, 0)
    assert (world.step(DT), target.health) == ([], 1)


def test_too_many_missiles_are_refused_whole(monkeypatch):
    monkeypatch.setattr(firing, "MOST_MISSILES", 10)
    world = ph.World()
    with pytest.raises(ValueError, match="at most 10 missiles"):
        world.fire_many((0, 0), [0] * 11)
    assert not world.missiles


def test_a_step_of_no_time_moves_nothing():
    world = ph.World()
    ball(world.space, (0, 0))
    missile = world.fire((0, 0), 0)
    assert (names(world.step(0)), world.time, missile.alive) == (["Fired"], 0, True)


def test_a_contact_or_damage_function_can_be_taken_off_again():
    world = ph.World()
    target = world.add_target((50, 0), ph.TargetSpec(health=9))

    def health_after_a_shot():
        world.fire((0, 0), 0, UNGUIDED)
        run(world, 0.5)
        return target.health

    world.on_contact(ghost := lambda contact: "pass")
    world.on_damage(triple := lambda damage: 3 * damage.amount)
    assert health_after_a_shot() == 9
    world.off_contact(ghost)
    assert health_after_a_shot() == 6
    world.off_damage(triple)
    assert health_after_a_shot() == 5
