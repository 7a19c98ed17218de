"""Calls the game: event callbacks after a step, and `on_contact` and `on_damage` within it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from ... import _checks as checks
from ...events import EVENTS, Contact, Damage, Event, LockLost
from ...steering.custom import RuleError, name_of
from ..state.outbox import Message, Outbox
from .interrupts import InterruptGuard

Callback = Callable[[Any], object]
MOST_CAUSED = 1_000_000  # events that callbacks cause in one step
_NOTED_ERRORS = 5
_OUTCOMES = ("explode", "pass", "bounce")


def events_from(messages: list[Message]) -> list[Event]:
    return [EVENTS[name](*fields, time=time) for name, time, fields in messages]


def message_for(event: Event) -> Message:
    """The reverse of `events_from`."""
    names: tuple[str, ...] = event.__match_args__
    fields = tuple(getattr(event, name) for name in names)
    return type(event).__name__, event.time, fields


def raise_errors(errors: list[BaseException], *, interrupts_only: bool = False) -> None:
    """Raise an interrupt if there is one, and otherwise the first error."""
    for error in errors:
        if not isinstance(error, Exception):
            errors.remove(error)
            raise error
    if errors and not interrupts_only:
        first, *others = errors
        errors.clear()
        for other in others[:_NOTED_ERRORS]:
            first.add_note(f"Also raised in this step: {other!r}")
        raise first


class Callbacks:
    """The game's functions. A copy of the world keeps the rules, and drops the event callbacks."""

    def __init__(self, outbox: Outbox) -> None:
        self._outbox = outbox
        self.listeners: tuple[tuple[type[Event], Callback], ...] = ()
        self.contact_hooks: tuple[Callback, ...] = ()
        self.damage_hooks: tuple[Callback, ...] = ()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"listeners": ()}

    def add(self, name: str, entry: Any) -> None:
        self.update(**{name: (*getattr(self, name), entry)})

    def remove(self, name: str, entry: Any) -> None:
        self.update(**{name: tuple(each for each in getattr(self, name) if each != entry)})

    def update(self, **changes: Any) -> None:
        vars(self).update(changes)
        self._outbox.ask_contact = self._ask_contact if self.contact_hooks else None
        self._outbox.ask_damage = self._ask_damage if self.damage_hooks else None

    def deliver(self, first: list[Event], guard: InterruptGuard, sprites: Any) -> list[Event]:
        """Tell the callbacks of these events, and of those that they cause. Returns them all."""
        outbox, events, told = self._outbox, first, 0
        most = len(first) + MOST_CAUSED
        later: list[Message] = []
        called: set[int] = set()
        hits = deque(sprites.hits_in(first) if first else ())  # these come before the events
        try:
            raise_errors(outbox.errors, interrupts_only=True)
            while hits or (told < len(events) and self.listeners):
                if len(events) > most:
                    raise RuntimeError(
                        f"Callbacks caused more than {MOST_CAUSED:,} events in one step: the one "
                        f"on {type(events[told]).__name__} must not cause that event every time."
                    )
                event = None if hits else events[told]
                if event is None:
                    self._call(guard, _call_on_hit, hits.popleft(), called)
                else:
                    told += 1
                    for kind, callback in self.listeners:
                        if isinstance(event, kind):
                            self._call(guard, callback, event)
                if outbox.messages:
                    caused, outbox.messages = outbox.messages, []
                    # Giving a missile its old target back loses another lock, and so on for ever.
                    if isinstance(event, LockLost):
                        caused = _put_off_lock_changes(caused, later)
                    events += (new := events_from(caused))
                    hits += sprites.hits_in(new)
                raise_errors(outbox.errors, interrupts_only=True)
        except BaseException:
            outbox.messages[:0] = map(message_for, events[told:])
            raise
        finally:
            outbox.messages += later
        raise_errors(outbox.errors)
        return events

    def _call(self, guard: InterruptGuard, callback: Any, *arguments: Any) -> None:
        try:
            guard.passes_through = True
            callback(*arguments)
        except Exception as error:
            self._outbox.errors.append(error)
        finally:
            guard.passes_through = False

    def _ask_contact(self, *fields: Any) -> str | None:
        contact = Contact(*fields)
        for rule in self.contact_hooks:
            answer = _answer("on_contact", rule, contact)
            if isinstance(answer, str) and answer in _OUTCOMES:
                return answer
            if answer is not None:
                raise RuleError(
                    f"The on_contact function {name_of(rule)} returned {checks.brief(answer)}: "
                    'return None, "explode", "pass" or "bounce".'
                )
        return None

    def _ask_damage(self, target: Any, amount: float, missile: Any, direct: bool) -> float:
        for rule in self.damage_hooks:
            answer = _answer("on_damage", rule, Damage(target, amount, missile, direct))
            try:
                amount = amount if answer is None else checks.number("the amount", answer, 0)
            except (TypeError, ValueError) as error:
                raise RuleError(
                    f"The on_damage function {name_of(rule)} gave a bad answer: {error}"
                ) from None
        return amount


def _call_on_hit(hit: Any, called: set[int]) -> None:
    """An earlier callback may have killed the sprite, which must not then score twice. A sprite
    that has died of its `health=` hears one hit in any case. `called` holds the sprites' ids."""
    target, amount = hit.event.target, hit.amount
    is_owed_one = target is not None and not target.alive and id(hit.sprite) not in called
    if is_owed_one or not hit.has_left():
        called.add(id(hit.sprite))
        amount = int(amount) if amount.is_integer() else amount  # so that a health stays an int
        hit.function(hit.sprite, Damage(target, amount, hit.event.missile, hit.direct))


def _put_off_lock_changes(messages: list[Message], later: list[Message]) -> list[Message]:
    """Move each `LockLost` to `later`, with the `Locked` that follows it. Returns the others."""
    others: list[Message] = []
    missiles = set()
    for message in messages:
        name, _, fields = message
        if name == "LockLost":
            missiles.add(fields[0])
        is_put_off = name in ("LockLost", "Locked") and fields[0] in missiles
        (later if is_put_off else others).append(message)
    return others


def _answer(hook: str, rule: Callback, question: Any) -> object:
    try:
        return rule(question)
    except Exception as error:
        raise RuleError(f"The {hook} function {name_of(rule)} raised {error!r}.") from error
