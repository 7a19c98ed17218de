"""The game keeps its own health, deaths and restarts."""

import copy
import gc
import weakref

import pygame
import pymunk
import pytest
from flying import DT, all_events, ball, only, run, unguided
from pygame_sprites import armed, sources, sprite

import physics_homing as ph


class Mob(pygame.sprite.Sprite):
    def __init__(self, centre, rewards, *groups):
        super().__init__(*groups)
        self.rect, self.health, self.rewards = pygame.Rect(centre, (20, 20)), 1, rewards

    def update(self):
        if self.health <= 0:
            self.rewards.append(self)
            self.kill()


def shoot(world, spec=None, seconds=0.5):
    world.fire((0, 0), 0, spec or unguided())
    return run(world, seconds)


@pytest.mark.parametrize("fps", [20, 60, 144])
@pytest.mark.parametrize("updates_first", [True, False])
def test_a_sprites_own_update_sees_its_death(fps, updates_first):
    (world, mobs), rewards, events = armed(health="health"), [], []
    for number in range(10):
        world.fire((0, 40 * number), 0, target=Mob((100 + 7 * number, 40 * number), rewards, mobs))
    for _ in range(fps):
        mobs.update() if updates_first else None
        events += world.advance(1 / fps)
        None if updates_first else mobs.update()
    assert len(rewards) == len(only(ph.Destroyed, events)) == 10


def test_a_sprite_that_ignores_its_health_is_killed_a_frame_later_unless_it_is_healed():
    world, group = armed(health="hp")
    careless, lucky = (sprite((0, y), group=group, hp=1) for y in (0, 99))
    for target in world.targets:
        target.damage(1)
    lucky.hp = 5
    assert careless.alive()
    assert len(only(ph.Respawned, world.advance(DT))) == 1
    assert group.sprites() == [lucky]


def test_a_sprite_that_kills_itself_at_no_health_still_respawns():
    world, mobs = armed(ph.TargetSpec(respawn=ph.Respawn(0.2)), health="health")
    mob = Mob((50, -10), [], mobs)
    world.fire((0, 0), 0)
    for _ in range(40):
        world.advance(DT)
        mobs.update()
    assert mob.rewards == [mob] and mob in mobs and mob.health == 1


def test_on_hit_hears_each_missile_once_and_the_library_keeps_no_health():
    world, heard = ph.World(), []
    hero = sprite((100, 0), group=pygame.sprite.Group())
    world.track(hero, on_hit=lambda who, hit: heard.append((who, hit.amount, hit.direct)))
    for _ in range(5):
        assert not only(ph.Destroyed, shoot(world, unguided(damage=2, blast=ph.Blast(50, 3))))
    world.fire((100, 35), 0, unguided(blast=ph.Blast(50, 4))).destroy()
    shoot(world, unguided(damage=0))
    assert heard == [(hero, 5, True)] * 5 + [(hero, 2, False), (hero, 0, True)] and hero.alive()


def test_with_health_on_hit_runs_before_the_kill_and_before_the_events():
    heard = []
    world, group = armed(health="hp", on_hit=lambda who, _: heard.append((who.hp, who.alive())))
    world.on(ph.Destroyed, heard.append)
    sprite((100, 0), group=group, hp=1)
    shoot(world)
    assert heard[0] == (0, True) and len(heard) == 2 and not group


@pytest.mark.parametrize("spec", [None, ph.TargetSpec()])
def test_on_hit_hears_which_wall_was_struck(spec):
    world, walls = ph.World(), [pygame.Rect(x, -50, 10, 100) for x in (60, 90, 120)]
    world.track_walls(walls, spec, on_hit=lambda wall, hit: walls.remove(wall))
    shoot(world), shoot(world)
    assert walls == [pygame.Rect(120, -50, 10, 100)]


@pytest.mark.parametrize(
    ("options", "is_killed"),
    [
        ({}, True),
        ({"kill": False}, False),
        ({"health": "hp"}, False),
        ({"health": "hp", "kill": True}, True),
    ],
)
def test_whether_track_kills_a_dead_sprite(options, is_killed):
    world, hero = ph.World(), sprite((100, 0), group=pygame.sprite.Group(), hp=1)
    world.track(hero, **options)
    assert len(only(ph.Destroyed, shoot(world))) == 1
    assert hero.alive() != is_killed


@pytest.mark.parametrize("how", ["as it is", "restore", "copy", "bytes"])
@pytest.mark.parametrize("health", [None, "hp"])
def test_a_tracked_sprite_that_is_killed_and_added_back_is_a_target_again(how, health):
    world, group = ph.World(), pygame.sprite.Group()
    hero = sprite((100, 0), group=group, hp=3)
    world.track(hero, ph.TargetSpec(team="us"), health=health)
    hero.kill()
    run(world, 1)
    if how == "restore":
        world.restore(world.save())
    elif how == "copy":
        world, hero, group = copy.deepcopy((world, hero, group))
    elif how == "bytes":
        world = ph.World.from_bytes(world.save().to_bytes({"h": hero}), names={"h": hero})
    group.add(hero)
    (hit,) = only(ph.Hit, shoot(world))
    assert (hit.target.source, hit.target.team) == (hero, "us")


def test_a_killed_sprite_that_the_game_has_dropped_is_freed():
    world, hero = ph.World(), sprite((100, 0), group=pygame.sprite.Group())
    world.track(hero)
    hero.kill()
    held, hero, _ = weakref.ref(hero), None, world.step(DT)
    gc.collect()
    assert held() is None


@pytest.mark.parametrize("kind", ["group", "function", "sprite", "body", "shape"])
def test_untrack_loses_locks_and_destroys_nothing(kind):
    world, enemy = ph.World(pymunk.Space()), sprite((300, 0), group=pygame.sprite.Group())
    things = {"group": [enemy], "function": lambda: [enemy], "sprite": enemy}
    thing = things.get(kind) or ball(world.space, (300, 0))[kind == "shape"]
    (world.track_group if kind in ("group", "function") else world.track)(thing)
    missile = world.fire((0, 0), 0)
    run(world, 0.1)
    world.untrack(thing), world.untrack(thing)
    assert [type(each) for each in run(world, 0.1)] == [ph.LockLost]
    assert missile.target is None and not world.targets and enemy.alive()


def test_a_killed_sprite_that_is_then_untracked_is_no_target_when_it_is_added_back():
    world, group = ph.World(), pygame.sprite.Group()
    hero = sprite((100, 0), group=group)
    world.track(hero)
    hero.kill()
    world.step(DT)
    world.untrack(hero)
    group.add(hero)
    assert not only(ph.Hit, shoot(world)) and not world.targets


def test_clear_ends_missiles_flares_and_salvos_in_silence():
    world, group = armed()
    pod = world.add_launcher((0, 0), ph.LauncherSpec(salvo=9, interval=0.1, cooldown=0))
    pod.fire(), world.add_flare((50, 50)), run(world, 0.25)
    world.fire((300, 0), 0, unguided(blast=ph.Blast(99))).destroy()
    world.clear()
    world.step(0)  # the events from before
    enemy = sprite((300, 0), group=group)
    assert all_events(world, 2) == [] and enemy.alive() and not world.snapshot().targets[1:]
    pod.fire()
    assert only(ph.Destroyed, run(world, 2))


def test_emptying_the_missile_group_removes_even_missiles_that_it_has_not_shown_yet():
    world, drawn = ph.World(), pygame.sprite.LayeredDirty()
    rockets = ph.view.MissileGroup(world, "missile", drawn)
    world.fire((0, 0), 0), rockets.update(), world.fire((0, 0), 1)
    assert len(drawn) == 1
    rockets.empty()
    assert not (world.missiles or rockets or drawn)


def test_five_hundred_levels_leave_nothing_behind():
    world, counts = ph.World(), []
    for level in range(500):
        enemies, walls = pygame.sprite.Group(), [pygame.Rect(0, 50, 99, 9)]
        sprite((100, 0), group=enemies)
        world.track_group(enemies), world.track_walls(walls), world.fire((0, 0), 0)
        world.step(DT)
        world.clear(), world.untrack(enemies), world.untrack(walls)
        if level in (99, 499):
            gc.collect()
            counts.append(len(gc.get_objects()))
    assert counts[1] - counts[0] < 200 and not sources(world) and not world.space.shapes


@pytest.mark.parametrize(("damage", "shown"), [(3, "97"), (0.5, "99.5")])
def test_whole_damage_leaves_a_whole_health_whole(damage, shown):
    world, hero, health = ph.World(), pygame.Rect(90, -10, 20, 20), [100]
    world.track(hero, on_hit=lambda _, hit: health.append(health[-1] - hit.amount))
    world.fire((0, 0), 0, ph.MissileSpec(damage=damage))
    world.advance(0.2), world.advance(0.2)
    assert str(health[-1]) == shown


@pytest.mark.parametrize("collection", [list, pygame.sprite.Group])
@pytest.mark.parametrize("way", ["group", "group with health", "walls", "walls that break"])
def test_a_sprite_that_on_hit_takes_out_scores_once(collection, way):
    enemy = pygame.sprite.Sprite()
    enemy.rect, enemy.hp = pygame.Rect(90, -10, 20, 20), 2
    world, enemies, wounds = ph.World(), collection([enemy]), []

    def on_hit(sprite, damage):
        wounds.append(damage.amount)
        if len(wounds) >= 2:
            enemies.remove(sprite)

    if way.startswith("group"):
        world.track_group(enemies, on_hit=on_hit, health="hp" if "health" in way else None)
    else:
        world.track_walls(enemies, ph.TargetSpec() if "break" in way else None, on_hit=on_hit)
    world.fire_many((0, 0), [0] * 5)
    assert sum(isinstance(event, ph.Hit) for event in world.advance(0.4)) == 5
    assert wounds == [1, 1]


def test_on_hit_hears_the_blow_that_makes_a_health_property_kill_its_sprite():
    class Mob(pygame.sprite.Sprite):
        rect = pygame.Rect(90, -10, 20, 20)
        hp = property(lambda self: len(self.groups()), lambda self, _: self.kill())

    world, mobs, wounds = ph.World(), pygame.sprite.Group(Mob()), []
    world.track_group(mobs, health="hp", on_hit=lambda _, damage: wounds.append(damage.amount))
    world.fire_many((0, 0), [0] * 2)
    world.advance(0.4)
    assert wounds == [1] and not mobs
