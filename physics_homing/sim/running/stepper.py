"""Runs the halves of a step safely, and refuses calls that come at the wrong time."""

import contextlib
import enum
from collections.abc import Iterator
from typing import Any

from mypy_extensions import mypyc_attr

from ...events import Destroyed, Event
from .. import step
from ..core import Core
from ..hits.sweep import Sweep
from ..physics.handlers.callback_errors import Watch
from ..physics.raw import deferred_work
from .callbacks import Callbacks, events_from, raise_errors
from .interrupts import CollectorPause, InterruptGuard


class _Phase(enum.Enum):
    """Each value finishes the sentence "... was called"."""

    IDLE = "without before_step(dt): call before_step(dt), space.step(dt), after_step() in turn"
    PHYSICS = "while a step is under way: call after_step() first"
    WORKING = "from a function that the world was calling: call it from the game's loop"
    CALLBACK = "from a callback of the same world: call it from the game's loop"
    CLOSED = "on a closed world: make a new World"


@mypyc_attr(serializable=True)
class Stepper:
    """It holds the phase that the world is in."""

    def __init__(self, core: Core, callbacks: Callbacks) -> None:
        self._core, self._callbacks = core, callbacks
        self._phase = _Phase.IDLE
        self._sweep: Sweep | None = None
        self._watch = Watch(core.space, core.outbox.errors)

    def __del__(self) -> None:
        if getattr(self, "_phase", None) is _Phase.PHYSICS:  # dropped between the halves
            self._watch.stop()

    @property
    def closed(self) -> bool:
        return self._phase is _Phase.CLOSED

    def require_open(self, call: str) -> None:
        if self._phase is _Phase.CLOSED:
            self.require_idle(call)

    def require_idle(self, call: str) -> None:
        self._require(call, _Phase.IDLE)

    def step(self, dt: float) -> list[Event]:
        with InterruptGuard(self._core.outbox.errors) as guard:
            with CollectorPause():
                self._before(dt)
                self._step_space(dt)
                events = self._after(game_stepped=False)
            events = self._deliver(events, guard)
        raise_errors(self._core.outbox.errors)
        return events

    def before(self, dt: float) -> None:
        with InterruptGuard(self._core.outbox.errors), CollectorPause():
            self._before(dt)

    def after(self) -> list[Event]:
        self._require("after_step()", _Phase.PHYSICS)
        with InterruptGuard(self._core.outbox.errors) as guard:
            with CollectorPause():
                events = self._after(game_stepped=True)
            events = self._deliver(events, guard)
        raise_errors(self._core.outbox.errors)
        return events

    @contextlib.contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """For a change outside a step. Errors from handlers, and Ctrl-C, are raised after it."""
        errors = self._core.outbox.errors
        watch = Watch(self._core.space, errors)
        with InterruptGuard(errors):
            watch.start()
            try:
                yield
            finally:
                watch.stop()
        raise_errors(errors)

    def close(self) -> None:
        if (
            deferred_work.is_locked(self._core.space)
            or self._core.outbox.calls_under_way
            or self._phase is _Phase.WORKING
        ):
            raise RuntimeError(
                "close() was called from a pymunk handler, or a function that the world was "
                "calling: call it from an event callback, or after the step."
            )
        if self._phase is _Phase.PHYSICS:
            self._back_out()
        self._phase = _Phase.CLOSED

    def _before(self, dt: float) -> None:
        try:
            self._phase = _Phase.WORKING
            self._watch.start()
            self._sweep = step.before_physics(self._core, dt) if dt else None
            self._phase = _Phase.PHYSICS
        except BaseException:
            self._back_out()
            raise

    def _step_space(self, dt: float) -> None:
        try:
            self._phase = _Phase.WORKING
            self._core.space.step(dt)
        except BaseException as error:
            if not deferred_work.drop_failed_post_step(self._core.space, error):
                self._back_out()
                raise
            self._core.outbox.errors.append(error)  # the bodies have moved, so the step goes on

    def _after(self, *, game_stepped: bool) -> list[Event]:
        outbox, sweep, self._sweep = self._core.outbox, self._sweep, None
        try:
            self._phase = _Phase.WORKING
            if sweep is not None:
                substep = self._core.space.current_time_step if game_stepped else sweep.dt
                step.after_physics(self._core, sweep, substep or sweep.dt, game_stepped)
        except BaseException:
            self._back_out()
            raise
        self._watch.stop()
        events, outbox.messages = events_from(outbox.messages), []
        self._phase = _Phase.IDLE
        return events

    def _deliver(self, events: list[Event], guard: InterruptGuard) -> list[Event]:
        try:
            self._phase = _Phase.CALLBACK
            events = self._callbacks.deliver(events, guard, self._core.sprites)
            dead = [each.target.source for each in events if isinstance(each, Destroyed)]
            if dead:
                self._core.sprites.after_callbacks(dead)
            return events
        finally:
            if not self.closed:
                self._phase = _Phase.IDLE

    def _back_out(self) -> None:
        try:
            step.finish_edits(self._core)
        finally:
            self._phase, self._sweep = _Phase.IDLE, None
            self._watch.stop()

    def _require(self, call: str, phase: Any) -> None:
        found = _Phase.WORKING if self._core.outbox.calls_under_way else self._phase
        if found is not phase:
            raise RuntimeError(f"{call} was called {found.value}.")
        if deferred_work.is_locked(self._core.space):
            raise RuntimeError(f"{call} was called from a pymunk handler: call it from the loop.")
