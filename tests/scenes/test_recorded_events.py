"""The bundled scenes give the recorded events. Record them anew by running this file."""

import json
from pathlib import Path

import pytest

import physics_homing as ph

RECORDED = Path(__file__).parent / "data" / "events.json"
SECONDS, MOST_EVENTS = 12, 400
# Falling crates magnify the last digit of a sine, which differs between platforms.
SHORTER = {"demolition": 2.5}


def events_of(name):
    """[kind, step, missile, target, x, y] for each event. A field that is absent is None."""
    scene = ph.scenes.Scene(ph.scenes.load_scene(name), seed=7)
    rows = []
    while scene.world.time < SHORTER.get(name, SECONDS) and len(rows) < MOST_EVENTS:
        for event in scene.step():
            if name == "swarm" and isinstance(event, ph.Locked | ph.LockLost):
                continue
            missile = None if isinstance(event, ph.Explosion) else getattr(event, "missile", None)
            things = missile, getattr(event, "target", None)
            point = [round(value, 2) for value in getattr(event, "point", ())] or [None, None]
            serials = [getattr(thing, "serial", None) for thing in things]
            rows.append([type(event).__name__, round(event.time * 60), *serials, *point])
    return rows


@pytest.mark.slow
@pytest.mark.parametrize("name", ph.scenes.list_scenes())
def test_a_scene_gives_its_recorded_events(name):
    expected, found = json.loads(RECORDED.read_text(encoding="utf-8"))[name], events_of(name)
    assert [row[:4] for row in found] == [row[:4] for row in expected]
    assert [value for row in found for value in row[4:]] == pytest.approx(
        [value for row in expected for value in row[4:]], abs=0.05
    )


if __name__ == "__main__":
    lines = [f'"{name}": {json.dumps(events_of(name))}' for name in ph.scenes.list_scenes()]
    RECORDED.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
