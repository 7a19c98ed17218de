"""What the library assumes about pymunk's private parts. A new pymunk release fails here first."""

import sys

import numpy as np
import pymunk
import pytest
from flying import DT, ball, box

from physics_homing.sim.physics.handlers import contacts
from physics_homing.sim.physics.raw import (
    batch,
    bookkeeping,
    deferred_work,
    handler_calls,
    properties,
    shape_records,
    space_queries,
)
from physics_homing.sim.physics.raw.solver_memory import SolverMemory

ALL = pymunk.ShapeFilter()


def overlapping():
    space = pymunk.Space()
    return space, ball(space, (0, 0)), ball(space, (12, 0))


def test_the_space_is_locked_in_a_callback_and_puts_adds_off():
    (space, *_), seen, body = overlapping(), [], pymunk.Body(1, 1)

    def begin(*_):
        space.add(body)
        seen.extend([deferred_work.is_locked(space), deferred_work.is_about_to_enter(space, body)])

    space.on_collision(begin=begin)
    space.step(DT)
    assert (seen, deferred_work.is_locked(space), body.space) == ([True, True], False, space)


def test_edits_made_while_locked_wait_for_run_deferred():
    (space, (old, shape), _), new, ran = overlapping(), pymunk.Body(1, 1), []
    deferred_work.set_locked(space, True)
    space.add(new)
    space.remove(old, shape)
    space.add_post_step_callback(lambda *_: ran.append(1), "key")
    deferred_work.set_locked(space, False)
    assert (new.space, old.space, ran) == (None, space, [])
    assert deferred_work.run_deferred(space, [])
    space.step(DT)
    assert (new.space, old.space, shape.space, ran) == (space, None, None, [1])


def test_the_mass_check_can_be_skipped():
    space, body = pymunk.Space(), pymunk.Body()
    space.add(body)
    with pytest.raises(AssertionError, match="mass"):
        space.step(0)
    bookkeeping.skip_mass_check(space, body)
    space.step(0)


def test_the_static_body_is_made_on_first_use():
    space = pymunk.Space()
    assert bookkeeping.existing_static_body(space) is None
    assert space.static_body is bookkeeping.existing_static_body(space)


def test_handlers_can_be_read_back():
    space = pymunk.Space()
    space.on_collision(1, None, begin=print, data="mine")
    space.on_collision(2, 3, post_solve=print)
    space.on_collision(separate=print)
    assert handler_calls.callback_for(space, (1, None), "begin") == (print, "mine")
    assert handler_calls.callback_for(space, (1, None), "separate") is None
    assert handler_calls.handler_keys(space) == [(1, None), (2, 3), (None, None)]


def test_shapes_are_numbered_in_the_order_of_adding():
    space, (_, first), _ = overlapping()
    count = bookkeeping.shapes_ever_added(space)
    _, third = ball(space, (0, 0))
    space.remove(first)
    space.add(first)
    assert bookkeeping.shapes_added_since(space, count) == [first, third]
    assert bookkeeping.shapes_ever_added(space) == count + 2


def test_an_id_leads_back_to_its_body():
    space, (first, _), (second, _) = overlapping()
    ids = batch.read(space, batch.STATE)[0]
    assert {bookkeeping.body_with_id(batch.id_at(ids, row)) for row in (0, 1)} == {first, second}


def test_a_made_arbiter_reads_as_pymunks_own_does():
    space, (_, first), (_, second) = overlapping()
    first.sensor, first.friction, second.friction, first.surface_velocity = True, 2, 3, (5, 7)
    seen = []

    def read(arbiter, *_):
        names = "shapes", "normal", "friction", "surface_velocity", "is_first_contact", "is_removal"
        points = [(p.point_a, p.point_b, p.distance) for p in arbiter.contact_point_set.points]
        seen.append([*(getattr(arbiter, name) for name in names), points, arbiter.total_impulse])

    space.on_collision(begin=read)
    space.step(DT)
    a, b = seen[0][0]
    way = (b.body.position - a.body.position).normalized()
    made = handler_calls.new_arbiter(space, a, b, way, (way * 10, -way * 10))
    handler_calls.set_state(made, "FIRST_COLLISION")
    read(made)
    assert seen[1] == seen[0]
    handler_calls.set_swapped(made, True)
    assert made.shapes == handler_calls.shapes_of(made) == (b, a)


@pytest.mark.parametrize("where", ["handler", "velocity_func"])
def test_a_swallowed_error_tells_its_space(where, monkeypatch):
    (space, (body, _), _), spaces = overlapping(), []
    monkeypatch.setattr(
        sys, "unraisablehook", lambda r: spaces.append(handler_calls.space_that_raised(r))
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
    assert not bookkeeping.is_untouched(body)
    shape.body = None
    assert bookkeeping.is_untouched(body) and bookkeeping.is_untouched(shape)
    joint, shape.color = pymunk.PinJoint(body, other), "red"
    assert not (bookkeeping.is_untouched(joint.a) or bookkeeping.is_untouched(shape))


def test_the_fast_calls_agree_with_pymunks_own():
    space = pymunk.Space()
    body, shape = box(space, (0, 0), (20, 20))
    properties.set_pose(body, (100, 5), 0.5)
    properties.set_velocity(body, (1, 2))
    properties.set_spin(body, 3)
    properties.set_force(body, (4, 5), 6)
    assert (
        (body.position, body.angle, body.velocity)
        == contacts.pose_of(body)
        == ((100, 5), 0.5, (1, 2))
    )
    assert (body.angular_velocity, body.force, body.torque) == (3, (4, 5), 6)
    space.reindex_shapes_for_body(body)
    nearest, hit = shape.point_query((0, 0)), space.segment_query_first((0, 0), (200, 0), 2, ALL)
    assert space_queries.distance_to(shape, (0, 0)) == (nearest.distance, nearest.gradient)
    ours = space_queries.Queries(space).first_on_ray((0, 0), (200, 0), 2, ALL)
    assert (ours.shape, ours.share, ours.normal) == (shape, hit.alpha, hit.normal)
    assert space_queries.shape_on_ray(shape, (0, 0), (200, 0), 2) == hit.alpha
    assert space_queries.Queries(space).shapes_in_box((0, 0, 95, 9), ALL) == [shape]


def memory_of(space):
    memory = SolverMemory()
    memory.read(space)
    return memory


def test_contacts_hold_the_push_for_the_next_step_and_their_impulses():
    space, (left, _), (right, _) = overlapping()
    left.velocity = 50, 0
    space.step(DT)
    memory, start = memory_of(space), right.position.x + right.velocity.x * DT
    assert (batch.touching_ids(space), list(memory.impulses.values())) == (
        {left.id, right.id},
        [(25, 0)],
    )
    SolverMemory().write_impulses(space)
    assert list(memory_of(space).impulses.values()) == [(0, 0)]
    space.step(DT)
    assert right.position.x - start == pytest.approx(memory.pushes[right][0][0] * DT)
    assert memory.pushes[right][0][0] > 1


def test_the_records_of_shapes_show_their_present_values():
    body = pymunk.Body()
    body.position = 100, 200
    shapes = [pymunk.Circle(body, 2, (1, 0)), pymunk.Segment(body, (0, 0), (4, 0), 0)]
    views = shape_records.views_of(shapes)
    shapes[1].sensor, shapes[1].filter = True, pymunk.ShapeFilter(7, 8, 9)
    for shape in shapes:
        shape.cache_bb()
    rows = np.frombuffer(b"".join(views), shape_records.RECORD)
    assert rows["box"].tolist() == [[99, 198, 103, 202], [100, 200, 104, 200]]
    assert (rows["sensor"].tolist(), rows["area"].tolist()) == ([0, 1], [4 * np.pi, 0])
    assert [rows[name][1] for name in ("group", "categories", "mask")] == [7, 8, 9]
