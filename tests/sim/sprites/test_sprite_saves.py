"""A save changes nothing about what happens to a sprite."""

import copy

import pygame
import pytest
from flying import DT, only, run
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
