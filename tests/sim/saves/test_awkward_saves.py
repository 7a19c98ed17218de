"""Saves of worlds that share a Space, hold dead sprites, or differ only in a detail."""

import copy
import dataclasses
import functools

import pymunk
import pytest
from first_games import Game, Sprite
from flying import DT, UNGUIDED, names, only, path, run

import physics_homing as ph


def test_an_explosion_has_its_missile_as_an_ordinary_field():
    world = ph.World()
    missile = world.fire((0, 0), 0)
    missile.destroy()
    (event,) = only(ph.Explosion, world.step(DT))
    assert event == ph.Explosion((0, 0), 24, missile, time=0) != ph.Explosion((0, 0), 24, time=0)
    assert "missile" in [each.name for each in dataclasses.fields(event)]


def test_two_worlds_on_one_space_are_both_restored():
    space = pymunk.Space()
    worlds = ph.World(space), ph.World(space)
    for number, world in enumerate(worlds):
        for n in range(5):
            world.fire((0, 100 * n + 1000 * number), n, ph.MissileSpec(lifetime=0.1 + n / 20))

    def step():
        for world in worlds:
            world.before_step(DT)
        space.step(DT)
        for world in worlds:
            world.after_step()
        return [[missile.position for missile in world.missiles] for world in worlds]

    step()
    saves = [world.save() for world in worlds]
    expected = [step() for _ in range(30)]
    for order in ((0, 1), (1, 0)):
        for number in order:
            worlds[number].restore(saves[number])
        assert [step() for _ in range(30)] == expected


@pytest.mark.parametrize("saved_at", [10, 28, 45])
def test_a_target_that_bounces_on_seams_between_tiles_goes_on_exactly(saved_at):
    world = ph.World(gravity=(0, 400))
    for x in range(-96, 120, 24):
        world.add_box((x, 120, x + 24, 144))
    world.add_target((18, 70), ph.TargetSpec(motion=ph.Bounce()), velocity=(-40, 0))
    run(world, saved_at * DT)
    saved, twin = world.save(), copy.deepcopy(world)
    run(world, 80 * DT)
    expected = world.targets[0].position
    world.restore(saved)
    for again in (world, twin, ph.World.from_bytes(saved.to_bytes())):
        run(again, 80 * DT)
        assert again.targets[0].position == expected


def test_a_sprite_that_was_just_killed_needs_no_name():
    world, sprites = ph.World(), [Sprite([300, 0, 20, 20]), Sprite([300, 400, 20, 20])]
    for sprite in sprites:
        world.track(sprite).data = sprite
    world.fire((0, 0), 0)
    world.step(DT)
    sprites[0].living = False
    living = {"second": sprites[1]}
    loaded = ph.World.from_bytes(world.save().to_bytes(living), names=living)
    assert names(loaded.step(DT)) == names(world.step(DT)) == ["LockLost", "Locked"]
    assert [target.source for target in loaded.targets] == sprites[1:]


def test_the_digest_tells_rules_apart():
    def left(one):
        return 1

    def right(one, rate=-1):
        return rate

    def digest(rule):
        world = ph.World(seed=1)
        world.fire((0, 0), 0, ph.MissileSpec(steering=rule))
        return world.save().digest

    functions = [left, right, lambda one: 2, lambda one: 3]
    functions += [functools.partial(right, rate=rate) for rate in (4, 5)]
    rules = [left, *map(ph.per_missile, functions)]
    assert len({digest(rule) for rule in rules}) == len(rules)
    assert digest(ph.per_missile(left)) == digest(ph.per_missile(left))


@pytest.mark.parametrize("mode", list(pymunk.SolverMode))
def test_the_solver_mode_is_kept(mode):
    world = ph.World()
    world.space.solver_mode = mode
    assert ph.World.from_bytes(world.save().to_bytes()).space.solver_mode == mode


def test_a_pass_through_a_tracked_body_with_no_shape_goes_on():
    def level():
        space, body = pymunk.Space(), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        body.position = 60, 0
        space.add(body)
        return space, {"ghost": body}

    space, named = level()
    world = ph.World(space)
    world.track(named["ghost"], ph.TargetSpec(radius=30))
    world.on_contact(lambda contact: "pass")
    world.fire((0, 0), 0, UNGUIDED)
    run(world, 0.2)
    assert not only(ph.Hit, run(ph.World.from_bytes(world.save().to_bytes(named), *level()), 1))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(40))
def test_a_random_game_goes_on_exactly_after_a_restore_and_a_load(seed):
    game = Game(seed)
    game.play(30 + seed)
    saved = game.world.save()
    loaded = Game(seed, saved.to_bytes(game.names))
    assert loaded.world.save().digest == saved.digest
    expected = game.play(25)
    game.world.restore(saved)
    assert game.play(25) == loaded.play(25) == expected


def test_a_launcher_that_aims_at_a_spent_missile_keeps_the_digest_through_bytes():
    world = ph.World()
    prey = world.add_launcher((0, 0)).target = world.fire((0, 50), 0, ph.MissileSpec(health=1))
    prey.remove()
    run(world, 2 * DT)
    saved = world.save()
    assert ph.World.from_bytes(saved.to_bytes()).save().digest == saved.digest


def test_a_wall_that_was_out_of_the_space_at_a_restore_is_still_the_worlds():
    world = ph.World()
    door = world.add_wall((0, 0), (0, 100))
    world.space.remove(door, door.body)
    saved = world.save()
    world.add_box((50, 50, 60, 60))
    world.restore(saved)
    world.space.add(door.body, door)
    assert world.walls == [door]


def test_a_target_that_hid_just_before_a_save_breaks_its_lock_again_after_a_restore():
    world = ph.World()
    target = world.add_target((900, 0))
    missile = world.fire((0, 0), 0)
    run(world, 0.1)
    target.hidden = True
    saved = world.save()
    for _ in range(2):
        assert missile.target is target
        assert names(run(world, DT)) == ["LockLost"] and missile.target is None
        world.restore(saved)


def test_a_chase_of_a_body_whose_only_shape_is_a_target_for_a_while_is_the_same_after_a_restore():
    def flight():
        before = path(world, missile, 0.3)
        world.untrack(shape)
        return before + path(world, missile, 3)

    world, body = ph.World(seed=1), pymunk.Body(body_type=pymunk.Body.KINEMATIC)
    body.position, shape = (500, 0), pymunk.Circle(body, 10, (0, 80))
    world.space.add(body, shape)
    missile = world.fire((0, 0), 0, target=body)
    world.track(shape)
    run(world, 0.1)
    saved, expected = world.save(), flight()
    world.restore(saved)
    assert flight() == expected
    assert pymunk.Vec2d(*expected[-1][:2]).get_distance((500, 80)) < 20
