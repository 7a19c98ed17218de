"""Turns a document of format 1 into one of format 2. `schema` checks the result.

Format 1 has a list for each column of missiles and of lockables, with a vector as two numbers in a
row. A lockable's index is its slot. Slot 0 means no lock, and slot 1 means a point.
"""

from typing import Any

Json = dict[str, Any]

_POINT_SLOT = 1
_KINDS = {1: "body", 2: "shape", 3: "marker", 4: "target", 5: "missile", 6: "flare"}
_VECTORS = {
    *("point", "drift", "memory", "last_position", "home", "first_velocity", "drop_point"),
    *("drop_velocity", "size", "estimate", "seen_at", "last_velocity", "last_change", "curve"),
}
_RENAMED = {
    "pace": "current_speed",
    "phase": "weave_phase",
    "peak": "hardest_turn",
    "caution": "hit_margin",
    "detour": "is_on_detour",
    "curve": "acceleration",
    "curve_turn": "acceleration_turn",
}
_FLAGS = {"seeks": 1, "was_given_lock": 2, "explodes_on_arrival": 8}


def from_format_1(old: Json) -> Json:
    return _Migration(old).document()


def _rows(columns: Json) -> list[Json]:
    rows: list[Json] = [{} for _ in columns["spec"]]
    for name, values in columns.items():
        width = 9 if name == "pose" else 2 if name in _VECTORS else 1
        if width > 1:
            values = [values[at : at + width] for at in range(0, len(values), width)]
        for row, value in zip(rows, values, strict=True):
            row[_RENAMED.get(name, name)] = value
    return rows


class _Migration:
    def __init__(self, old: Json) -> None:
        self._old = old
        self._objects: dict[int, Any] = dict(old["objects"])
        self._last_key = max(self._objects, default=0)
        self._dead_things = dict(old["dead_things"])
        bodies = zip(old["target_bodies"], old["data"]["targets"], strict=True)
        self._targets = {slot: (body, data) for (slot, body), data in bodies}
        self._lockables = [self._lockable(*each) for each in enumerate(_rows(old["targets"]))]

    def document(self) -> Json:
        old, data = self._old, self._old["data"]
        missiles = zip(_rows(old["missiles"]), old["fired_by"], data["missiles"], strict=True)
        exclusions = {serial: lists for serial, *lists in old["exclusions"]}
        exploded = {each["spent"][0]: each for each in old["exploded"]}
        launchers = zip(old["launchers"], data["launchers"], strict=True)
        return old | {
            "space": old["space"] | {"solver_mode": "BASELINE"},
            "counters": old["clock"] | {f"{name}_made": n for name, n in old["made"].items()},
            "owed": old["world"]["owed"],
            "walls": [
                {"corners": list(zip(numbers[::2], numbers[1::2], strict=True))}
                | {"radius": radius, "surface": surface, "pose": pose}
                for numbers, radius, surface, pose in old["walls"]
            ],
            "missiles": [self._missile(*each, exclusions) for each in missiles],
            "launchers": [self._launcher(*each) for each in launchers],
            "bursts": [
                {"missile": self._new_key(exploded[serial]), "point": (x, y), "eye": (eye_x, eye_y)}
                | {"owner": owner or None, "ignored": ignored}
                for serial, x, y, eye_x, eye_y, _, owner, ignored in old["bursts"]
            ],
            "contacts": [
                {"missile": serial, "shape": shape, "reach": None, "is_vetoed": not goes_on}
                for serial, shape, goes_on in old["touching"]
            ],
            "markers": [(key, place) for key, *place in old["markers"]],
            "named_poses": {
                name: (pose, (push[:2], push[2]))
                for name, (pose, push) in old["named_poses"].items()
            },
            "lockables": self._lockables,
            "objects": list(self._objects.items()),
        }

    def _missile(self, row: Json, launcher: int, data: Any, exclusions: dict[int, Any]) -> Json:
        ignored, struck, passing = exclusions.get(row["serial"], ([], [], []))
        return (
            row
            | {name: bool(row["flags"] & bit) for name, bit in _FLAGS.items()}
            | {"team": self._old["teams"][row["team"]], "owner": row["owner"] or None}
            | {"lock": self._lock(row["lock"], *row["point"]), "launcher": launcher or None}
            | {"ignored": ignored, "passing": passing, "data": data}
            | {"struck": [(life, self._old["clock"]["time"]) for life in struck]}
            | {"stage_began": row["born"], "home": row["pose"][:2]}
        )

    def _launcher(self, row: Json, data: Any) -> Json:
        locks = {name: self._lock(*row[name]) for name in ("aim", "target", "sighted")}
        carrier, mount = row["carrier"] or None, row["mount"] or None
        return (
            row
            | locks
            | {"carrier": carrier, "mount": mount, "data": data, "rest_angle": row["angle"]}
        )

    def _lockable(self, slot: int, row: Json) -> Json | None:
        if not row["kind"]:
            return None
        kind = _KINDS[row["kind"]]
        if slot in self._dead_things:
            return row | {"kind": "gone", "thing": self._new_key(self._dead_things[slot])}
        if slot not in self._targets:
            return row | {"kind": kind, "thing": row["body" if kind == "body" else "thing"]}
        body, data = self._targets[slot]
        is_tracked_body = body is None and kind == "target"
        thing = row["thing"] if row["followed"] else row["body"] if is_tracked_body else None
        is_flying = kind == "missile" and not row["removed"]
        target = row | {
            "body": body and dict(zip(("surface", "in_space", "pose"), body, strict=True)),
            "missile": self._objects[row["body"]]["body_of"]["missile"] if is_flying else None,
            "team": self._old["teams"][row["team"]],
            "salt": row["salt"] % 2**64,
            "data": data,
        }
        return row | {"kind": kind, "thing": thing, "target": target}

    def _lock(self, slot: int, x: float, y: float) -> int | None:
        if slot != _POINT_SLOT:
            return slot or None
        self._lockables.append({"kind": "point", "thing": None, "last_position": (x, y)})
        return len(self._lockables) - 1

    def _new_key(self, value: Any) -> int:
        self._last_key += 1
        self._objects[self._last_key] = value
        return self._last_key
