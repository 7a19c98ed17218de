"""Opens the window, or stands in for one, and runs the playground's frames."""

import os
import time
from collections.abc import Iterator
from typing import Self

import pygame

from .._quiet import no_stderr
from .app import Playground

_FPS = 60
_LONGEST_FRAME = 0.1  # s; a machine that cannot keep up plays slowly rather than in jerks
_UNSEEN_DRIVERS = ("dummy", "offscreen")


class Window:
    """`seen` is False with no display. SDL then takes a driver that shows nothing, silently."""

    def __init__(self, size: tuple[int, int]) -> None:
        try:
            with no_stderr():  # each driver that SDL tries in vain complains
                pygame.display.init()
            self.seen = pygame.display.get_driver() not in _UNSEEN_DRIVERS
            pygame.display.set_mode(size, pygame.RESIZABLE if self.seen else 0)
        except pygame.error:
            pygame.display.quit()
            os.environ["SDL_VIDEODRIVER"] = "dummy"
            pygame.display.init()
            pygame.display.set_mode(size)
            self.seen = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        pygame.quit()

    @property
    def surface(self) -> pygame.Surface:
        surface = pygame.display.get_surface()
        if surface is None:
            raise RuntimeError("The window is closed.")
        return surface

    def frames(self, playground: Playground, seconds: float, fps: int | None) -> Iterator[float]:
        """Play until `seconds` or a quit, and yield the time gone after each frame.

        With `fps`, as for a recording, each frame is drawn and lasts exactly one tick.
        """
        clock, gone, title = pygame.time.Clock(), 0.0, None
        playground.update(0, self.surface.get_size())
        while playground.running and gone < seconds - 1e-9:
            waited = clock.tick(fps or _FPS) / 1000 if self.seen else 1 / _FPS
            dt = min(1 / fps if fps else min(waited, _LONGEST_FRAME), seconds - gone)
            gone, began = gone + dt, time.perf_counter()
            for event in pygame.event.get():
                playground.handle(event)
            playground.update(dt, self.surface.get_size())
            if self.seen or fps:
                playground.draw(self.surface)
            if self.seen:
                if title != playground.scene.spec.title:
                    title = playground.scene.spec.title
                    pygame.display.set_caption(f"{title} - physics-homing")
                pygame.display.flip()
            if self.seen and not fps:
                spent, usual = time.perf_counter() - began, playground.frame_time
                playground.frame_time = spent if usual is None else usual + (spent - usual) * 0.1
            yield gone
        playground.update(0, self.surface.get_size())
        playground.draw(self.surface)
