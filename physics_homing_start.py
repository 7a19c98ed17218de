"""Starts the `physics-homing` command. It is outside the package, so that it runs before numpy and
pymunk load, and Ctrl-C in that time ends the command with no traceback."""

import os
import signal
import sys


def main() -> int:
    usual = signal.getsignal(signal.SIGINT)
    if usual is signal.default_int_handler:
        # An import may turn a KeyboardInterrupt into another error, and there is nothing to undo.
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    try:
        from physics_homing import cli
    except ImportError as error:
        missing = isinstance(error, ModuleNotFoundError)
        advice = ". The commands need the full install: pip install ." * missing
        print(f"physics-homing: {error}{advice}", file=sys.stderr)
        return 2
    finally:
        signal.signal(signal.SIGINT, usual)
    return cli.main()
