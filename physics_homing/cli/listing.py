"""`physics-homing list`: the bundled scenes."""

import argparse
import json
from typing import Any


def register(subparsers: Any) -> None:
    about = "list the bundled scenes"
    parser = subparsers.add_parser("list", help=about, description=about)
    parser.add_argument("--json", action="store_true", help="print JSON, with each file's path")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from .._assets import asset_path
    from ..scenes import list_scenes, load_scene

    rows = []
    for name in list_scenes():
        spec, path = load_scene(name), asset_path("scenes", f"{name}.toml")
        rows.append({"name": name, "title": spec.title, "about": spec.about, "path": str(path)})
    lines = (f"{row['name']:<15}{row['about']}" for row in rows)
    print(json.dumps(rows) if args.json else "\n".join(lines))
    return 0
