import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph
from physics_homing.lab.orbit import safe_distance
from physics_homing.tuning import closest_approach

RULES = [ph.CrossProduct, ph.FixedTurn]
ABEAM = math.pi / 2


def by_bisection(radius, distance, bearing):
    """The root below R of r exp(-r / R) = C, with no Lambert function."""
    constant = distance * abs(math.sin(bearing)) * math.exp(-distance / radius)
    low, high = 0.0, radius
    for _ in range(200):
        middle = (low + high) / 2
        low, high = (
            (middle, high) if middle * math.exp(-middle / radius) < constant else (low, middle)
        )
    return low


@given(st.floats(50, 900), st.floats(0.5, 10), st.floats(1, 2000), st.floats(0.001, 3.14))
def test_it_solves_the_conservation_law(speed, turn_rate, distance, bearing):
    expected = by_bisection(speed / turn_rate, distance, bearing)
    assert closest_approach(speed, turn_rate, distance, bearing) == pytest.approx(expected, 1e-6)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    ("launch", "expected"),
    [
        ((300, 4, 200, 0), 0),
        ((300, 4, 200, math.tau), 0),
        ((300, 4, 200, math.pi), 200),
        ((300, 4, 200, -math.pi), 200),
        ((300, 4, 200, 3 * math.pi), 200),
        ((300, 4, 75, ABEAM), 75),
        ((300, 4, 20, -ABEAM), 20),
        ((300, 4, 0, 1), 0),
        ((300, 4, 1e308, 1), 0),
        ((1e-300, 1e300, 5, 1), 0),
        ((0, 4, 200, 0), 200),
        ((0, 0, 200, 1), 200),
        ((300, 0, 200, math.pi / 6), 100),
        ((300, 0, 200, 2), 200),
    ],
)
def test_the_edges(launch, expected, rule):
    result = closest_approach(*launch, rule=rule)
    assert type(result) is float
    assert result == pytest.approx(expected, rel=1e-13, abs=0)


@pytest.mark.parametrize("off", [1e-5, 1e-8, 1e-11])
def test_a_nearly_circular_orbit_keeps_its_digits(off):
    # To first order, the orbit swings equally either side of the circle.
    for distance, bearing in [(75 * (1 + off), ABEAM), (75, ABEAM + off)]:
        swing = 1 - closest_approach(300, 4, distance, bearing) / 75
        assert swing == pytest.approx(off, rel=1e-3, abs=0)


def test_fixed_turn_misses_by_the_depth_inside_its_circle():
    # The circle has its centre at (0, 100), and (30, 140) is 50 from that.
    place = math.hypot(30, 140), math.atan2(140, 30)
    assert closest_approach(300, 3, *place, rule=ph.FixedTurn) == pytest.approx(50)
    assert closest_approach(300, 3, 201, ABEAM, rule=ph.FixedTurn) == 0


@given(*[st.floats(0, 1e308)] * 3, st.floats(-1e308, 1e308), st.sampled_from(RULES))
def test_any_launch_gives_a_distance_no_more_than_the_first(speed, rate, distance, bearing, rule):
    result = closest_approach(speed, rate, distance, bearing, rule=rule)
    assert 0 <= result <= distance
    assert result == closest_approach(speed, rate, distance, -bearing, rule=rule)


def test_arrays_broadcast():
    result = closest_approach(300, [[2], [4]], np.array([50, 100, 150], np.float32), 1)
    assert result.shape == (2, 3)
    assert result[1, 2] == pytest.approx(by_bisection(75, 150, 1))
    assert closest_approach(300, 4, [], 1).shape == (0,)


@pytest.mark.parametrize("rule", RULES)
def test_the_safe_distance_is_where_a_target_abeam_is_grazed(rule):
    distance = safe_distance(75, 19, rule)
    assert distance > 75
    assert closest_approach(300, 4, distance, ABEAM, rule=rule) == pytest.approx(19)


@pytest.mark.parametrize(
    ("change", "error", "word"),
    [
        ({"speed": -1}, ValueError, "speed"),
        ({"turn_rate": math.nan}, ValueError, "turn_rate"),
        ({"distance": [1, math.inf]}, ValueError, "distance"),
        ({"bearing": "left"}, TypeError, "bearing"),
        ({"speed": [1, 2], "distance": [1, 2, 3]}, ValueError, "broadcast"),
        ({"rule": ph.Seek}, ValueError, "rule"),
        ({"rule": ph.FixedTurn(2)}, TypeError, "rule"),
    ],
)
def test_bad_input_is_refused_by_name(change, error, word):
    with pytest.raises(error, match=word):
        closest_approach(**{"speed": 300, "turn_rate": 4, "distance": 90, "bearing": 1} | change)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rule", "drive", "least", "most"),
    [
        (ph.CrossProduct, "physics", 0.98, 1),
        (ph.FixedTurn, "physics", 0.98, 1),
        (ph.FixedTurn, "kinematic", 0.98, 1),
        (ph.CrossProduct, "kinematic", 0.8, 0.97),  # its orbits stretch until they graze
    ],
)
def test_the_verdict_agrees_with_real_flights(rule, drive, least, most):
    """With -s, this prints the figures in docs/measurements.md. It flies without the lab's help."""
    count = 2000
    launches = np.random.default_rng(1).uniform(
        (150, 1.5, 30, -math.pi), (600, 8, 600, math.pi), (count, 4)
    )
    world = ph.World(seed=0)
    for lane, (speed, turn_rate, distance, bearing) in enumerate(launches):
        x, y = lane % 50 * 20_000, lane // 50 * 20_000
        target = world.add_target(
            (x + distance * math.cos(bearing), y + distance * math.sin(bearing))
        )
        spec = ph.MissileSpec(speed=speed, steering=rule(turn_rate), drive=drive, assist=False)
        world.fire((x, y), 0, spec, target=target)
    flown = np.zeros(count, bool)
    world.on(ph.Hit, lambda hit: flown.put(hit.missile.serial, True))
    while world.missiles:
        world.step(1 / 60)
    agreement = np.mean((closest_approach(*launches.T, rule=rule) < 3 + 16) == flown)
    print(f"\n{rule.__name__}, {drive}: {flown.mean():.2%} hit, {agreement:.2%} agree")
    assert least <= agreement <= most
    assert flown.mean() < 0.97  # else "it always hits" would agree too


@pytest.mark.parametrize("off", [0, 1e-15, 1e-9, 1e-4, 1e-3])
def test_a_target_at_the_centre_of_the_turn_is_circled_at_that_distance(off):
    """A little farther out, the orbit is an ellipse whose nearest point is as much nearer."""
    nearest = closest_approach(300, 4, 75 * (1 + off), math.pi / 2)
    assert nearest == pytest.approx(75 * (1 - off + 2 * off**2 / 3), abs=1e-6)
