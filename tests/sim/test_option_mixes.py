"""What must hold under any mix of options, phases and changes of spec."""

import dataclasses
import math
import random
from collections import Counter

import pytest
from first_games import described, some, weapon
from flying import DT
from hypothesis import given, settings
from hypothesis import strategies as st

import physics_homing as ph

ROOM = 0, 0, 700, 500


def mixed(chance, depth=2):
    options = some(
        chance,
        0.3,
        curl=[-3, 8],
        orbit=[40, 90],
        targeting=["owner", "owner", "weakest", "strongest", "oldest", "farthest", "random"],
        launch=[ph.Launch(speed_spread=0.5)],
        on_arrival=["explode"],
        navigate=[True],
        min_speed=[20],
        rehit=[0.05, 0.4],
        pierce=[5],
        on_expiry=["fizzle"],
    )
    if depth and chance.random() < 0.7:
        after, within = chance.choice([(0.2, None), (None, 150), (0.5, 80), (0, None)])
        options["then"] = ph.Then(mixed(chance, depth - 1), after, within)
    plain = dataclasses.replace(weapon(chance, False), shape_filter=None)
    if not isinstance(plain.steering, ph.CrossProduct | ph.Seek | ph.Face | ph.FixedTurn):
        plain = dataclasses.replace(plain, steering=ph.EasedTurn())
    if callable(plain.targeting):
        plain = dataclasses.replace(plain, targeting="spread")
    return dataclasses.replace(plain, **options)


def arena(seed):
    chance = random.Random(seed)
    world = ph.World(seed=seed, gravity=(0, chance.choice([0, 300])))
    world.bounds = chance.choice([None, (50, -99, 900, 450)])
    world.add_walls(ROOM, 1)
    world.add_box((300, 200, 330, 300))
    for number in range(5):
        spec = ph.TargetSpec(health=3, team=["red", "blue"][number % 2], respawn=ph.Respawn(0.2))
        target = world.add_target((100 + 120 * number, 100 + 300 * (number % 2)), spec)
        options = some(chance, 0.4, arc=[1], aim_tolerance=[0.3], turn_rate=[5], barrel=[25, 130])
        options |= some(
            chance, 0.3, magazine=[1, 3], reload_time=[0, 0.3], lock_time=[0.2], interval=[0.011]
        )
        gun = ph.LauncherSpec(missile=mixed(chance), automatic=True, salvo=2, fan=2, **options)
        launcher = world.add_launcher((0, 0), gun, mount=target)
        launcher.target = chance.choice([None, None, None, (350, 90)])
    return world


def play(world, seed, steps):
    events = []
    for _ in range(steps):
        chance = random.Random(f"{seed} {round(world.time / DT)}")
        if world.missiles and chance.random() < 0.2:
            chance.choice(list(world.missiles)).spec = mixed(chance)
        if world.targets and chance.random() < 0.1:
            chance.choice(list(world.launchers)).fire(list(world.targets)[:2])
        if chance.random() < 0.05:
            chance.choice(list(world.launchers)).reload()
        events += world.step(DT)
        for launcher in world.launchers:
            assert 0 <= launcher.progress <= 1 and 0 <= launcher.lock_progress <= 1
            assert 0 <= (launcher.loaded or 0) <= (launcher.spec.magazine or 0)
        for missile in world.missiles:
            x, y = missile.position
            assert 0 < x < ROOM[2] and 0 < y < ROOM[3] and math.isfinite(missile.angle)
    return events


@pytest.mark.slow
@settings(max_examples=40)
@given(st.integers(0, 10**6))
def test_each_missile_ends_once_and_none_leaves_the_room(seed):
    world = arena(seed)
    events = play(world, seed, 90)
    for launcher in list(world.launchers):
        launcher.remove()
    while world.missiles:
        events += world.step(DT)
        assert world.time < 9
    exploded = Counter(
        e.missile.serial for e in events if isinstance(e, ph.Explosion) and e.missile
    )
    caught = Counter(e.missile.serial for e in events if isinstance(e, ph.Caught))
    expired = Counter(e.missile.serial for e in events if isinstance(e, ph.Expired))
    assert (exploded | expired) + caught == Counter(range(world.fired))
    assert len(world.space.shapes) == len(world.walls) + len(world.targets)


@pytest.mark.slow
@settings(max_examples=30)
@given(st.integers(0, 10**6), st.integers(1, 70))
def test_a_restore_and_a_load_are_exact(seed, saved_at):
    def rest(world):
        return [described(event) for event in play(world, seed, 35)], world.save().digest

    world = arena(seed)
    play(world, seed, saved_at)
    saved = world.save()
    expected = rest(world)
    world.restore(saved)
    assert rest(world) == rest(ph.World.from_bytes(saved.to_bytes())) == expected
