"""A world's sounds. Without an audio device there is silence, and nothing else."""

import math
from collections.abc import Collection

import pygame

from .. import _checks as checks
from .._assets import asset_path
from ..events import Bounced, Destroyed, Event, Explosion, Respawned
from ..sim.world import World
from ._quiet import no_stderr

# The least seconds between two plays, so that a swarm is a rumble and not a wall of noise.
_GAPS = {"launch": 0.09, "explosion": 0.11, "destroyed": 0.2, "respawn": 0.2, "bounce": 0.08}
_HEARD = {Explosion: "explosion", Destroyed: "destroyed", Respawned: "respawn", Bounced: "bounce"}


class Sounds:
    """Listens to a world. Call `update` once a frame, after stepping."""

    def __init__(self, world: World, *, muted: bool = False, volume: float = 0.5) -> None:
        self._world = checks.instance("world", world, World)
        self._volume = checks.number("volume", volume, 0, 1)
        self._sounds: dict[str, pygame.mixer.Sound] | None = None
        self._due: set[str] = set()
        self._channels: list[pygame.mixer.Channel] = []  # oldest first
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
        # After a restore, `now` may be earlier than the last play.
        names = [n for n in _GAPS if n in due and not 0 <= now - self._played[n] < _GAPS[n]]
        for name in names:
            self._played[name] = now
            self._play(self._sounds[name])
        return names

    def close(self) -> None:
        """Fall silent, and stop listening to the world. Closing twice is harmless."""
        self._stop()
        self._sounds = {}
        for kind in _HEARD:
            self._world.off(kind, self._hear)

    def _play(self, sound: pygame.mixer.Sound) -> None:
        """It uses at most half of the mixer's channels, and takes over its own oldest for more."""
        ours = (self._sounds or {}).values()
        self._channels = [c for c in self._channels if _is_playing(c, ours)]
        if len(self._channels) >= max(pygame.mixer.get_num_channels() // 2, 1):
            self._channels.pop(0).stop()
        if (channel := sound.play()) is not None:
            self._channels.append(channel)

    def _hear(self, event: Event) -> None:
        self._due.add(_HEARD[type(event)])

    def _stop(self) -> None:
        if self._sounds and pygame.mixer.get_init():
            for sound in self._sounds.values():
                sound.stop()


def _is_playing(channel: pygame.mixer.Channel, sounds: Collection[pygame.mixer.Sound]) -> bool:
    return channel.get_busy() and channel.get_sound() in sounds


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
