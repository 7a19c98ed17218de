"""Targets that are walled off, and slits that a missile only just fits."""

import dataclasses

import pytest
from flying import DT, only, run

import physics_homing as ph

ROUTED = ph.MissileSpec(navigate=True, min_speed=15, lifetime=30)


def walled_in(world, pillars=0):
    world.add_walls((100, -150, 400, 150), 10)
    for number in range(pillars):
        x, y = 130 + number % 9 * 28, -130 + number // 9 * 28
        world.add_box((x, y, x + 6, y + 6))
    return world.add_target((118, 0), ph.TargetSpec(radius=5))


def test_a_missile_with_routes_picks_a_target_that_it_can_reach():
    world = ph.World()
    walled_in(world)
    free = world.add_target((600, 0))
    assert world.can_lock((0, 0), 0, ROUTED) is free
    world.fire((0, 0), 0, ROUTED)
    events = run(world, 8)
    assert [event.target for event in only(ph.Locked | ph.Hit, events)] == [free, free]


def test_it_picks_again_when_a_long_search_finds_no_way():
    world = ph.World()
    caged, free = walled_in(world, 81), world.add_target((-700, 0))
    ignores_walls = dataclasses.replace(ROUTED, seeker=ph.Seeker(line_of_sight=False))
    world.fire((-200, 0), 1, ignores_walls)
    events = run(world, 8)
    assert [event.target for event in only(ph.Locked | ph.Hit, events)] == [caged, free, free]


def test_it_goes_for_a_target_that_is_walled_in_if_there_is_no_other_or_it_is_given_that():
    world = ph.World()
    caged, missile = walled_in(world), world.fire((-300, 0), 0, ROUTED)
    run(world, 0.2)
    world.add_target((600, 0))
    given_it = world.fire((-300, 0), 0, ROUTED, target=caged)
    run(world, 0.2)
    assert missile.target is given_it.target is caged


@pytest.mark.parametrize("slit", [6, 6.5, 8, 10, 14])
def test_a_missile_that_brakes_does_not_wedge_in_a_slit(slit):
    world = ph.World()
    world.add_box((200, -200, 216, -slit / 2)), world.add_box((200, slit / 2, 216, 200))
    for y in range(-90, 91, 30):
        target = world.add_target((400, -y / 2))
        missile = world.fire((0, y), y / 70, ROUTED, target=target)
        while missile.alive:
            world.step(DT)
        assert not target.alive


def test_a_slit_is_still_a_route_when_there_is_no_other():
    world = ph.World()
    world.add_walls((0, -200, 500, 200))
    world.add_box((200, -200, 216, -4.5)), world.add_box((200, 4.5, 216, 200))
    target = world.add_target((400, 100))
    assert world.route((50, 90), target, ROUTED) is not None
    world.fire((50, 90), 0, ph.MissileSpec(navigate=True, min_speed=4, lifetime=30))
    run(world, 20)
    assert not target.alive
