"""The `physics-homing` command. Each module registers one subcommand."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from typing import NoReturn

from .. import COMPILED, __version__
from .._checks import suggestion
from . import compare, listing, play, run, tune

__all__ = ["main"]

_COMMANDS = (play, run, listing, compare, tune)
_MISTAKE, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141
_PLAIN_BUILD = (
    "physics-homing: this is the plain Python build, which is about four times as slow. To get the "
    "compiled one, install a wheel, or install a C compiler and run: pip install --no-cache-dir ."
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # its greeting would spoil --json
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # the terminal's encoding may lack a letter
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        print(end="", flush=True)  # a closed pipe must show here, not as Python exits
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except (ValueError, TypeError, OSError, ImportError) as error:
        print(f"physics-homing: {_message(error)}", file=sys.stderr)
        return _MISTAKE
    return status


def _run(words: list[str]) -> int:
    parser = _Parser(
        prog="physics-homing",
        description="Homing missiles for 2D games. With no command, it plays the first scene.",
    )
    version = f"%(prog)s {__version__} ({'compiled' if COMPILED else 'plain Python'})"
    parser.add_argument("--version", action="version", version=version)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for command in _COMMANDS:
        command.register(commands)
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words.insert(0, "play")
    if not words[0].startswith("-") and words[0] not in commands.choices:
        advice = suggestion(words[0], commands.choices)
        raise ValueError(
            f"{words[0]!r} is not one of the commands: {', '.join(commands.choices)}."
            + (advice or f" To play a scene: physics-homing play {words[0]}")
        )
    try:
        args = parser.parse_args(words)
    except SystemExit:  # --help or --version has been printed
        return 0
    status: int = args.run(args)
    if not COMPILED:  # last, so that a mistake still gets one line
        print(end="", flush=True)
        print(_PLAIN_BUILD, file=sys.stderr)
    return status


def _message(error: Exception) -> str:
    if isinstance(error, OSError) and error.filename is not None:
        return f"{error.filename}: {error.strerror}."
    if isinstance(error, ModuleNotFoundError):
        return f"{error}. The commands need the full install: pip install ."
    return str(error)
