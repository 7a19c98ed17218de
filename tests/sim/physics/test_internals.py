"""What the library assumes about pymunk's private parts. A new pymunk release fails here first."""

import sys

import pymunk
import pytest
from flying import DT, ball, box

from physics_homing.sim.physics import frame, internals

ALL = pymunk.ShapeFilter()


def overlapping():
    space = pymunk.Space()
    return space, ball(space, (0, 0)), ball(space, (12, 0))


def test_the_space_is_locked_in_a_callback_and_puts_adds_off():
    (space, *_), seen, body = overlapping(), [], pymunk.Body(1, 1)

    def begin(*_):
        space.add(body)
        seen.extend([internals.is_locked(space), internals.is_awaited(space, body)])

    space.on_collision(begin=begin)
    space.step(DT)
    assert (seen, internals.is_locked(space), body.space) == ([True, True], False, space)


def test_edits_made_while_locked_wait_for_run_deferred():
    (space, (old, shape), _), new, ran = overlapping(), pymunk.Body(1, 1), []
    with internals.locked(space):
        space.add(new)
        space.remove(old, shape)
        space.add_post_step_callback(lambda *_: ran.append(1), "key")
    assert (new.space, old.space, ran) == (None, space, [])
    internals.run_deferred(space)
    space.step(DT)
    assert (new.space, old.space, shape.space, ran) == (space, None, None, [1])


def test_the_mass_check_can_be_skipped():
    space, body = pymunk.Space(), pymunk.Body()
    space.add(body)
    with pytest.raises(AssertionError, match="mass"):
        space.step(0)
    internals.skip_mass_check(space, body)
    space.step(0)


def test_the_static_body_is_made_on_first_use():
    space = pymunk.Space()
    assert internals.existing_static_body(space) is None
    assert space.static_body is internals.existing_static_body(space)


def test_handlers_can_be_read_back():
    space = pymunk.Space()
    space.on_collision(1, None, begin=print, data="mine")
    space.on_collision(2, 3, post_solve=print)
    space.on_collision(separate=print)
    assert internals.callback_for(space, (1, None), "begin") == (print, "mine")
    assert internals.callback_for(space, (1, None), "separate") is None
    assert internals.keys_that_hear_sensors(space) == [(1, None), (None, None)]


def test_shapes_are_numbered_in_the_order_of_adding():
    space, (_, first), _ = overlapping()
    count = internals.shapes_ever_added(space)
    _, third = ball(space, (0, 0))
    space.remove(first)
    space.add(first)
    assert internals.shapes_added_since(space, count) == [first, third]
    assert internals.shapes_ever_added(space) == count + 2


def test_shapes_that_have_left_are_found():
    space = pymunk.Space()
    stays, leaves = (pymunk.Circle(space.static_body, 1) for _ in range(2))
    space.add(stays, leaves)
    space.remove(leaves)
    assert internals.shapes_gone(space, {stays, leaves}) == {leaves}


@pytest.mark.parametrize("where", ["handler", "velocity_func"])
def test_a_swallowed_error_tells_its_space(where, monkeypatch):
    (space, (body, _), _), spaces = overlapping(), []
    monkeypatch.setattr(
        sys, "unraisablehook", lambda r: spaces.append(internals.space_that_raised(r))
    )
    if where == "handler":
        space.on_collision(begin=lambda *_: 1 / 0)
    else:
        body.velocity_func = lambda *_: 1 / 0
    space.step(DT)
    assert spaces == [space]


def test_a_used_part_is_untouched_until_the_game_changes_it():
    space, (body, shape), (other, _) = overlapping()
    space.step(DT)
    space.remove(body, shape)
    assert not internals.is_untouched(body)
    shape.body = None
    assert internals.is_untouched(body) and internals.is_untouched(shape)
    joint, shape.color = pymunk.PinJoint(body, other), "red"
    assert not (internals.is_untouched(joint.a) or internals.is_untouched(shape))


def test_the_fast_calls_agree_with_pymunks_own():
    space = pymunk.Space()
    body, shape = box(space, (0, 0), (20, 20))
    internals.set_pose(body, 100 + 5j, 0.5)
    internals.set_velocity(body, 1 + 2j, 3)
    internals.set_force(body, 4 + 5j, 6)
    assert (*body.position, body.angle, *body.velocity, *body.force, body.torque) == (
        100,
        5,
        0.5,
        1,
        2,
        4,
        5,
        6,
    )
    assert internals.read_state(body) == (100 + 5j, 0.5, 1 + 2j, 3)
    space.reindex_shapes_for_body(body)
    nearest, hit = (
        space.point_query_nearest((0, 0), 500, ALL),
        space.segment_query_first((0, 0), (200, 0), 2, ALL),
    )
    assert internals.distances(space, [(0, 0, 500), (0, 0, 9)], ALL) == [nearest.distance, 9]
    assert internals.first_on_ray(space, 0j, 200 + 0j, 2, ALL) == (
        shape,
        hit.alpha,
        complex(*hit.normal),
    )


def test_contacts_hold_the_push_for_the_next_step_and_their_impulses():
    space, (left, _), (right, _) = overlapping()
    left.velocity = 50, 0
    space.step(DT)
    memory, start = internals.read_contacts(space), right.position.x + right.velocity.x * DT
    assert (frame.touching_ids(space), list(memory.impulses.values())) == (
        {left.id, right.id},
        [(25, 0)],
    )
    internals.write_impulses(space, internals.ContactMemory({}, {}))
    assert list(internals.read_contacts(space).impulses.values()) == [(0, 0)]
    space.step(DT)
    assert right.position.x - start == pytest.approx(memory.pushes[right][0].real * DT)
    assert memory.pushes[right][0].real > 1
