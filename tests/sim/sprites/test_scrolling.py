"""With `shift`, a game that scrolls has the flights of one that does not."""

import copy
import math
import types

import numpy as np
import pygame
import pytest
from flying import DT, only, run, unguided
from pygame_sprites import sprite

import physics_homing as ph

TOUGH = ph.TargetSpec(health=math.inf)
SHOTS = {
    "straight": (unguided(), None),
    "lead": (ph.MissileSpec(lead=1), None),
    "curved": (ph.MissileSpec(lead=1, predict="curved", drive="thrust"), None),
    "routed": (ph.weapons.PATHFINDER, None),
    "at a point": (ph.MissileSpec(on_arrival="explode"), (100, 150)),
    "bouncing": (unguided(bounces=3, curl=0.8), None),
    "boomerang": (unguided(then=ph.Then(ph.MissileSpec(targeting="owner"), after=0.3)), None),
}


class Game:
    def __init__(self, name, scroll):
        self.world, self.scroll, self.frames = ph.World(seed=1), scroll, 0
        self.enemies = [sprite((400, 0))]
        self.walls = [pygame.Rect(-200, 200, 900, 16), pygame.Rect(-99, -300, 50, 9)]
        self.walls += [pygame.Rect(200, -90, 16, 200)] * (name == "routed")
        self.world.track_group(self.enemies, TOUGH), self.world.track_walls(self.walls)
        self.world.add_wall((300, -200), (300, -60)), self.world.add_box((520, -50, 540, 200))
        for motion in (
            ph.Circling((0, -700)),
            ph.Waypoints([(0, -800), (50, -800)]),
            ph.Follow((9, -900)),
        ):
            respawn = ph.Respawn(0.2, (0, -760, 50, -750))
            self.world.add_target((0, -750), ph.TargetSpec(motion=motion, respawn=respawn))
        self.world.targets[1].destroy()
        spec, target = SHOTS[name]
        self.world.fire((0, 0), 0, spec, target=target)
        self.world.add_launcher((0, 50), ph.LauncherSpec(missile=spec, automatic=True, cooldown=1))

    def play(self, frames):
        """The places of all things in each frame, less the scroll, and the times of explosions."""
        places, times = [], []
        for _ in range(frames):
            self.walls[1].x += 1
            for rect in [*self.walls, self.enemies[0].rect]:
                rect.move_ip(self.scroll)
            self.world.shift(self.scroll)
            times += [each.time for each in only(ph.Explosion, self.world.advance(DT))]
            self.frames += 1
            for thing in [*self.world.missiles, *self.world.targets]:
                places.append(np.subtract(thing.position, np.multiply(self.scroll, self.frames)))
        return np.array(places), times


@pytest.mark.parametrize("name", SHOTS)
def test_the_flights_are_those_of_a_game_that_does_not_scroll(name):
    (still, booms), (scrolled, same) = (Game(name, way).play(200) for way in ((0, 0), (-3, 1)))
    assert same == booms and scrolled == pytest.approx(still, abs=1e-3)


@pytest.mark.parametrize("how", ["restore", "copy", "bytes"])
def test_a_scrolled_world_goes_on_alike_after_a_save(how):
    game = Game("routed", (-3, 1))
    game.play(40)
    saved, twin = game.world.save(), copy.deepcopy(game)
    data = saved.to_bytes({"enemies": game.enemies, "walls": game.walls})
    game.play(90)
    expected = game.world.save().digest
    if how == "restore":
        game.world.restore(saved)
        for rect, old in zip(game.walls, twin.walls, strict=True):
            rect.update(old)
        game.enemies[0].rect, twin = twin.enemies[0].rect, game
    elif how == "bytes":
        twin.world = ph.World.from_bytes(data, names={"enemies": twin.enemies, "walls": twin.walls})
    twin.play(90)
    assert twin.world.save().digest == expected


def test_a_drone_keeps_its_orbit_round_an_owner_that_scrolls():
    def arms(scroll):
        world, hero, found = ph.World(seed=1), sprite((0, 0)), []
        world.track(hero)
        drone = world.fire((0, 0), 0, ph.MissileSpec(targeting="owner", orbit=60), owner=hero)
        for _ in range(120):
            hero.rect.move_ip(scroll)
            world.shift(scroll), world.step(DT)
            found.append(drone.position - hero.rect.center)
        return np.array(found)

    scrolled = arms((-3, 1))
    assert scrolled == pytest.approx(arms((0, 0)), abs=1e-3)
    assert math.hypot(*scrolled[-1]) == pytest.approx(60, abs=5)


def test_a_wall_that_scrolled_in_a_wrapping_arena_is_the_same_after_a_restore():
    def ending():
        (hit,) = only(ph.Hit, run(world, 1))
        return hit.point, world.save().digest

    world, wall = ph.World(wrap=(800, 600), seed=1), pygame.Rect(300, 50, 20, 100)
    world.track_walls([wall])
    world.step(DT)
    wall.move_ip(-30, 0)
    world.shift((-30, 0))
    world.fire((100, 100), 0, unguided())
    world.step(DT)
    saved, expected = world.save(), ending()
    world.restore(saved)
    assert ending() == expected and expected[0] == pytest.approx((270, 100))


def test_a_level_that_has_only_scrolled_is_not_fitted_again():
    game = Game("routed", (-3, 1))
    floor = min(game.world.space.shapes, key=lambda shape: shape.bb.left)
    corners = floor.get_vertices()
    game.play(30)
    assert floor.get_vertices() == corners and floor.bb.left == -200 - 90


def test_trails_explosions_and_drawn_walls_scroll_too():
    def picture(scroll):
        world, screen = ph.World(seed=1), pygame.Surface((400, 200))
        effects, renderer = ph.view.Effects(world), ph.view.Renderer(world)
        world.add_box((200, 0, 220, 60))
        world.fire_many([(100, 30), (100, 100)], 0, unguided())
        for frame in range(1, 26):
            screen.fill(0)
            world.shift((scroll, 0)), world.advance(DT), effects.update(DT)
            for each in renderer, effects:
                each.draw(screen, ph.view.Camera((scroll * frame, 0)))
        return pygame.surfarray.array3d(screen).astype(int)

    assert np.abs(picture(-3) - picture(0)).sum() < picture(0).sum() / 50


@pytest.mark.parametrize("offset", [(-3, 0), (-0.5, 0)])
@pytest.mark.parametrize("kind", [pygame.Rect, list])
def test_a_wall_that_does_not_scroll_stays_where_its_rect_is(kind, offset):
    world = ph.World()
    world.track_walls([types.SimpleNamespace(rect=kind((200, -50, 20, 100)))])
    for _ in range(20):
        world.shift(offset)
        world.advance(1 / 60)
    world.fire((100, 0), 0)
    (hit,) = (event for event in world.advance(0.5) if isinstance(event, ph.Hit))
    assert hit.point.x == pytest.approx(200)
