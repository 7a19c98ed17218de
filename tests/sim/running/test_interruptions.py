"""Ctrl-C, threads, and game code that calls the world at a bad time."""

import gc
import os
import random
import signal
import sys
import threading

import pymunk
import pytest
from busy_world import busy_world, play
from flying import DT, TOUGH, ball, only, run

import physics_homing as ph


@pytest.fixture
def ctrl_c():
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda: signal.raise_signal(signal.SIGINT)
    signal.signal(signal.SIGINT, usual)


def test_ctrl_c_at_any_moment_of_a_step_leaves_the_world_whole(ctrl_c):
    """A profile hook sends the signal at a seeded call, so that a failure repeats."""
    (world, _), (steady, _), chance = busy_world(), busy_world(), random.Random(1)
    play(world, 40), play(steady, 40)
    for _ in range(120):
        left = chance.randrange(1, 1200)

        def count_down(*_):
            nonlocal left
            left -= 1
            if not left:
                ctrl_c()

        with pytest.raises(KeyboardInterrupt):
            sys.setprofile(count_down)
            try:
                while True:
                    world.step(DT)
            finally:
                sys.setprofile(None)
    run(steady, world.time - steady.time)
    assert world.save().digest == steady.save().digest
    assert (gc.isenabled(), signal.getsignal(signal.SIGINT)) == (True, signal.default_int_handler)
    world.close()
    assert not world.space.bodies


def test_a_second_ctrl_c_stops_an_endless_rule(ctrl_c):
    def endless(pursuit):
        ctrl_c(), ctrl_c()
        raise AssertionError("The second Ctrl-C was held back.")

    world = ph.World()
    world.fire((0, 0), 0, ph.MissileSpec(steering=endless), target=(50, 50))
    with pytest.raises(KeyboardInterrupt):
        world.step(DT)


def test_a_separate_handler_may_destroy_missiles_during_close():
    space = pymunk.Space()
    world, (_, zone) = ph.World(space), ball(space, (0, 0), 50)
    zone.sensor = True
    salvo = world.fire_many((0, 0), [0] * 3, ph.MissileSpec(health=1, blast=ph.Blast()))
    space.on_collision(separate=lambda *_: [missile.destroy() for missile in salvo])
    world.step(DT)
    world.close()
    assert (len(space.bodies), list(space.shapes)) == (1, [zone])


@pytest.mark.parametrize("call", ["step", "can_lock", "launcher"])
def test_a_targeting_function_cannot_close_the_world(call):
    world = ph.World()
    target = world.add_target((100, 0))
    spec = ph.MissileSpec(targeting=lambda *_: world.close())
    with pytest.raises(ph.RuleError, match=r"close\(\)"):
        if call == "can_lock":
            world.can_lock((0, 0), 0, spec)
        elif call == "launcher":
            world.add_launcher((0, 0), ph.LauncherSpec(missile=spec)).fire()
        else:
            world.fire((0, 0), 0, spec)
        world.step(DT)
    assert target.alive


@pytest.mark.parametrize(
    "spoil",
    [
        lambda body: setattr(body, "velocity_func", lambda *_: None),
        lambda body: setattr(body, "position_func", lambda *_: None),
        lambda body: setattr(body, "burning", True),
        lambda body: setattr(body, "center_of_gravity", (1, 1)),
        lambda body: setattr(body, "mass", 9),
        lambda body: setattr(body, "force", (0, 900)),
    ],
)
def test_every_missile_starts_with_a_clean_body(spoil):
    world = ph.World()
    world.fire((0, 0), 0, ph.MissileSpec(lifetime=DT))
    world.before_step(DT)
    world.space.step(DT)
    spoil(*world.space.bodies)
    world.after_step()
    body, clean = world.fire((0, 0), 0).body, pymunk.Body(1, 1)
    for name in ("velocity_func", "position_func", "center_of_gravity", "mass", "force"):
        assert getattr(body, name) == getattr(clean, name)
    assert not hasattr(body, "burning")


def failing_space():
    space = pymunk.Space()
    ball(space, (0, 0)), ball(space, (1, 0))
    space.on_collision(pre_solve=lambda *_: 1 / 0)
    return space


@pytest.mark.parametrize("on_another_thread", [True, False])
def test_an_error_in_another_space_is_not_this_worlds(on_another_thread, monkeypatch):
    reported = []
    monkeypatch.setattr(sys, "unraisablehook", reported.append)
    world, other = ph.World(), threading.Thread(target=failing_space().step, args=[DT])
    world.before_step(DT)
    (other.start(), other.join()) if on_another_thread else other.run()
    world.space.step(DT)
    assert world.after_step() == []
    assert [report.exc_type for report in reported] == [ZeroDivisionError]


def test_worlds_on_several_threads_keep_their_own_errors():
    hook, results = sys.unraisablehook, {}

    def work(number):
        world, errors = ph.World(failing_space() if number % 2 else None), 0
        world.add_target((100, 900), TOUGH)
        world.fire_many((0, 900), [0] * 20)
        hits = []
        world.on(ph.Hit, hits.append)
        for _ in range(60):
            try:
                world.step(DT)
            except ZeroDivisionError:
                errors += 1
        results[number] = len(only(ph.Hit, hits)), errors

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5 if os.name == "posix" else interval)
    threads = [threading.Thread(target=work, args=[number]) for number in range(4)]
    try:
        [thread.start() for thread in threads], [thread.join() for thread in threads]
    finally:
        sys.setswitchinterval(interval)
    assert [results[n][0] for n in range(4)] == [20] * 4
    assert [results[n][1] > 0 for n in range(4)] == [False, True, False, True]
    assert (sys.unraisablehook, gc.isenabled()) == (hook, True)


def test_a_step_that_begins_as_another_threads_step_ends_leaves_the_collector_on(monkeypatch):
    is_enabled, is_stepping, may_end = gc.isenabled, threading.Event(), threading.Event()

    def steer_slowly(pursuit):
        is_stepping.set()
        may_end.wait(10)
        return [0]

    def answer_after_the_other_step():
        answer = is_enabled()
        if threading.current_thread() is not thread:
            may_end.set()
            thread.join()
        return answer

    world, other = ph.World(), ph.World()
    other.add_target((500, 0))
    other.fire((0, 0), 0, ph.MissileSpec(steering=steer_slowly))
    thread = threading.Thread(target=other.step, args=[DT])
    thread.start()
    assert is_stepping.wait(10)
    monkeypatch.setattr(gc, "isenabled", answer_after_the_other_step)
    try:
        world.step(DT)
        assert (thread.is_alive(), is_enabled()) == (False, True)
    finally:
        gc.enable()
