"""A world's sounds. Without an audio device there is silence, and nothing else."""

import math

import pygame

from .. import _checks as checks
from .._assets import asset_path
from ..events import Destroyed, Event, Explosion, Respawned
from ..sim.world import World
from ._quiet import no_stderr

# The least seconds between two plays, so that a swarm is a rumble and not a wall of noise.
_GAPS = {"launch": 0.09, "explosion": 0.11, "destroyed": 0.2, "respawn": 0.2}
_HEARD = {Explosion: "explosion", Destroyed: "destroyed", Respawned: "respawn"}


class Sounds:
    """Listens to a world. Call `update` once a frame, after stepping."""

    def __init__(self, world: World, *, muted: bool = False, volume: float = 0.5) -> None:
        self._world = checks.instance("world", world, World)
        self._volume = checks.number("volume", volume, 0, 1)
        self._sounds: dict[str, pygame.mixer.Sound] | None = None
        self._due: set[str] = set()
        self._played = dict.fromkeys(_GAPS, -math.inf)
        self._fired = world.fired
        self.muted = muted
        for kind in _HEARD:
            world.on(kind, self._hear)

    @property
    def muted(self) -> bool:
        """Set it to silence them. The audio device is not opened until they are first unmuted."""
        return self._muted

    @muted.setter
    def muted(self, muted: bool) -> None:
        self._muted = checks.instance("muted", muted, bool)
        if muted:
            self._stop()
        elif self._sounds is None:
            self._sounds = _load(self._volume)

    def update(self) -> list[str]:
        """Play what has happened since the last call. Returns the names of the sounds started."""
        now, fired = self._world.time, self._world.fired
        if fired > self._fired:
            self._due.add("launch")
        due, self._due, self._fired = self._due, set(), fired
        if self._muted or not self._sounds or not pygame.mixer.get_init():
            return []
        names = [name for name in _GAPS if name in due and now - self._played[name] >= _GAPS[name]]
        for name in names:
            self._played[name] = now
            self._sounds[name].play()
        return names

    def close(self) -> None:
        """Fall silent, and stop listening to the world. Closing twice is harmless."""
        self._stop()
        self._sounds = {}
        for kind in _HEARD:
            self._world.off(kind, self._hear)

    def _hear(self, event: Event) -> None:
        self._due.add(_HEARD[type(event)])

    def _stop(self) -> None:
        if self._sounds and pygame.mixer.get_init():
            for sound in self._sounds.values():
                sound.stop()


def _load(volume: float) -> dict[str, pygame.mixer.Sound]:
    try:
        if not pygame.mixer.get_init():
            with no_stderr():
                pygame.mixer.init()
    except (pygame.error, NotImplementedError):  # no device, or a pygame built without a mixer
        return {}
    sounds = {name: pygame.mixer.Sound(asset_path("sounds", f"{name}.wav")) for name in _GAPS}
    for sound in sounds.values():
        sound.set_volume(volume)
    return sounds
