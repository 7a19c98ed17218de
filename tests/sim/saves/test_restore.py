import copy
import math
import pickle

import pymunk
import pytest
from busy_world import busy_world, play
from flying import DT, TOUGH, ball, box, names, only, run

import physics_homing as ph


@pytest.mark.slow
@pytest.mark.parametrize("wrap", [None, (900, 600)])
def test_saving_every_step_and_rolling_back_changes_nothing(wrap):
    (steady, _), (world, _) = busy_world(wrap=wrap), busy_world(wrap=wrap)
    log = []
    for _ in range(40):
        saved = world.save()
        world.snapshot()
        play(world, 8)
        world.restore(saved)
        assert world.save().digest == saved.digest
        log += play(world, 5)
    assert log == play(steady, 200)
    assert world.save().digest == steady.save().digest
    assert {"Hit", "Bounced", "Respawned", "LockLost"} <= {e[0] for e in log if type(e) is tuple}


def test_saves_can_be_restored_in_any_order():
    world, _ = busy_world(2)
    saves, logs = [], []
    for _ in range(6):
        saves.append(world.save())
        logs.append(play(world, 30))
    for number in (4, 0, 5, 2, 2, 3, 1):
        world.restore(saves[number])
        assert play(world, 30) == logs[number]


@pytest.mark.slow
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda world: pickle.loads(pickle.dumps(world))])
@pytest.mark.parametrize("steps", [0, 47, 121])
def test_a_copy_goes_on_as_the_original_does(clone, steps):
    world, _ = busy_world(3)
    play(world, steps)
    twin = clone(world)
    assert twin.space is not world.space
    assert twin.save().digest == world.save().digest
    assert play(twin, 90) == play(world, 90)
    twin.close()
    assert (len(twin.space.bodies), bool(world.missiles)) == (0, True)


def test_a_copy_keeps_the_rules_and_the_games_handles_but_calls_no_callback_of_the_original():
    world, heard = ph.World(), []
    target, missile = world.add_target((100, 0), ph.TargetSpec(health=9)), world.fire((0, 0), 0)
    world.on(ph.Event, heard.append)
    world.on_damage(lambda damage: 4)
    missile, target, twin = copy.deepcopy((missile, target, world))
    assert only(ph.Hit, run(twin, 1))[0].missile is missile
    assert (target.health, world.targets[0].health, heard) == (5, 9, [])


def test_a_missile_saved_in_flight_hits_on_time():
    world = ph.World()
    world.add_target((600, 150))
    missile = world.fire((0, 0), 0, ph.MissileSpec(launch=ph.Launch(speed=0, acceleration=900)))
    run(world, 1)
    saved = world.save()
    (expected,) = only(ph.Hit, run(world, 2))
    world.restore(saved)
    assert (missile.alive, missile.age) == (True, pytest.approx(1))
    for again in (world, ph.World.from_bytes(saved.to_bytes())):
        (hit,) = only(ph.Hit, run(again, 2))
        assert (hit.time, hit.point) == (expected.time, expected.point)


def test_old_handles_work_again_and_later_ones_stay_spent():
    world, heard = ph.World(), []
    target, missile = world.add_target((100, 0)), world.fire((0, 0), 0, data="mine")
    launcher, wall = world.add_launcher((0, 500)), world.add_wall((0, -90), (9, -90))
    body, view, saved = missile.body, world.missiles, world.save()
    run(world, 1)
    launcher.remove()
    world.space.remove(wall, wall.body)
    missile.data = "changed"
    later = world.fire((0, 0), 0), world.add_target((5, 5)), world.add_launcher((0, 0))
    world.add_box((0, 0, 9, 9))
    world.on(ph.Event, heard.append)
    world.restore(saved)
    assert (list(view), list(world.targets), list(world.launchers)) == (
        [missile],
        [target],
        [launcher],
    )
    assert (missile.body, missile.data, world.walls, heard) == (body, "mine", [wall], [])
    assert set(world.space.bodies) >= {body, target.body, wall.body}
    fresh = world.fire((0, 900), 0)
    assert (fresh.serial, later[0].alive, later[1].alive) == (later[0].serial, False, False)
    assert (later[2].fire(), later[0] in view, fresh in view) == ([], False, True)
    assert only(ph.Destroyed, run(world, 1))[0].missile is missile
    assert "Destroyed" in names(heard)


def test_the_digest_tells_worlds_apart():
    def digest(change):
        world = ph.World(seed=1)
        crate, _ = ball(world.space, (0, 500))
        target, missile = world.add_target((900, 0), ph.TargetSpec(health=5)), world.fire((0, 0), 0)
        launcher = world.add_launcher((0, 0))
        change(world, crate, target, missile, launcher)
        return world.save().digest

    changes = [
        lambda *_: None,
        lambda world, *_: world.step(DT),
        lambda _, crate, *rest: setattr(crate, "velocity", (1e-12, 0)),
        lambda w, c, target, *_: target.damage(1),
        lambda w, c, target, *_: setattr(target, "hidden", True),
        lambda w, c, t, missile, _: missile.redirect(team="red"),
        lambda w, c, t, missile, _: missile.redirect(angle=1e-9),
        lambda *things: setattr(things[-1], "ammo", 3),
        lambda *things: setattr(things[-1], "spec", ph.LauncherSpec(cooldown=9)),
    ]
    assert len({digest(change) for change in changes}) == len(changes)
    assert digest(changes[0]) == digest(
        lambda world, *_: (world.snapshot(), world.can_lock((0, 0), 0))
    )


def crates(count, sleeping=False):
    space = pymunk.Space()
    space.gravity = 0, 900
    if sleeping:
        space.sleep_time_threshold = 0.2
    space.add(pymunk.Segment(space.static_body, (-900, 100), (900, 100), 5))
    bodies = [box(space, (3 * n, 60 - 35 * n), (30, 30))[0] for n in range(count)]
    for shape in space.shapes:
        shape.friction = 0.8
    return ph.World(space), bodies


@pytest.mark.parametrize("sleeping", [False, True])
@pytest.mark.parametrize("before", [0.1, 0.35, 1])
def test_the_games_bodies_go_back_and_go_on_nearly_as_before(before, sleeping):
    world, bodies = crates(4, sleeping)
    world.fire((0, -900), 0)
    run(world, before)
    bodies[-1].force = 3000, 0
    saved, poses = world.save(), [(b.position, b.angle, b.velocity, b.force) for b in bodies]
    run(world, 8 * DT)
    expected = [value for body in bodies for value in body.position]
    world.restore(saved)
    assert [(b.position, b.angle, b.velocity, b.force) for b in bodies] == poses
    run(world, 8 * DT)
    assert [value for body in bodies for value in body.position] == pytest.approx(
        expected, abs=0.25
    )


def test_a_bouncing_body_of_the_games_keeps_the_push_that_pymunk_hides():
    world = ph.World(gravity=(0, 900))
    world.add_wall((-900, 100), (900, 100), 50)
    body, shape = ball(world.space, (0, 0))
    shape.elasticity = 0.9
    while body.velocity.y >= 0:
        world.step(DT)
    saved, twin = world.save(), copy.deepcopy((world, body))
    run(world, 0.2)
    expected = body.position.y
    world.restore(saved)
    for again, ball_of_it in ((world, body), twin):
        run(again, 0.2)
        assert ball_of_it.position.y == pytest.approx(expected, abs=1e-9)


def test_a_wall_that_the_game_added_after_the_save_still_stops_missiles():
    world = ph.World()
    world.add_wall((0, 5000), (9, 5000))
    world.fire_many([(0, n) for n in range(50)], 0)
    run(world, 0.5)
    saved = world.save()
    box(world.space, (200, 0), (2, 400), pymunk.Body.STATIC)
    world.step(DT)
    world.restore(saved)
    assert len(only(ph.Hit, run(world, 0.3))) == 50


def test_a_removed_tracked_body_must_be_added_back_first():
    world = ph.World()
    body, shape = ball(world.space, (100, 0))
    target, saved = world.track(body), world.save()
    world.space.remove(body, shape)
    run(world, 0.1)
    with pytest.raises(ValueError, match=r"space\.add"):
        world.restore(saved)
    assert world.time > 0
    world.space.add(body, shape)
    world.restore(saved)
    world.fire((0, 0), 0)
    assert only(ph.Hit, run(world, 1))[0].target is target


def test_a_save_is_refused_in_a_step_and_by_another_world():
    world = ph.World()
    saved = world.save()
    with pytest.raises(ValueError, match="another world"):
        ph.World().restore(saved)
    with pytest.raises(TypeError, match="saved"):
        world.restore(b"bytes")
    world.before_step(DT)
    for call in (world.save, lambda: world.restore(saved), lambda: copy.deepcopy(world)):
        with pytest.raises(RuntimeError, match="under way"):
            call()
    world.after_step()
    world.add_target((100, 0), TOUGH)
    world.fire((0, 0), 0)
    world.on(ph.Locked, lambda event: world.save())
    with pytest.raises(RuntimeError, match="from a callback"):
        world.step(DT)


@pytest.mark.parametrize("fps", [20, 30, 60, 144])
def test_a_force_in_each_step_does_not_depend_on_the_frame_rate(fps):
    world = ph.World()
    body, _ = ball(world.space, (0, 0))
    for _ in range(fps):
        world.advance(1 / fps, each_step=lambda dt: body.apply_force_at_local_point((400, 0)))
    assert (world.time, body.velocity.x) == pytest.approx((1, 400))


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted({*ph.scenes.list_scenes()} - {"demolition"}))
def test_a_scene_is_restored_and_copied(name):
    """pymunk cannot repeat a pile of crates exactly, so `test_props` tests that scene's rewind."""
    scene = ph.scenes.Scene(ph.scenes.load_scene(name), seed=3)
    seconds = 0.3 if name == "swarm" else 2
    scene.run(seconds)
    saved, twin = scene.save(), copy.deepcopy(scene)
    scene.run(seconds)
    expected = scene.summary()
    scene.press((300, 300))
    scene.steer((math.pi, 1))
    if scene.spec.switches:
        scene.toggle(0)
    scene.run(0.2)
    scene.restore(saved)
    for again in (scene, twin):
        again.run(seconds)
        assert again.summary() == expected
