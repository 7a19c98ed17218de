"""The order of a step, in the two halves that lie either side of `space.step`."""

import enum
import gc
from collections.abc import Callable

import numpy as np

from ..events import Event
from ..specs.motion import Flee
from . import guidance, impacts, launcher, swallowed
from ._batch import Frame
from .arena import as_vec
from .state import Sim


class _Phase(enum.Enum):
    """Each value finishes the sentence "... was called"."""

    IDLE = "without before_step(dt): call before_step(dt), space.step(dt), after_step() in turn"
    PHYSICS = "while a step is under way: call after_step() first"
    WORKING = "from a steering or targeting function: step the world from the game's loop only"
    CALLBACK = "from a callback of the same world: step it from the game's loop only"
    CLOSED = "on a closed world: make a new World"


class Stepper:
    def __init__(self, sim: Sim) -> None:
        self._sim = sim
        self._phase = _Phase.IDLE
        self._dt = 0.0
        self._game_stepped = False

    def __del__(self) -> None:
        if self._phase is _Phase.PHYSICS:  # dropped between the halves, as by a failing test
            swallowed.unwatch()

    @property
    def closed(self) -> bool:
        return self._phase is _Phase.CLOSED

    def require_open(self, call: str) -> None:
        if self._phase is _Phase.CLOSED:
            self._require(call, _Phase.IDLE)

    def require_idle(self, call: str) -> None:
        self._require(call, _Phase.IDLE)

    def before(self, dt: float) -> None:
        self._phase, self._dt = _Phase.WORKING, dt
        swallowed.watch()
        self._work(self._prepare)
        self._phase = _Phase.PHYSICS

    def abandon(self) -> None:
        """Back out of a step that was cut short, so that the next one can run."""
        sim = self._sim
        sim.in_step = False
        sim.handler.collect()
        self._phase = _Phase.IDLE
        sim.bus.errors += swallowed.unwatch()

    def after(self, *, game_stepped: bool) -> list[Event]:
        self._require("after_step()", _Phase.PHYSICS)
        self._game_stepped = game_stepped
        self._phase = _Phase.WORKING
        self._work(self._resolve)
        self._phase = _Phase.CALLBACK
        self._sim.bus.errors += swallowed.unwatch()
        try:
            return self._sim.bus.deliver()
        finally:
            if not self.closed:
                self._phase = _Phase.IDLE

    def close(self) -> None:
        sim = self._sim
        if sim.space._locked or self._phase is _Phase.WORKING:
            raise RuntimeError(
                "close() was called from a pymunk handler or a steering function: "
                "call it from an event callback, or after the step."
            )
        if self._phase is _Phase.PHYSICS:
            self.abandon()
        self._phase = _Phase.CLOSED

    def _work(self, half: Callable[[float], None]) -> None:
        # Thousands of events made with the collector on would be promoted as long-lived, and bring
        # on a full collection that walks every body.
        collecting = gc.isenabled()
        try:
            gc.disable()
            if self._dt:
                half(self._dt)
        except BaseException:
            self.abandon()
            raise
        finally:
            if collecting:
                gc.enable()

    def _require(self, call: str, phase: _Phase) -> None:
        if self._phase is not phase:
            raise RuntimeError(f"{call} was called {self._phase.value}.")
        if self._sim.space._locked:
            raise RuntimeError(f"{call} was called from a pymunk handler: call it from the loop.")

    def _prepare(self, dt: float) -> None:
        sim = self._sim
        if sim.launchers:
            launcher.update(sim, dt)
        if movers := sim.lives.movers:
            if any(isinstance(target.spec.motion, Flee) for target in movers):
                sim.sync()
            for move in list(movers.values()):
                move(dt)
        sim.sync()
        if sim.marks.ended or sim.marks.borrowed:
            sim.locks.drop_ended()
            if sim.fleet.spent or sim.marks.changed:
                sim.sync()
        sim.in_step = True
        if sim.fleet.handles:
            sim.flares.lure()
            sim.locks.acquire()
            guidance.steer(sim, dt)
        sim.contacts.foresee(dt)

    def _resolve(self, dt: float) -> None:
        sim = self._sim
        substep = (self._game_stepped and sim.space.current_time_step) or dt
        sim.substeps = round(dt / substep) or 1
        # Between the halves a game may do anything; otherwise the foreseen paths mostly stand.
        end = Frame(sim.space) if self._game_stepped or sim.contacts.may_be_surprised() else None
        reported = sim.contacts.reported()
        sim.apply_edits()
        touches = sim.contacts.first(end, dt, reported)
        sim.time += dt
        sim.last_step = sim.frame, dt
        impacts.resolve(sim, touches, dt)
        sim.flares.burn_out()
        if sim.arena.size is not None:
            self._wrap()
        sim.in_step = False
        sim.apply_edits()
        if sim.marks.ended:
            sim.commit()
            sim.locks.drop_ended()
        sim.respawns.run_due()

    def _wrap(self) -> None:
        """The game's own bodies are the game's to wrap."""
        sim, fleet = self._sim, self._sim.fleet
        position = fleet.position + sim.contacts.move
        outside = np.flatnonzero(sim.arena.wrapped(position) != position).tolist()
        bodies = [fleet.handles[row]._body for row in outside if fleet.handles[row]._alive]
        poses, solids = sim.contacts.poses, sim.solids
        position = poses.position + poses.move
        for shape in np.flatnonzero(sim.arena.wrapped(position) != position).tolist():
            target = sim.lives.by_body.get(solids.bodies[shape])
            if target is not None and not target.tracked:
                bodies.append(target.body)
        for body in bodies:
            body.position = as_vec(sim.arena.inside(complex(*body.position)))
            if body.shapes and body.space is not None:
                sim.space.reindex_shapes_for_body(body)
