"""Drives the playground through pygame's event queue, as a player does."""

import pygame

from physics_homing.view.playground.app import Playground

SIZE = 1280, 720


class Player:
    def __init__(self, tour, monkeypatch):
        self.app = Playground(tour, seed=1, audible=False)
        self.surface = pygame.Surface(SIZE)
        self.mouse = 0, 0
        monkeypatch.setattr(pygame.mouse, "get_pos", lambda: self.mouse)  # pygame_gui polls it
        pygame.event.clear()  # an earlier test may have left some
        self.wait()

    @property
    def weapon(self):
        return self.app.scene.batteries[0].weapon

    def wait(self, frames=1):
        for _ in range(frames):
            for event in pygame.event.get():
                self.app.handle(event)
            self.app.update(1 / 60, self.surface.get_size())

    def post(self, kind, **details):
        pygame.event.post(pygame.event.Event(kind, details))
        self.wait()

    def key(self, key, mod=0):
        self.post(pygame.KEYDOWN, key=key, mod=mod)
        self.post(pygame.KEYUP, key=key, mod=mod)

    def move(self, point, held=False):
        self.mouse = point
        self.post(pygame.MOUSEMOTION, pos=point, rel=(1, 1), buttons=(held, 0, 0))

    def drag(self, start, end=None):
        self.move(start)
        self.post(pygame.MOUSEBUTTONDOWN, pos=start, button=1)
        self.move(end or start, held=True)
        self.post(pygame.MOUSEBUTTONUP, pos=end or start, button=1)
        self.wait(3)

    def click(self, name):
        self.drag(self.app.panel.widgets[name].rect.center)

    def pick(self, name, option):
        self.click(name)
        items = self.app.panel.widgets[name].current_state.options_selection_list.item_list
        self.drag(next(i for i in items if i["text"] == option)["button_element"].rect.center)

    def picture(self):
        self.app.draw(self.surface)
        return pygame.image.tobytes(self.surface, "RGB")
