"""The recent past of a scene, for rewinding, and the player's input, for playing it again."""

from collections import deque
from typing import Any, NamedTuple

from ...scenes import Scene
from ...scenes.scene import SavedScene

SECONDS = 12.0
MOST_BYTES = 200e6
_SHORTEST_GAP = 1 / 30  # s between two saves
_BYTES_A_SAVE, _BYTES_A_THING = 90e3, 1300.0  # about what a save takes
_TAKE_OVER = ("press", "drop_flare", "steer")


class _Input(NamedTuple):
    time: float
    method: str  # of Scene
    arguments: tuple[Any, ...]


class History:
    """All input reaches the scene through `give`. Call `before_step` before each step.

    A large scene is saved less often, so that its saves fit in MOST_BYTES.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene, self._start = scene, scene.save()
        self._saves: deque[tuple[float, SavedScene]] = deque()
        self._given: deque[_Input] = deque()
        self._to_replay: deque[_Input] = deque()
        self._overshoot = 0.0  # how much further than asked the last rewind went

    @property
    def replaying(self) -> bool:
        """Whether input that was rewound is still to come."""
        return bool(self._to_replay)

    def give(self, method: str, *arguments: Any) -> None:
        """A click or a key ends a replay. A move of the mouse does not, and is ignored."""
        if method in _TAKE_OVER and self._to_replay:
            self._to_replay.clear()
            self.give("release")
        if not self._to_replay:
            self._apply(_Input(self._scene.world.time, method, arguments))

    def before_step(self) -> None:
        world, self._overshoot = self._scene.world, 0.0
        while self._to_replay and self._to_replay[0].time <= world.time:
            self._apply(self._to_replay.popleft())
        things = len(world.space.bodies) + len(world.launchers)
        gap = max(SECONDS * (_BYTES_A_SAVE + _BYTES_A_THING * things) / MOST_BYTES, _SHORTEST_GAP)
        if not self._saves or world.time - self._saves[-1][0] >= gap - 1e-6:
            self._saves.append((world.time, self._scene.save()))
        while len(self._saves) > 1 and self._saves[1][0] <= world.time - SECONDS:
            self._saves.popleft()
        while self._given and self._given[0].time <= self._saves[0][0]:
            self._given.popleft()

    def rewind(self, seconds: float) -> None:
        """Go back to the last save that is at least this much earlier, or to the oldest."""
        now = self._scene.world.time
        wanted = now + self._overshoot - seconds + 1e-6
        while len(self._saves) > 1 and self._saves[-1][0] > wanted:
            self._saves.pop()
        if self._saves and self._saves[-1][0] < now:
            now, saved = self._saves[-1]
            self._scene.restore(saved, keep_weapons=True)
            while self._given and self._given[-1].time > now:
                self._to_replay.appendleft(self._given.pop())
        self._overshoot = max(wanted - now - 1e-6, 0.0)

    def restart(self) -> None:
        self._scene.restore(self._start, keep_weapons=True)
        for past in (self._saves, self._given, self._to_replay):
            past.clear()

    def _apply(self, given: _Input) -> None:
        last = self._given[-1] if self._given else None
        if last and last[:2] == given[:2] and given.method in ("point", "steer", "let_go"):
            self._given.pop()  # or moves during a pause would pile up
        self._given.append(given)
        getattr(self._scene, given.method)(*given.arguments)
