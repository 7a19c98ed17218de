"""Writes a file whole or not at all. Every file that the package writes goes through here."""

import contextlib
import errno
import os
import secrets
import stat
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

FilePath = str | os.PathLike[str]


@contextlib.contextmanager
def replacing(
    path: FilePath, *, overwrite: bool = True, keep_draft: bool = False
) -> Iterator[BinaryIO]:
    """Yields a draft beside `path`, which takes its place when the block ends without an error.

    With `keep_draft`, a finished draft that cannot be moved is kept, and the error names it.
    """
    final = Path(os.path.realpath(path))
    if final.exists() and not (final.is_file() or final.is_dir()):  # a pipe or a device
        with _naming(path), final.open("wb") as device:
            yield device
        return
    draft = final.parent / f"{final.stem[:40]}.{secrets.token_hex(4)}.part{final.suffix[:10]}"
    kept = claimed = False
    try:
        with _naming(path):
            file = draft.open("xb")
        try:
            yield file
        except BaseException:
            with contextlib.suppress(OSError):
                file.close()
            raise
        with _naming(path):
            file.close()
        with _naming(path, f" The finished file is kept as {draft}" * keep_draft):
            kept = keep_draft
            if not overwrite:
                final.touch(exist_ok=False)  # claims the name, even against another process
                claimed = True
            elif final.is_file():
                mode = final.stat().st_mode & 0o777
                if os.name == "nt" and not mode & stat.S_IWRITE:  # Windows would not replace it
                    raise PermissionError(errno.EACCES, "The file is read-only")
                draft.chmod(mode)
            draft.replace(final)
            claimed = False
    finally:
        with contextlib.suppress(OSError):
            if claimed:
                final.unlink()
            if not kept:
                draft.unlink()


def write_whole(path: FilePath, data: bytes, *, overwrite: bool = True) -> None:
    with replacing(path, overwrite=overwrite) as file:
        write_to(file, data, path)


def write_to(file: BinaryIO, data: bytes, path: FilePath) -> None:
    """Write to a draft. An error names `path`."""
    with _naming(path):
        file.write(data)


@contextlib.contextmanager
def _naming(path: FilePath, more: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = f"{error.strerror}.{more}" if more else error.strerror
        raise type(error)(error.errno, reason, os.fspath(path)) from None
