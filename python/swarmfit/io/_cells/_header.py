"""Where the heading and the first sample stand among titles, settings and units.

1. The readings are the rows that have numbers where most rows have them.
2. The heading is the row that names the target or an axis. Otherwise it is the first reading, if
   that numbers the columns, or else the row above it with the most names for the numbers.
3. Rows of units or types below the heading, or of its axis in another unit, are no samples.
"""

import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby, islice
from typing import Literal

import numpy as np

from ..._names import folded
from .._headings import annotates, heads_an_axis
from ._column import MISSING
from ._grid import BLANK, FILLED, JUDGED_CELLS, NUMBER, NUMERIC, Cells, Row, number
from ._table import Table

Kind = Literal["table", "log", "labels"]

SHORTEST_SPECTRUM = 8

_SHORTEST_AXIS = 3
_JUDGED_ROWS = 500
_CONVINCING_RUN = 60
_NEAR_ROWS = 8


def find_table(sheet: Cells, header_row: int | None, named: Sequence[str], kind: Kind) -> Table:
    skipped = int(np.searchsorted(sheet.rows, header_row)) if header_row else 0
    cells = sheet[skipped:] if skipped else sheet
    if header_row and not (len(cells) and cells.rows[0] == header_row):
        raise ValueError(f"row {header_row} is empty, so it is not the heading")
    top = _Top(cells, kind)
    if kind == "labels" and len(cells) < 2:
        raise ValueError("it needs a heading, and a row for each sample")
    if kind != "labels" and not top.usual:
        hint = f" separated by {cells.separator!r}; set separator if it is another"
        raise ValueError(f"found no table of numbers{hint if len(cells) else ''}")

    if header_row is None:
        at = top.heading([name for name in named if number(name) is None])
    else:
        at = 0 if header_row else None
    if at is None:
        first, headings = top.first_without_heading(), None
    else:
        first = top.first_below(at) if kind == "table" else at + 1
        headings = cells.texts(at, slice(cells.length(at)))
        headings[0] = re.sub(r"^(;|# |% |//) *(?=\w)", "", headings[0])
    if first >= len(cells):
        raise ValueError("there are no rows below the heading")
    width = top.width(first, at)
    heading_at = None if at is None else skipped + at
    usual = {place for place in top.usual if place < width}
    return Table(sheet, cells[first:], headings, width, usual, heading_at)


def has_any(cells: list[str], names: list[str]) -> bool:
    """In any letter case, which is slow to try on a wide row."""
    if not names or any(name in cells for name in names):
        return bool(names)
    return not set(map(folded, names)).isdisjoint(map(folded, cells))


def is_monotonic(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def _usual_numbers(cells: Cells) -> set[int]:
    """Where the heaviest run of like rows has numbers; titles and settings have few."""
    numeric = (cells.kinds[:_JUDGED_ROWS, :JUDGED_CELLS] & NUMERIC) != 0
    usual, heaviest = b"", 0
    for shape, run in groupby(map(np.ndarray.tobytes, numeric)):
        length, count = len(list(islice(run, _CONVINCING_RUN))), shape.count(1)
        if length * count**2 >= heaviest:
            usual, heaviest = shape, length * count**2
        if length == _CONVINCING_RUN and count > 1:
            break
    return {at for at, is_number in enumerate(usual) if is_number}


class _Top:
    """The first rows of a text, by their position."""

    def __init__(self, cells: Cells, kind: Kind) -> None:
        self.cells, self.kind = cells, kind
        self.count = min(len(cells), _JUDGED_ROWS)
        self.row = cache(partial(Row, cells))
        self.usual = _usual_numbers(cells)
        self.start = self._first_reading()

    def heading(self, wanted: list[str]) -> int | None:
        rows = filter(self._may_head, range(self.count))
        at = next((i for i in rows if has_any(self._words(i), wanted)), None) if wanted else None
        if self.kind == "labels":
            return next(filter(self._may_head, range(self.count)), 0) if at is None else at
        # Over spectra in columns, a target names a row of labels on either side of the heading.
        if self.kind == "table" and (at is None or has_any(self.row(at).texts[:1], wanted)):
            near = filter(self._may_head, range(min(self.start + _NEAR_ROWS, self.count)))
            # Below ``Wavelength`` may stand ``nm``.
            at = min(filter(self._names_an_axis, near), key=self._is_annotation, default=at)
        if at is not None:
            return at
        above = [i for i in range(self.start) if self._spans(i) and self._names(i)]
        if self.start + 1 < self.count and self._numbers_the_columns(has_rival=bool(above)):
            return self.start
        return max(above, key=self._rank) if len(above) > 1 else next(iter(above), None)

    def first_without_heading(self) -> int:
        """Above the first reading stand titles, unless they are readings with bad cells."""
        first = self.start
        while first and (above := self.row(first - 1)).numeric:
            if self.kind != "log" and above.filled < self.row(first).filled:
                break
            first -= 1
        return first

    def first_below(self, heading: int) -> int:
        # The axis may follow in another unit, or under headings that only count.
        fewest = _SHORTEST_AXIS if self._is_reading(heading) else SHORTEST_SPECTRUM
        first = heading + 1
        while first + 1 < self.count and (
            self._is_annotation(first) or self._is_axis(first, first + 1, fewest)
        ):
            first += 1
        return first

    def width(self, first: int, heading: int | None) -> int:
        """That of the heading. A logger may end its rows with a word that it gives no heading."""
        cells, is_log = self.cells, self.kind == "log"
        reading = next(filter(self._is_reading, range(first, self.count)), first)
        near = range(first, min(first + (_NEAR_ROWS if is_log else 1), len(cells)))
        named = 0 if heading is None else cells.length(heading)
        if named == cells.kinds.shape[1]:
            return named
        if named and (cells.kinds[reading, named:] & (NUMBER if is_log else FILLED)).any():
            raise ValueError(
                f"row {cells.rows[reading]} has {cells.length(reading)} cells but the heading has "
                f"{named}; set header_row if that is not row {cells.rows[heading]}"
            )
        return max(named, *map(cells.length, (reading, *near)))

    def _is_reading(self, i: int) -> bool:
        return self.row(i).is_reading(self.usual)

    def _first_reading(self) -> int:
        found = 0
        for found in filter(self._is_reading, range(self.count)):
            if not self._is_above_names(found):
                break
        return found

    def _is_above_names(self, i: int) -> bool:
        """Numbers directly above a name for every column are settings, unless the names repeat."""
        if i + 2 >= self.count or self.row(i + 1).numeric or self._is_annotation(i + 1):
            return False
        is_repeated = any(self.row(j).texts == self.row(i + 1).texts for j in range(i))
        return self._names(i + 1) >= max(len(self.usual), 2) and not is_repeated

    def _spans(self, i: int) -> bool:
        """A title fills few cells. A heading may lack that of the rows' names."""
        row, reading = self.row(i), self.row(min(self.start + 1, self.count - 1))
        is_long = row.length > min(max(self.usual, default=0), reading.filled - 2)
        return is_long and 2 * row.filled > reading.filled

    def _may_head(self, i: int) -> bool:
        """Not a setting among the titles, like ``Wavelength,900`` or ``Protein,12``."""
        filled = [kind for kind in self.row(i).kinds if kind & FILLED]
        is_setting = i < self.start - 1 and len(filled) == 2 and filled[1] & NUMBER
        return self._spans(i) and not is_setting

    def _names_an_axis(self, i: int) -> bool:
        row = self.row(i)
        return 0 in self.usual and row.length > max(self.usual) and heads_an_axis(row.texts[0])

    def _rank(self, i: int) -> tuple[bool, int, int]:
        """Of ``time,weight`` over ``min,g``, the upper one is the heading."""
        is_full = self.row(i).length > max(self.usual)
        return (is_full, 0, -i) if self._is_annotation(i) else (is_full, self._names(i), i)

    def _words(self, i: int) -> list[str]:
        return self.cells.texts(i, (self.cells.kinds[i] & (NUMBER | BLANK)) == 0)

    def _over_numbers(self, i: int) -> set[str]:
        """The words that stand where the readings have numbers."""
        row = self.row(i)
        return {row.texts[at] for at in self.usual if not row.kinds[at] & (NUMBER | BLANK)}

    def _names(self, i: int) -> int:
        return len(self._over_numbers(i) - MISSING)

    def _is_annotation(self, i: int) -> bool:
        """Whether a row holds units, types or roles, and no number where the readings do."""
        row = self.row(i)
        if any(row.kinds[at] & NUMBER for at in self.usual):
            return False
        above = [row.texts[at] for at in self.usual if row.texts[at] not in ("", "-")]
        if any(cell in MISSING or cell[0] == "#" for cell in above):
            return False
        words = above or [cell for cell in row.texts if cell not in ("", "-")]
        return 2 * sum(map(annotates, words)) >= len(words)

    def _numbers_the_columns(self, has_rival: bool) -> bool:
        """Whether the first reading is a heading: of wavelengths, or of models of sensor."""
        row, below = self.row(self.start), self.row(self.start + 1)
        plain = [at for at in self.usual if below.kinds[at] & NUMBER and at < row.length]
        if plain and not any(row.kinds[at] & NUMBER for at in plain):
            return True  # such as ``900 nm``
        later = min(self.start + _NEAR_ROWS, self.count - 1)  # past any second axis
        if has_rival:
            return self._is_axis(self.start, later, SHORTEST_SPECTRUM)
        codes = [cell for cell, kind in zip(row.texts, row.kinds, strict=True) if kind & NUMBER]
        if len(codes) > 2 and codes == list(map(str, range(len(codes)))):
            return True  # as pandas heads a table without names
        is_log, words = self.kind == "log", self._over_numbers(self.start) - MISSING
        fewest = SHORTEST_SPECTRUM if is_log else _SHORTEST_AXIS
        if not any(word[0].isalpha() and word.lower() != "inf" for word in words):
            return self._is_axis(self.start, later, fewest)
        # A name among numbers heads a column, unless they look measured and it is a bad cell.
        are_codes = all(code.isdecimal() and (is_log or len(code) > 2) for code in codes)
        is_ordered = len(codes) >= fewest and is_monotonic(row.numbers[np.isfinite(row.numbers)])
        return (are_codes and len(set(codes)) == len(codes)) or is_ordered

    def _is_axis(self, i: int, below: int, fewest: int) -> bool:
        """Whether a row counts channels or wavelengths, unlike the measurements below."""
        if len(self.row(i).numeric) < fewest:
            return False
        pairs = np.array([self.row(i).numbers, self.row(below).numbers])
        axis, measured = pairs[:, np.isfinite(pairs).all(axis=0)]
        if len(axis) < fewest or not is_monotonic(axis):
            return False
        # A measured row can rise steadily too, but not in even steps or far from the other rows.
        if (np.abs(axis) / 100 > np.abs(measured)).all():
            return True
        steps, others = np.diff(axis), np.diff(measured)
        return bool(
            np.abs(steps - steps[0]).max() <= 0.02 * abs(steps[0]) < np.abs(others - steps).max()
        )
