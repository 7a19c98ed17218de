"""A scene's goal, and how far the player has come towards it."""

from dataclasses import dataclass
from typing import NamedTuple

from .._fields import REQUIRED, Number, Spec, Whole, param
from .cast import TEXT, SceneTarget


@dataclass(frozen=True, kw_only=True)
class SceneGoal(Spec):
    """How a player wins or loses. It counts from when the player takes over."""

    text: str = param(REQUIRED, TEXT, "What the player is told to do.")
    score: int | None = param(None, Whole(1, 10**9), "The score that wins.")
    destroy: str | None = param(
        None,
        TEXT,
        "The name of a group of targets. The player wins once the number of deaths in that group "
        "equals the group's size.",
    )
    lives: int | None = param(
        None,
        Whole(1, 1000),
        "The player loses once the targets with a `control` have died this many times in all.",
    )
    seconds: float | None = param(
        None,
        Number("s", 0.1, 86_400),
        "The time limit. With no `score` and no `destroy`, lasting this long wins.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.score is None and self.destroy is None and self.seconds is None:
            raise ValueError("score, destroy and seconds are all missing: give one, to win by.")


class Attempt(NamedTuple):
    """One try at a goal. It never changes, so a saved scene can share it."""

    goal: SceneGoal
    to_destroy: int
    seconds: float = 0.0
    score: int = 0
    deaths: int = 0

    def after(self, seconds: float, dead: list[SceneTarget], points: int, lost: int) -> "Attempt":
        """One step later, in which these targets died. The first outcome stands."""
        if self.outcome is not None:
            return self
        return self._replace(
            to_destroy=self.to_destroy - sum(each.name == self.goal.destroy for each in dead),
            seconds=self.seconds + seconds,
            score=self.score + points,
            deaths=self.deaths + lost,
        )

    @property
    def outcome(self) -> str | None:
        goal = self.goal
        if goal.score is not None and self.score >= goal.score:
            return "won"
        if goal.destroy is not None and self.to_destroy <= 0:
            return "won"
        if self.is_out_of_lives:
            return "lost"
        if goal.seconds is not None and self.seconds >= goal.seconds - 1e-6:
            return "won" if goal.score is None and goal.destroy is None else "lost"
        return None

    @property
    def is_out_of_lives(self) -> bool:
        return self.goal.lives is not None and self.deaths >= self.goal.lives
