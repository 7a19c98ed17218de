"""A table of numbers: one row for each thing, and one array for each column."""

from typing import Any, NamedTuple, Self

import numpy as np

from ..._vectors import Ints

# Index columns have the machine's own width, which numpy needs on 32-bit Python.
FLOAT, VECTOR, INT, INDEX, FLAG = np.float64, np.complex128, np.int64, np.intp, np.bool_


class Column(NamedTuple):
    dtype: Any
    stored: bool  # False: it is worked out again from specs or bodies, so bytes leave it out


def column(dtype: Any) -> Any:
    return Column(dtype, True)


def derived(dtype: Any) -> Any:
    return Column(dtype, False)


class Table:
    """Columns of one type share a block of memory, so a row or the whole table copies quickly.

    A column attribute covers the first `count` rows. Rows added since the last `show_all` are
    beyond it, so game code may add rows while a system works on whole columns. `get`, `put` and
    `whole` reach every row. `items` holds one Python object for each row.
    """

    def __init__(self) -> None:
        self.count = 0
        self.items: list[Any] = []
        self.cache: dict[Any, Any] = {}  # for facts about the rows; emptied when they change
        self._names: dict[Any, list[str]] = {}
        for name, (dtype, _) in self.columns().items():
            self._names.setdefault(dtype, []).append(name)
        self._places = {
            name: (b, n)
            for b, names in enumerate(self._names.values())
            for n, name in enumerate(names)
        }
        self._use([np.zeros((len(names), 16), dtype) for dtype, names in self._names.items()])

    def __getstate__(self) -> dict[str, Any]:
        views = {
            "_full",
            "cache",
            *self._full,
        }  # a pickled view would no longer share the block's memory
        return {key: value for key, value in vars(self).items() if key not in views}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        self.cache = {}
        self._use(self._blocks)

    @classmethod
    def columns(cls) -> dict[str, Column]:
        return {name: value for name, value in vars(cls).items() if isinstance(value, Column)}

    def get(self, name: str, row: int) -> Any:
        return self._full[name].item(row)

    def put(self, row: int | Ints, **values: Any) -> None:
        for name, value in values.items():
            self._full[name][row] = value

    def whole(self, name: str) -> Any:
        return self._full[name][: len(self.items)]

    def template(self, **values: Any) -> list[Any]:
        """A row for `add_row`. Columns that are not named hold zero."""
        row = [np.zeros(len(block), block.dtype) for block in self._blocks]
        for name, value in values.items():
            block, index = self._places[name]
            row[block][index] = value
        return row

    def add_row(self, item: Any, template: list[Any]) -> int:
        row = len(self.items)
        if row == self._blocks[0].shape[1]:
            self._resize(row + row // 2)
        self.items.append(None)
        self.fill_row(row, item, template)
        return row

    def fill_row(self, row: int, item: Any, template: list[Any]) -> None:
        self.items[row] = item
        self.cache.clear()
        for block, values in zip(self._blocks, template, strict=True):
            block[:, row] = values

    def drop_rows(self, rows: list[int]) -> list[int]:
        """Remove rows by moving the last ones into their places. Returns the places so filled."""
        items, kept, gone = self.items, len(self.items) - len(rows), set(rows)
        gaps = sorted(row for row in rows if row < kept)
        sources = [row for row in range(kept, len(items)) if row not in gone]
        if gaps:
            few = len(gaps) <= 8  # then slices are quicker than index arrays
            for to, source in (
                zip(gaps, sources, strict=True) if few else [np.array([gaps, sources])]
            ):
                for block in self._blocks:
                    block[:, to] = block[:, source]
            for gap, last in zip(gaps, sources, strict=True):
                items[gap] = items[last]
        del items[kept:]
        self.cache.clear()
        if kept < self._blocks[0].shape[1] // 4 - 16:
            self._resize(2 * kept + 16)
        return gaps

    def show_all(self) -> None:
        """Make the column attributes cover every row."""
        if self.count != len(self.items):
            self.count = len(self.items)
            self.cache.clear()
            self._show()

    def copy_rows(self) -> tuple[list[Any], list[Any]]:
        return [block[:, : len(self.items)].copy() for block in self._blocks], self.items.copy()

    def load_rows(self, rows: tuple[list[Any], list[Any]]) -> Self:
        blocks, items = rows
        if len(items) > self._blocks[0].shape[1]:
            self._resize(len(items) + 16)
        for block, saved in zip(self._blocks, blocks, strict=True):
            block[:, : len(items)] = saved
        self.items = items.copy()
        self.cache.clear()
        self.show_all()
        return self

    def _resize(self, room: int) -> None:
        blocks = [np.zeros((len(old), room), old.dtype) for old in self._blocks]
        for new, old in zip(blocks, self._blocks, strict=True):
            new[:, : len(self.items)] = old[:, : len(self.items)]
        self._use(blocks)

    def _use(self, blocks: list[Any]) -> None:
        self._blocks = blocks
        self._full: dict[str, Any] = {}
        for names, block in zip(self._names.values(), blocks, strict=True):
            self._full.update(zip(names, block, strict=True))
        self._show()

    def _show(self) -> None:
        for names, block in zip(self._names.values(), self._blocks, strict=True):
            vars(self).update(zip(names, block[:, : self.count], strict=True))
