"""Tells PyInstaller of the bundled files, and of the parts that load on first use."""

from physics_homing._assets import asset_path

datas = [
    (str(asset_path(kind)), f"physics_homing/assets/{kind}")
    for kind in ("scenes", "sounds", "sprites")
]
hiddenimports = [f"physics_homing.{part}" for part in ("scenes", "testing", "tuning", "view")]
excludedimports = ["matplotlib"]  # it is large, and a game that imports it still gets it
