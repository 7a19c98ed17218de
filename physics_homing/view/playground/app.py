"""The playground: a tour of scenes, with its keys. It draws on any Surface and owns no loop."""

from __future__ import annotations

import contextlib
import dataclasses
import itertools
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

import pygame

from ...scenes import Scene, SceneSpec
from ...scenes.files import save_changes
from ..camera import Camera
from .controls import Controls
from .history import History
from .hud import Hint, Hud
from .knobs import without_team
from .layout import Layout, lay_out
from .log import Log
from .menu import Menu
from .scene_view import SceneView

if TYPE_CHECKING:
    from .panel import Panel

_SLOW = 0.2
_NOTICE_TIME = 4.0  # s
_POINTING = (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN)
_RELEASES = (pygame.KEYUP, pygame.MOUSEBUTTONUP)


class Playground:
    """Starts on the first of `tour`. Each frame: `handle` the events, `update`, then `draw`."""

    def __init__(
        self,
        tour: Mapping[str, SceneSpec],
        *,
        seed: int | None = None,
        muted: bool = False,
        audible: bool = True,
    ) -> None:
        self._tour, self._seed, self._index = list(tour.items()), seed, 0
        self._audible = audible  # False keeps a run that nobody sees quiet
        self.running, self.muted, self.help = True, muted, True
        self.paused = self.slow = self.overlay = self.tuning = self.logging = False
        self.rewinding = self.choosing = False
        self.menu = Menu(list(tour.values()), self._go_to)
        self.menu_button = pygame.Rect(0, 0, 0, 0)  # as last drawn
        self.frame_time: float | None = None  # the window's loop sets it; None hides the timings
        self.panel: Panel | None = None
        self.notice, self._notice_left = "", 0.0
        self._step_time = 0.0
        self._size = 1, 1
        self._start(seed)

    @property
    def name(self) -> str:
        return self._tour[self._index][0]

    @property
    def has_ended(self) -> bool:
        """Whether the player has won or lost. With the panel open, play is only practice."""
        return self.scene.outcome is not None and not self.tuning

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.QUIT:
            self.running = False
        elif not self.choosing or event.type in _RELEASES:  # or a key would stay held
            self._handle_in_scene(event)
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_ESCAPE, pygame.K_g):
            self.choosing = False
        else:
            self.menu.handle(event)

    def _handle_in_scene(self, event: pygame.event.Event) -> None:
        if self.tuning and self.panel:
            self.panel.handle(event)
        if event.type == pygame.MOUSEBUTTONDOWN and self.menu_button.collidepoint(event.pos):
            self._open_menu() if self.help else self._flip("help")
        elif event.type in (pygame.KEYDOWN, pygame.KEYUP) and event.key == pygame.K_BACKSPACE:
            self.rewinding = event.type == pygame.KEYDOWN
        elif event.type == pygame.KEYDOWN and (command := self._command(event)):
            command()
        elif (
            (self.tuning or self.logging)
            and event.type in _POINTING
            and not self._layout.scene.collidepoint(event.pos)
        ):
            self.history.give("let_go")  # so that there are missiles to watch while a slider moves
        elif self.has_ended and event.type not in _RELEASES:
            pass
        elif not (event.type == pygame.MOUSEMOTION and any(event.buttons) and self._sliding):
            self._controls.handle(event, self.camera)

    def update(self, dt: float, size: tuple[int, int]) -> None:
        self._size = size
        if self.choosing:
            self.menu.update(size)
            return
        self._notice_left -= dt
        seconds = dt * (_SLOW if self.slow else 1)
        if self.rewinding:
            self.history.rewind(seconds)
            self._after_restore()
        elif self.has_ended:
            self._scene_view.update(seconds)  # the last explosions play out
        else:
            self._controls.update()
            self._advance(0 if self.paused else seconds)
        self.tuning &= bool(self.scene.batteries)
        if self.tuning and self.panel:
            self.panel.update(self.scene.batteries, size, dt)

    def draw(self, surface: pygame.Surface) -> None:
        if self.choosing:
            self.menu.draw(surface)
            return
        hud, layout, whole, timings = self._hud(), self._layout, surface.get_rect(), ""
        if field := hud.field.clip(whole):
            self._scene_view.draw(surface.subsurface(field), self.overlay)
        if self.frame_time is not None:
            timings = f"frame {self.frame_time * 1e3:.1f} ms   step {self._step_time * 1e3:.1f} ms"
        notice = self.notice if self._notice_left > 0 else "Paused" * self.paused
        if self.rewinding:
            notice = f"Rewinding: {self.scene.world.time:.1f} s"
        hud.draw(surface, notice, timings, "Scenes" if self.help else "H for help")
        self.menu_button = hud.button
        if self.has_ended:
            hud.ending(surface)
        if beside := layout.log.clip(whole):
            self.log.draw(surface.subsurface(beside), layout.scale)
        if self.tuning and self.panel:
            self.panel.draw(surface)

    @property
    def camera(self) -> Camera:
        """From the scene to the window."""
        return self._scene_view.camera(self._hud().field)

    def _hud(self) -> Hud:
        rows = ([self._controls.hints(each), self._hints()] for each in (False, True))
        return Hud(self._layout, self.scene, *(each * self.help for each in rows))

    @property
    def _layout(self) -> Layout:
        return lay_out(self._size, self.tuning, self.logging)

    @property
    def _silent(self) -> bool:
        return self.muted or not self._audible

    @property
    def _sliding(self) -> bool:
        return self.tuning and not self.scene.playing

    def _command(self, event: pygame.event.Event) -> Callable[[], None] | None:
        if event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META):
            return {pygame.K_s: self._save, pygame.K_c: self._quit}.get(event.key)
        commands: dict[int, Callable[[], None]] = {
            pygame.K_ESCAPE: self._quit,
            pygame.K_SPACE: lambda: self._flip("paused"),
            pygame.K_PERIOD: self._single_step,
            pygame.K_z: lambda: self._flip("slow"),
            pygame.K_r: self._restart,
            pygame.K_RETURN: self._play_again,
            pygame.K_KP_ENTER: self._play_again,
            pygame.K_g: self._open_menu,
            pygame.K_n: lambda: self._go_to(self._index + 1),
            pygame.K_b: lambda: self._go_to(self._index - 1),
            pygame.K_TAB: self._open_panel,
            pygame.K_o: lambda: self._flip("overlay"),
            pygame.K_l: lambda: self._flip("logging"),
            pygame.K_m: lambda: self._flip("muted"),
            pygame.K_h: lambda: self._flip("help"),
        }
        return None if event.mod & pygame.KMOD_LALT else commands.get(event.key)

    def _hints(self) -> list[Hint]:
        return [
            Hint("G", "scenes"),
            Hint("N", "next"),
            Hint("B", "back"),
            Hint("Tab", "tune", self.tuning),
            Hint("Ctrl+S", "save"),
            Hint("Space", "pause", self.paused),
            Hint(".", "step"),
            Hint("Z", "slow", self.slow),
            Hint("Backspace", "rewind", self.rewinding),
            Hint("R", "restart"),
            Hint("O", "overlay", self.overlay),
            Hint("L", "log", self.logging),
            Hint("M", "mute", self.muted),
            Hint("H", "help"),
            Hint("Esc", "quit"),
        ]

    def _start(self, seed: int | None) -> None:
        self.scene = Scene(self._tour[self._index][1], seed=seed)
        self.history, self.log = History(self.scene), Log(self.scene.world)
        self._scene_view = SceneView(self.scene, self._silent)
        self._controls = Controls(self.scene, self.history, self._take_over)

    def _take_over(self) -> None:
        """A try for a goal starts afresh, and not from wherever the demo has got to."""
        if self.scene.spec.goal is not None and not (self.tuning or self.paused):
            self._restart()

    def _play_again(self) -> None:
        if self.has_ended:
            pointer = self.scene._hand.pointer.position
            self._restart()
            self.history.give("point", pointer)

    def _open_menu(self) -> None:
        self.choosing, self.menu.focus = True, self._index
        self.menu.update(self._size)

    def _advance(self, seconds: float) -> None:
        world = self.scene.world
        before, began = world.time, time.perf_counter()
        with self.log.recording() if self.logging else contextlib.nullcontext():
            self.scene.advance(seconds, self._before_step)
        if steps := round((world.time - before) / world.timestep):
            self._step_time += ((time.perf_counter() - began) / steps - self._step_time) * 0.1
        self._scene_view.update(seconds)

    def _before_step(self, dt: float) -> None:
        self.history.before_step()
        self.log.handlers.note_step()

    def _flip(self, name: str) -> None:
        setattr(self, name, not getattr(self, name))
        self._scene_view.sounds.muted = self._silent

    def _quit(self) -> None:
        self.running = False

    def _single_step(self) -> None:
        self.paused = True
        self._advance(self.scene.world.timestep)

    def _go_to(self, index: int) -> None:
        self._index, self.choosing = index % len(self._tour), False
        self._start(self._seed)
        if self.panel:
            self.panel.chosen = 0

    def _restart(self) -> None:
        """The same seed again, with the tuning and the switches as they are."""
        self.history.restart()
        self._after_restore()

    def _after_restore(self) -> None:
        self._scene_view.clear()
        self.log.forget_after(self.scene.world.time)

    def _open_panel(self) -> None:
        if not self.scene.batteries:
            return self._say("This scene has no launcher, so there is no weapon to tune.")
        if self.panel is None:
            try:
                from .panel import Panel  # pygame_gui is slow to load, and many never open it
            except ImportError:
                return self._say("The panel needs pygame-ce and pygame_gui. Install both.")
            self.panel = Panel({"Save": self._save, "Reset": self._reset})
        self.panel.update(self.scene.batteries, self._size, 0)
        if not self.tuning:
            self.history.give("let_go")
        return self._flip("tuning")

    @property
    def _chosen(self) -> int:
        return self.panel.chosen if self.panel else 0

    def _reset(self) -> None:
        scene = self.scene
        picked = [index for index in scene.switched_on if scene.spec.switches[index].weapon]
        for index in sorted(scene.switched_on):
            scene.toggle(index)
        scene.batteries[self._chosen].spec = scene.spec.launchers[self._chosen]
        scene.batteries[self._chosen].weapon = scene.spec.launchers[self._chosen].missile
        for index in picked:
            scene.toggle(index)
            weapon = scene.spec.switches[index].weapon
            if weapon is not None:  # picking it has brought its tuning back
                team = scene.batteries[0].weapon.team
                scene.batteries[0].weapon = dataclasses.replace(weapon, team=team)

    def _save(self) -> None:
        if not self.scene.batteries:
            return self._say("This scene has no launcher, so there is no weapon to save.")
        # The team is the scene's, and would mean nothing in another game.
        weapon = without_team(self.scene.batteries[self._chosen].weapon)
        for number in itertools.count(1):
            path = Path(f"{self.name}-weapon{f'-{number}' * (number > 1)}.toml")
            try:
                save_changes(weapon, path)
            except FileExistsError:
                continue
            except (OSError, ValueError) as error:
                return self._say(f"Not saved: {error}")
            return self._say(f"Saved {path} in {Path.cwd()}")

    def _say(self, text: str) -> None:
        # A path may hold bytes that are not text, and a font refuses those.
        self.notice, self._notice_left = text.encode(errors="replace").decode(), _NOTICE_TIME
