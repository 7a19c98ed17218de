"""Keeps the complaints of SDL and ALSA off the terminal."""

import contextlib
import os
from collections.abc import Iterator


@contextlib.contextmanager
def no_stderr() -> Iterator[None]:
    """They write straight to file descriptor 2, where `redirect_stderr` cannot reach."""
    with contextlib.ExitStack() as undo:
        with contextlib.suppress(OSError):  # a windowed program may have no stderr at all
            saved = os.dup(2)
            undo.callback(os.close, saved)
            undo.callback(os.dup2, saved, 2)
            os.dup2(undo.enter_context(open(os.devnull, "wb")).fileno(), 2)
        yield
