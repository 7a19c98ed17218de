"""A scene's group of launchers in play: its weapon, its trigger and its tally."""

import dataclasses
import random
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .. import _checks as checks
from ..sim.handles.launcher import set_luck
from ..sim.handles.missile import Missile
from ..sim.handles.target import Target
from ..sim.world import World
from ..specs.missile import MissileSpec, family_size
from ..specs.motion import Marker
from ._actor import Hand
from ._fair_race import confined
from .cast import POINTER, SceneLauncher, SceneStyle
from .props import tether
from .spec import MOST_MISSILES

_HOLD_DELAY = 0.3  # s; a shorter press is one click, and fires once


class Shot(NamedTuple):
    """The `data` of a scene's missile."""

    battery: "Battery"
    time: float
    style: SceneStyle | None = None


class Battery:
    """One `[[launchers]]` table in play. `flight_time` is that of its last hit on a target."""

    def __init__(self, world: World, spec: SceneLauncher, races: bool = False) -> None:
        self._world, self._races = world, races
        self._spec = spec
        self.hits = 0
        self.flight_time: float | None = None
        self._automatic = False
        self._repeat_at = 0.0

    def add_launchers(self, groups: Mapping[str, Sequence[Target]], pointer: Marker) -> None:
        """The scene calls this as it starts, and as it starts again."""
        world, spec, races = self._world, self.spec, self._races
        mounts = [None] if spec.mount is None else groups[spec.mount]
        self.launchers = [
            world.add_launcher(place, self.spec, angle=spec.angle, mount=mount)
            for mount in mounts
            for place in spec.positions
        ]
        named: dict[str | None, object] = {name: group[0] for name, group in groups.items()}
        named[POINTER] = pointer
        for launcher in self.launchers:
            launcher.aim, launcher.target = named.get(spec.aim), named.get(spec.target)
        self._luck = [random.Random(world.seed) for _ in self.launchers if races]
        for launcher, luck in zip(self.launchers, self._luck, strict=False):
            set_luck(launcher, luck)
        self._refit()

    @property
    def spec(self) -> SceneLauncher:
        """Its table. Set it to retune the launchers; their places and their aims stay."""
        return self._spec

    @spec.setter
    def spec(self, spec: SceneLauncher) -> None:
        self._spec = checks.instance("spec", spec, SceneLauncher)
        self._refit()

    @property
    def missiles(self) -> list[Missile]:
        """Its missiles in flight."""
        ours = set(self.launchers)
        return [missile for missile in self._world.missiles if missile.launcher in ours]

    @property
    def weapon(self) -> MissileSpec:
        """What it fires. Set it to retune; a `single` launcher then starts its flight afresh."""
        return self.spec.missile

    @weapon.setter
    def weapon(self, weapon: MissileSpec) -> None:
        checks.instance("weapon", weapon, MissileSpec)
        self.spec = dataclasses.replace(self.spec, missile=weapon)
        if self.spec.single:
            for missile in self.missiles:
                missile.remove()

    def save(self) -> tuple[Any, ...]:
        """For `Scene.save`."""
        luck = [(each, each.getstate()) for each in self._luck]
        trigger = self.launchers, self._automatic, self._repeat_at
        return self.spec, self.hits, self.flight_time, trigger, luck

    def restore(self, saved: tuple[Any, ...], keep_weapon: bool) -> None:
        spec, self.hits, self.flight_time, trigger, luck = saved
        self.launchers, self._automatic, self._repeat_at = trigger
        self._luck = [each for each, _ in luck]
        for each, state in luck:
            each.setstate(state)
        if not keep_weapon:
            self._spec = spec
        elif spec is not self.spec:
            self._refit()

    def act(self, hand: Hand) -> None:
        """The scene calls this before each step."""
        spec = self.spec
        automatic = spec.automatic and self._has_room() and not (spec.single and self.missiles)
        if spec.player:
            sighted = any(launcher.sighted is not None for launcher in self.launchers)
            pulled = hand.pressed if hand.playing else automatic and sighted
            if pulled and self._world.time >= self._repeat_at:
                self._fire(spec.cooldown)
        elif automatic != self._automatic:
            self._automatic = automatic
            self._refit()
        if spec.tether is not None:
            for missile in self.missiles:
                tether(self._world, missile, spec.tether)

    def click(self) -> None:
        if self.spec.player:
            self._fire(max(self.spec.cooldown, _HOLD_DELAY))

    def _fire(self, wait: float) -> None:
        self._repeat_at = self._world.time + wait - 1e-9
        if self._has_room():
            for launcher in self.launchers:
                launcher.fire()

    def _has_room(self) -> bool:
        family = 1 + family_size(self.weapon)[1]
        return len(self._world.missiles) * family < MOST_MISSILES

    def _refit(self) -> None:
        # The player's launchers are timed here, so that no click is lost to a cooldown.
        cooldown = 0 if self.spec.player else self.spec.cooldown
        weapon = confined(self.weapon) if self._races else self.weapon
        spec = dataclasses.replace(
            self.spec, missile=weapon, automatic=self._automatic, cooldown=cooldown
        )
        for launcher in self.launchers:
            launcher.spec = spec
