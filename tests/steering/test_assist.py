import cmath
import importlib.util
import math
from pathlib import Path

import numpy as np
import pytest
from flying import DT, TOUGH, missile_spec, only, path, run
from hypothesis import assume, given
from hypothesis import strategies as st

import physics_homing as ph

_spec = importlib.util.spec_from_file_location(
    "hit_rates", Path(__file__).parents[2] / "benchmarks/hit_rates.py"
)
trials = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(trials)
CASES = trials.launches(400, seed=7)


def chase(place, seconds, velocity=(0, 0), **changes):
    world = ph.World()
    target = world.add_target(place, velocity=velocity)
    missile = world.fire((0, 0), 0, missile_spec(**changes))
    return np.array(path(world, missile, seconds)), target


def test_escapes_the_orbit():
    plain, target = chase((0, 95), 9, assist=False)
    assert target.alive
    assert np.hypot(plain[:, 0], plain[:, 1] - 95).min() > 85
    assert not chase((0, 95), 3)[1].alive


def test_turns_round_to_the_same_side_at_any_heading():
    assert chase((-400, 0), 9, assist=False)[0][-1, 2] == 0
    for heading in np.linspace(-3, 3, 13):
        world = ph.World()
        target = world.add_target((-400 * math.cos(heading), -400 * math.sin(heading)))
        missile = world.fire((0, 0), heading, missile_spec())
        run(world, 3)
        assert not target.alive
        assert missile.angle > heading + math.pi


@pytest.mark.parametrize("drive", ["physics", "kinematic"])
def test_a_fixed_turn_does_not_jitter(drive):
    def reversals(assist):
        states, _ = chase((1000, 10), 4, steering=ph.FixedTurn(math.pi), assist=assist, drive=drive)
        turns = np.sign(np.diff(states[:, 2]))
        return np.count_nonzero(np.diff(turns[turns != 0]))

    assert reversals(assist=False) > 100
    assert reversals(assist=True) == 0


def test_the_assist_does_not_chatter_round_a_moving_target():
    world = ph.World()
    target = world.add_target((-12, 46), velocity=(-110, 70))
    missile = world.fire((0, 0), 1.43, ph.MissileSpec(speed=380))
    turns = np.sign(np.diff([state[2] for state in path(world, missile, 6)]))
    assert np.count_nonzero(np.diff(turns[turns != 0])) <= 1
    assert not target.alive


def test_the_shortest_path_used_as_a_yardstick_is_right():
    # Straight ahead; a half circle; and the centre of the turning circle, by the cosine rule.
    assert trials.shortest_time(100, 1, 300 + 0j) == pytest.approx(3)
    assert trials.shortest_time(100, 1, 200j) == pytest.approx(math.pi)
    expected = math.acos(7 / 8) + math.tau - math.acos(1 / 4)
    assert trials.shortest_time(100, 1, 100j) == pytest.approx(expected)


@pytest.mark.slow
def test_every_still_target_is_hit_by_nearly_the_shortest_path():
    plain, helped = trials.hit_times(CASES, assist=False), trials.hit_times(CASES)
    assert 0.65 < np.isfinite(plain).mean() < 0.8
    assert np.isfinite(helped).all()
    assert np.percentile(trials.time_ratios(CASES, helped), 95) <= 1.05
    direct = (CASES[2].real > 0) & (plain < 1.6 * np.abs(CASES[2]) / CASES[0])
    assert direct.sum() > 100
    assert (plain[direct] == helped[direct]).all()


def test_moving_targets_are_hit_with_lead():
    assert np.isfinite(trials.hit_times(CASES, moving=True, lead=1)).mean() >= 0.995


@pytest.mark.slow
@pytest.mark.parametrize("drive", ["physics", "thrust"])
@pytest.mark.parametrize("rule", trials.OTHERS)
def test_other_rules_and_drives_hit(rule, drive):
    cases = [column[:150] for column in CASES]
    assert np.isfinite(trials.hit_times(cases, drive=drive, **trials.OTHERS[rule])).mean() >= 0.99


def test_a_flight_that_would_hit_is_untouched_bit_for_bit():
    assert np.array_equal(chase((400, 300), 5)[0], chase((400, 300), 5, assist=False)[0])


places = st.builds(cmath.rect, st.floats(30, 600), st.floats(-3.1, 3.1))
limited = st.sampled_from(
    [
        (ph.CrossProduct(3), 3),
        (ph.FixedTurn(2), 2),
        (ph.EasedTurn(3), math.pi * (1 - math.exp(-3 * DT)) / DT),
    ]
)
drives = st.sampled_from(["physics", "kinematic", "thrust"])


@given(places, limited, drives)
def test_it_never_exceeds_the_turn_limit(place, rule_and_limit, drive):
    rule, limit = rule_and_limit
    states, _ = chase((place.real, place.imag), 3, steering=rule, drive=drive)
    assert np.abs(np.diff(states[:, 2])).max(initial=0) <= limit * DT + 1e-9


@given(
    places,
    st.builds(cmath.rect, st.floats(0, 150), st.floats(-3, 3)),
    st.sampled_from(
        [ph.CrossProduct(4), ph.FixedTurn(3), ph.EasedTurn(3), ph.Seek(600), ph.Face()]
    ),
    drives,
    st.floats(-3, 3),
    st.booleans(),
    st.builds(complex, st.floats(-1e4, 1e4), st.floats(-1e4, 1e4)),
)
def test_moving_a_scene_moves_the_flight(place, velocity, rule, drive, turn, mirror, shift):
    assume(abs(place.imag) > 1)

    def fly(carry, angle):
        world = ph.World()
        origin, there, motion = carry(0), carry(place), carry(velocity) - carry(0)
        world.add_target((there.real, there.imag), velocity=(motion.real, motion.imag))
        spec = missile_spec(steering=rule, drive=drive, lead=0.5)
        states = np.array(path(world, world.fire((origin.real, origin.imag), angle, spec), 1))
        return states[:, 0] + 1j * states[:, 1]

    def carry(point):
        return (np.conj(point) if mirror else point) * cmath.rect(1, turn) + shift

    assert fly(carry, turn) == pytest.approx(carry(fly(complex, 0)), abs=1e-3, rel=0)


extremes = st.sampled_from([0, 1e-3, 1, 300, 1e9])


@given(extremes, extremes, extremes, extremes, drives, st.sampled_from([1e-6, DT, 60]), st.data())
def test_no_nan_ever(speed, gain, distance, target_speed, drive, dt, data):
    rules = ph.CrossProduct, ph.FixedTurn, ph.EasedTurn, ph.Seek, lambda g: ph.Seek(g, True)
    world = ph.World(gravity=(0, 900))
    world.add_target((-distance, 0), TOUGH, velocity=(0, target_speed))
    for rule in rules:
        spec = ph.MissileSpec(
            speed=speed,
            steering=rule(gain),
            drive=drive,
            lead=data.draw(st.sampled_from([0, 1])),
            weave=data.draw(st.sampled_from([None, ph.Weave()])),
            lifetime=1e9,
        )
        world.fire((0, 0), 0, spec)
    missiles = list(world.missiles)
    run(world, 5 * dt, dt)
    assert np.isfinite([(*m.position, *m.velocity, m.angle) for m in missiles]).all()


def test_lead_flies_to_the_meeting_point():
    meeting = 500 / math.sqrt(300**2 - 250**2)
    assert len(chase((500, 0), 9, (0, 250), lead=1)[0]) * DT == pytest.approx(meeting, abs=0.45)
    assert len(chase((500, 0), 9, (0, 250))[0]) * DT > 5


def test_with_no_meeting_point_it_chases_and_expires_once():
    assert np.array_equal(chase((500, 0), 9, (0, 400), lead=1)[0], chase((500, 0), 9, (0, 400))[0])
    world = ph.World()
    world.add_target((500, 0), velocity=(0, 400))
    world.fire((0, 0), 0, missile_spec(lead=1))
    assert [event.time for event in only(ph.Expired, run(world, 12))] == [pytest.approx(10)]
