"""Tune a weapon by formula and by measurement. Every trial flies in a real `World`.

| Question                                    | Call                                |
|---------------------------------------------|-------------------------------------|
| How near does it come to a still target?    | `closest_approach`                  |
| Which still targets does it orbit?          | `hit_map`                           |
| How often does it hit?                      | `hit_rate`                          |
| What makes it hit 60% of the time?          | `lowest_turn_rate`, `highest_speed` |
| How do two numbers trade off?               | `sweep`                             |
| Which drive or rule should I use?           | `compare`                           |
| And in my own level, or my own game?        | `compare_scene`, `compare_game`     |

`plot` draws a `HitMap`, a `Sweep` or a comparison, and is the only name that needs matplotlib.
"""

from .lab.comparison import Comparison, compare
from .lab.flights import hit_rate
from .lab.games import GameComparison, compare_game, compare_scene
from .lab.orbit import closest_approach
from .lab.plots import plot
from .lab.reach import HitMap, hit_map
from .lab.search import Tuned, highest_speed, lowest_turn_rate
from .lab.sweeps import Sweep, sweep
from .lab.trial import Trial

__all__ = [
    "Comparison",
    "GameComparison",
    "HitMap",
    "Sweep",
    "Trial",
    "Tuned",
    "closest_approach",
    "compare",
    "compare_game",
    "compare_scene",
    "highest_speed",
    "hit_map",
    "hit_rate",
    "lowest_turn_rate",
    "plot",
    "sweep",
]
