"""Behaviour that depends on the order of a step's phases, and on what the step pauses or reuses."""

import gc
import math

import pymunk
import pytest
from flying import DT, TOUGH, UNGUIDED, ball, names, only, run

import physics_homing as ph


@pytest.mark.parametrize("enabled", [True, False])
def test_the_garbage_collector_is_paused_in_a_step_and_left_as_it_was(enabled):
    world, during = ph.World(), []
    spec = ph.MissileSpec(steering=lambda pursuit: during.append(gc.isenabled()) or [0])
    world.fire((0, 0), 0, spec, target=(900, 0))
    (gc.enable if enabled else gc.disable)()
    try:
        world.step(DT)
        assert (during, gc.isenabled()) == ([False], enabled)
    finally:
        gc.enable()


def test_the_missile_that_arrives_first_in_a_step_gets_the_kill():
    world = ph.World()
    world.add_target((0, 0))
    late, early = world.fire((-23, 0), 0, UNGUIDED), world.fire((20, 0), math.pi, UNGUIDED)
    events = world.step(DT)
    assert [hit.missile for hit in only(ph.Hit, events)] == [early, late]
    assert only(ph.Destroyed, events)[0].missile is early


def test_a_body_that_pymunk_pushes_out_of_a_wall_strikes_a_missile_in_that_step():
    world = ph.World()
    world.add_wall((-50, -200), (-50, 200), 100)
    body, shape = ball(world.space, (10, 0), radius=20)
    world.step(DT)  # The overlap leaves a push of about 1 px that the velocity does not show.
    world.fire((33.5, 0), 0, ph.MissileSpec(speed=0))
    assert body.velocity == (0, 0)
    assert [hit.shape for hit in only(ph.Hit, world.step(DT))] == [shape]


def test_a_missile_that_a_flare_fools_at_launch_never_locks_on_the_target():
    world = ph.World(seed=1)
    world.add_target((900, 0))
    flare = world.add_flare((100, 100), ph.FlareSpec(chance=1))
    world.fire((0, 0), 0)
    events = world.step(DT)
    assert (names(events), events[1].target) == (["Fired", "Locked"], flare)


def test_a_respawn_avoids_places_near_missiles():
    world = ph.World(seed=1)
    target = world.add_target((900, 0), ph.TargetSpec(respawn=ph.Respawn(0, (0, 0, 400, 0))))
    world.fire_many([(x, 22) for x in range(0, 100, 5)], 0, ph.MissileSpec(speed=0))
    places = [(target.destroy(), world.step(DT), target.position.x)[2] for _ in range(40)]
    assert min(places) > 100


def test_the_bodies_of_spent_missiles_are_reused(monkeypatch):
    world, made = ph.World(), []
    world.add_target((50, 0), TOUGH)
    make = pymunk.Body.__init__
    monkeypatch.setattr(pymunk.Body, "__init__", lambda *a, **k: made.append(make(*a, **k)))
    for _ in range(5):
        world.fire_many((0, 0), [0] * 20)
        assert len(only(ph.Hit, run(world, 0.5))) == 20
    assert len(made) == 20
