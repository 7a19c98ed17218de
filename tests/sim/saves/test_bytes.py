"""Run this file as a program to write a sample of a new format version."""

import contextlib
import hashlib
import json
import random
import struct
import subprocess
import sys
import zlib
from pathlib import Path

import pymunk
import pytest
from busy_world import busy_world, names_for, play
from flying import DT, ball, only, run

import physics_homing as ph
from physics_homing.sim.saves import container

SAMPLE = Path(__file__).parent / "data" / "world-format-1.bin"


def saved_bytes(steps=62):
    world, names = busy_world()
    play(world, steps)
    world.missiles[0].destroy()  # leaves an undelivered event, and a blast that has yet to land
    return world, world.save().to_bytes(names)


def loaded(data, space=None):
    return ph.World.from_bytes(data, space, names_for(ph.Marker((0, 0))))


@pytest.mark.parametrize("steps", [5, 62, 150])
def test_a_loaded_world_goes_on_as_the_original_does(steps):
    world, data = saved_bytes(steps)
    twin = loaded(data)
    assert twin.save().digest == world.save().digest
    for things in ("missiles", "targets", "launchers"):
        assert [t.data for t in getattr(twin, things)] == [t.data for t in getattr(world, things)]
    assert [m.launcher and m.launcher.data for m in twin.missiles] == [
        m.launcher and m.launcher.data for m in world.missiles
    ]
    assert play(twin, 120) == play(world, 120)
    assert twin.save().digest == world.save().digest


def test_another_process_goes_on_in_the_same_way(tmp_path):
    world, data = saved_bytes()
    (tmp_path / "save").write_bytes(data)
    program = f"""
import physics_homing as ph, busy_world as b
data = open({str(tmp_path / "save")!r}, "rb").read()
world = ph.World.from_bytes(data, names=b.names_for(ph.Marker((0, 0))))
b.play(world, 60)
print(world.save().digest)"""
    tests = Path(__file__).parents[2]
    printed = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=tests)
    play(world, 60)
    assert printed.strip() == world.save().digest


def test_the_sample_of_format_1_opens_whole():
    world = loaded(SAMPLE.read_bytes())
    stored = container.unpack(SAMPLE.read_bytes())[1]
    assert (world.time, world.seed, len(world.walls)) == (pytest.approx(62 * DT), 1, 6)
    assert [m.serial for m in world.missiles] == stored["missiles"]["serial"] != []
    assert [m.position.x for m in world.missiles] == stored["missiles"]["pose"][::9]
    assert [launcher.data for launcher in world.launchers][:2] == ["gun 0", "gun 1"]
    assert world.targets[0].data["tags"] == ["a", None, 1.5]
    assert len(only(ph.Hit, run(world, 2))) > 10


@pytest.mark.parametrize("number", range(2, container.VERSION + 1))
def test_the_samples_of_later_formats_open_whole(number):
    data = SAMPLE.with_name(f"world-format-{number}.bin").read_bytes()
    world, (version, stored) = loaded(data), container.unpack(data)
    assert (version, world.time, len(world.walls)) == (number, pytest.approx(62 * DT), 6)
    assert [[m.serial, m.position.x] for m in world.missiles] == [
        [row["serial"], row["pose"][0]] for row in stored["missiles"]
    ]
    assert world.targets[0].data["tags"] == ["a", None, 1.5]
    assert len(only(ph.Hit, run(world, 2))) > 10


def game():
    space = pymunk.Space()
    space.add(pymunk.Segment(space.static_body, (500, -900), (500, 900), 4))
    (player, _), (enemy, eye) = ball(space, (0, 0)), ball(space, (0, 0))
    return space, {"player": player, "enemy": enemy, "eye": eye, "tag": object()}


def test_the_games_bodies_and_objects_are_found_by_name():
    space, names = game()
    names["enemy"].position, names["enemy"].velocity = (300, 80), (0, -30)
    world = ph.World(space, seed=1)
    world.track(names["enemy"]).data = [names["tag"]]
    world.add_launcher((0, 0), ph.LauncherSpec(automatic=True, ammo=2), mount=names["player"])
    world.fire(
        (0, 90), 0, target=names["eye"], owner=names["player"], ignore=list(space.shapes)[:1]
    )
    run(world, 0.1)
    other_space, others = game()
    twin = ph.World.from_bytes(world.save().to_bytes(names), other_space, others)
    assert (twin.targets[0].body, twin.targets[0].data) == (others["enemy"], [others["tag"]])
    assert twin.missiles[0].target is others["eye"]
    assert twin.save().digest == world.save().digest
    assert play(twin, 90) == play(world, 90)


@pytest.mark.parametrize("missing", ["wobble", "cursor"])
def test_a_missing_name_is_named_when_writing_and_when_reading(missing):
    world, names = busy_world()
    data, space = world.save().to_bytes(names), pymunk.Space()
    del names[missing]
    with pytest.raises(ValueError, match=r"no entry for .*(wobble|Marker)"):
        world.save().to_bytes(names)
    with pytest.raises(ValueError, match=f"no entry '{missing}'"):
        ph.World.from_bytes(data, space, names)
    assert not (space.bodies or space.shapes)
    assert ph.World(space).collision_type == world.collision_type


def repacked(text, version=1, length=None):
    data = struct.pack("<8sIQ", b"PHWORLD\n", version, length or len(text)) + zlib.compress(text)
    return data + hashlib.sha256(data).digest()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: b"", "truncated"),
        (lambda data: data[:30], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:99] + bytes([data[99] ^ 1]) + data[100:], "damaged"),
        (lambda data: b"\x80\x04" + data, "not a saved world"),
        (lambda data: repacked(b"{}", version=container.VERSION + 1), "upgrade"),
        (lambda data: repacked(b"{}", length=2**40), "too large"),
        (lambda data: repacked(b" " * 10**6, length=10), "damaged"),
        (lambda data: repacked(b"[" * 10**5), "damaged"),
        (lambda data: repacked(b"[]"), "damaged"),
        (lambda data: repacked(b"[" + b"[]," * 2**23 + b"0]"), "too large"),
    ],
)
def test_bad_bytes_are_refused(spoil, message):
    space = pymunk.Space()
    with pytest.raises(ValueError, match=message):
        loaded(spoil(SAMPLE.read_bytes()), space)
    assert not (space.bodies or space.shapes)


def mutate(document, chance):
    """Change one value, chosen so that a long list is no likelier than a short one."""
    parent, key = document, chance.choice(list(document))
    while isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.93:
        parent = parent[key]
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    wrong = [
        None,
        -1,
        0,
        1,
        2,
        5,
        7,
        10**30,
        0.5,
        -1e300,
        float("nan"),
        float("inf"),
        "x",
        [],
        {},
        True,
    ]
    if chance.random() < 0.15:
        del parent[key]
    else:
        parent[key] = chance.choice(wrong)


@pytest.mark.slow
@pytest.mark.parametrize("version", [1, 2])
def test_a_mutated_document_is_refused_or_gives_a_world_that_runs(version):
    sample = SAMPLE.with_name(f"world-format-{version}.bin")
    text, refused = json.dumps(container.unpack(sample.read_bytes())[1]), 0
    for seed in range(250):
        document, space = json.loads(text), pymunk.Space()
        mutate(document, random.Random(seed))
        try:
            world = loaded(
                repacked(json.dumps(document).encode(), version), space if seed % 2 else None
            )
        except ValueError:
            refused += 1
            assert not (space.bodies or space.shapes)
            continue
        with contextlib.suppress(ph.RuleError):
            run(world, 3 * DT)
        world.close()
    assert 100 < refused < 240


if __name__ == "__main__":
    SAMPLE.parent.mkdir(exist_ok=True)
    SAMPLE.with_name(f"world-format-{container.VERSION}.bin").write_bytes(saved_bytes()[1])
