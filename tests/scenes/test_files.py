import dataclasses
import math
import re
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph
from physics_homing.scenes import (
    FileFormatError,
    SceneSpec,
    SceneTarget,
    list_scenes,
    load_scene,
    load_weapon,
    save_scene,
    save_weapon,
)

SCENE = """format = 1
title = "Château"  # déjà vu
[[targets]]
name = "élan"
count = 2
motion = { kind = "drift" }
[[launchers]]
mount = "élan"
missile = { speed = 250.0, drive = "thrust", steering = { rule = "fixed_turn" } }
"""


@pytest.fixture
def file(tmp_path):
    def write(content):
        path = tmp_path / "scène à moi.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


AS_SAVED = {
    "bom": SCENE.encode("utf-8-sig"),
    "crlf": SCENE.replace("\n", "\r\n"),
    "cr": SCENE.replace("\n", "\r"),
    "notepad unicode": SCENE.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 big": ("\ufeff" + SCENE).encode("utf-16-be"),
    "utf-16 unmarked": SCENE.encode("utf-16-le"),
    "utf-32": SCENE.encode("utf-32"),
    "notepad ansi": SCENE.encode("cp1252"),
    "loose accents": SCENE.replace("élan", unicodedata.normalize("NFD", "élan"), 1),
    "whole for float": SCENE.replace("250.0", "250"),
    "float for whole": SCENE.replace("count = 2", "count = 2.0"),
    "letter case": SCENE.replace("thrust", "THRUST").replace("fixed_turn", "FixedTurn"),
    "no-break spaces": SCENE.replace(" = ", "\u00a0=\u00a0"),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_file_loads_the_same_however_it_was_saved(file, form):
    plain = load_scene(file(SCENE))
    assert (plain.title, plain.launchers[0].missile.speed) == ("Château", 250)
    assert load_scene(file(AS_SAVED[form])) == plain


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sped = 3", "sped is not a known key. Did you mean 'speed'?"),
        ("Speed = 3", "Did you mean 'speed'?"),
        ("zzz = 3", "Known here: speed, steering"),
        ("speed = -1", "speed must be a number from 0 to 1e+09 px/s, not -1"),
        ("speed = nan", "speed must be a number from 0"),
        ("speed = true", "speed must be a number from 0"),
        ("speed = 1" + "0" * 400, "speed must be a number from 0"),
        ('speed = "300"', "without quotes"),
        ("speed = 1,5", "with no comma"),
        ("drive = \u201cthrust\u201d", "straight quotes"),
        ('drive = "trust"', "Did you mean 'thrust'?"),
        ('targeting = "os.system"', '"nearest", "spread", "none", "owner", "weakest"'),
        ("steering.turn_rate = 3", "Did you mean 'turn_rate_deg'? Files give angles in degrees"),
        ('steering = "seek"', 'steering = { rule = "cross_product" }'),
        ('steering.rule = "seak"', "Did you mean 'seek'?"),
        ('steering.rul = "seek"', "Did you mean 'rule'?"),
        ("seeker.cone_deg = 200", "seeker.cone_deg must be a number from 0 to 180 deg, not 200"),
        ("assist = 1", "assist must be true or false"),
        ("speed = 1\nspeed = 2", "line 3"),
        ("[[launchers]]", "this is a scene"),
    ],
)
def test_a_mistake_in_a_weapon_names_file_key_and_fix(file, line, message):
    path = file(f"format = 1\n{line}\n")
    with pytest.raises(FileFormatError, match=re.escape(message)) as caught:
        load_weapon(path)
    assert str(caught.value).startswith(f"{path}: ")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "", "format is missing"),
        ("format = 1", "format = 2", "Upgrade"),
        ("format = 1", "format = true", "Write: format = 1"),
        ("count = 2", "", "targets[1].positions is missing"),
        ("count = 2", "positions = [1, 2]", "targets[1].positions must be a list of points"),
        ("count = 2", "count = 2\narea = [5, 5, 0, 0]", "left <= right"),
        ("count = 2", 'count = 2\ncontrol = "keys"', "targets[1].motion cannot go with"),
        ('kind = "drift"', "speed = 3", "targets[1].motion.kind is missing"),
        ('"drift"', '"circling"', "targets[1].motion.center is missing"),
        ('mount = "élan"', 'mount = "élam"', "Did you mean 'élan'?"),
        ('mount = "élan"', 'target = "élan"', "launchers[1].target must name one target"),
        ('name = "élan"', 'name = "pointer"', "means the mouse"),
        ("[[targets]]", "[targets]", "each headed [[targets]]"),
        ("Château", "a\\u0000b", "title must be one line"),
        ("speed = 250.0", "speeed = 1", "launchers[1].missile.speeed is not a known key"),
    ],
)
def test_a_mistake_in_a_scene_names_key_and_fix(file, old, new, message):
    with pytest.raises(FileFormatError, match=re.escape(message)):
        load_scene(file(SCENE.replace(old, new)))


PAST_LIMITS = {
    "512,000 bytes": "#" * 512_000,
    "32 levels": "a = " + "[" * 100_000,
    "limit of 32": "a" + ".a" * 100_000 + " = 1",
    "0 to 1,000": "[[targets]]\ncount = 1001",
    "limit is 5,000": "[[targets]]\ncount = 1000\n" * 6,
    "limit is 100.": "[[launchers]]\n" * 101,
    "limit is 20,000": "[[launchers]]\nsalvo = 10000\n" * 3,
    "100 to 20000": "size = [1e9, 100]",
}


@pytest.mark.parametrize("message", PAST_LIMITS)
def test_limits(file, message):
    with pytest.raises(FileFormatError, match=re.escape(message)):
        load_scene(file("format = 1\n" + PAST_LIMITS[message]))


def test_brackets_and_dots_in_text_are_not_nesting(file):
    noise = "[." * 40 + "\u00a0"
    assert load_scene(file(f'format = 1 # {noise}\ntitle = "{noise}"')).title == noise


@given(st.binary(max_size=40), st.integers(0, len(SCENE)))
def test_a_damaged_file_loads_or_is_refused_clearly(tmp_path_factory, junk, place):
    path = tmp_path_factory.mktemp("damaged") / "scene.toml"
    path.write_bytes(SCENE.encode()[:place] + junk + SCENE.encode()[place:])
    try:
        assert isinstance(load_scene(path), SceneSpec)
    except FileFormatError as error:
        assert str(path) in str(error)


def test_an_unknown_scene_gets_a_suggestion():
    with pytest.raises(FileNotFoundError, match="Did you mean 'swarm'"):
        load_scene("swam")
    assert load_scene("Heat_Seeker") == load_scene("heat-seeker")


@given(st.floats(0, 1e6), st.floats(0, 180), st.floats(0, 1e9), st.integers(-9, 9) | st.none())
def test_a_weapon_round_trips_exactly(tmp_path_factory, rate, cone, speed, team):
    path = tmp_path_factory.mktemp("trip") / "weapon.toml"
    spec = ph.MissileSpec(
        speed=speed,
        team=team,
        health=math.inf,
        steering=ph.FixedTurn(math.radians(rate)),
        seeker=ph.Seeker(cone=math.radians(cone)),
    )
    save_weapon(spec, path)
    assert load_weapon(path) == spec


@given(st.floats(1e-6, 1e9))
def test_any_radians_come_back_within_the_last_digit(tmp_path_factory, rate):
    path = tmp_path_factory.mktemp("trip") / "weapon.toml"
    save_weapon(ph.MissileSpec(steering=ph.CrossProduct(rate)), path)
    assert abs(load_weapon(path).steering.turn_rate - rate) <= math.ulp(rate)


def test_degrees_are_written_as_a_person_would(tmp_path):
    save_weapon(ph.MissileSpec(steering=ph.FixedTurn(math.radians(120))), tmp_path / "w.toml")
    assert "turn_rate_deg = 120.0\n" in (tmp_path / "w.toml").read_text()


@pytest.mark.parametrize("name", list_scenes())
def test_a_bundled_scene_round_trips(tmp_path, name):
    save_scene(load_scene(name), tmp_path / "copy.toml")
    assert load_scene(tmp_path / "copy.toml") == load_scene(name)


def test_saving_never_overwrites_unasked(tmp_path):
    path, slow = tmp_path / "w.toml", ph.MissileSpec(speed=1)
    save_weapon(slow, path)
    with pytest.raises(FileExistsError, match=r"w\.toml"):
        save_weapon(ph.MissileSpec(), path)
    assert load_weapon(path) == slow
    save_weapon(ph.MissileSpec(), path, overwrite=True)
    assert load_weapon(path) == ph.MissileSpec()
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("field", ["steering", "targeting"])
def test_a_function_cannot_be_saved(tmp_path, field):
    spec = dataclasses.replace(ph.MissileSpec(), **{field: lambda *_: 0})
    with pytest.raises(ValueError, match=f"{field} is .* never a function"):
        save_weapon(spec, tmp_path / "w.toml")
    assert not list(tmp_path.iterdir())


def test_a_live_marker_cannot_be_saved(tmp_path):
    spec = SceneSpec(targets=[SceneTarget(count=1, motion=ph.Follow(ph.Marker((0, 0))))])
    with pytest.raises(ValueError, match=r"targets\[1\].motion.leader"):
        save_scene(spec, tmp_path / "s.toml")


@pytest.mark.parametrize(
    ("line", "field", "meant"),
    [
        ('lead = "50%"', "lead", 0.5),
        ('speed = "450 px/s"', "speed", 450),
        ('speed = "450"', "speed", 450),
        ('assist = "no"', "assist", False),
        ('fuel = "none"', "fuel", None),
    ],
)
def test_following_the_advice_for_a_quoted_value_mends_the_file(tmp_path, line, field, meant):
    path = tmp_path / "weapon.toml"
    path.write_text(f"format = 1\n{line}")
    with pytest.raises(FileFormatError) as refusal:
        load_weapon(path)
    advice = re.search(r"Leave the line out|: (\w+ = \S+)$", str(refusal.value))
    path.write_text(f"format = 1\n{advice[1] or ''}")
    assert getattr(load_weapon(path), field) == meant


def test_a_title_of_endless_accents_is_refused(tmp_path):
    path = tmp_path / "scene.toml"
    path.write_text('format = 1\ntitle = "a' + "\u0301\u0316" * 100_000 + '"', "utf-8")
    with pytest.raises(FileFormatError, match="accents"):
        load_scene(path)


def test_the_deepest_split_survives_a_file(tmp_path):
    weapon = ph.MissileSpec(blast=ph.Blast(impulse=-5, occluded=True), shape_filter=(1, 2, 4))
    for _ in range(3):
        weapon = ph.MissileSpec(split=ph.Split(weapon, after=1), pierce=1, navigate=True)
    save_weapon(weapon, tmp_path / "weapon.toml")
    assert load_weapon(tmp_path / "weapon.toml") == weapon


def test_a_read_only_file_is_replaced_or_the_error_says_why_not(tmp_path):
    path = tmp_path / "mine.toml"
    save_weapon(ph.MissileSpec(speed=1), path)
    path.chmod(0o444)
    if sys.platform == "win32":
        with pytest.raises(PermissionError, match="read-only"):
            save_weapon(ph.MissileSpec(speed=2), path, overwrite=True)
    else:
        save_weapon(ph.MissileSpec(speed=2), path, overwrite=True)
    assert load_weapon(path).speed == (1 if sys.platform == "win32" else 2)
