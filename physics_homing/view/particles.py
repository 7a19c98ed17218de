"""A pool of short-lived things."""

from typing import Any

import numpy as np

from .._arrays import Floats, Vectors

_PARTICLE = np.dtype(
    [
        ("position", complex),
        ("travel", np.complex64),  # how far it goes in its life; for a piece of ribbon, its span
        ("age", np.float32),
        ("life", np.float32),
        ("size", np.float32),
        ("style", np.int32),  # a colour as 0xRRGGBB, or a number of the pool's owner
    ],
    align=True,
)


class Pool:
    """At most `capacity` particles, oldest first. New ones push the oldest out."""

    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.rows: Any = np.zeros(0, _PARTICLE)

    def __len__(self) -> int:
        return len(self.rows)

    def add(self, positions: Vectors, **fields: Any) -> None:
        new = np.zeros(len(positions), _PARTICLE)
        new["position"] = positions
        for name, values in fields.items():
            new[name] = values
        # Joined as bytes, since numpy takes long to compare two structured types.
        self.rows = np.concatenate([self.rows.view(np.uint8), new.view(np.uint8)]).view(_PARTICLE)
        self.keep_newest(self.capacity)

    def keep_newest(self, count: int) -> None:
        self.rows = self.rows[max(len(self.rows) - count, 0) :]

    def grow_older(self, dt: float) -> None:
        if not len(self.rows):
            return
        self.rows["age"] += min(dt, 1e9)
        self.rows = self.rows.compress(self.rows["age"] < self.rows["life"])


def progress_of(rows: Any) -> Floats:
    """From 0 at birth towards 1."""
    result: Floats = rows["age"] / rows["life"]
    return result


def places_of(rows: Any, progress: Floats) -> Vectors:
    """Where they are: each starts fast and drifts to a stop."""
    left = 1 - progress
    result: Vectors = rows["position"] + rows["travel"] * (1 - left * left * left)
    return result
