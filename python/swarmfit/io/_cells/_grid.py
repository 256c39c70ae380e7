"""Every cell of a text, with its kind and its value. `cpp/formats/cells.hpp` has the kinds."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._core.formats import (
    ABSENT,
    EMPTY,
    JUDGED_CELLS,
    NUMBER,
    NUMERAL,
    WITH_COMMA,
    WITH_POINT,
    cell_texts,
    read_cell,
    split_cells,
)

BLANK = ABSENT | EMPTY
FILLED = 0xFF - BLANK
NUMERIC = NUMBER | NUMERAL
# The kind of the numbers that are wrong under a decimal mark.
OTHER_MARK = {".": WITH_COMMA, ",": WITH_POINT, None: 0}

_STAND_IN = "\x1f"


def number(cell: str, decimal: str | None = None) -> float | None:
    """By default with either decimal mark."""
    value, kind = read_cell(cell)
    return value if kind & NUMBER & ~OTHER_MARK[decimal] else None


@dataclass(frozen=True)
class Cells:
    """The rows that hold anything. Indexing chooses rows."""

    text: bytes
    separator: str
    numbers: np.ndarray  # NaN where a cell is none
    kinds: np.ndarray
    starts: np.ndarray  # of each cell in the text
    rows: np.ndarray  # the number of each in the file, from 1

    @classmethod
    def of(cls, text: bytes, separator: str) -> Cells:
        if (at := text.find(b"\0")) >= 0:
            # A logger that lost power may leave the end of its last block unwritten.
            text, rest = text[:at], text[at:]
            if rest.strip(b"\0\n"):
                line = text.count(b"\n") + 1
                raise ValueError(f"line {line} holds a NUL byte, which is not text")
        if not separator.isascii():
            text, separator = text.replace(separator.encode(), _STAND_IN.encode()), _STAND_IN
        return cls(text, separator, *split_cells(text, separator))

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, chosen: np.ndarray | slice) -> Cells:
        parts = self.numbers[chosen], self.kinds[chosen], self.starts[chosen], self.rows[chosen]
        return Cells(self.text, self.separator, *parts)

    def shift(self, i: int, by: int) -> None:
        """Move a row's cells one place: left over the first, or right behind an empty one."""
        at, kind = (0, EMPTY) if by > 0 else (-1, ABSENT)
        for part, new in (self.numbers, np.nan), (self.kinds, kind), (self.starts, len(self.text)):
            part[i] = np.roll(part[i], by)
            part[i, at] = new

    def is_quoted(self, i: int, at: int) -> bool:
        return self.text.startswith(b'"', self.starts[i, at])

    def turned(self, columns: np.ndarray) -> Cells:
        """These columns as rows, which keep the columns' numbers."""
        parts = (each.T[columns] for each in (self.numbers, self.kinds, self.starts))
        numbers, kinds, starts = parts
        return Cells(self.text, self.separator, numbers, kinds, starts, columns + 1)

    def distinct(self, place: tuple[int | slice | np.ndarray, ...]) -> tuple[list[str], np.ndarray]:
        """The different texts in a part of a row or column, and which of them each cell has."""
        return cell_texts(self.text, self.separator, self.starts[place])

    def texts(self, *place: int | slice | np.ndarray) -> list[str]:
        distinct, codes = self.distinct(place)
        return [distinct[code] for code in codes.tolist()]

    def length(self, i: int) -> int:
        """How many cells a row has, with the empty ones."""
        return self.kinds.shape[1] - self.kinds[i].tobytes().count(ABSENT)


class Row:
    """The first cells of a row, to judge it by."""

    def __init__(self, cells: Cells, i: int) -> None:
        self._cells, self._i = cells, i
        self.kinds: list[int] = cells.kinds[i, :JUDGED_CELLS].tolist()
        # Where it has numbers, with or without a unit.
        self.numeric = {at for at, kind in enumerate(self.kinds) if kind & NUMERIC}
        self.length = len(self.kinds) - self.kinds.count(ABSENT)
        self.filled = self.length - self.kinds.count(EMPTY)

    @cached_property
    def texts(self) -> list[str]:
        return self._cells.texts(self._i, slice(JUDGED_CELLS))

    @property
    def numbers(self) -> np.ndarray:
        return self._cells.numbers[self._i, :JUDGED_CELLS]
