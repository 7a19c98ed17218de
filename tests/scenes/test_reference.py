"""The examples in docs/files.md."""

import re
from pathlib import Path

from physics_homing.scenes import Scene, load_scene, load_weapon

PAGE = Path(__file__).parents[2] / "docs" / "files.md"


def test_the_examples_work(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = PAGE.read_text("utf-8")
    for content, name in re.findall(r"```toml\n(# (\S+).*?)```", text, re.DOTALL):
        Path(name).write_text(content, "utf-8")
    scene = Scene(load_scene("mine.toml").with_weapon(load_weapon("dart.toml")), seed=1)
    scene.run(5)
    assert scene.score > 0
    (program,) = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    exec(program, {})
    assert load_weapon("fast-dart.toml").speed == 600
