import numpy as np
import pytest

from physics_homing._vectors import unit


@pytest.mark.parametrize("span", [1e-3, 7, 1e4, 1e9])
def test_many_unit_vectors_are_right_to_rounding(span):
    angles = np.random.default_rng(1).uniform(-span, span, 5000)
    assert np.abs(unit(angles) - np.exp(1j * angles)).max() <= 1e-15 * max(span, 2)
    assert np.abs(np.abs(unit(angles)) - 1).max() < 1e-15
