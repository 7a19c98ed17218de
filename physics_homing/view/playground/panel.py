"""The tuning panel: a pygame_gui widget for each knob of a weapon."""

import contextlib
from collections.abc import Callable
from typing import Any

import pygame
import pygame_gui
from pygame_gui.elements import UIButton, UIDropDownMenu, UIHorizontalSlider

from ..._fields import Choice, Nested, Number, Whole
from ...scenes.battery import Battery
from ...specs.missile import MissileSpec
from . import pen
from .knobs import PAGES, Knob, Scale, knobs, part_at, parts, retuned, switched_on, tuned, with_part
from .layout import PANEL_WIDTH, scale_for
from .theme import theme

_MARGIN, _ROW, _LABEL, _READOUT = 14, 27, 100, 80
_NOTE = 70  # px, below the rows
_INNER = PANEL_WIDTH - 2 * _MARGIN
_NEWS = {  # each event, and the attribute that holds its value
    pygame_gui.UI_HORIZONTAL_SLIDER_MOVED: "value",
    pygame_gui.UI_DROP_DOWN_MENU_CHANGED: "text",
    pygame_gui.UI_BUTTON_PRESSED: "ui_element",
}


class Panel:
    """Tunes the battery whose index is `chosen`. `widgets` has each widget by its name.

    Its lengths count from its own left margin, at a scale of 1, until `_on_screen` converts them.
    """

    def __init__(self, buttons: dict[str, Callable[[], None]]) -> None:
        pygame.font.init()
        self._scale = 1.0
        self._manager = pygame_gui.UIManager((PANEL_WIDTH, 1), theme(1), False)
        self._buttons = buttons
        self.chosen = 0
        self._page: str | None = None  # None shows the basic fields
        self._path: tuple[str, ...] = ()  # to the phase or the children that it tunes
        self._batteries: tuple[Battery, ...] = ()
        self._built: tuple[Any, ...] = ()
        self._actions: dict[object, Callable[[Any], None]] = {}
        self.widgets: dict[str, Any] = {}

    @property
    def _battery(self) -> Battery:
        return self._batteries[self.chosen]

    @property
    def _part(self) -> MissileSpec:
        weapon = self._battery.weapon
        return part_at(weapon, self._path) if self._path in parts(weapon).values() else weapon

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._jump(event.pos)
        self._manager.process_events(event)
        if event.type in _NEWS and event.ui_element in self._actions:
            self._actions[event.ui_element](getattr(event, _NEWS[event.type]))

    def update(self, batteries: tuple[Battery, ...], size: tuple[int, int], dt: float) -> None:
        self._batteries, self._size = batteries, size
        if self._built != self._state():
            self._build()
        self._manager.update(dt)

    def draw(self, surface: pygame.Surface) -> None:
        scale, size = self._scale, 13 * self._scale
        whole = self._on_screen(pygame.Rect(-_MARGIN, 0, PANEL_WIDTH + 1, self._size[1]))
        surface.fill(pen.PANEL, whole)
        surface.fill(pen.KEY, (*whole.topleft, 1, whole.height))
        left = whole.left + _MARGIN * scale
        pen.write(surface, "Weapon", 18 * scale, bold=True, midleft=(left, 26 * scale))
        mouse, note = pygame.mouse.get_pos(), "Changes reach the next missile fired."
        for knob, unscaled in self._laid_out():
            kind, heads = knob.field.kind, isinstance(knob.field.kind, Nested)
            row = self._on_screen(unscaled)
            place = row.left + 8 * scale * (len(knob.path) - 1), row.centery
            pen.write(
                surface, knob.label, size, pen.TEXT if heads else pen.DIM, heads, midleft=place
            )
            if isinstance(kind, Number | Whole):
                readout = Scale(knob.field, kind).text(knob.value)
                pen.write(surface, readout, size, midright=row.midright)
            if row.collidepoint(mouse):
                note = knob.field.doc.split(" A function")[0]
        corner: tuple[float, float] = left, self._foot * scale
        for line in pen.wrapped(note, size, _INNER * scale):
            corner = pen.write(surface, line, size, pen.DIM, topleft=corner).bottomleft
        self._manager.draw_ui(surface)

    def _on_screen(self, rect: pygame.Rect) -> pygame.Rect:
        left = self._size[0] - round((PANEL_WIDTH - _MARGIN) * self._scale)
        return pygame.Rect([round(each * self._scale) for each in rect]).move(left, 0)

    def _state(self) -> tuple[Any, ...]:
        return self._battery, self._battery.spec, self._page, self._path, self._size

    def _jump(self, point: tuple[int, int]) -> None:
        """pygame_gui ignores a click on a slider's track. Bring the handle there."""
        menus = [widget for widget in self.widgets.values() if isinstance(widget, UIDropDownMenu)]
        if any(menu.current_state is menu.menu_states["expanded"] for menu in menus):
            return
        for widget in self.widgets.values():
            if isinstance(widget, UIHorizontalSlider) and widget.sliding_button:
                track, handle = widget.rect, widget.sliding_button.rect
                if track.collidepoint(point) and not handle.collidepoint(point):
                    share = (point[0] - track.x - handle.width / 2) / (track.width - handle.width)
                    widget.set_current_value(share, warn=False)
                    self._actions[widget](widget.get_current_value())

    def _laid_out(self) -> list[tuple[Knob, pygame.Rect]]:
        found = knobs(self._battery.spec if self._page == "Launcher" else self._part, self._page)
        top = self._below_tabs + 32 * self._has_parts
        height = round(self._size[1] / self._scale)
        pitch = max(min(_ROW, (height - _NOTE - top) // len(found)), 18)
        return [
            (knob, pygame.Rect(0, top + number * pitch, _INNER, pitch))
            for number, knob in enumerate(found)
        ]

    @property
    def _below_tabs(self) -> int:
        return 86 if self._page is None else 152

    @property
    def _has_parts(self) -> bool:
        return len(parts(self._battery.weapon)) > 1

    def _build(self) -> None:
        for widget in self.widgets.values():
            widget.kill()
        if self._path not in parts(self._battery.weapon).values():  # it has been switched off
            self._path = ()
        self.widgets, self._actions, self._built = {}, {}, self._state()
        if self._scale != scale_for(self._size):
            self._scale = scale_for(self._size)
            self._manager = pygame_gui.UIManager(self._size, theme(self._scale), False)
        self._manager.set_window_resolution(self._size)
        names = [
            f"{number}: {battery.spec.label or battery.spec.mount or 'turret'}"
            for number, battery in enumerate(self._batteries, 1)
        ]
        if len(names) > 1:
            rect = pygame.Rect(_LABEL, 14, _INNER - _LABEL, 25)
            self._menu("battery", rect, names, names[self.chosen], self._choose)
        more = self._turner("Flight" if self._page is None else None)
        self._button_row(48, {"More": more, **self._buttons})
        if self._page is not None:
            for top, pages in (86, list(PAGES)[:3]), (116, list(PAGES)[3:]):
                self._button_row(top, {page: self._turner(page) for page in pages}, 26)
            self.widgets["More"].select()
            self.widgets[self._page].select()
        if self._has_parts:
            paths = parts(self._battery.weapon)
            now = next(name for name, path in paths.items() if path == self._path)
            rect = pygame.Rect(0, self._below_tabs, _INNER, 25)
            self._menu("part", rect, list(paths), now, lambda n: setattr(self, "_path", paths[n]))
        for knob, row in self._laid_out():
            self._knob(knob, pygame.Rect(row.x + _LABEL, row.y + 1, _INNER - _LABEL, row.h - 2))
        self._foot = row.bottom + 10

    def _knob(self, knob: Knob, rect: pygame.Rect) -> None:
        kind, name = knob.field.kind, ".".join(knob.path)

        def tune(value: Any) -> None:
            if self._page == "Launcher":
                self._battery.spec = tuned(self._battery.spec, knob.path, value)
                return
            with contextlib.suppress(ValueError):  # too many children or phases, or no trigger
                part = retuned(self._part, knob.path, value)
                self._battery.weapon = with_part(self._battery.weapon, self._path, part)

        if isinstance(kind, Number | Whole):
            self._slider(name, rect, Scale(knob.field, kind), knob.value, tune)
        elif isinstance(kind, Choice):
            now = knob.value if isinstance(knob.value, str) else "a function"
            self._menu(name, rect, list(kind.options), now, tune)
        elif not isinstance(kind, Nested) and knob.field.default is None:
            states = {"automatic": None, "on": True, "off": False}
            now = next(text for text, state in states.items() if state is knob.value)
            self._menu(name, rect, list(states), now, lambda text: tune(states[text]))
        elif not isinstance(kind, Nested):
            self._switch(name, rect, knob.value, lambda _: tune(not knob.value))
        elif len(kind.classes) > 1:
            rules = {cls.__name__: cls for cls in kind.classes}
            now = type(knob.value).__name__
            self._menu(name, rect, list(rules), now, lambda rule: tune(rules[rule]()))
        elif knob.field.default is None:

            def flip(_: object) -> None:
                with contextlib.suppress(ValueError):  # it would have too many phases
                    tune(None if knob.value else switched_on(self._part, kind.classes[0]))

            self._switch(name, rect, bool(knob.value), flip)

    def _slider(
        self, name: str, rect: pygame.Rect, scale: Scale, value: Any, tune: Callable[[Any], None]
    ) -> None:
        def slide(share: float) -> None:
            tune(scale.value(share))
            self._built = self._state()  # a rebuild would take the slider from under the mouse

        rect = self._on_screen(pygame.Rect(rect.x, rect.centery - 8, rect.width - _READOUT, 16))
        slider = UIHorizontalSlider(rect, scale.share(value), (0.0, 1.0), self._manager)
        if slider.sliding_button:  # or a quick drag would leave the handle behind
            slider.sliding_button.set_hold_range(self._size)
        self._add(name, slider, slide)

    def _menu(
        self, name: str, rect: pygame.Rect, options: list[str], now: str, act: Callable[[Any], None]
    ) -> None:
        def pick(option: str) -> None:
            if option != now:
                act(option)

        listed: list[Any] = options if now in options else [now, *options]
        self._add(name, UIDropDownMenu(listed, now, self._on_screen(rect), self._manager), pick)

    def _switch(self, name: str, rect: pygame.Rect, on: bool, act: Callable[[Any], None]) -> None:
        button = UIButton(
            self._on_screen(pygame.Rect(*rect.topleft, 52, rect.h)),
            "on" if on else "off",
            self._manager,
        )
        self._add(name, button, act)
        if on:
            self.widgets[name].select()

    def _button_row(
        self, top: int, actions: dict[str, Callable[[], None]], height: int = 28
    ) -> None:
        pitch = (_INNER + 6) // len(actions)
        for number, (text, act) in enumerate(actions.items()):
            rect = self._on_screen(pygame.Rect(number * pitch, top, pitch - 6, height))
            self._add(text, UIButton(rect, text, self._manager), lambda _, act=act: act())  # type: ignore[misc]

    def _add(self, name: str, widget: Any, act: Callable[[Any], None]) -> None:
        self.widgets[name], self._actions[widget] = widget, act

    def _choose(self, name: str) -> None:
        self.chosen = int(name.partition(":")[0]) - 1

    def _turner(self, page: str | None) -> Callable[[], None]:
        return lambda: setattr(self, "_page", page)
