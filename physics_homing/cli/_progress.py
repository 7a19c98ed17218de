"""The progress bar of every command. It goes to stderr, so that stdout holds results alone."""

import contextlib
import sys
from collections.abc import Callable, Iterator


@contextlib.contextmanager
def progress(
    label: str, show: bool = True, lasting: bool = False
) -> Iterator[Callable[[float, float | None], None]]:
    """Yields `report(done, total)`. A `lasting` bar stays on the screen, and reaches a log too."""
    if not (lasting or (show and sys.stderr.isatty())):
        # Not rich's `disable`: its older versions still print an empty line.
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=not lasting, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        # Rounded, since a sum of frames falls a hair short, and rich would show one less.
        yield lambda done, total: bar.update(task, completed=round(done, 6), total=total)
