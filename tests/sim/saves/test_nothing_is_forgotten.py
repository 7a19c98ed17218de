"""A new attribute of a missile, a target or a launcher must be saved, or be listed here."""

import pytest
from busy_world import busy_world, play

from physics_homing.sim.saves import schema
from physics_homing.sim.saves.capture import LAUNCHER_FIELDS, TARGET_FIELDS
from physics_homing.sim.state import launcher, missile, target
from physics_homing.sim.state.body import BodyState

# These are made again in each step, or `writer` and `reader` name each of them.
OF_A_MISSILE = """as_target body_is_exposed chased_offset end handle has_body ignored keeps_shape
    launcher lock lock_radius owner passing sensor side struck team traits"""
OF_A_TARGET = """aim_offset body flare handle is_pickable is_polled is_solid is_wall
    kind missile motion outer_radius part position present shape shapes
    solid_radius source stand_in velocity"""
OF_A_LAUNCHER = "aim_error handle is_blocked mount number random rest_angle"


@pytest.fixture(scope="module")
def core():
    world = busy_world()[0]
    play(world, 30)
    return world._core


def attributes(state):
    return {name for name in dir(state) if name[0] != "_" and not callable(getattr(state, name))}


def test_every_attribute_is_saved_or_listed(core):
    flying, prey, turret = (
        next(iter(each.values())) for each in (core.missiles, core.targets, core.launchers)
    )
    saved = {*missile.SAVED_MISSILE_FIELDS, *missile.FIXED_MISSILE_FIELDS}
    assert attributes(flying) - attributes(BodyState(flying.body)) - saved == {
        *OF_A_MISSILE.split()
    }
    assert attributes(prey) - {*TARGET_FIELDS, *target.FIXED_TARGET_FIELDS} == {
        *OF_A_TARGET.split()
    }
    assert attributes(turret) - {*LAUNCHER_FIELDS} == {*OF_A_LAUNCHER.split()}


@pytest.mark.parametrize(
    ("names", "rows"),
    [
        (missile.SAVED_MISSILE_FIELDS + missile.FIXED_MISSILE_FIELDS, [schema.Missile]),
        (target.SAVED_TARGET_FIELDS + target.FIXED_TARGET_FIELDS, [schema.Target, schema.Lockable]),
        (launcher.SAVED_LAUNCHER_FIELDS + launcher.LAUNCHER_LOCKS, [schema.Launcher]),
    ],
)
def test_the_schema_has_every_saved_name(names, rows):
    assert not set(names) - {name for row in rows for name in row.__struct_fields__}


@pytest.mark.parametrize("name", missile.SAVED_MISSILE_FIELDS)
def test_copy_to_copies_each_number_of_a_missile(core, name):
    first = next(iter(core.missiles.values()))
    old, new = (missile.MissileState(0, first.traits, first.body, 0.0) for _ in range(2))
    value = getattr(old, name)
    others = {bool: not value, int: 7, float: 0.375, tuple: (0.5, 0.25) if value else ((1.0,) * 3,)}
    setattr(old, name, (0.5, 0.25) if value is None else others[type(value)])
    old.copy_to(new)
    assert getattr(new, name) == getattr(old, name) != value
