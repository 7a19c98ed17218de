"""Makes a world's contents from bytes. If the bytes are refused, the Space is left untouched."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import pymunk

from ..core import Core
from ..physics.raw import sleep
from ..running import scrolling
from . import container, migration, schema
from .decoder import MissingName
from .encoder import checked_names
from .reader import Reader
from .writer import SPACE_SETTINGS


def document_in(data: Any, names: Any) -> schema.Document:
    version, document = container.unpack(data)
    checked_names(names)
    with _reporting_damage():
        newest = migration.from_format_1(document) if version == 1 else document
        return msgspec.convert(newest, schema.Document)


def world_options(document: schema.Document) -> dict[str, Any]:
    """The arguments for `World`, which checks them."""
    filter_ = pymunk.ShapeFilter(*document.world.shape_filter)
    return msgspec.structs.asdict(document.world) | {"shape_filter": filter_}


def fill(core: Core, document: schema.Document, names: Mapping[str, Any], own_space: bool) -> None:
    core.edits.in_step = True  # so that nothing enters the Space until all is known to be sound
    try:
        with _reporting_damage():
            if own_space:
                for name in SPACE_SETTINGS:
                    setattr(core.space, name, getattr(document.space, name))
                core.space.solver_mode = pymunk.SolverMode[document.space.solver_mode]
            reader = Reader(core, document, names)
            reader.read()
    except BaseException:
        core.handler.close()
        raise
    reader.move_the_games_things()
    core.edits.in_step = False
    core.edits.apply()
    scrolling.set_scroll(core, core.scroll)
    reader.sprites.finish()
    sleep.write(core.space, reader.idle)


@contextlib.contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except MissingName as error:
        raise ValueError(str(error)) from None
    except (
        ArithmeticError,
        AttributeError,
        LookupError,
        RecursionError,
        TypeError,
        ValueError,
        msgspec.ValidationError,
    ) as error:
        raise ValueError(f"data is damaged, or names gives a wrong object: {error!r}") from None
