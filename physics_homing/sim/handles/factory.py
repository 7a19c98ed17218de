"""Makes the handle that the game holds for a missile, a target or a launcher."""

from ..core import Core
from ..state.launcher import LauncherState
from ..state.missile import MissileState
from ..state.target import TargetState
from .launcher import Launcher
from .missile import Missile
from .target import Target


def make_handle(
    core: Core, state: MissileState | TargetState | LauncherState
) -> Missile | Target | Launcher:
    if isinstance(state, MissileState):
        return Missile(core, state)
    return Target(core, state) if isinstance(state, TargetState) else Launcher(core, state)
