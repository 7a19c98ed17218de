"""A scene's switches in play: which are on, and what each one replaced."""

import dataclasses
from typing import Any

from ..specs.missile import MissileSpec
from .battery import Battery
from .cast import SWITCHED_FIELDS, SceneStyle
from .spec import SceneSpec


class Switchboard:
    """It changes the weapon of the first battery. `cycling` is True while the demo picks it."""

    def __init__(self, spec: SceneSpec, batteries: tuple[Battery, ...]) -> None:
        self._spec, self._batteries = spec, batteries
        self._weapons = [n for n, switch in enumerate(spec.switches) if switch.weapon is not None]
        self.replaced: dict[int, dict[str, Any]] = {}  # by switch: the fields as it found them
        self.cycling = spec.cycle is not None
        self._tuned: dict[int, MissileSpec] = {}  # by switch: its weapon, as it was put away
        for index, switch in enumerate(spec.switches):
            if switch.on:
                self.toggle(index)

    def props_off(self) -> set[str]:
        """The names of the bodies, winds and blasts that are switched off."""
        switches = self._spec.switches
        on = {switches[index].enables for index in self.replaced}
        return {each.enables for each in switches if each.enables and each.enables not in on}

    def save(self) -> tuple[Any, ...]:
        return self.replaced.copy(), self.cycling, self._tuned.copy()

    def restore(self, saved: tuple[Any, ...]) -> None:
        self.replaced, self.cycling, self._tuned = saved[0].copy(), saved[1], saved[2].copy()

    def toggle(self, index: int) -> None:
        self._flip(index)
        self.cycling = False

    def is_cycling(self) -> bool:
        """The demo stops picking once a weapon is tuned, so that the tuning is not lost."""
        if self.cycling:
            picked = [self._armed(index) for index in self.replaced]
            own = [launcher.missile for launcher in self._spec.launchers]
            self.cycling = [b.weapon for b in self._batteries] == picked + own[len(picked) :]
        return self.cycling

    def cycle(self, time: float) -> None:
        """The scene calls this before each step, while it plays itself."""
        if self._spec.cycle is not None and self.cycling:
            index = self._weapons[int(time / self._spec.cycle) % len(self._weapons)]
            if index not in self.replaced and self.is_cycling():
                self._flip(index)

    def share_target(self) -> None:
        """The scene calls this before each step."""
        if not any(self._spec.switches[index].share_target for index in self.replaced):
            return
        battery = self._batteries[0]
        shared = battery.launchers[0].sighted
        if shared is not None and getattr(shared, "alive", True):
            for missile in battery.missiles:
                if missile.target is not shared:
                    missile.target = shared

    def style_of(self, battery: Battery) -> SceneStyle | None:
        """The look of what it would fire now. The latest switch that has one decides."""
        switches = reversed(self.replaced) if battery is self._batteries[0] else ()
        styles = (self._spec.switches[index].style for index in switches)
        return next(filter(None, styles), battery.spec.style)

    def _armed(self, index: int) -> Any:
        weapon: Any = self._spec.switches[index].weapon
        return dataclasses.replace(weapon, team=self._spec.launchers[0].missile.team)

    def _flip(self, index: int) -> None:
        switch, battery = self._spec.switches[index], self._batteries[0]
        if index in self.replaced:
            if switch.weapon is not None:
                undone = [self.replaced[n] for n in reversed(self.replaced) if n != index]
                fields = {name: value for each in undone for name, value in each.items()}
                self._tuned[index] = dataclasses.replace(battery.weapon, **fields)
            self._change(self.replaced.pop(index))
            if switch.share_target:
                for missile in battery.missiles:
                    missile.target = battery.launchers[0].target
            return
        changes = {}
        if switch.weapon is not None:
            for other in reversed(list(self.replaced)):
                if self.replaced[other] or self._spec.switches[other].enables is None:
                    self._flip(other)
            weapon = self._tuned.get(index) or self._armed(index)
            changes = {
                field.name: getattr(weapon, field.name) for field in dataclasses.fields(weapon)
            }
        changes |= {n: v for n in SWITCHED_FIELDS if (v := getattr(switch, n)) is not None}
        self.replaced[index] = {name: getattr(battery.weapon, name) for name in changes}
        self._change(changes)

    def _change(self, fields: dict[str, Any]) -> None:
        if fields:
            self._batteries[0].weapon = dataclasses.replace(self._batteries[0].weapon, **fields)
