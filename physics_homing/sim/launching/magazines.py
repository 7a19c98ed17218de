"""Counts a launcher's missiles, and reloads its magazine. `ammo` includes those that are loaded."""

from math import inf
from typing import Final

from ..._vec import clamp
from ...specs.launcher import LauncherSpec
from ..core import Core
from ..state.launcher import LauncherState

_MOST_STOWED: Final = 32  # magazines; a slider makes a new one at each value


def available(launcher: LauncherState, wanted: int) -> int:
    """How many of these missiles it can fire without a reload."""
    left = launcher.ammo if launcher.loaded is None else launcher.loaded
    return wanted if left is None else min(wanted, left)


def spend(core: Core, launcher: LauncherState, count: int, time: float) -> None:
    if launcher.ammo is not None:
        launcher.ammo -= count
    if launcher.loaded is not None:
        launcher.loaded -= count
        if not launcher.loaded:
            start_reload(core, launcher, time)


def refit(core: Core, launcher: LauncherState) -> None:
    """After the game has changed its spec or its ammunition."""
    full, loaded = _full_load(launcher), launcher.loaded
    launcher.loaded = full if full is None or loaded is None else min(loaded, full)
    if launcher.loaded == 0:
        start_reload(core, launcher, core.time)


def swap(core: Core, launcher: LauncherState, old: LauncherSpec) -> None:
    """After a change of spec. The old magazine is put away, and its reload goes on there.

    A magazine is known by its size and its reload time. One that the launcher has not had before
    comes full, unless it is for the same missile: that is an upgrade, and keeps what was loaded.
    """
    new, loaded = launcher.spec, launcher.loaded
    if (new.magazine, new.reload_time) != (old.magazine, old.reload_time):
        stowed = {each[:2]: each for each in launcher.stowed_magazines}
        known = stowed.pop((new.magazine or 0, new.reload_time), None)
        if old.magazine is not None and loaded is not None:
            key = old.magazine, old.reload_time
            stowed[key] = old.magazine, old.reload_time, loaded, launcher.reloaded_at
        launcher.stowed_magazines = tuple(stowed.values())[-_MOST_STOWED:]
        if known is not None:
            _take_up(core, launcher, old, known[2], known[3])
        elif new.magazine is None or new.missile != old.missile:
            _take_up(core, launcher, old, None, inf)
    refit(core, launcher)


def _take_up(
    core: Core, launcher: LauncherState, old: LauncherSpec, loaded: int | None, reloaded_at: float
) -> None:
    if launcher.reloaded_at != inf:  # only the old weapon's cooldown is left to wait for
        began = launcher.reloaded_at - old.reload_time
        wait_until(launcher, began, min(launcher.ready_at, began + old.cooldown))
    launcher.loaded, launcher.reloaded_at = loaded, reloaded_at
    finish_reload(core, launcher)
    if launcher.reloaded_at != inf:
        began = reloaded_at - launcher.spec.reload_time
        wait_until(launcher, began, max(launcher.ready_at, reloaded_at))


def start_reload(core: Core, launcher: LauncherState, time: float) -> None:
    """It drops the rest of a salvo. Nothing happens if there is nothing to add."""
    if launcher.loaded != _full_load(launcher) and launcher.reloaded_at == inf:
        launcher.end_salvo()
        launcher.reloaded_at = time + launcher.spec.reload_time
        wait_until(launcher, time, max(launcher.ready_at, launcher.reloaded_at))
        finish_reload(core, launcher)


def finish_reload(core: Core, launcher: LauncherState) -> None:
    if core.is_due(launcher.reloaded_at):
        launcher.loaded, launcher.reloaded_at = _full_load(launcher), inf


def wait_until(launcher: LauncherState, start: float, end: float) -> None:
    launcher.ready_at, launcher.wait = end, end - start


def progress(core: Core, launcher: LauncherState) -> float:
    if core.is_due(launcher.ready_at):
        return 1.0
    left = launcher.ready_at - core.time
    return clamp(1 - left / (launcher.wait or launcher.spec.cooldown or left), 0.0, 1.0)


def _full_load(launcher: LauncherState) -> int | None:
    magazine, ammo = launcher.spec.magazine, launcher.ammo
    return magazine if magazine is None or ammo is None else min(magazine, ammo)
