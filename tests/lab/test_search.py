import math
from dataclasses import replace

import pytest

import physics_homing as ph
from physics_homing import tuning
from physics_homing.lab import search

PLAIN = ph.MissileSpec(assist=False, lifetime=4)


def test_the_formula_finds_the_turn_at_which_a_circle_covers_the_wanted_share():
    # At 150 px, with R = 100, the bearings whose sine passes `edge` lie over 19 px inside a circle.
    edge = (150**2 + 100**2 - 81**2) / (2 * 150 * 100)
    wanted = math.asin(edge) / (math.pi / 2)
    spec, ring = replace(PLAIN, steering=ph.FixedTurn(3)), tuning.Trial(near=150, far=150)
    turning = tuning.lowest_turn_rate(
        replace(spec, steering=ph.FixedTurn(9)), wanted, "still", ring
    )
    pace = tuning.highest_speed(replace(spec, speed=50), wanted, "still", ring)
    assert turning.method == pace.method == "formula"
    assert turning.spec.steering.turn_rate == turning.value == pytest.approx(3, rel=0.1)
    assert pace.spec.speed == pace.value == pytest.approx(300, rel=0.1)
    assert min(turning.hit_rate, pace.hit_rate) >= wanted


def test_a_dodger_is_hit_at_least_as_often_as_wanted_but_not_with_a_gentler_turn():
    spec = replace(PLAIN, lifetime=0.8)
    trial = tuning.Trial(launches=40, far=150, cone=0.7, target_speed=100)
    found = tuning.lowest_turn_rate(spec, 0.6, "dodging", trial)
    assert (found.method, found.launches) == ("simulation", 80)
    other = replace(trial, launches=100, seed=99)
    assert tuning.hit_rate(found.spec, "dodging", other) > 0.5  # two standard errors under 0.6
    gentler = replace(spec, steering=ph.CrossProduct(found.value / 2))
    assert tuning.hit_rate(gentler, "dodging", other) < 0.6


@pytest.mark.parametrize(("rule", "name"), [(ph.Seek(), "force"), (ph.EasedTurn(), "rate")])
def test_other_rules_have_their_own_number_tuned(rule, name):
    spec = replace(PLAIN, steering=rule, lifetime=1)
    found = tuning.lowest_turn_rate(spec, 0.5, "still", tuning.Trial(launches=30, far=150))
    assert (found.parameter, found.method) == (name, "simulation")
    assert getattr(found.spec.steering, name) == found.value
    assert found.hit_rate >= 0.5


def test_the_answer_is_confirmed_on_launches_that_the_search_never_flew(monkeypatch):
    flown, count_hits = [], search.count_hits

    def spy(spec, shots, trial):
        flown.append((spec, {shot.place for shot in shots}, count_hits(spec, shots, trial)))
        return flown[-1][2]

    monkeypatch.setattr(search, "count_hits", spy)
    trial = tuning.Trial(launches=30, cone=1)
    found = tuning.highest_speed(replace(PLAIN, lifetime=1), 0.15, "crossing", trial)
    *earlier, (spec, places, (hits, _)) = flown
    assert (spec, hits / len(places)) == (found.spec, found.hit_rate)
    assert all(places.isdisjoint(seen) for _, seen, _ in earlier)


def test_it_says_when_there_is_no_answer_even_if_the_formula_sees_one():
    out_of_reach = tuning.Trial(launches=10, near=300)
    found = tuning.lowest_turn_rate(replace(PLAIN, lifetime=0.2), 0.5, "still", out_of_reach)
    assert (found.spec, found.value, found.hit_rate) == (None, None, 0)
    assert found.verdict.startswith("No turn rate from")


def test_it_says_when_the_answer_is_only_the_end_of_its_range():
    spec = replace(PLAIN, steering=ph.Face(), drive="kinematic")
    found = tuning.highest_speed(spec, 1, "still", tuning.Trial(launches=10))
    assert found.value == 5000
    assert "goes no further" in found.verdict


@pytest.mark.parametrize("wanted", [0, 60, -1, math.nan])
def test_a_hit_rate_is_a_share(wanted):
    with pytest.raises(ValueError, match="wanted"):
        tuning.highest_speed(PLAIN, wanted)


def test_a_rule_without_a_number_cannot_be_tuned():
    with pytest.raises(ValueError, match="no turn rate"):
        tuning.lowest_turn_rate(replace(PLAIN, steering=ph.Face()), 0.5)
