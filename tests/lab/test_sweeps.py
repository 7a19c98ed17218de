import multiprocessing
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import replace

import pytest

import physics_homing as ph
from physics_homing import tuning

SPEC = ph.MissileSpec(assist=False, lifetime=1.5, launch=ph.Launch(spread=0.4), weave=ph.Weave())
TRIAL = tuning.Trial(launches=30, seed=3)
GRID = {"speed": [250, 400, 600], "turn_rate": [3, 9]}


@pytest.fixture(scope="module")
def alone():
    return tuning.sweep(SPEC, GRID, "crossing", TRIAL)


def test_each_cell_is_the_hit_rate_of_its_weapon(alone):
    weapon = replace(SPEC, speed=600, steering=ph.CrossProduct(3))
    assert alone.hit_rates.shape == (2, 3)
    assert alone.hit_rates[0, 2] == tuning.hit_rate(weapon, "crossing", TRIAL)
    assert (alone.hit_rates[1] > alone.hit_rates[0]).all()


@pytest.mark.parametrize(
    "pool",
    [
        lambda: ThreadPoolExecutor(1),
        lambda: ThreadPoolExecutor(4),
        lambda: ProcessPoolExecutor(2, multiprocessing.get_context("spawn")),
    ],
)
def test_any_executor_gives_the_same_result_with_progress(alone, pool):
    told = []
    with pool() as executor:
        result = tuning.sweep(
            SPEC, GRID, "crossing", TRIAL, executor=executor, progress=lambda *n: told.append(n)
        )
        assert executor.submit(abs, -1).result() == 1  # still the caller's to use
    assert result.as_dict() == alone.as_dict()
    assert told == [(done, 6) for done in range(7)]


def test_nested_fields_and_the_trials_can_be_swept():
    result = tuning.sweep(SPEC, {"launch.delay": [0, 2], "target_radius": [16, 500]}, trial=TRIAL)
    (homing, blind), huge = result.hit_rates
    assert blind < homing < 1
    assert list(huge) == [1, 1]


def test_the_heat_map_shows_the_rates_with_units_and_degrees(alone):
    axes = tuning.plot(alone).axes[0]
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("speed (px/s)", "turn rate (deg/s)")
    assert [label.get_text() for label in axes.get_yticklabels()] == ["171.9", "515.7"]
    assert (axes.images[0].get_array() == alone.hit_rates * 100).all()


@pytest.mark.parametrize(
    ("grid", "error", "word"),
    [
        ([1, 2], TypeError, "grid"),
        ({"speed": [1]}, ValueError, "two"),
        ({"sped": [1], "lead": [0]}, ValueError, "Did you mean 'speed'"),
        ({"speed": [], "lead": [0]}, ValueError, "speed"),
        ({"speed": [1], "lead": [0, 2]}, ValueError, "lead"),
        ({"speed": [1], "lifetime": [1, 1e6]}, ValueError, "lifetime"),
    ],
)
def test_a_bad_grid_is_refused_before_any_flight(grid, error, word):
    with pytest.raises(error, match=word):
        tuning.sweep(SPEC, grid, progress=lambda *_: pytest.fail("it began"))
