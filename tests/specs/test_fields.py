import math

import pytest

import physics_homing as ph
from physics_homing._fields import REQUIRED, Number, Spec, params

SPECS = [c for c in vars(ph).values() if isinstance(c, type) and issubclass(c, Spec)]
NEEDED = {"center": (0, 0), "points": [(0, 0)], "leader": (0, 0), "missile": ph.MissileSpec()}
FIELDS = [(cls, field) for cls in SPECS for field in params(cls)]


def make(cls, **changes):
    needed = {field.name: NEEDED[field.name] for field in params(cls) if field.default is REQUIRED}
    return cls(**needed | changes)


@pytest.mark.parametrize(("cls", "field"), FIELDS, ids=lambda x: getattr(x, "name", x.__class__))
def test_every_field_refuses_nonsense_by_name(cls, field):
    with pytest.raises(TypeError, match=f"{cls.__name__}.{field.name}"):
        make(cls, **{field.name: object()})
    if isinstance(field.kind, Number):
        bad = [math.nan, -math.inf, field.kind.low - 1, 10**400]
        for value in bad if field.kind.infinite else [*bad, math.inf]:
            with pytest.raises(ValueError, match=field.name):
                make(cls, **{field.name: value})
    if field.default is not REQUIRED and field.default is not None:
        assert field.kind.check(field.name, field.default) == field.default
        with pytest.raises(TypeError, match=field.name):
            make(cls, **{field.name: None})


def test_errors_say_the_fix():
    with pytest.raises(ValueError, match="Did you mean 'kinematic'"):
        ph.MissileSpec(drive="kinematik")
    with pytest.raises(TypeError, match=r"write CrossProduct\(\.\.\.\)"):
        ph.MissileSpec(steering=ph.CrossProduct)
    with pytest.raises(ValueError, match="from 0 to 1"):
        ph.MissileSpec(lead=2)


def test_equal_specs_are_equal_however_they_were_written():
    assert ph.MissileSpec(speed=300, steering=ph.CrossProduct(4.0)) == ph.MissileSpec()
    assert hash(ph.Respawn(1, [0, 0, 5, 5])) == hash(ph.Respawn(1.0, (0.0, 0.0, 5.0, 5.0)))
