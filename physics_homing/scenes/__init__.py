"""Scenes and weapons as data: TOML files, specs, and scenes that run without a window."""

from ._toml import FileFormatError
from .cast import SceneLauncher, SceneStyle, SceneSwitch, SceneTarget, SceneWall
from .files import list_scenes, load_scene, load_weapon, save_scene, save_weapon
from .goal import SceneGoal
from .prop_specs import SceneBlast, SceneBody, SceneWind
from .scene import Scene
from .spec import SceneSpec
from .tiled import add_tiled_map

__all__ = [
    "FileFormatError",
    "Scene",
    "SceneBlast",
    "SceneBody",
    "SceneGoal",
    "SceneLauncher",
    "SceneSpec",
    "SceneStyle",
    "SceneSwitch",
    "SceneTarget",
    "SceneWall",
    "SceneWind",
    "add_tiled_map",
    "list_scenes",
    "load_scene",
    "load_weapon",
    "save_scene",
    "save_weapon",
]
