import itertools
import json
import math

import numpy as np
import pytest

import physics_homing as ph
from physics_homing import tuning

FEW = tuning.Trial(launches=10)


@pytest.fixture(scope="module")
def result():
    return tuning.compare(ph.MissileSpec(lifetime=4), trial=FEW)


@pytest.fixture(scope="module")
def rows(result):
    return {(row.against, row.aids, row.drive): row for row in result.rows}


@pytest.mark.slow
def test_every_launch_is_a_hit_or_a_miss_with_a_reason(result):
    assert len(result.rows) == 9 * 2 * 3
    for row in json.loads(json.dumps(result.as_dict(), allow_nan=False))["rows"]:
        assert row["hit_rate"] * 10 + sum(row["misses"].values()) == pytest.approx(10)


@pytest.mark.parametrize("drive", ["physics", "kinematic", "thrust"])
def test_the_aids_cure_targets_astern_and_inside(rows, drive):
    assert rows["astern", "off", drive].misses == {"never turned": 10}
    assert rows["inside", "off", drive].misses["orbited"] >= 7
    assert rows["astern", "on", drive].hit_rate == rows["inside", "on", drive].hit_rate == 1


@pytest.mark.parametrize("against", ["gravity", "knock"])
def test_thrust_feels_gravity_and_a_knock_and_physics_only_the_knock(against):
    result = tuning.compare(ph.MissileSpec(lifetime=1), ["still", against], FEW, aids="off")
    paths = {(row.against, row.drive): np.array(row.example.flight.path) for row in result.rows}
    for drive in ("physics", "kinematic", "thrust"):
        calm, pushed = (paths[name, drive][:40] for name in ("still", against))
        shift = np.abs(calm - pushed).max()
        is_moved = drive == "thrust" or (drive, against) == ("physics", "knock")
        assert shift > 5 if is_moved else shift < 1e-6


@pytest.mark.parametrize("against", ["wind", "blast", "rope"])
def test_a_push_throws_physics_and_never_kinematic(rows, against):
    assert rows[against, "on", "physics"].thrown > 50
    assert rows[against, "on", "kinematic"].thrown == pytest.approx(0, abs=1e-6)
    expected = {"tethered": 10} if against == "rope" else {}
    assert rows[against, "on", "physics"].misses == expected
    assert rows["still", "on", "physics"].thrown is None


def test_the_crate_slides_as_far_as_the_momentum_that_it_takes():
    # It keeps a fifth of its speed each second, so it slides v / ln 5. The elasticity is 0.25.
    result = tuning.compare(against="crate", trial=tuning.Trial(launches=2, cone=0), aids="on")
    speeds = [1.25 * 300 * 1 / (1 + 3), 1.25 * 300, 1.25 * 300 * 1 / (1 + 3)]
    slides = [speed / math.log(5) for speed in speeds]
    assert [row.crate_moved for row in result.rows] == pytest.approx(slides, rel=0.03)


def test_the_gap_shrinks_in_proportion_to_the_step(result):
    assert len(result.divergence) == 2
    for line in result.divergence:
        assert line.order == pytest.approx(1, abs=0.05)
        for coarse, fine in itertools.pairwise(line.gaps):
            assert coarse / fine == pytest.approx(2, rel=0.1)


def test_the_gap_after_a_half_turn_is_two_steps_long():
    # The same headings are flown a step apart, so the gap is v dt |heading now - first heading|.
    def circle(pursuit):
        return np.full(len(pursuit), math.tau)

    far = tuning.Trial(launches=1, near=900, far=900)
    result = tuning.compare(ph.MissileSpec(lifetime=1), "still", far, rules=[circle], aids="off")
    (line,) = result.divergence
    assert line.gaps == pytest.approx([2 * 300 * dt for dt in line.timesteps])
    assert [row.gap for row in result.rows] == [pytest.approx(10), pytest.approx(10), None]


def test_the_seed_decides_everything_even_spread_and_weave():
    spec = ph.MissileSpec(weave=ph.Weave(), launch=ph.Launch(spread=0.5), lifetime=2)
    first, again, other = (
        tuning.compare(spec, "crossing", tuning.Trial(launches=5, seed=seed), drives="physics").rows
        for seed in (1, 1, 2)
    )
    assert first == again != other


def test_the_plot_has_a_labelled_panel_for_each_case_and_one_for_the_gap(result):
    axes = tuning.plot(result).axes
    assert len(axes) == 4 + 5 * 2 + 1
    assert "kinematic 0 px" in axes[0].get_title()
    assert all("(px)" in panel.get_ylabel() for panel in axes)
    assert tuple(axes[-1].lines[0].get_ydata()) == result.divergence[0].gaps


@pytest.mark.parametrize(
    ("options", "error", "word"),
    [
        ({"drives": ["warp"]}, ValueError, "drives"),
        ({"aids": True}, TypeError, "aids"),
        ({"against": []}, ValueError, "against"),
        ({"rules": []}, ValueError, "rules"),
        ({"rules": [ph.Seek]}, TypeError, "instance"),
        ({"progress": True}, TypeError, "progress"),
    ],
)
def test_bad_input_is_refused_by_name(options, error, word):
    with pytest.raises(error, match=word):
        tuning.compare(**options)
