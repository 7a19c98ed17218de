"""The largest crowds run in a process that is limited to 2 GB."""

import os
import subprocess
import sys

import pytest

PROGRAM = """
import random, resource
resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9, 2 * 10**9))
import physics_homing as ph
world, chance = ph.World(seed=1), random.Random(1)
for _ in range({targets}):
    world.add_target((chance.uniform(100, 1300), chance.uniform(0, 700)), ph.TargetSpec(radius=4))
world.fire_many((0, 350), [n / 10_000 - 0.5 for n in range(10_000)], ph.MissileSpec({weapon}))
for _ in range(4):
    world.step(1 / 60)
print(len(world.missiles), len(world.targets))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS")
@pytest.mark.parametrize(
    ("targets", "weapon", "left"),
    [
        (1, "health=1, team='a'", "10000 1"),
        (1, "collider='always'", "10000 1"),
        (5000, "fuse=2000", "0 4999"),
        (5000, "blast=ph.Blast(2000), lifetime=0.03", "0 0"),
    ],
)
def test_a_salvo_of_ten_thousand_from_one_point(targets, weapon, left):
    program = PROGRAM.format(targets=targets, weapon=weapon)
    env = os.environ | {"OPENBLAS_NUM_THREADS": "1"}  # each thread reserves address space
    done = subprocess.run([sys.executable, "-c", program], env=env, capture_output=True, text=True)
    assert (done.returncode, done.stdout.strip()) == (0, left), done.stderr
