"""A save changes nothing about what happens to a sprite."""

import copy

import pygame
import pytest
from flying import DT, only, path, run
from pygame_sprites import armed, sprite

import physics_homing as ph


def test_a_pooled_sprite_that_dies_as_it_joins_is_destroyed_again_after_a_restore():
    (world, group), pooled = armed(health="hp"), sprite((0, 0), hp=0)
    saved = world.save()
    for _ in range(2):
        group.add(pooled)
        assert len(only(ph.Destroyed, run(world, 0.1))) == 1
        world.restore(saved)


def test_a_sprite_that_was_put_back_while_it_waits_to_respawn_stays_back_after_a_load():
    world, group = armed(ph.TargetSpec(respawn=ph.Respawn(1)))
    enemy = sprite((0, 0), group=group)
    world.find(enemy).destroy()
    world.step(DT)
    group.add(enemy)
    names = {"group": group, "enemy": enemy}
    loaded = ph.World.from_bytes(world.save().to_bytes(names), names=names)
    assert enemy in group and loaded.save().digest == world.save().digest


def test_a_world_whose_sprites_have_masks_and_images_can_be_copied():
    world, group = armed(hitbox="mask")
    mask = pygame.mask.Mask((20, 20), fill=True)
    enemy = sprite((100, 0), group=group, mask=mask, image=pygame.Surface((20, 20)))
    world.fire((0, 0), 0)
    twin = copy.deepcopy(world)
    (hit,) = only(ph.Hit, run(twin, 1))
    assert hit.target.source.mask is not mask and enemy.alive() and not hit.target.source.alive()


@pytest.mark.parametrize("ask", [lambda world: world.space, lambda world: world.save()])
def test_asking_for_the_space_or_a_save_changes_no_hit(ask):
    def hits(ask):
        world, group = armed(ph.TargetSpec(health=3))
        walkers, found = [sprite((300, 40 * n), group=group) for n in range(5)], []
        for frame in range(150):
            for number, walker in enumerate(walkers):
                walker.rect.x -= number
            if frame % 10 == 0:
                world.fire((0, frame), 0, ph.MissileSpec(lead=1, pierce=1, blast=ph.Blast(30)))
            if frame == 40:
                ask(world)
            found += [(hit.time, *hit.point) for hit in only(ph.Hit, world.step(DT))]
        return found

    assert hits(ask) == hits(id) != []


@pytest.mark.parametrize("how", ["copy", "bytes"])
def test_an_untracked_sprite_is_still_a_lost_target_and_no_stranger_after_a_save(how):
    world, enemy = ph.World(), sprite((300, 0))
    world.track(enemy, ph.TargetSpec(team="them"))
    world.untrack(enemy)
    if how == "copy":
        world, enemy = copy.deepcopy((world, enemy))
    else:
        names = {"enemy": enemy}
        world = ph.World.from_bytes(world.save().to_bytes(names), names=names)
    assert world.fire((0, 0), 0, owner=enemy).team == "them"
    missile = world.fire((0, 0), 0, target=enemy)
    assert [lost.missile for lost in only(ph.LockLost, run(world, 0.1))] == [missile]


def test_a_sprites_first_small_move_after_a_load_is_not_taken_for_a_jump():
    """A move is small or not by the sprite's size, which must be known from the start."""
    world, enemy = ph.World(seed=1), sprite((300, 0), (40, 40))
    world.track(enemy)
    world.fire((0, 0), 0, ph.MissileSpec(lead=1))
    run(world, 0.1)
    names = {"enemy": enemy}
    loaded = ph.World.from_bytes(world.save().to_bytes(names), names=names)
    enemy.rect.y += 3
    world.step(DT), loaded.step(DT)
    assert loaded.find(enemy).velocity == world.find(enemy).velocity != (0, 0)
    assert path(loaded, loaded.missiles[0], 0.5) == path(world, world.missiles[0], 0.5)


def test_a_save_does_not_depend_on_the_order_in_which_a_dead_sprite_listed_its_groups():
    """A pygame Sprite may keep its groups in a set, whose order differs between two peers."""

    class Enemy:
        def __init__(self, groups):
            self.rect, self.lists = pygame.Rect(0, 0, 20, 20), groups
            for group in groups:
                group.append(self)

        def groups(self):
            return [group for group in self.lists if self in group]

        def kill(self):
            for group in self.groups():
                group.remove(self)

    def saved(*order):
        world, names = ph.World(seed=1), {"drawn": [], "solid": []}
        enemy = names["enemy"] = Enemy([names[each] for each in order])
        world.track(enemy, ph.TargetSpec(respawn=ph.Respawn(1))).destroy()
        world.step(DT)
        assert not enemy.groups()
        return world.save().digest, world.save().to_bytes(names)

    assert saved("drawn", "solid") == saved("solid", "drawn")
