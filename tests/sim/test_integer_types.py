"""What 32-bit Python and WebAssembly need, checked on a 64-bit machine."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from physics_homing.sim.physics import frame

# Index columns become 32 bits wide. 64-bit columns get a type of their own, `longlong`, which
# 32-bit numpy would refuse as a count or an index in the functions that are watched. Arithmetic
# with a Python int loses that type, so after changing such code, also run on a 32-bit Python.
NARROW = """
import numpy as np
np.random.default_rng(0)
np.intp, np.int64 = np.int32, np.longlong
from physics_homing import _vectors

def watched(function, index):
    def call(*arguments, **options):
        assert np.asarray(arguments[index]).dtype.char != "q", function
        return function(*arguments, **options)
    return call

np.bincount = watched(np.bincount, 0)
for name, module in list(sys.modules.items()):
    for function in ("expand", "least_of_runs"):
        if name.startswith("physics_homing") and hasattr(module, function):
            setattr(module, function, watched(getattr(module, function), 1))
"""
RUN = """
import random
import physics_homing as ph
from busy_world import busy_world, described, play
print(play(busy_world()[0], 60))
world, chance = ph.World(seed=1), random.Random(1)
for number in range(400):
    place = chance.uniform(0, 3000), chance.uniform(0, 3000)
    world.add_target(place, ph.TargetSpec(team=number % 40))
for team in range(40):
    places = [(chance.uniform(0, 3000), chance.uniform(0, 3000)) for _ in range(30)]
    world.fire_many(places, 0, ph.MissileSpec(team=team, targeting=["nearest", "spread"][team % 2]))
print([described(event) for _ in range(10) for event in world.step(1 / 60)])
"""


def output_of(program):
    command = [sys.executable, "-c", "import sys\n" + program]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.skipif(np.dtype(np.int64).char == "q", reason="longlong is not a type of its own")
def test_narrow_indices_give_the_same_events():
    assert output_of(NARROW + RUN) == output_of(RUN)


def test_an_address_with_its_top_bit_set_stays_positive(monkeypatch):
    monkeypatch.setattr(frame, "ID_TYPE", np.dtype(np.uint32))
    addresses = [0xF7A0_0010, 0x0804_8000]
    assert frame._ids(np.array(addresses, np.uint32).tobytes()).tolist() == addresses
