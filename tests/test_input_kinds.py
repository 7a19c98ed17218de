"""Numpy numbers, Vector2, subclasses and home-made rects do what plain values do, in both builds.

Compiled code checks types at run time, so each value must be converted before it gets there.
"""

import collections
import dataclasses
import enum
import inspect
import types
from unittest import mock

import first_games
import numpy as np
import pygame
import pymunk
import pytest
from first_games import Game, described
from flying import DT, ball, names, only, run

import physics_homing as ph
from physics_homing.testing import Stage


class Area(tuple):
    """Marks (left, top, right, bottom)."""


def subclass(value):
    return type("Own", (type(value),), {})(value)


def sides(area, **more):
    return {"left": area[0], "top": area[1]} | more


def size(area):
    return sides(area, width=area[2] - area[0], height=area[3] - area[1])


Box = collections.namedtuple("Box", "left top width height")
KINDS = {
    "numpy": {
        float: np.float32,
        int: np.int32,
        bool: np.bool_,
        str: np.str_,
        tuple: np.array,
        Area: np.array,
    },
    "wide numpy": {float: np.float64, int: np.uint64, tuple: lambda p: tuple(map(np.float64, p))},
    "pygame": {tuple: pygame.Vector2, Area: lambda area: pygame.Rect(*size(area).values())},
    "subclasses": {float: subclass, int: subclass, str: subclass, tuple: subclass, Area: tuple},
    "enums and lists": {
        int: lambda n: enum.IntEnum("Number", {"N": n}).N,
        str: lambda text: enum.StrEnum("Text", {"T": text}).T,
        tuple: list,
        Area: lambda area: pymunk.BB(*area),
    },
    "rects with a size": {Area: lambda area: types.SimpleNamespace(**size(area))},
    "named tuples": {tuple: lambda pair: pymunk.Vec2d(*pair), Area: lambda a: Box(**size(a))},
    "rects with edges": {
        Area: lambda a: types.SimpleNamespace(**sides(a, right=a[2], bottom=a[3]))
    },
}


class Sender:
    """Converts every value on its way to the library, and notes what it was sent through."""

    def __init__(self, kind):
        self.kind, self.used = kind, set()

    def convert(self, value):
        if type(value) is list:
            return [self.convert(each) for each in value]
        if type(value) is pymunk.ShapeFilter:
            return pymunk.ShapeFilter(*map(self.convert, value))
        return self.kind.get(type(value), lambda same: same)(value)

    def __call__(self, function, *arguments, **options):
        given = inspect.signature(function).bind(*arguments, **options).arguments
        self.used |= {f"{function.__qualname__}.{name}" for name in given}
        options = {name: self.convert(value) for name, value in options.items()}
        return function(*map(self.convert, arguments), **options)

    def set(self, thing, **values):
        for name, value in values.items():
            self.used.add(f"{type(thing).__name__}.{name}")
            setattr(thing, name, self.convert(value))

    def spec(self, cls, **values):
        """With every field given: a default goes in as this kind too, rounded to suit float32."""
        for field in dataclasses.fields(cls):
            if type(field.default) in (float, int, bool, str):
                exact = type(field.default) is not float
                values.setdefault(
                    field.name, field.default if exact else field.default * 8 // 1 / 8
                )
        return self(cls, **values)


def weapons(send):
    spec, rules = send.spec, (ph.CrossProduct, ph.FixedTurn, ph.EasedTurn, ph.Seek)
    child = spec(ph.MissileSpec, steering=ph.Face(), drive="kinematic")

    def rule(one):
        return send.convert(float(round(4 * one.error))), send.convert(256.0)

    rule.turn_limit, rule.needs_target = send.convert(8.0), send.convert(False)
    full = spec(
        ph.MissileSpec,
        blast=spec(ph.Blast, impulse=8.0, occluded=True),
        split=spec(ph.Split, missile=child, after=1.0),
        then=spec(ph.Then, missile=child, after=2.0, within=8.0),
        launch=spec(ph.Launch, speed=64.0, inherit=1.0),
        weave=spec(ph.Weave),
        seeker=spec(ph.Seeker, range=2048.0, keep_cone=3.0, line_of_sight=True),
        thrust=spec(ph.Thrust),
        solid=spec(ph.Solid, elasticity=1.0, friction=1.0),
        shape_filter=pymunk.ShapeFilter(9, 1, 255),
        targeting=lambda missile, target: send.convert(float(target.serial)),
        **{"team": "red", "fuel": 4.0, "health": 2.0, "orbit": 8.0, "rehit": 1.0, "lead": 1.0},
        **{"min_speed": 32.0, "navigate": True, "drive": "thrust"},
    )
    own = spec(ph.MissileSpec, steering=ph.per_missile(rule), team=3, bounces=2)
    return [full, own, *(spec(ph.MissileSpec, steering=spec(each)) for each in rules)]


def populate(send, world, marker):
    spec, area = send.spec, Area((64, 64, 512, 384))
    motions = [
        spec(ph.Drift, speed=32.0),
        spec(ph.Circling, center=(256, 256)),
        spec(ph.Waypoints, points=[(64, 64), (512, 64)]),
        spec(ph.Follow, leader=(128, 256)),
        spec(ph.Follow, leader=marker),
        spec(ph.Flee),
    ]
    comeback = spec(ph.Respawn, area=area)
    for number, motion in enumerate(motions):
        prey = spec(ph.TargetSpec, motion=motion, respawn=comeback, team="blue", health=2.0)
        send(world.add_target, (128 + 64 * number, 128), prey, velocity=(8, 0))
    send(world.add_flare, (32, 400), spec(ph.FlareSpec, team=4), velocity=(8, 0))
    send(world.add_wall, (300, 300), (300, 400), 4.0)
    send(world.add_walls, Area((0, 0, 640, 480)), 16.0)
    send(world.add_box, Area((400, 400, 416, 432)))
    rect = send.convert(Area((500, 200, 524, 216)))
    rect = rect if hasattr(rect, "left") else send.convert([500, 200, 24, 16])
    walker, member = (types.SimpleNamespace(rect=rect, hp=send.convert(3)) for _ in range(2))
    send(world.track, walker, ph.TargetSpec(), "rect", health="hp", kill=False, on_hit=None)
    send(world.track_group, [member], ph.TargetSpec(), "rect", health="hp", kill=False, on_hit=None)
    wall = send.convert(Area((100, 440, 124, 456)))
    wall = wall if hasattr(wall, "left") else send.convert([100, 440, 24, 16])
    send(world.track_walls, [types.SimpleNamespace(rect=wall)], None, "rect", on_hit=None)
    world.track(lambda: send.convert((560, 400)))


def whole_game(send):
    marker, (full, own, *others) = send(ph.Marker, (200, 300)), weapons(send)
    options = {"seed": 3, "gravity": (0, 8), "wrap": (1024, 1024), "timestep": 1 / 64}
    options |= {"collision_type": 7, "shape_filter": pymunk.ShapeFilter(0, 1, 255)}
    world = send(ph.World, None, bounds=Area((0, 0, 700, 500)), **options)
    populate(send, world, marker)
    send(world.shift, (2, 4))
    first, wall, seen = world.targets[0], world.walls[0], []
    world.on_contact(lambda contact: send.convert("bounce") if contact.missile.serial % 2 else None)
    world.on_damage(lambda damage: send.convert(1.0))
    aiming = {"turn_rate": 2.0, "arc": 3.0, "aim_tolerance": 1.0}
    gun = send.spec(ph.LauncherSpec, missile=own, ammo=9, magazine=4, salvo=2, **aiming)
    launcher = send(world.add_launcher, (8, 0), gun, angle=0.5, mount=first)
    send.set(launcher, spec=gun, angle=0.25, ammo=8, target=(64, 64), aim=(64, 400))
    send(launcher.fire, [(300, 64)])
    extras = {"owner": first, "ignore": [wall], "data": None}
    missile = send(world.fire, (32, 200), 0.5, full, target=(600, 300), **extras)
    send.set(missile, spec=full, time_scale=2.0, target=(600, 200))
    send(missile.redirect, angle=0.25, position=(40, 200), owner=first, team="green")
    send(missile.damage, 0.5)
    for spec in (full, *others):
        send(world.fire_many, [(32, 32), (32, 64)], [0.0, 1.0], spec, target=None, **extras)
    send.set(world.targets[1], health=4.0, team=5, hidden=True)
    send(first.damage, 0.5, missile)
    send.set(marker, position=(220, 300))
    send.set(world, bounds=Area((0, 0, 704, 512)))
    seen.append(send(world.can_lock, (32, 32), 0.5, own, target=first, owner=None).serial)
    seen.append(send(world.route, (250, 350), (350, 350), full))
    stage = Stage(world)
    send(stage.shoot, world.targets[-1], own, angle=0.5, gap=8.0, owner=None, data=None)
    events = send(stage.run, 0.25) + send(world.step, 1 / 64)
    send(stage.run_until, ph.Hit, 4.0)
    send(world.before_step, 1 / 64)
    world.space.step(1 / 64)
    events += world.after_step()
    for _ in range(6):
        events += send(world.advance, 0.5, None)
    seen.append(send(world.snapshot, 0.5).target_positions.tolist())
    return [described(event) for event in events], seen


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_game_is_the_same_with_each_kind_of_value(kind):
    expected = whole_game(Sender({}))
    assert {"Hit", "Destroyed", "Respawned", "Bounced"} <= {row[0] for row in expected[0]}
    assert whole_game(Sender(KINDS[kind])) == expected


# These take no number, text, pair or rect.
ONLY_OBJECTS = {"on", "off", "on_contact", "off_contact", "on_damage", "off_damage"}
ONLY_OBJECTS |= {"find", "incoming", "untrack", "restore", "from_bytes"}


def test_that_game_uses_every_argument_attribute_and_spec_field():
    send, wanted = Sender({}), set()
    whole_game(send)
    classes = [each for each in map(vars(ph).get, ph.__all__) if isinstance(each, type)]
    specs = [cls for cls in classes if cls.__module__.split(".")[1] in ("specs", "steering")]
    for cls in {*specs, ph.World} - {ph.Pursuit, ph.RuleError}:
        wanted |= {f"{cls.__name__}.{name}" for name in inspect.signature(cls).parameters}
    for cls in (ph.World, ph.Missile, ph.Target, ph.Launcher, ph.Marker):
        for name, member in vars(cls).items():
            if getattr(member, "fset", None):
                wanted.add(f"{cls.__name__}.{name}")
            elif inspect.isfunction(member) and name[0] != "_" and name not in ONLY_OBJECTS:
                arguments = list(inspect.signature(member).parameters)[1:]
                wanted |= {f"{cls.__name__}.{name}.{each}" for each in arguments}
    assert wanted - send.used == set()


def with_vector2(cls):
    """A subclass in which every property that gives a Vec2d gives a pygame.Vector2."""

    def converted(value):
        return pygame.Vector2(value) if type(value) is pymunk.Vec2d else value

    def wrapped(old):
        def put(self, value):
            old.fset(self, tuple(value) if type(value) is pygame.Vector2 else value)

        return property(lambda self: converted(old.fget(self)), put)

    found = inspect.getmembers(cls, lambda member: isinstance(member, property))
    return type(cls.__name__, (cls,), {name: wrapped(old) for name, old in found})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_subclasses_whose_vectors_are_pygames_play_the_same_game(seed, monkeypatch):
    def play():
        game = Game(seed)
        start, saved = game.play(50), game.world.save()
        game.play(5)
        game.world.restore(saved)
        things = [game.marker, *game.bodies]
        asked = [(len(game.world.incoming(it)), game.world.route((9, 9), it)) for it in things]
        return start, asked, Game(seed, saved.to_bytes(game.names)).play(30), game.play(50)

    expected = play()
    own = {
        name: with_vector2(vars(pymunk)[name]) for name in ("Body", "Circle", "Segment", "Space")
    }
    monkeypatch.setattr(first_games, "pymunk", types.SimpleNamespace(**vars(pymunk) | own))
    monkeypatch.setattr(ph, "Marker", with_vector2(ph.Marker))
    monkeypatch.setattr(first_games, "described", described_by_name)
    assert play() == expected


def described_by_name(event):
    with mock.patch.object(first_games, "pymunk", pymunk):
        return described(event)


def test_numpy_integers_serve_in_a_handlers_key_and_in_a_shape():
    space, heard = pymunk.Space(), []
    _, shape = ball(space, (100, 0), body_type=pymunk.Body.STATIC)
    shape.collision_type, shape.filter = np.int64(2), pymunk.ShapeFilter(*np.array([1, 2, 3]))
    world = ph.World(space, collision_type=np.int64(7))
    space.on_collision(np.int64(7), np.int64(2), begin=lambda *_: heard.append("pair"))
    space.on_collision(np.int32(2), None, begin=lambda *_: heard.append("wildcard"))
    world.fire((0, 0), 0)
    assert names(run(world, 1)) == ["Hit", "Explosion"]
    assert sorted(heard) == ["pair", "wildcard"]


class StaticAlive:
    rect, living = (290, -10, 20, 20), True

    @staticmethod
    def alive():
        return StaticAlive.living


def test_a_sprites_alive_may_be_static_or_patched(monkeypatch):
    world, patched = ph.World(), pygame.sprite.Sprite(pygame.sprite.Group())
    patched.rect = pygame.Rect(0, 0, 9, 9)
    world.track(StaticAlive()), world.track(patched)
    world.step(DT)
    assert len(world.targets) == 2
    monkeypatch.setattr(StaticAlive, "living", False)
    with mock.patch.object(patched, "alive", return_value=False):
        world.step(DT)
    assert len(world.targets) == 0


def test_a_mock_of_a_function_serves_as_a_rule():
    world, rule = ph.World(), mock.Mock(spec=lambda pursuit: 0, return_value=np.zeros(1))
    world.add_target((100, 0))
    world.fire((0, 0), 0, ph.MissileSpec(steering=rule))
    assert only(ph.Hit, run(world, 1))
    assert rule.call_args_list[0].args[0].distance == pytest.approx([100])
