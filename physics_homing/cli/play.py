"""`physics-homing play`: the playground, and its pictures."""

from __future__ import annotations

import argparse
import contextlib
import io
import itertools
import math
import os
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .._files import write_whole
from ..sim.running.interrupts import InterruptGuard
from ._progress import progress
from ._scene_flags import add_scene_arguments, chosen_scene, print_summary

if TYPE_CHECKING:
    from ..scenes import SceneSpec

_SECONDS = 5.0  # when nobody can end it, or a picture is wanted
_SIZE = 1280, 720
_SIDES = 160, 4096
_GIF_FPS = 25


def register(subparsers: Any) -> None:
    about = "play and tune a scene in a window"
    parser = subparsers.add_parser("play", help=f"{about} (the default)", description=about)
    add_scene_arguments(
        parser, f"stop after this long (default: never; {_SECONDS:g} for a picture or no display)"
    )
    parser.add_argument("--screenshot", type=Path, metavar="FILE.png", help="save the last frame")
    parser.add_argument("--record", type=Path, metavar="FILE.gif", help="save every frame")
    parser.add_argument(
        "--size", type=_size, default=_SIZE, metavar="WxH", help="in pixels (default: 1280x720)"
    )
    parser.add_argument("--mute", action="store_true", help="start without sound")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    from ..scenes import list_scenes, load_scene

    spec, names = chosen_scene(args), list_scenes()
    name = Path(args.scene).stem
    after = names.index(name) + 1 if name in names else 0
    others = {other: load_scene(other) for other in names[after:] + names[:after] if other != name}
    _check_picture("--screenshot", args.screenshot, ".png")
    _check_picture("--record", args.record, ".gif")
    with _holding_ctrl_c() as stop_if_pressed:
        return _play({name: spec, **others}, args, stop_if_pressed)


def watch(tour: dict[str, SceneSpec], seed: int) -> int:
    """Play these scenes in a window, starting with the first."""
    flags = dict.fromkeys(("seconds", "screenshot", "record", "mute", "json"))
    args = argparse.Namespace(seed=seed, size=_SIZE, **flags)
    with _holding_ctrl_c() as stop_if_pressed:
        return _play(tour, args, stop_if_pressed)


@contextlib.contextmanager
def _holding_ctrl_c() -> Iterator[Callable[[], None]]:
    """Ctrl-C waits until the yielded function is called, or the block ends. Raised in one of
    pymunk's finalizers it would be lost, and in an import it could change the exit status."""
    held: list[BaseException] = []

    def stop_if_pressed() -> None:
        if held:
            raise held[0]

    with InterruptGuard(held):
        yield stop_if_pressed
    stop_if_pressed()


def _play(
    tour: dict[str, SceneSpec], args: argparse.Namespace, stop_if_pressed: Callable[[], None]
) -> int:
    from ..view import Recorder  # isort: skip - it silences pygame's greeting
    import pygame

    from ..view.playground.app import Playground
    from ..view.playground.window import Window

    with Window(args.size) as window, contextlib.ExitStack() as recording:
        pictured, seconds = args.screenshot or args.record, args.seconds
        if seconds is None:
            seconds = _SECONDS if pictured or not window.seen else math.inf
        if not window.seen:
            _tell(f"There is no display, so the scene plays itself unseen for {seconds:g} s.")
        playground = Playground(tour, seed=args.seed, muted=bool(args.mute), audible=window.seen)
        playground.help = window.seen or not args.record  # no one could press the keys
        recorder = args.record and recording.enter_context(Recorder(args.record, fps=_GIF_FPS))
        label = "Seconds recorded" if recorder else "Seconds played"
        with progress(label, show=not window.seen, lasting=bool(recorder)) as report:
            for gone in window.frames(playground, seconds, _GIF_FPS if recorder else None):
                stop_if_pressed()
                report(gone, seconds)
                if recorder:  # the window may have been resized, and a GIF cannot be
                    recorder.add(pygame.transform.smoothscale(window.surface, args.size))
        if recorder:
            if not recorder.frames:
                recorder.add(window.surface)
            recording.close()
            _tell(f"Saved {args.record}")
        if args.screenshot or not (window.seen or pictured):
            picture = io.BytesIO()
            pygame.image.save(window.surface, picture, "picture.png")
            _tell(f"Saved {_save(picture.getvalue(), args.screenshot, playground.name)}")
        print_summary(playground.scene.summary(), args.json)
    return 0


def _save(picture: bytes, path: Path | None, name: str) -> Path:
    if path is not None:
        write_whole(path, picture)
        return path
    folder = Path() if os.access(".", os.W_OK) else Path(tempfile.gettempdir())
    endings = itertools.chain([""], (f"-{number}" for number in itertools.count(2)))
    while True:
        path = folder / f"physics-homing-{name}{next(endings)}.png"
        with contextlib.suppress(FileExistsError):
            write_whole(path, picture, overwrite=False)
            return path


def _check_picture(flag: str, path: Path | None, suffix: str) -> None:
    """Before playing, so that a long run is not wasted."""
    if path is None:
        return
    if path.suffix.lower() != suffix or path.is_dir():
        raise ValueError(f"{flag} needs the name of a {suffix} file, not {str(path)!r}.")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise ValueError(f"{flag}: {str(path.parent)!r} is not a folder that can be written to.")


def _size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,5})[xX](\d{1,5})", text)
    if not found or not all(_SIDES[0] <= int(side) <= _SIDES[1] for side in found.groups()):
        raise argparse.ArgumentTypeError(
            f"must be like 1280x720, each from {_SIDES[0]} to {_SIDES[1]}, not {text!r}"
        )
    return int(found[1]), int(found[2])


def _tell(text: str) -> None:
    print(text, file=sys.stderr)
