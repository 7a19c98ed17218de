import runpy
import wave
from pathlib import Path

import numpy as np
from PIL import Image

ASSETS = Path(__file__).parents[2] / "assets"


def contents(path):
    if path.suffix == ".png":
        with Image.open(path) as image:
            return np.array(image.convert("RGBa"), int)
    with wave.open(str(path)) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), "<i2").astype(int)


def test_the_script_makes_exactly_the_bundled_files(tmp_path):
    runpy.run_path(str(ASSETS / "make_assets.py"))["main"](tmp_path)
    for kind, pattern in (("sprites", "*.png"), ("sounds", "*.wav")):
        made, bundled = (sorted((root / kind).glob(pattern)) for root in (tmp_path, ASSETS))
        assert [path.name for path in made] == [path.name for path in bundled]
        for new, old in zip(made, bundled, strict=True):
            # Versions of Pillow may round an edge differently.
            assert np.abs(contents(new) - contents(old)).mean() < 0.5, old.name
