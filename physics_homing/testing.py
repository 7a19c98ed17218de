"""Stage hits in a game's own tests, and assert on what happens. It needs no test framework.

>>> import physics_homing as ph
>>> stage = Stage()
>>> missile = stage.shoot(stage.world.add_target((100, 100)))
>>> death = stage.run_until(ph.Destroyed)
>>> stage.assert_events(Like(ph.Hit, missile=missile), ph.Destroyed)
"""

import dataclasses
import functools
import math
from collections.abc import Callable
from typing import Any, TypeVar, overload

import pymunk

from . import _checks as checks
from .events import Event, check_kind
from .sim.handles.missile import Missile
from .sim.handles.target import Target
from .sim.physics.callback_errors import Watch
from .sim.world import World
from .specs.missile import MissileSpec

__all__ = ["Like", "Stage"]

E = TypeVar("E", bound=Event)
_MISSILE = MissileSpec()
_MOST_LINES = 30


class Like:
    """Matches events of a class by their fields. Give a value, a `pytest.approx` or a predicate."""

    def __init__(self, kind: type[Event], **fields: Any) -> None:
        check_kind(kind)
        names = [field.name for field in dataclasses.fields(kind)]
        for name in fields.keys() - set(names):
            raise TypeError(
                f"{kind.__name__} has no field {name!r}, only {', '.join(names)}."
                + checks.suggestion(name, names)
            )
        self._kind, self._fields = kind, fields

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self._fields.items())
        return self._kind.__name__ + (f"({fields})" if fields else "")

    def _matches(self, event: Event) -> bool:
        return isinstance(event, self._kind) and all(
            wanted(getattr(event, name)) if callable(wanted) else wanted == getattr(event, name)
            for name, wanted in self._fields.items()
        )


class Stage:
    """Records a world's events while it is stepped. `world` is a World, a Space to join, or None.

    `step(dt)` is the game's own update, if that does more than `world.step`. An exception in a raw
    pymunk handler, which pymunk would swallow, is raised from `run` and `run_until`.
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
        self._awaited = 0  # events before this one have been passed by `run_until`
        self.world.on(Event, self.events.append)

    def shoot(
        self,
        target: Target | pymunk.Body | pymunk.Shape,
        spec: MissileSpec = _MISSILE,
        *,
        angle: float = 0,
        gap: float = 20,
        owner: pymunk.Body | Target | None = None,
    ) -> Missile:
        """Fire along `angle` from `gap` px outside the target. A Body is tracked if it is not yet;
        a Shape is shot at as it is, so a wall stays scenery."""
        way = pymunk.Vec2d.from_polar(1, checks.number("angle", angle))
        clear = checks.number("gap", gap, 0) + checks.instance("spec", spec, MissileSpec).radius
        if not isinstance(target, Target | pymunk.Body | pymunk.Shape):
            raise TypeError(f"target must be a Target, Body or Shape, not {checks.brief(target)}.")
        body = target.body if isinstance(target, Target) else target
        shapes = list(body.shapes) if isinstance(body, pymunk.Body) else [body]
        if not shapes:
            raise ValueError("target has no shape to hit: give its body one.")
        box = functools.reduce(pymunk.BB.merge, (shape.cache_bb() for shape in shapes))
        clear += (abs(way.x) * (box.right - box.left) + abs(way.y) * (box.top - box.bottom)) / 2
        aim: Any = box.center() if isinstance(target, pymunk.Shape) else target
        if isinstance(target, pymunk.Body):
            aim = self.world.find(target) or self.world.track(target)
        return self.world.fire(box.center() - way * clear, angle, spec, target=aim, owner=owner)

    def run(self, seconds: float) -> list[Event]:
        """Step for this long. Returns the new events."""
        __tracebackhide__ = True
        earlier = len(self.events)
        for _ in range(self._steps_in("seconds", seconds)):
            self._step_once()
        self._awaited = len(self.events)
        return self.events[earlier:]

    @overload
    def run_until(self, expected: type[E], within: float = 10) -> E: ...
    @overload
    def run_until(self, expected: Like, within: float = 10) -> Event: ...
    def run_until(self, expected: type[Event] | Like, within: float = 10) -> Event:
        """Step until the next such event, and return it. Fails after `within` seconds."""
        __tracebackhide__ = True
        like, steps = _like(expected), self._steps_in("within", within)
        while True:
            for event in self.events[self._awaited :]:
                self._awaited += 1
                if like._matches(event):
                    return event
            if not steps:
                raise AssertionError(f"No {like} within {within:g} s.\n{self._story()}")
            steps -= 1
            self._step_once()

    def assert_events(self, *expected: type[Event] | Like) -> None:
        """The events so far of the classes named are exactly these, in order. Others are ignored.
        With no arguments: there has been no event at all."""
        __tracebackhide__ = True
        likes = [_like(one) for one in expected]
        kinds = tuple(like._kind for like in likes) or Event
        events = [event for event in self.events if isinstance(event, kinds)]
        for index in range(max(len(likes), len(events))):
            like = likes[index] if index < len(likes) else None
            event = events[index] if index < len(events) else None
            if like is None or event is None or not like._matches(event):
                found = "there was no more" if event is None else f"it was {_describe(event)}"
                raise AssertionError(
                    f"Expected {likes}.\nEvent {index + 1} should be {like or 'absent'}, "
                    f"but {found}.\n{self._story(event)}"
                )

    def assert_none(self, unwanted: type[Event] | Like) -> None:
        """No such event has happened so far."""
        __tracebackhide__ = True
        for event in filter(_like(unwanted)._matches, self.events):
            raise AssertionError(f"Expected no {_like(unwanted)}.\n{self._story(event)}")

    def _steps_in(self, name: str, seconds: float) -> int:
        return math.ceil(checks.number(name, seconds, 0) / self.world.timestep - 1e-6)

    def _step_once(self) -> None:
        __tracebackhide__ = True
        errors: list[BaseException] = []
        watch = Watch(self.world.space, errors)  # the game's update may step the Space itself
        watch.start()
        try:
            self._step(self.world.timestep)
        finally:
            watch.stop()
        if errors:
            raise errors[0]

    def _story(self, marked: Event | None = None) -> str:
        """The latest events, or those around `marked`, and the missiles still flying."""
        at = next((n for n, event in enumerate(self.events) if event is marked), len(self.events))
        shown = self.events[: at + _MOST_LINES // 2][-_MOST_LINES:]
        lines = [f"{len(self.events)} events by {self.world.time:.3f} s:"]
        lines += [f"{'>' if e is marked else ' '} {e.time:7.3f} s  {_describe(e)}" for e in shown]
        flying = list(self.world.missiles)[:5]
        return "\n".join(lines + [f"Still flying: {m}, following {m.target}" for m in flying])


def _like(expected: type[Event] | Like) -> Like:
    return expected if isinstance(expected, Like) else Like(expected)


def _describe(event: Event) -> str:
    def show(value: object) -> str:
        if isinstance(value, pymunk.Vec2d):
            return f"({value.x:.1f}, {value.y:.1f})"
        return f"<{type(value).__name__}>" if isinstance(value, pymunk.Shape) else repr(value)

    names = [field.name for field in dataclasses.fields(event) if field.name != "time"]
    return f"{type(event).__name__}({', '.join(f'{n}={show(getattr(event, n))}' for n in names)})"
