"""`track_group`, `health=`, and sprites as arguments."""

import copy
import dataclasses
import math
import random
import warnings

import pygame
import pymunk
import pytest
from flying import DT, TOUGH, names, only, run, unguided
from hypothesis import given
from hypothesis import strategies as st
from pygame_sprites import armed, sources, sprite

import physics_homing as ph
from physics_homing.testing import Like, Stage


def shoot(world, spec=None, seconds=0.6):
    world.fire((0, 0), 0, spec or unguided())
    return run(world, seconds)


def test_a_member_is_a_target_from_when_it_joins_until_it_leaves():
    world, group = armed()
    first, second = sprite((100, 0), group=group), sprite((150, 0), group=group)
    assert world.can_lock((0, 0), 0).source is first
    group.remove(first)
    assert sources(world) == [second]
    assert only(ph.Destroyed, shoot(world))[0].target.source is second
    assert (second.alive(), len(world.targets)) == (False, 0)


@pytest.mark.parametrize("make", [list, set, pygame.sprite.LayeredUpdates])
def test_any_collection_serves_and_a_dead_sprite_that_stays_is_no_target(make):
    world, enemy = ph.World(), sprite((100, 0))
    group = make([enemy])
    world.track_group(group, kill=False)
    assert len(only(ph.Destroyed, shoot(world))) == 1
    assert (enemy in group, only(ph.Hit, shoot(world))) == (True, [])
    group.remove(enemy)
    world.step(DT)
    (getattr(group, "add", None) or group.append)(enemy)
    assert len(only(ph.Destroyed, shoot(world))) == 1


def test_sprites_that_are_equal_by_value_are_told_apart():
    kind = dataclasses.make_dataclass("Enemy", ["rect"])
    world, group = ph.World(), [kind([90, -10, 20, 20])]
    world.track_group(group)
    group[0] = kind([90, -10, 20, 20])
    assert only(ph.Hit, shoot(world))[0].target.source is group[0]


def test_a_function_gives_each_sprite_its_spec_or_leaves_it_out():
    world, group = armed(lambda each: each.spec)
    pygame.sprite.Sprite(group).spec = None  # it needs no rect
    sprite((50, 0), group=group, spec=ph.TargetSpec(team="blue"))
    enemy = sprite((100, 0), group=group, spec=ph.TargetSpec(health=4))
    (hit,) = only(ph.Hit, shoot(world, unguided(team="blue")))
    assert (hit.target.source, hit.target.health, len(world.targets)) == (enemy, 3, 2)


def test_a_sprite_in_two_groups_is_one_target_until_it_has_left_both():
    (world, first), second = armed(), pygame.sprite.Group()
    world.track_group(second)
    enemy = sprite((100, 0), group=first)
    second.add(enemy)
    for group, left in [(first, [enemy]), (second, [])]:
        assert sources(world) == [enemy]
        group.remove(enemy)
        assert sources(world) == left


def test_a_removed_target_stays_away_while_its_sprite_stays():
    world, group = armed()
    world.find(sprite((100, 0), group=group)).remove()
    other = sprite((0, 500), group=group)
    assert sources(world) == [other]


@pytest.mark.parametrize("by_group", [True, False])
def test_three_hits_take_a_sprites_own_three_points(by_group):
    world, group = armed(health="health") if by_group else (ph.World(), None)
    enemy, seen = sprite((100, 0), group=group, health=3), []
    if not by_group:
        world.track(enemy, health="health")
    for _ in range(4):
        events = shoot(world)
        seen.append(
            (repr(enemy.health), len(only(ph.Hit, events)), len(only(ph.Destroyed, events)))
        )
    assert seen == [("2", 1, 0), ("1", 1, 0), ("0", 1, 1), ("0", 0, 0)]


def test_the_target_and_the_sprite_share_one_health():
    world, group = armed(health="hp")
    enemy = sprite((100, 0), group=group, hp=3)
    target = world.find(enemy)
    enemy.hp = 10
    target.damage(0.5)
    assert (target.health, enemy.hp) == (9.5, 9.5)
    target.health = 4
    assert repr(enemy.hp) == "4"


@pytest.mark.parametrize("game_kills", [True, False])
def test_the_games_own_blow_gives_one_destroyed_and_one_kill(game_kills):
    world, group = armed(health="health")
    enemy, kills = sprite((100, 0), group=group, health=3), []
    enemy.kill = lambda: (kills.append(1), group.remove(enemy))
    world.step(DT)
    enemy.health -= 5
    if game_kills:
        enemy.kill()
    (death,) = only(ph.Destroyed, run(world, 0.2))
    assert (death.target.source, death.missile, kills, enemy.health) == (enemy, None, [1], -2)


def test_health_that_the_game_raises_again_is_a_new_life():
    world, group = armed(health="health", kill=False)
    corpse, enemy = sprite((50, 0), health=0), sprite((100, 0), group=group, health=1)
    world.track(corpse, health="health")
    assert names(shoot(world)) == ["Hit", "Explosion", "Destroyed", "Explosion"]
    enemy.health = 2
    assert names(shoot(world)) == ["Respawned", "Hit", "Explosion"]
    assert (enemy.health, sources(world)) == (1, [enemy])


def test_a_property_may_refuse_the_damage():
    class Shielded(pygame.sprite.Sprite):
        health = property(lambda self: 1, lambda self, value: None)

    world, group = armed(health="health")
    Shielded(group).rect = pygame.Rect(100, -5, 10, 10)
    assert names(shoot(world)) == ["Hit", "Explosion"]


@pytest.mark.parametrize("callback_kills", [False, True])
def test_a_pool_may_use_a_sprite_again_before_the_next_step(callback_kills):
    world, group = armed(kill=not callback_kills)
    enemy = sprite((100, 0), group=group)
    if callback_kills:
        world.on(ph.Destroyed, lambda event: enemy.kill())
    first = world.find(enemy)
    world.fire((0, 0), 0)
    while enemy.alive():
        world.step(DT)
    group.add(enemy)
    assert only(ph.Destroyed, shoot(world))[0].target is not first


def test_a_respawn_brings_the_sprite_back_into_its_groups_at_full_health():
    world, group = armed(ph.TargetSpec(respawn=ph.Respawn(1, (300, 40, 300, 40))), health="health")
    enemy, layers = sprite((100, 0), group=group, health=2), pygame.sprite.LayeredUpdates()
    layers.add(enemy, layer=4)
    shoot(world, unguided(damage=5))
    assert not enemy.alive()
    assert names(run(world, 1)) == ["Respawned"]
    assert (repr(enemy.health), enemy.rect.center) == ("2", (300, 40))
    assert (sources(world), layers.get_sprites_from_layer(4)) == ([enemy], [enemy])


@pytest.mark.parametrize("make", [None, pygame.sprite.Group, list])
def test_a_sprite_that_the_game_has_killed_takes_no_more_damage(make):
    world, enemy, kills = ph.World(), sprite((100, 0), group=pygame.sprite.Group()), []
    world.track(enemy, TOUGH) if make is None else world.track_group(make([enemy]), TOUGH)
    world.on_damage(lambda damage: kills.append(damage.direct) or enemy.kill())
    shoot(world, unguided(blast=ph.Blast(60)))
    assert (kills, len(world.targets)) == ([True], 0)


def test_a_sprite_that_joins_a_group_and_is_killed_before_any_step_is_gone():
    world, killed, loner = ph.World(), sprite((100, 0)), sprite((0, 500))
    world.track(killed), world.track(loner)
    group = pygame.sprite.Group(killed)
    assert (killed in group, killed.groups(), loner.alive()) == (True, [group], False)
    killed.kill()
    assert (only(ph.Hit, shoot(world)), sources(world)) == ([], [loner])


UNEVEN = [random.Random(n).uniform(0.008, 0.05) for n in range(50)]


@pytest.mark.parametrize("moves_first", [True, False])
@pytest.mark.parametrize("frames", [[1 / 20], [1 / 30], [0.016, 0.017], [1 / 144], UNEVEN])
def test_a_sprite_that_moves_once_in_a_frame_shows_its_speed(frames, moves_first):
    (world, group), x, speeds = armed(), 0, []
    enemy = sprite((0, 0), group=group)
    while world.time < 3:
        for seconds in frames:
            if not moves_first:
                world.advance(seconds)
            enemy.rect.x = x = x + 280 * seconds
            if moves_first:
                world.advance(seconds)
            speeds += [world.find(enemy).velocity.x] if world.time > 1 else []
    assert speeds == pytest.approx([280] * len(speeds), rel=0.02)


def test_a_function_of_the_worlds_time_shows_its_speed_in_long_frames():
    world = ph.World()
    target = world.track(lambda: (280 * world.time, 0))
    for _ in range(20):
        world.advance(1 / 20)
    assert target.velocity == pytest.approx((280, 0))


def test_a_sprite_goes_wherever_a_target_does():
    world, group = armed(TOUGH)
    hero, near, far = (sprite((x, 0), group=group) for x in (0, 100, 200))
    missile = world.fire((0, 0), (1, 0), target=far, owner=hero, ignore=near)
    assert (world.incoming(far), missile.owner) == ([missile], world.find(hero).body)
    assert [hit.target.source for hit in only(ph.Hit, run(world, 1))] == [far]
    assert world.can_lock((0, 0), 0, target=far, owner=hero).source is far
    assert world.route((0, 90), far) == [(0, 90), (200, 0)]
    launcher = world.add_launcher((5, 0), angle=pygame.Vector2(0, -3), mount=hero)
    launcher.aim = launcher.target = near
    assert (launcher.angle, launcher.aim.source) == (-math.pi / 2, near)
    pet = world.add_target((0, 0), ph.TargetSpec(motion=ph.Follow(hero)))
    hero.rect.center = -60, 80
    run(world, 2)
    assert (launcher.position, pet.position) == ((-55, 80), pytest.approx((-60, 80), abs=0.5))
    assert launcher.fire([far])[0].target.source is far
    with pytest.raises(TypeError, match=r"Follow\.leader is <Sprite.*world\.track"):
        world.add_target((0, 0), ph.TargetSpec(motion=ph.Follow(sprite((0, 0)))))


def test_a_shot_inherits_a_sprites_velocity():
    world, group = armed()
    hero = sprite((0, 0), group=group)
    for _ in range(9):
        hero.rect.y += 2
        world.step(DT)
    shot = world.fire((0, 0), 0, unguided(launch=ph.Launch(inherit=1)), owner=hero)
    assert shot.velocity == pytest.approx((300, 120))


def test_a_sprite_that_has_died_is_like_a_dead_target():
    world, group = armed()
    dead, living = sprite((100, 0), group=group), sprite((0, 300), group=group)
    shoot(world)
    missile = world.fire((0, 0), 0, target=dead, owner=dead, ignore=[dead])
    world = ph.World.from_bytes(world.save().to_bytes({"g": group}), names={"g": group})
    world.step(DT)
    assert (missile.target.source, world.missiles[0].target.source) == (None, living)


@pytest.mark.parametrize("way", [(3, 3), [0.1, 0.1], pygame.Vector2(9, 9)])
def test_a_direction_serves_as_an_angle(way):
    world = ph.World()
    assert [world.fire((0, 0), way).angle, world.fire_many((0, 0), [way])[0].angle] == [
        math.pi / 4
    ] * 2
    with pytest.raises(ValueError, match=r"angle is \(0, 0\), which points nowhere"):
        world.fire((0, 0), pygame.Vector2())


@pytest.mark.parametrize("joined", [True, False])
def test_handlers_and_queries_see_a_sprite_once_the_game_has_the_space(joined):
    world, heard = ph.World(pymunk.Space() if joined else None), []
    enemy = sprite((100, 0))
    world.track_group([enemy])
    world.step(DT)
    world.space.on_collision(
        world.collision_type, None, begin=lambda it, *_: heard.append(it.normal)
    )
    found = world.space.point_query((100, 0), 0, pymunk.ShapeFilter())
    assert [world.find(each.shape).source for each in found] == [enemy]
    assert (len(only(ph.Destroyed, shoot(world))), heard) == (1, [(1, 0)])


MISTAKES = [
    (lambda each: delattr(each, "hp"), TypeError, "<Sprite.*> has no 'hp', which must be a number"),
    (lambda each: setattr(each, "hp", "3"), TypeError, "the hp of <Sprite.* must be a number"),
    (lambda each: setattr(each, "hp", math.nan), ValueError, "the hp of <Sprite.*NaN"),
    (lambda each: setattr(each, "rect", None), TypeError, "the rect of <Sprite.* be a pygame.Rect"),
]


@pytest.mark.parametrize(("spoil", "error", "words"), MISTAKES)
@pytest.mark.parametrize("steps", [None, 0, 1])
def test_a_mistake_names_the_sprite_and_the_attribute(spoil, error, words, steps):
    world, group = (ph.World(), pygame.sprite.Group()) if steps is None else armed(health="hp")
    good, bad = sprite((100, 0), group=group, hp=1), sprite((0, 900), group=group, hp=1)
    run(world, (steps or 0) * DT)
    spoil(bad)
    with pytest.raises(error, match=words):
        world.track_group(group, health="hp") if steps is None else world.step(DT)
    bad.kill()
    assert (world.time, sources(world)) == ((steps or 0) * DT, [] if steps is None else [good])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda world: world.track(pygame.sprite.Group()), "call track_group"),
        (lambda world: world.track_group(sprite((0, 0))), "For one sprite, call track"),
        (lambda world: world.track_group(iter([])), "must be a pygame Group"),
        (lambda world: world.track_group([], health=3), r"TargetSpec\(health="),
        (lambda world: world.track_group([], ph.TargetSpec), "spec must be a TargetSpec"),
        (lambda world: world.track_group([sprite((0, 0))], id), "the spec for <Sprite"),
        (lambda world: world.track_group([sprite((0, 0))], hitbox="mask"), "no 'mask'"),
        (lambda world: world.track_walls([sprite((0, 0))], hitbox="box"), "has no 'box'"),
    ],
)
def test_a_wrong_call_says_what_to_do(call, words):
    with pytest.raises(TypeError, match=words):
        call(ph.World())


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda world: [world.advance(17) for _ in range(3)], "advance.* is in seconds.*by 1000"),
        (lambda world: [world.advance(16.7) for _ in range(3)], "16.7 is in milliseconds"),
        (lambda world: [world.fire((0, 0), 90) for _ in range(3)], r"math\.radians\(90\)"),
        (
            lambda world: world.fire((0, 0), 0, ph.MissileSpec(steering=ph.CrossProduct(240))),
            r"CrossProduct.turn_rate is in radians.*math\.radians\(240\)",
        ),
        (lambda world: ph.LauncherSpec(cooldown=500), "cooldown is in seconds"),
    ],
)
def test_degrees_and_milliseconds_get_one_warning_at_the_games_line(mistake, words):
    world = ph.World()
    with pytest.warns(UserWarning, match=words) as found:
        mistake(world)
        ph.World.from_bytes(world.save().to_bytes())
    assert [each.filename for each in found] == [__file__]


def test_a_stall_and_a_sharp_turn_get_no_warning():
    with warnings.catch_warnings(record=True) as found:
        warnings.simplefilter("always")
        world = ph.World()
        world.fire((0, 0), 31.4, ph.MissileSpec(steering=ph.CrossProduct(50)))
        world.advance(3.217)
    assert found == []


def test_like_takes_a_sprite_and_refuses_what_could_never_match():
    world, group = armed()
    stage, enemy, bystander = (
        Stage(world),
        sprite((100, 0), group=group),
        sprite((0, 99), group=group),
    )
    stage.shoot(enemy, angle=(0, 1))
    stage.run(0.5)
    stage.assert_events(Like(ph.Hit, target=enemy, point=pytest.approx((100, -10)), normal=[0, -1]))
    stage.assert_none(Like(ph.Hit, target=bystander))
    with pytest.raises(AssertionError, match="Expected no Hit"):
        stage.assert_none(Like(ph.Hit, target=enemy))
    for wrong in [{"target": "enemy"}, {"target": group}, {"missile": enemy}, {"point": 3}]:
        with pytest.raises(TypeError, match="can never match"):
            Like(ph.Hit, **wrong)
    with pytest.raises(TypeError, match="not tracked"):
        stage.assert_none(Like(ph.Hit, target=sprite((0, 0))))


def battle(spec):
    (world, group), drawn = armed(spec, health="health"), pygame.sprite.Group()
    drawn.add(sprite((100 + 60 * n, 0), group=group, health=2) for n in range(3))
    world.add_launcher((0, 0), ph.LauncherSpec(automatic=True, cooldown=0.2))
    run(world, 0.4)
    return world, group, drawn


def story(world, seconds=3):
    return [(type(each), each.time, getattr(each, "point", None)) for each in run(world, seconds)]


def healths(group):
    return sorted((each.rect.x, each.health) for each in group)


@pytest.mark.parametrize("respawn", [None, ph.Respawn(9)])
def test_a_restore_undoes_the_wounds_and_kills_that_the_library_dealt(respawn):
    world, group, drawn = battle(ph.TargetSpec(respawn=respawn))
    early, expected = world.save(), story(world)
    late = world.save()
    assert not drawn
    world.restore(early)
    assert healths(group) == healths(drawn) == [(90, 1), (150, 2), (210, 2)]
    assert story(copy.deepcopy(world)) == expected
    world.restore(late)
    assert not (drawn or world.targets)
    world.restore(early)
    assert (story(world), world.save().digest) == (expected, late.digest)


def test_bytes_find_the_members_of_a_named_group_by_their_order():
    world, group, _ = battle(ph.TargetSpec())
    group.sprites()[1].health = 0
    group.sprites()[1].kill()
    data, twins = world.save().to_bytes({"enemies": group}), pygame.sprite.Group()
    with pytest.raises(ValueError, match="'enemies' has 0 sprites, and had 2"):
        ph.World.from_bytes(data, names={"enemies": twins})
    for each in group:
        sprite(each.rect.center, group=twins, health=99)
    loaded = ph.World.from_bytes(data, names={"enemies": twins})
    assert healths(twins) == [(90, 1), (210, 2)]
    assert (story(loaded), len(twins)) == (story(world), 0)


def test_a_sprite_that_waits_to_respawn_needs_a_name_and_comes_back_after_a_load():
    world, group, drawn = battle(ph.TargetSpec(respawn=ph.Respawn(9)))
    enemies = group.sprites()
    run(world, 3)
    known = {"group": group, "drawn": drawn}
    with pytest.raises(ValueError, match="no entry for <Sprite"):
        world.save().to_bytes(known)
    known |= {str(n): each for n, each in enumerate(enemies)}
    loaded = ph.World.from_bytes(world.save().to_bytes(known), names=known)
    loaded.launchers[0].remove()
    assert len(only(ph.Respawned, run(loaded, 9))) == len(drawn) == len(group) == 3


ACTIONS = st.tuples(
    st.sampled_from(["join", "join", "kill", "move", "wound", "heal", "shoot", "shoot", "load"]),
    st.integers(0, 3),
    st.integers(0, 400),
)


@given(st.lists(ACTIONS, min_size=20, max_size=60), st.booleans(), st.sampled_from([list, set]))
def test_each_life_has_one_destroyed_and_each_target_a_member(actions, kill, make):
    world, group = ph.World(seed=1), pygame.sprite.Group() if make is set else []
    pool, drawn = [sprite((0, 0), health=0) for _ in range(4)], pygame.sprite.Group()
    known = {"group": group} | {str(n): each for n, each in enumerate(pool)}
    world.track_group(group, health="health", kill=kill)
    living = set()  # the model: a life lasts while a sprite is in both groups, with health
    for action, index, amount in actions:
        one = pool[index]
        if action == "join" and one not in living:
            one.health = 1 + amount % 3
            drawn.add(one)
            group.add(one) if make is set else one in group or group.append(one)
        elif action == "kill":
            one.kill()
        elif action == "move":
            one.rect.center = amount, amount % 90
        elif action in ("wound", "heal") and one.alive():
            one.health += 2 if action == "heal" else -2
        elif action == "shoot":
            world.fire(
                one.rect.move(-20, 10).topleft, 0, ph.MissileSpec(blast=ph.Blast(amount + 1))
            )
        elif action == "load":
            world = ph.World.from_bytes(world.save().to_bytes(known), names=known)
        deaths = []
        for _ in range(3):
            living |= {each for each in drawn if each.health > 0}
            earlier = deaths
            deaths = [event.target.source for event in only(ph.Destroyed, world.step(DT))]
            assert sorted(map(id, deaths)) == sorted(id(it) for it in living if it.health <= 0)
            assert not (kill and any(each.alive() for each in earlier))
            living = {each for each in drawn if each.health > 0}
            assert sorted(map(id, sources(world))) == sorted(map(id, living))


def test_a_health_is_written_only_when_it_changes():
    written = []

    class Flashing:
        rect = pygame.Rect(90, -10, 20, 20)
        health = property(lambda _: [1, *written][-1], lambda _, value: written.append(value))

    world = ph.World()
    world.track_group([Flashing()], health="health")
    world.restore(world.save())
    world.fire((0, 0), 0)
    run(world, 1)
    assert written == [0]


def test_a_mask_that_changes_after_one_shot_has_passed_is_read_again():
    world = ph.World()
    enemy = sprite((120, 0), (40, 40), image=None, mask=pygame.mask.Mask((40, 40)))
    enemy.mask.set_at((0, 0))  # 20 px off the line of fire
    world.track(enemy, hitbox="mask")

    def hits_of_a_shot():
        world.fire((0, 0), 0, unguided())
        return [hit.point.x for hit in only(ph.Hit, run(world, 1))]

    assert hits_of_a_shot() == []
    enemy.mask.fill()
    assert hits_of_a_shot() == [pytest.approx(100)]
