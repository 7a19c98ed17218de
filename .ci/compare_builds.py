"""Checks that the compiled and the plain build agree, bit for bit, and load each other's saves.

Run it with the compiled build's Python. Give it a Python, and a checkout for the plain build.
"""

import os
import pickle
import subprocess
import sys
from pathlib import Path

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"  # stdout carries the results
sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from random_games import Game

import physics_homing as ph

SEEDS = range(150)


def play(game, steps):
    return game.play(steps), game.world.save().digest


def first_half(seed):
    game = Game(seed)
    start = play(game, 70)
    return start, (game.world.save().to_bytes(game.names), game.own_state()), play(game, 50)


if __name__ == "__main__" and len(sys.argv) == 1:
    assert not ph.COMPILED
    theirs = pickle.load(sys.stdin.buffer)
    ours = [(first_half(seed), play(Game(seed, *theirs[seed][1]), 50)) for seed in SEEDS]
    pickle.dump(ours, sys.stdout.buffer)
elif __name__ == "__main__":
    assert ph.COMPILED
    compiled = [first_half(seed) for seed in SEEDS]
    plain, env = [sys.argv[1], __file__], os.environ | {"PYTHONPATH": sys.argv[2]}
    answer = subprocess.check_output(plain, input=pickle.dumps(compiled), env=env)
    for seed, ((start, data, end), from_compiled_save) in enumerate(pickle.loads(answer)):
        assert (start, end) == compiled[seed][::2], f"Game {seed} differs."
        assert play(Game(seed, *data), 50) == from_compiled_save == end, f"Save {seed} differs."
    print(f"The two builds agree in {len(SEEDS)} games.")
