import cmath
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import physics_homing as ph
from physics_homing import tuning
from physics_homing.lab.flights import fly
from physics_homing.lab.trial import SITUATIONS, Shot, draw

PLAIN = ph.MissileSpec(assist=False, lifetime=3)
TRIAL = tuning.Trial(launches=12)


def one(shot, trial=TRIAL, **changes):
    return fly(replace(PLAIN, **changes), [shot], trial, paths=True)[0]


def test_a_straight_hit_is_measured():
    flight = one(Shot("still", 321 + 0j))
    assert (flight.miss, flight.reversals) == (None, 0)
    assert flight.length == pytest.approx(321 - 19)
    assert flight.time == pytest.approx(61 / 60)
    assert flight.closest == pytest.approx(19)
    assert np.array(flight.path)[[0, 1, -1]] == pytest.approx([0, 5, 302])


def test_the_closest_approach_is_found_between_steps():
    assert one(Shot("still", 102.5 + 20j), steering=ph.CrossProduct(0)).closest == pytest.approx(20)


@pytest.mark.parametrize("rule", [ph.CrossProduct, ph.FixedTurn])
def test_a_finely_stepped_orbit_comes_as_near_as_the_formula_says(rule):
    fine = tuning.Trial(timestep=1 / 1000)
    flight = one(Shot("still", cmath.rect(100, 1.2)), fine, steering=rule(4), lifetime=1)
    expected = tuning.closest_approach(300, 4, 100, 1.2, rule=rule)
    assert flight.closest == pytest.approx(expected, abs=0.4)


def test_reversals_are_counted():
    def slalom(pursuit):
        return np.where(pursuit.age % 1 < 0.499, 1.0, -1.0)

    assert one(Shot("still", 5000j), steering=slalom, lifetime=2.9).reversals == 5


def test_each_miss_has_its_reason():
    straight = ph.CrossProduct(0)
    flights = {
        "tethered": one(Shot("rope", 600 + 0j)),
        "outrun": one(Shot("faster", 100 + 0j, 400 + 0j)),
        "never turned": one(Shot("astern", -100 + 0j)),
        "dodged": one(Shot("dodging", 300 + 0j), steering=ph.CrossProduct(0.2)),
        "orbited": one(Shot("still", 75j)),
        "out of fuel": one(Shot("still", 400j), fuel=0.1),
        "out of time": one(Shot("still", 2000 + 0j), steering=straight),
        "hit a wall": one(Shot("maze", 600 + 600j, start=100 + 100j, cell=200), steering=straight),
    }
    assert [flight.miss for flight in flights.values()] == list(flights)


def test_targets_move_as_their_situation_says():
    idle = replace(PLAIN, speed=0, steering=ph.CrossProduct(0))
    trial = tuning.Trial(launches=1, near=300, cone=0)

    def track(against):
        return np.array(fly(idle, draw(against, PLAIN, trial), trial, paths=True)[0].target_path)

    assert track("gravity") == pytest.approx(track("still")[0])
    assert abs((track("crossing")[60] - track("crossing")[0]).imag) == pytest.approx(150)
    assert abs(np.diff(track("faster")))[0] * 60 == pytest.approx(375)
    circle = track("circling")
    assert abs(circle - circle[0]).max() == pytest.approx(160, abs=0.1)
    height = track("bouncing").imag
    assert height.max() == pytest.approx(150, abs=8)
    assert height[60:].min() == pytest.approx(0, abs=8)


@pytest.mark.parametrize("against", SITUATIONS)
def test_a_lane_flies_as_it_would_alone(against):
    spec = replace(PLAIN, drive="thrust", lifetime=1.5)
    shots = draw(against, spec, TRIAL)
    together, alone = (
        fly(spec, shots, TRIAL, paths=True)[-1],
        fly(spec, shots[-1:], TRIAL, paths=True),
    )
    assert together.path == pytest.approx(alone[0].path, abs=1e-4)


@given(st.integers(0, 2**63), st.floats(1, 10))
def test_launches_are_seeded_and_inside_means_inside(seed, turn_rate):
    spec, trial = replace(PLAIN, steering=ph.FixedTurn(turn_rate)), replace(TRIAL, seed=seed)
    shots, radius = draw("inside", spec, trial), 300 / turn_rate
    assert shots == draw("inside", spec, trial) != draw("inside", spec, trial, stream=1)
    assert all(abs(shot.place - 1j * radius * shot.side) < radius for shot in shots)
    assert all(40 <= abs(shot.place) <= 400.001 for shot in draw("still", spec, trial))


def test_the_hit_rate_of_a_missile_that_cannot_turn_is_the_share_of_bearings_that_it_covers():
    trial = tuning.Trial(launches=1500, near=38, far=38)  # asin(19 / 38) is 30 degrees
    spec = replace(PLAIN, steering=ph.CrossProduct(0), lifetime=0.2)
    assert tuning.hit_rate(spec, "still", trial) == pytest.approx(1 / 6, abs=0.03)


def test_the_map_of_a_fixed_turn_shows_its_two_circles():
    result = tuning.hit_map(replace(PLAIN, steering=ph.FixedTurn(3)), cells=20, extent=250)
    x, y = np.meshgrid(result.axis, result.axis)
    depth = 100 - np.hypot(x, abs(y) - 100)
    clear = abs(depth - 19) > 3  # a step moves the circle by 2.5 px
    assert (result.turn_radius, result.hit_radius) == (pytest.approx(100), 19)
    assert (result.formula == (depth < 19)).all()
    assert (result.flown == (depth < 19))[clear].all()
    assert set(result.reasons[~result.flown]) == {"orbited"}
    assert "within 181 px" in result.verdict


@pytest.mark.parametrize(("turn_rate", "circles"), [(4, 2), (1e-9, 0), (0, 0)])
def test_the_map_is_plotted_with_the_turning_circles_that_fit_it(turn_rate, circles):
    spec = replace(PLAIN, steering=ph.CrossProduct(turn_rate), lifetime=1)
    panels = tuning.plot(tuning.hit_map(spec, cells=2)).axes
    assert [len(panel.patches) for panel in panels] == [circles, circles]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"speed": 0}, "goes nowhere"),
        ({"steering": ph.CrossProduct(0)}, "never turns"),
        ({"steering": ph.CrossProduct(20)}, "cannot orbit"),
        ({"steering": ph.Seek()}, "no formula"),
        ({"assist": True}, "leaves out this weapon's assist"),
        ({"lifetime": 0.3}, "cuts some flights short"),
    ],
)
def test_the_verdict_fits_the_weapon(changes, words):
    assert words in tuning.hit_map(replace(PLAIN, **changes), cells=4).verdict


@pytest.mark.parametrize(
    ("call", "error", "word"),
    [
        (lambda: tuning.Trial(launches=0), ValueError, "launches"),
        (lambda: tuning.Trial(near=500), ValueError, "near"),
        (lambda: tuning.hit_rate("rocket"), TypeError, "spec"),
        (lambda: tuning.hit_rate(PLAIN, "dodgeing"), ValueError, "Did you mean 'dodging'"),
        (lambda: tuning.hit_rate(replace(PLAIN, lifetime=1e6)), ValueError, "lifetime"),
        (lambda: tuning.hit_rate(replace(PLAIN, speed=1e9)), ValueError, "speed"),
        (lambda: tuning.hit_map(PLAIN, cells=1), ValueError, "cells"),
        (lambda: tuning.hit_map(PLAIN, extent=math.nan), ValueError, "extent"),
        (lambda: tuning.plot("map"), TypeError, "result"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, word):
    with pytest.raises(error, match=word):
        call()


def test_a_hit_after_a_lap_is_no_first_pass():
    """The plain rule flies past a target that walks across, and comes round."""
    trial = tuning.Trial(launches=6, near=300, far=500, cone=0, target_speed=85)
    result = tuning.compare(
        against="crossing", trial=trial, drives="physics", aids=("off", "assist")
    )
    plain, helped = result.as_dict()["rows"]
    assert plain["hit_rate"] > 0.5 and plain["first_pass_rate"] == 0
    assert helped["first_pass_rate"] == 1
    spec, grid = ph.MissileSpec(assist=False), {"speed": [300], "turn_rate": [4, 30]}
    assert tuning.sweep(spec, grid, "crossing", trial).first_pass_rates.tolist() == [[0], [1]]


@pytest.mark.parametrize(("assist", "rate"), [(False, 0), (True, 1)])
def test_a_game_tells_a_first_pass_from_a_lap(assist, rate):
    def play(spec, seed):
        world = ph.World()
        world.add_target((400, 0), velocity=(0, 85))
        world.fire((0, 0), 0, spec)
        for _ in range(600):
            yield world
            world.step(1 / 60)

    (row,) = tuning.compare_game(
        play, ph.MissileSpec(assist=assist), seeds=[0], drives="physics"
    ).rows
    assert (row.hit_rate, row.first_pass_rate) == (1, rate)
