"""Shared by the tests of games of sprites."""

import pygame

import physics_homing as ph


def sprite(centre, size=(20, 20), group=None, **attributes):
    thing = pygame.sprite.Sprite(*[group] if group is not None else [])
    thing.rect = pygame.Rect((0, 0), size)
    thing.rect.center = centre
    for name, value in attributes.items():
        setattr(thing, name, value)
    return thing


def armed(*arguments, **options):
    """A world, and the empty Group that it tracks."""
    world, group = ph.World(seed=1), pygame.sprite.Group()
    world.track_group(group, *arguments, **options)
    return world, group


def sources(world):
    return [target.source for target in world.targets]
