"""Makes a world's core, and tells it how to make the handle for each link."""

import functools
from typing import Any

import pymunk

from ..geometry.arena import Arena
from ..physics.bridge import Bridge
from ..physics.links import LauncherLink, MissileLink, TargetLink
from ..state.outbox import Outbox
from ..state.world_state import State
from .core import Core
from .launcher import Launcher
from .missile import Missile
from .target import Target

_HANDLES: dict[type, Any] = {MissileLink: Missile, TargetLink: Target, LauncherLink: Launcher}


def make_core(
    space: pymunk.Space,
    seed: int,
    arena: Arena,
    collision_type: int | None,
    only: pymunk.ShapeFilter,
) -> Core:
    state = State(seed)
    core = Core(state, Bridge(space, arena, state.made, collision_type, only), Outbox(state.clock))
    core.bridge.links.new_handle = functools.partial(_new_handle, core)
    return core


def _new_handle(core: Core, link: Any) -> Any:
    return _HANDLES[type(link)](core, link)
