"""Runs a world for a test, and asserts on what it has recorded."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from typing import Any, TypeVar, overload

import pymunk

from .. import _checks as checks
from ..events import Event, field_names
from ..sim.handles.checks import checked_owner, key_of, unwrapped
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.physics.handlers.callback_errors import Watch
from ..sim.world import World
from ..specs.missile import MissileSpec
from .causes import causes, describe_shape
from .clear_shots import SIDES, Range
from .handler_log import HandlerCall, HandlerLog, name_of
from .like import Like, Record

E = TypeVar("E", bound=Record)
_MISSILE = MissileSpec()
_USUAL_GAP = 20.0  # px
_MOST_LINES = 30


class Stage:
    """Records a world's events while it is stepped. `world` is a World, a Space to join, or None.

    `step(dt)` is the game's own update, if that does more than `world.step`. An exception in a raw
    pymunk handler, which pymunk would swallow, is raised from `run` and `run_until`.
    `events` holds the events so far. `calls` holds the `HandlerCall`s of each contact that a
    handler of the game's has heard.
    """

    def __init__(
        self,
        world: World | pymunk.Space | None = None,
        *,
        step: Callable[[float], object] | None = None,
    ) -> None:
        if step is not None and not callable(step):
            raise TypeError(f"step must be a function of dt, not {checks.brief(step)}.")
        self.world = world if isinstance(world, World) else World(world, seed=0)
        self.events: list[Event] = []
        self._step = step or self.world.step
        self.calls: list[HandlerCall] = []
        self._order: dict[int, int] = {}  # by the id of a call: how many events came before it
        self._awaited = self._calls_awaited = 0  # how many `run_until` has passed
        self._log = HandlerLog(self.world, self._note_call)
        self._all_calls: list[HandlerCall] = []
        # By contact: its calls so far, or None once a handler of the game's has heard it.
        self._unheard: dict[tuple[Missile, pymunk.Shape], list[HandlerCall] | None] = {}
        self._texts: dict[int, str] = {}  # by the id of a record: how things were at its time
        self.world.on(Event, self._note_event)

    def shoot(
        self,
        target: Any,
        spec: MissileSpec = _MISSILE,
        *,
        angle: checks.Angle | None = None,
        gap: float | None = None,
        owner: Any = None,
        data: Any = None,
    ) -> Missile:
        """Fire along `angle` from `gap` px outside the target, or raise a ValueError that says
        what is in the way. With no `angle` it finds a clear side, and with no `gap` it may start
        nearer. A Body is tracked if it is not yet; a Shape is not, so a wall stays scenery."""
        __tracebackhide__ = True
        checks.instance("spec", spec, MissileSpec)
        angles = SIDES if angle is None else [checks.angle("angle", angle)]
        gaps = [None if gap is None else checks.number("gap", gap, 0)]
        if not isinstance(target, Target | Missile | pymunk.Body | pymunk.Shape):
            target = self._tracked(target)
        known, shape = self._known(target), target if isinstance(target, pymunk.Shape) else None
        with self._tracking(target, known) as aim:
            self.world._stepper.require_idle("shoot()")
            core = self.world._core
            field = Range(core, shape or key_of(aim), spec, *checked_owner(core, owner, spec))
            unarmed = spec.arming * spec.speed * (aim is not None)
            if gap is None and (unarmed or not field.may_escape(_USUAL_GAP)):
                gaps = [unarmed + _USUAL_GAP * share for share in (1, 0.25, 0.01)]
            if angle is None and gaps[0] and field.may_escape(gaps[0]):
                angles = [(-field.velocity()).angle, *angles]  # it cannot outrun one from ahead
            start, heading = _clear_shot(field, angles, gaps)
        return self.world.fire(
            start, heading, spec, target=aim or field.middle, owner=owner, data=data
        )

    def run(self, seconds: float) -> list[Event]:
        """Step for this long. Returns the new events."""
        __tracebackhide__ = True
        earlier = len(self.events)
        for _ in range(self._steps_in("seconds", seconds)):
            self._step_once()
        self._awaited, self._calls_awaited = len(self.events), len(self.calls)
        return self.events[earlier:]

    @overload
    def run_until(self, expected: type[E], within: float = 10) -> E: ...
    @overload
    def run_until(self, expected: Like, within: float = 10) -> Any: ...
    def run_until(self, expected: Any, within: float = 10) -> Any:
        """Step until the next such event or call, and return it. Fails after `within` seconds."""
        __tracebackhide__ = True
        like, steps = self._like(expected), self._steps_in("within", within)
        while True:
            for event in () if like._kind is HandlerCall else self.events[self._awaited :]:
                self._awaited += 1
                if like._matches(event):
                    return event
            for call in self.calls[self._calls_awaited :] if like._kind is HandlerCall else ():
                self._calls_awaited += 1
                if like._matches(call):
                    return call
            if not steps:
                raise AssertionError(f"No {like} within {within:g} s.\n{self._story([like])}")
            steps -= 1
            self._step_once()

    def assert_events(self, *expected: type[Record] | Like) -> None:
        """The events so far of the classes named are exactly these, in order. Others are ignored.
        `HandlerCall` may be one of the classes. With no arguments: there has been no event."""
        __tracebackhide__ = True
        likes = [self._like(one) for one in expected]
        kinds = tuple(like._kind for like in likes) or Event
        self._compare(likes, [each for each in self._records() if isinstance(each, kinds)], likes)

    def assert_calls(self, *expected: str | Like, **only: Any) -> None:
        """The handler calls so far are exactly these, in order. Each is a phase's name or a `Like`.
        `only` picks the calls to check by their fields, such as `shape=platform`."""
        __tracebackhide__ = True
        likes = [
            one
            if isinstance(one, Like)
            else Like(HandlerCall, phase=checks.instance("phase", one, str))
            for one in expected
        ]
        wanted = Like(HandlerCall, **only)
        self._compare(likes, list(filter(wanted._matches, self.calls)), [wanted, *likes])

    def assert_none(self, unwanted: type[Record] | Like) -> None:
        """There has been no such event or call so far."""
        __tracebackhide__ = True
        like = self._like(unwanted)
        for record in filter(like._matches, self._records()):
            raise AssertionError(f"Expected no {like}.\n{self._story([like], record)}")

    def _tracked(self, sprite: Any) -> Target | Missile:
        found = self.world.find(sprite) if hasattr(sprite, "rect") or callable(sprite) else None
        if found is None:
            raise TypeError(
                "target must be a Target, Missile, Body, Shape or tracked sprite, not "
                f"{checks.brief(sprite)}."
                + " Call world.track(sprite) first."
                * hasattr(sprite, "rect")
            )
        return found

    def _known(self, target: Any) -> Target | Missile | None:
        """The handle of what `shoot` was given, if it has one."""
        known = target if isinstance(target, Target | Missile) else self.world.find(target)
        if isinstance(target, pymunk.Shape) and getattr(known, "source", None) is not target:
            return None
        if known is not None and not known.alive:
            raise ValueError(f"target is not alive: {known!r}.")
        if isinstance(known, Missile) and known.spec.health is None:
            raise ValueError("target is a missile that nothing can hit: give its spec a health.")
        if isinstance(target, pymunk.Body) and known is None and not target.shapes:
            raise ValueError("target has no shape to hit: give its body one, or track it first.")
        return known

    @contextlib.contextmanager
    def _tracking(self, target: Any, known: Target | Missile | None) -> Iterator[Any]:
        """Yields what to aim at, or None for scenery. A refused shot leaves a body untracked."""
        new = self.world.track(target) if not known and isinstance(target, pymunk.Body) else None
        try:
            yield known or new
        except ValueError:
            if new is not None:
                new.remove()
            raise

    def _compare(self, likes: list[Like], records: list[Record], about: list[Like]) -> None:
        __tracebackhide__ = True
        for number, (like, record) in enumerate(itertools.zip_longest(likes, records), 1):
            if like is None or record is None or not like._matches(record):
                found = "there was no more" if record is None else f"it was {self._text(record)}"
                what = "Call" if about and about[0]._kind is HandlerCall else "Event"
                raise AssertionError(
                    f"Expected {likes}.\n{what} {number} should be {like or 'absent'}, "
                    f"but {found}.\n{self._story(about, record)}"
                )

    def _like(self, expected: type[Record] | Like) -> Like:
        like = expected if isinstance(expected, Like) else Like(expected)
        if not callable(target := like._fields.get("target")):
            unwrapped(self.world._core, "Like's target", target)  # it refuses an unknown sprite
        return like

    def _note_event(self, event: Event) -> None:
        self.events.append(event)
        self._texts[id(event)] = _describe(event)

    def _note_call(self, call: HandlerCall) -> None:
        self._all_calls.append(call)
        self._order[id(call)], self._texts[id(call)] = len(self.events), _describe(call)
        contact = call.missile, call.shape
        earlier = self._unheard.pop(contact, [])
        is_heard = earlier is None or bool(call.handlers)
        calls = earlier or []
        calls.append(call)
        if is_heard:
            self.calls += calls
        if call.phase != "separate":
            self._unheard[contact] = None if is_heard else calls

    def _text(self, record: Record) -> str:
        return self._texts.get(id(record)) or _describe(record)

    def _records(self) -> list[Record]:
        """The calls and events in one order. A step's calls come before its events."""
        calls = [(self._order.get(id(call), 0) - 0.5, call) for call in self.calls]
        numbered: list[tuple[float, Record]] = [*calls, *enumerate(self.events)]
        return [record for _, record in sorted(numbered, key=lambda each: each[0])]

    def _steps_in(self, name: str, seconds: float) -> int:
        return math.ceil(checks.number(name, seconds, 0) / self.world.timestep - 1e-6)

    def _step_once(self) -> None:
        __tracebackhide__ = True
        errors: list[BaseException] = []
        watch = Watch(self.world.space, errors)  # the game's update may step the Space itself
        watch.start()
        try:
            self._log.note_step()
            with self._log.recording():
                self._step(self.world.timestep)
        finally:
            watch.stop()
        if errors:
            raise errors[0]

    def _story(self, about: list[Like], marked: Record | None = None) -> str:
        """The latest records, or those around `marked`, and the missiles still flying."""
        with_calls = any(like._kind is HandlerCall for like in about)
        records = self._records() if with_calls else list(self.events)
        at = next((n for n, each in enumerate(records) if each is marked), len(records))
        shown = records[: at + _MOST_LINES // 2][-_MOST_LINES:]
        lines = [f"{len(self.events)} events by {self.world.time:.3f} s:"]
        lines += [f"{'>' if e is marked else ' '} {e.time:7.3f} s  {self._text(e)}" for e in shown]
        flying = list(self.world.missiles)[:5]
        lines += [f"Still flying: {each}, following {each.target}" for each in flying]
        return "\n".join(lines + causes(self.world, self._log, self._all_calls, self.events, about))


def _clear_shot(
    field: Range, angles: list[float], gaps: list[float | None]
) -> tuple[pymunk.Vec2d, float]:
    """The start and the angle. A `gap` that was given may lie beyond a shape that lets it pass."""
    __tracebackhide__ = True
    for angle, gap in itertools.product(angles, gaps):
        start = field.start(angle, gap)
        met = field.in_the_way(start)
        was_given = len(gaps) == 1 and gap is not None
        if not met or (was_given and all(at and field.may_be_vetoed(it) for at, it in met)):
            return start, angle
    blocker = field.name(field.in_the_way(field.start(angles[0], gaps[-1]))[0][1])
    where = "on any side" if len(angles) > 1 else f"at angle {angles[0]:g}"
    raise ValueError(
        f"There is no clear shot at the target {where}: {blocker} is in the way. Move that, change "
        "the angle or the gap, or use world.fire to shoot at it on purpose."
    )


def _describe(event: Record) -> str:
    def show(value: object) -> str:
        if isinstance(value, pymunk.Vec2d):
            return f"({value.x:.1f}, {value.y:.1f})"
        if isinstance(value, tuple):
            return f"[{', '.join(map(name_of, value))}]"
        return describe_shape(value) if isinstance(value, pymunk.Shape) else repr(value)

    names = [name for name in field_names(type(event)) if name != "time"]
    return f"{type(event).__name__}({', '.join(f'{n}={show(getattr(event, n))}' for n in names)})"
