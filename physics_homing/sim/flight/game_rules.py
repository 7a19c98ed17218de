"""Calls a game's own steering rules, once for all the missiles that share a rule."""

from typing import Any, Final

from ..._vec import TINY, ZERO, Vec, add, perpendicular, scaled
from ...steering.chase import Chase
from ...steering.custom import declared_limit, run_rule
from ...steering.pursuit import Pursuit
from ..core import Core
from ..state.missile import MissileState
from . import first_pass

_NO_LIMIT: Final = 1e18
_SLIPPING: Final = 0.4  # of the turn rate that is assumed for such a rule


class Question:
    """One missile's row of a Pursuit, and the rule's answer for it."""

    def __init__(
        self, missile: MissileState, chase: Chase, position: Vec, angle: float, is_steering: bool
    ) -> None:
        self.missile = missile
        self.chase = chase
        self.position = position
        self.angle = angle
        self.is_asked = chase.distance > TINY or (is_steering and not missile.traits.needs_target)
        self.is_answered = False  # if not, the missile flies straight on at its present speed
        self.is_shown_abeam = False  # see `_offset_to_show`
        self.spin = 0.0
        self.turn_limit = _NO_LIMIT
        chase.next_speed = chase.speed


def ask_all(core: Core, questions: list[Question]) -> list[Question]:
    """A rule that fails is left unanswered for this step, and its error is raised at the end."""
    by_rule: dict[object, list[Question]] = {}
    for question in questions:
        if question.is_asked:
            key = _key_of(question.missile.traits.spec.steering), question.chase.dt
            by_rule.setdefault(key, []).append(question)
    for group in by_rule.values():
        _ask(core, group[0].missile.traits.spec.steering, group)
    return questions


def _key_of(rule: Any) -> object:
    """Equal rules share a call."""
    try:
        hash(rule)
    except TypeError:
        return id(rule)
    return rule


def _ask(core: Core, rule: Any, group: list[Question]) -> None:
    limit = declared_limit(rule)
    locks = [each.missile.lock for each in group]
    pursuit = Pursuit(
        position=[each.position for each in group],
        angle=[each.angle for each in group],
        aim=[add(each.position, _offset_to_show(each, limit is None)) for each in group],
        speed=[each.chase.speed for each in group],
        top_speed=[each.chase.top_speed for each in group],
        target_velocity=[ZERO if lock is None else lock.velocity for lock in locks],
        age=[core.time - each.missile.born for each in group],
        memory=[each.chase.memory for each in group],
        dt=group[0].chase.dt,
    )
    command = core.outbox.call_or(None, run_rule, rule, pursuit)
    if command is None:
        return
    spins, speeds, memories = [None if part is None else part.tolist() for part in command]
    for row, question in enumerate(group):
        chase = question.chase
        question.is_answered, question.spin = True, 0.0 if spins is None else spins[row]
        chase.next_speed = chase.top_speed if speeds is None else speeds[row]
        if memories is not None:
            chase.memory = memories[row][0], memories[row][1]
        question.turn_limit = _learn_limit(question) if limit is None else limit


def _offset_to_show(question: Question, limit_is_unknown: bool) -> Vec:
    """The assist must know how hard a rule can turn, when the target is exactly behind or is about
    to slip past. To find that out, it shows the rule the target abeam for one step."""
    missile, chase = question.missile, question.chase
    if not (limit_is_unknown and missile.traits.assist) or missile.hardest_turn:
        return chase.offset
    is_behind = abs(chase.abeam) < -1e-6 * chase.ahead
    needed = first_pass.needed_spin(missile, chase)
    question.is_shown_abeam = is_behind or abs(needed) > _SLIPPING * missile.traits.turn_rate
    if not question.is_shown_abeam:
        return chase.offset
    return scaled(perpendicular(chase.heading), -chase.distance if needed < 0 else chase.distance)


def _learn_limit(question: Question) -> float:
    """The limit is taken to be the hardest turn since the target was first to one side."""
    missile, chase = question.missile, question.chase
    if chase.distance <= TINY:
        return _NO_LIMIT
    if (
        not (missile.hardest_turn or question.is_shown_abeam)
        and chase.ahead >= 0.2 * chase.distance
    ):
        return _NO_LIMIT
    missile.hardest_turn = max(missile.hardest_turn, abs(question.spin))
    return missile.hardest_turn
