"""The scene menu: a card for each scene, with a picture that the scene itself draws."""

import math
import time
from collections.abc import Callable, Iterator

import pygame

from ...scenes import Scene, SceneSpec
from . import pen
from .scene_view import SceneView

_PICTURE = 480, 270  # px, before it is shrunk to fit a card
_WARM_UP = 100  # steps that a scene plays for its picture
_WORK = 0.012  # s of each frame that go to the pictures
_ARROWS = {
    pygame.K_LEFT: (-1, 0),
    pygame.K_RIGHT: (1, 0),
    pygame.K_UP: (0, -1),
    pygame.K_DOWN: (0, 1),
}


class Menu:
    """`choose(index)` is called for the card that is clicked, or that has the focus at Enter."""

    def __init__(self, specs: list[SceneSpec], choose: Callable[[int], None]) -> None:
        self._specs, self._choose = specs, choose
        self.focus = 0
        self.pictures: dict[int, pygame.Surface] = {}
        self.cards: list[pygame.Rect] = []
        self._columns, self._scale = 1, 1.0
        self._work = self._take_pictures()

    def handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.MOUSEMOTION, pygame.MOUSEBUTTONDOWN):
            for index, card in enumerate(self.cards):
                if card.collidepoint(event.pos):
                    self.focus = index
                    if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                        self._choose(index)
        elif event.type == pygame.KEYDOWN and event.key in _ARROWS:
            across, down = _ARROWS[event.key]
            self.focus = min(
                max(self.focus + across + down * self._columns, 0), len(self._specs) - 1
            )
        elif event.type == pygame.KEYDOWN and event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._choose(self.focus)

    def update(self, size: tuple[int, int]) -> None:
        self._lay_out(size)
        until = time.perf_counter() + _WORK
        for _ in self._work:
            if time.perf_counter() > until:
                break

    def draw(self, surface: pygame.Surface) -> None:
        surface.fill(pen.PANEL)
        scale, left = self._scale, self.cards[0].left
        title = pen.write(surface, "Scenes", 24 * scale, bold=True, midleft=(left, 26 * scale))
        keys = "Click one, or use the arrows and Enter. Esc goes back."
        pen.write(
            surface, keys, 13 * scale, pen.DIM, midleft=(title.right + 16 * scale, 29 * scale)
        )
        for index, card in enumerate(self.cards):
            surface.set_clip(card)
            self._draw_card(surface, index, card)
        surface.set_clip(None)

    def _draw_card(self, surface: pygame.Surface, index: int, card: pygame.Rect) -> None:
        spec, scale, gap = self._specs[index], self._scale, round(4 * self._scale)
        pygame.draw.rect(surface, pen.KEY, card, border_radius=6)
        height = max(round(min(card.height - 2 * gap, card.width * 0.24)), 1)
        frame = pygame.Rect(card.left + gap, card.centery - height // 2, height * 16 // 9, height)
        surface.fill(pen.PANEL, frame)
        if index in self.pictures:
            surface.blit(pygame.transform.smoothscale(self.pictures[index], frame.size), frame)
        corner = frame.right + 2 * gap, frame.top - gap // 2
        name = pen.write(surface, spec.title, 14 * scale, bold=True, topleft=corner)
        if spec.goal is not None:
            pen.write(
                surface, "game", 11 * scale, pen.GOLD, midright=(card.right - 2 * gap, name.centery)
            )
        for row, line in enumerate(
            pen.wrapped(spec.about, 11 * scale, card.right - name.left - gap)
        ):
            corner = name.left, name.bottom + round((row * 13.5 - 1) * scale)
            pen.write(surface, line, 11 * scale, pen.DIM, topleft=corner)
        if index == self.focus:
            pygame.draw.rect(surface, pen.BLUE, card, 2, border_radius=6)

    def _lay_out(self, size: tuple[int, int]) -> None:
        self._columns = 3 if size[0] > 1.55 * size[1] else 2
        rows = max(math.ceil(len(self._specs) / self._columns), 5)
        self._scale = max(min(size[0] / self._columns / 400, size[1] / (rows * 78 + 54)), 0.5)
        gap, top = round(8 * self._scale), round(52 * self._scale)
        width, height = (size[0] - gap) // self._columns, (size[1] - top) // rows
        self.cards = [
            pygame.Rect(gap + column * width, top + row * height, width - gap, height - gap)
            for row, column in (divmod(index, self._columns) for index in range(len(self._specs)))
        ]

    def _take_pictures(self) -> Iterator[None]:
        """It yields often, so that the menu answers while a slow scene plays."""
        views = []
        for index, spec in enumerate(self._specs):
            views.append(SceneView(Scene(spec, seed=1), muted=True))
            self._take(index, views[-1])
            yield
        for index, view in enumerate(views):
            for _ in range(_WARM_UP):
                view.scene.step()
                view.update(view.scene.world.timestep)
                yield
            self._take(index, view)

    def _take(self, index: int, view: SceneView) -> None:
        self.pictures[index] = pygame.Surface(_PICTURE, depth=32)
        view.draw(self.pictures[index], overlay=False)
        # Thin lines fade as they shrink, so double the brightness.
        self.pictures[index].blit(self.pictures[index].copy(), (0, 0), None, pygame.BLEND_RGB_ADD)
