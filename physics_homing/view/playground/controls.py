"""Passes the mouse and keys to a scene. Input that a scene has no use for does not take it over."""

from collections.abc import Callable
from typing import Any

import pygame

from ...scenes import Scene
from ...scenes.cast import POINTER
from ..camera import Camera
from .history import History
from .hud import Hint

_DIRECTIONS = {
    **dict.fromkeys((pygame.K_LEFT, pygame.K_a), (-1, 0)),
    **dict.fromkeys((pygame.K_RIGHT, pygame.K_d), (1, 0)),
    **dict.fromkeys((pygame.K_UP, pygame.K_w), (0, -1)),
    **dict.fromkeys((pygame.K_DOWN, pygame.K_s), (0, 1)),
}


class Controls:
    """`take_over()` is called just before the input that ends the demo."""

    def __init__(self, scene: Scene, history: History, take_over: Callable[[], None]) -> None:
        self._scene, self._history, self._take_over = scene, history, take_over
        targets, launchers = scene.spec.targets, scene.spec.launchers
        self._controls = {group.control for group in targets}
        self._aims = any(POINTER in (group.aim, group.target) for group in launchers)
        self._fires = any(group.player for group in launchers)
        self._flares = any(group.flare and group.control != "none" for group in targets)
        self._held: set[int] = set()
        self._direction = 0, 0

    def hints(self, longest: bool = False) -> list[Hint]:
        """With `longest`, the most that there can be."""
        scene = self._scene
        offered = (
            ("keys" in self._controls, Hint("Arrows / WASD", "fly")),
            ("pointer" in self._controls, Hint("Mouse", "move")),
            (self._aims, Hint("Mouse", "aim")),
            ("drag" in self._controls, Hint("Drag", "move a target")),
            (self._fires, Hint("Click", "fire")),
            (self._flares, Hint("F", "flare")),
        )
        hints = [hint for used, hint in offered if used]
        demo = [Hint("Demo", "it plays until you take over", lit=True)]
        switches = [
            Hint(str(index + 1), switch.label, index in scene.switched_on)
            for index, switch in enumerate(scene.spec.switches)
        ]
        if self._history.replaying and not longest:
            return [*hints, *switches, Hint("Replay", "until you take over", True)]
        return hints + switches + (demo if hints and (longest or not scene.playing) else [])

    def handle(self, event: pygame.event.Event, camera: Camera) -> None:
        scene, give = self._scene, self._give
        follows = self._aims or "pointer" in self._controls
        # A window that opens under the mouse reports a motion of no length.
        if event.type == pygame.MOUSEMOTION and (scene.playing or (follows and any(event.rel))):
            give("point", camera.to_world(event.pos))
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            if follows or self._fires or "drag" in self._controls:
                give("press", camera.to_world(event.pos))
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT:
            self._history.give("release")
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
        elif event.type == pygame.KEYDOWN:
            self._key(event)

    def update(self) -> None:
        if "keys" in self._controls:
            pulls = {_DIRECTIONS[key] for key in self._held}
            direction = sum(x for x, _ in pulls), sum(y for _, y in pulls)
            # After a rewind, the scene may hold keys that the player has let go of.
            stale = any(self._scene._hand.direction) and not self._history.replaying
            if any(direction):
                self._give("steer", direction)
            elif direction != self._direction or stale:
                self._history.give("steer", direction)
            self._direction = direction

    def _give(self, method: str, *arguments: Any) -> None:
        if not (self._scene.playing or self._history.replaying):
            self._take_over()
        self._history.give(method, *arguments)

    def _key(self, event: pygame.event.Event) -> None:
        # By place as well as by sign, as some layouts need Shift for a digit.
        switches = event.key - pygame.K_1, getattr(event, "scancode", 0) - pygame.KSCAN_1
        index = next((n for n in switches if 0 <= n < len(self._scene.spec.switches)), None)
        if event.key in _DIRECTIONS:
            self._held.add(event.key)
        elif event.key == pygame.K_f and self._flares:
            self._give("drop_flare")
        elif index is not None:
            if index in self._scene.switched_on and self._scene.spec.switches[index].weapon:
                self._scene.toggle(index)  # a weapon's key always picks it afresh
            self._scene.toggle(index)
