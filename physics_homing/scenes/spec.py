"""A whole scene, as frozen data."""

import dataclasses
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .. import _checks as checks
from .._assets import SKIES
from .._checks import pair
from .._fields import AREA, Checked, Choice, Flag, Nested, Number, Spec, param
from ..specs.missile import MissileSpec, family_size
from ._schema import Many
from .cast import POINTER, TEXT, Point, SceneLauncher, SceneSwitch, SceneTarget, SceneWall
from .goal import SceneGoal
from .prop_specs import SceneBlast, SceneBody, SceneWind
from .tiled import layer_names

MOST_TARGETS = 5000
MOST_LAUNCHERS = 1000
MOST_BODIES = 500
MOST_LAYERS = 12  # of an `overlay`
MOST_MISSILES = 20_000  # launchers hold their fire while this many fly
LARGEST_SIDE = 20_000  # px
_SIDES = 100, LARGEST_SIDE


def _size(name: str, value: Any) -> Point:
    width, height = (checks.number(name, side, *_SIDES) for side in pair(name, value))
    return width, height


def _path(name: str, value: Any) -> str:
    return checks.instance(name, os.fspath(value) if isinstance(value, Path) else value, str)


@dataclass(frozen=True, kw_only=True)
class SceneSpec(Spec):
    """A scene. (0, 0) is its top left corner, and y grows downwards."""

    title: str = param("Untitled", TEXT, "Its heading.")
    about: str = param("", TEXT, "One line that says what to look for.")
    size: Point = param(
        (1280.0, 720.0),
        Checked(_size, f"(width, height), each {_SIDES[0]} to {_SIDES[1]:,} px", Point),
        "What the window shows.",
    )
    gravity: Point = param(
        (0.0, 0.0), Checked(pair, "(x, y) in px/s^2", Point), "The Space's gravity."
    )
    edges: str = param("open", Choice(("open", "walls", "wrap")), "What lies at its border.")
    sky: str = param("night", Choice(SKIES), "The background.")
    trail: str = param("ribbon", Choice(("ribbon", "smoke", "none")), "What missiles leave.")
    guide: str = param(
        "none",
        Choice(("none", "cross_product", "turning_circle", "route", "paths")),
        "A diagram that is drawn live on the missiles.",
    )
    walls: tuple[SceneWall, ...] = param((), Many(SceneWall, 1000), "Scenery.")
    targets: tuple[SceneTarget, ...] = param((), Many(SceneTarget, 1000), "Things to shoot at.")
    launchers: tuple[SceneLauncher, ...] = param((), Many(SceneLauncher, 100), "What shoots.")
    bodies: tuple[SceneBody, ...] = param((), Many(SceneBody, MOST_BODIES), "Things to knock over.")
    winds: tuple[SceneWind, ...] = param((), Many(SceneWind, 20), "Areas that push.")
    blasts: tuple[SceneBlast, ...] = param((), Many(SceneBlast, 20), "Explosions that push.")
    switches: tuple[SceneSwitch, ...] = param((), Many(SceneSwitch, 9), "The number keys.")
    pointer_area: tuple[float, float, float, float] | None = param(
        None, AREA, "Where the pointer roams while it plays itself. None: the whole scene."
    )
    cycle: float | None = param(
        None,
        Number("s", 0.1),
        "While the scene plays as a demo, it changes weapon this often, by turning on the next "
        "switch that has a `weapon`.",
    )
    bounds: tuple[float, float, float, float] | None = param(
        None, AREA, "A missile that leaves this area fizzles. None: no limit."
    )
    map: str | None = param(
        None,
        Checked(_path, "a path in quotes", str),
        "The path of a Tiled map, relative to the scene file's folder. The map sets the scene's "
        "size.",
    )
    layers: tuple[str, ...] = param(
        (), Checked(layer_names, "a list of names in quotes", list[str]), "Its solid layers."
    )
    goal: SceneGoal | None = param(None, Nested((SceneGoal,)), "How a player wins or loses.")
    overlay: bool = param(
        False,
        Flag(),
        "Each table of launchers plays in a copy of the scene that no other can disturb. The "
        "copies are drawn on top of each other.",
    )
    replay: float | None = param(
        None,
        Number("s", 0.1),
        "Once no missile has flown for this long, the targets, launchers and bodies start again.",
    )
    race: bool = param(
        False,
        Flag(),
        "For lanes that lie side by side: no missile sees or blasts through a wall, and all "
        "launchers draw the same random numbers.",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        groups = self._named_groups()
        launchers = missiles = 0
        switched = [switch.weapon for switch in self.switches if switch.weapon is not None]
        for number, launcher in enumerate(self.launchers, 1):
            _check_names(f"launchers[{number}]", launcher, groups)
            count = len(launcher.positions) * (
                1 if launcher.mount is None else groups[launcher.mount]
            )
            weapons = [launcher.missile, *(switched if number == 1 else ())]
            family = 1 + max(family_size(weapon)[1] for weapon in weapons)
            launchers, missiles = launchers + count, missiles + count * launcher.salvo * family
        copies = max(len(self.launchers) * self.overlay, 1)
        bodies = sum(len(group.positions) * group.stack for group in self.bodies)
        for what, count, most in (
            ("the copies of the overlay", copies, MOST_LAYERS),
            ("targets", copies * sum(group.headcount for group in self.targets), MOST_TARGETS),
            ("bodies", copies * bodies, MOST_BODIES),
            ("launchers", launchers, MOST_LAUNCHERS),
            ("the launchers' salvos", missiles, MOST_MISSILES),
        ):
            if count > most:
                raise ValueError(f"{what} add up to {count:,}; the limit is {most:,}.")
        has_layers = bool(self.layers) or any(group.layer is not None for group in self.targets)
        if self.map is None and has_layers:
            raise ValueError('map is missing, and a layer needs one. Give map = "level.tmx".')
        if self.map is not None and not has_layers:
            raise ValueError('layers is missing. Name the solid ones: layers = ["walls"].')
        if self.switches and not self.launchers:
            raise ValueError("switches change the first launcher, so add a [[launchers]] table.")
        self._check_switches()
        if self.cycle is not None and not switched:
            raise ValueError("cycle has nothing to pick. Give a [[switches]] table a weapon.")
        if self.goal is not None:
            self._check_goal(self.goal, groups)

    def _check_switches(self) -> None:
        props: list[Any] = [*self.bodies, *self.winds, *self.blasts]
        names = [prop.name for prop in props if prop.name is not None]
        for number, switch in enumerate(self.switches, 1):
            if switch.enables is not None and switch.enables not in names:
                raise ValueError(
                    f"switches[{number}].enables is {switch.enables!r}, but no body, wind or blast "
                    "has that name."
                    + (checks.suggestion(switch.enables, names) or " Give one of them that name.")
                )

    def _check_goal(self, goal: SceneGoal, groups: dict[str, int]) -> None:
        if goal.destroy is not None and goal.destroy not in groups:
            raise ValueError(
                f"goal.destroy is {goal.destroy!r}, but no target has that name."
                + (
                    checks.suggestion(goal.destroy, groups)
                    or " Give a [[targets]] table that name."
                )
            )
        if goal.lives is not None and all(group.control == "none" for group in self.targets):
            raise ValueError("goal.lives needs a player. Give a [[targets]] table a control.")

    def with_weapon(self, weapon: MissileSpec) -> "SceneSpec":
        """The same scene, with this fired by its first launchers. It joins their team."""
        checks.instance("weapon", weapon, MissileSpec)
        if not self.launchers:
            raise ValueError(f"{self.title!r} has no launcher to fire the weapon.")
        first, *others = self.launchers
        missile = dataclasses.replace(weapon, team=first.missile.team)
        return dataclasses.replace(
            self, launchers=(dataclasses.replace(first, missile=missile), *others), cycle=None
        )

    def _named_groups(self) -> dict[str, int]:
        groups: dict[str, int] = {}
        for number, group in enumerate(self.targets, 1):
            if group.name in groups:
                raise ValueError(f"targets[{number}].name {group.name!r} is taken. Choose another.")
            if group.name is not None:
                groups[group.name] = group.headcount
        return groups


def _check_names(where: str, launcher: SceneLauncher, groups: dict[str, int]) -> None:
    for key in ("mount", "aim", "target"):
        name = getattr(launcher, key)
        known = groups if key == "mount" else groups | {POINTER: 1}
        if name is not None and name not in known:
            advice = checks.suggestion(name, known) or " Give a [[targets]] table that name."
            raise ValueError(f"{where}.{key} is {name!r}, but no target has that name.{advice}")
        if name is not None and key != "mount" and known[name] > 1:
            raise ValueError(
                f"{where}.{key} must name one target, but {name!r} is a group of {known[name]}. "
                "Leave the key out, and missiles choose for themselves."
            )
