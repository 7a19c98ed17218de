"""The score that each named priority gives to a target. The highest is picked."""

from math import inf
from typing import Final

from ..._vec import length
from ..state.target import TargetState
from .candidates import LockQuery

_64_BITS: Final = 2**64 - 1


def order_for(query: LockQuery) -> "Order":
    return _Shuffle(query) if query.traits.priority == "random" else Order(query)


class Order:
    """All the targets, best first. The queries of one step share it."""

    def __init__(self, query: LockQuery) -> None:
        self.origin, self.targets = query.position, list(query.core.targets.values())
        self.length = len(self.targets)
        self.scores: list[float] = []
        self.ranks: list[int] = []  # worst first

    def score(self, query: LockQuery, target: TargetState) -> float:
        priority = query.traits.priority
        if priority == "farthest":
            return length(query.offset_to(target))
        if priority == "oldest":
            return query.core.time - target.life_began
        return target.health if priority == "strongest" else -target.health

    def at(self, query: LockQuery, place: int) -> tuple[TargetState | None, float]:
        """The target at a place, and the highest score that it or any later one has for `query`."""
        if query.traits.range < inf:  # the few that are in range are found sooner by distance
            return None, inf
        if not self.ranks:
            self._arrange(query)
        index, slack = self.ranks[-1 - place], 0.0
        if query.traits.priority == "farthest":
            slack = length(query.core.arena.between(self.origin, query.position)) * (1 + 1e-9)
        return self.targets[index], self.scores[index] + slack

    def _arrange(self, query: LockQuery) -> None:
        """For "farthest" they are ranked as seen from their own middle, which suits any missile."""
        if query.traits.priority == "farthest":
            places, between = [each.position for each in self.targets], query.core.arena.between
            xs, ys = [each[0] for each in places], [each[1] for each in places]
            self.origin = sum(xs) / self.length, sum(ys) / self.length
            self.scores = [length(between(self.origin, each)) for each in places]
        else:
            self.scores = [self.score(query, each) for each in self.targets]
        self.ranks = sorted(range(self.length), key=self.scores.__getitem__)


class _Shuffle(Order):
    """Each draw walks round the targets from its own start, with its own odd stride."""

    def __init__(self, query: LockQuery) -> None:
        super().__init__(query)
        self.indices = {target: index for index, target in enumerate(self.targets)}
        self.length = 1 << self.length.bit_length()  # so that an odd stride visits every place
        self.draw = self.start = self.stride = self.inverse = -1

    def score(self, query: LockQuery, target: TargetState) -> float:
        self._use_draw(query)
        if target is query.lock:
            return 1.0
        return float(-((self.indices.get(target, 0) - self.start) * self.inverse % self.length))

    def at(self, query: LockQuery, place: int) -> tuple[TargetState | None, float]:
        self._use_draw(query)
        index = (self.start + place * self.stride) % self.length
        return self.targets[index] if index < len(self.targets) else None, float(-place)

    def _use_draw(self, query: LockQuery) -> None:
        if self.draw != query.draw:
            self.draw, bits = query.draw, int(roll(query.draw, query.core.seed) * 2.0**53)
            self.start = int(bits / 2.0**53 * len(self.targets))
            self.stride = bits % self.length | 1
            self.inverse = pow(self.stride, -1, self.length)


def roll(serial: int, salt: int) -> float:
    """A number in [0, 1), by the SplitMix64 mixing function. It uses up no random stream."""
    bits = (serial * 0x9E3779B97F4A7C15 + salt) & _64_BITS
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _64_BITS
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _64_BITS
    return ((bits ^ bits >> 31) >> 11) / 2.0**53
