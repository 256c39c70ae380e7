"""Where the table is in a text file, and how it is written, judged from the first rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile

import numpy as np

from .._names import folded
from ._text import NUMBER, SEPARATORS, separator_of

# Some loggers write it after every row and before the heading.
ROW_END = ";"

_SAMPLED_LINES = 60
_FEWEST_SAMPLED_LINES = 24
_SAMPLED_CHARACTERS = 50_000
_SAMPLED_CELLS = 200
_SHORTEST_AXIS = 3
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_UNIT = re.compile(
    r"[(\[].*[)\]]|units?:?|[%°].*|.*[/%].*|[munpkMµμ]?(m|g|l|s|v|a|pa|hz|ohms?|ω|mol|bar)"
    r"|cm\^?-1|a\.? ?u\.?|abs(orbance)?|reflectance|transmittance|intensity|counts?|adc|pp[mbt]"
    r"|deg ?[cf]|[cfk]|hpa|rh|min|h|sec|brix",
    re.IGNORECASE,
)
_AXIS_HEADING = re.compile(
    r"wave ?(length|number)s?( ?[(\[/ ].*)?|nm|cm-1|1/cm|raman shift.*|波[长数].*"
)
_MISSING = {"n/a", "#n/a", "#div/0!", "-"}

Row = tuple[int, list[str]]  # the row's number, from 1, and its cells


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    headings: list[str] | None
    width: int
    first_row: int  # of the data, from 1
    heading_row: int | None = None
    sample: tuple[Row, ...] = ()  # the first rows of the data

    def heading(self, at: int) -> str:
        return self.headings[at] if self.headings and at < len(self.headings) else ""

    @cached_property
    def names(self) -> list[str]:
        return [self.heading(at) or f"column {at + 1}" for at in range(self.width)]


def number(cell: str) -> float | None:
    """The value of a cell written with either decimal mark."""
    return float(cell.replace(",", ".")) if NUMBER.fullmatch(cell) else None


def heads_an_axis(cell: str) -> bool:
    is_number = cell.replace(".", "").isdecimal()
    return not is_number and _AXIS_HEADING.fullmatch(folded(cell)) is not None


def sampled_rows(lines: Iterable[str], separator: str | None) -> tuple[str, list[Row]]:
    """The separator, and the first few rows that hold anything."""
    sample = _sample(lines)
    separator = separator or separator_of(sample)
    return separator, [row for row in split_rows(sample, separator) if any(row[1])]


def require_numbers(rows: list[Row], separator: str) -> None:
    if all(number(cell) is None for _, cells in rows for cell in cells):
        hint = f" separated by {separator!r}; set separator if it is another" if rows else ""
        raise ValueError(f"found no table of numbers{hint}")


def find_layout(
    lines: Iterable[str], target: str | None, separator: str | None, decimal: str | None
) -> Layout:
    separator, rows = sampled_rows(lines, separator)
    require_numbers(rows, separator)
    rows = rows[_table_start(rows, target) :]
    heading_row, headings = rows.pop(0) if _is_heading(rows, target) else (None, None)
    if headings and len(rows) > 1 and _is_units(rows[0][1], rows[1][1]):
        del rows[0]
    if headings and len(rows) > 1 and _is_axis(rows[0][1], rows[1][1]):
        del rows[0]  # the axis again, in another unit
    if not rows:
        raise ValueError("there are no rows below the heading")
    first_row, cells = rows[0]
    if headings and _filled_width(cells) > len(headings):
        raise ValueError(
            f"row {first_row} has {len(cells)} cells but the heading has {len(headings)}"
        )
    width = max(len(cells), len(headings or ()))
    decimal = decimal or decimal_mark(rows)
    headings = headings and without_comment_mark(headings)
    return Layout(separator, decimal, headings, width, first_row, heading_row, tuple(rows))


def without_comment_mark(headings: list[str]) -> list[str]:
    return [re.sub(r"^(;|# |% |//) *(?=\w)", "", headings[0]), *headings[1:]]


def _sample(lines: Iterable[str]) -> list[str]:
    """The lines up to the last of the first few that hold anything."""
    sample: list[str] = []
    filled = size = 0
    for line in lines:
        if "\0" in line:
            raise ValueError(f"line {len(sample) + 1} holds a NUL byte, which is not text")
        sample.append(line.strip(" \r\n") + "\n")
        filled += bool(line.strip(SEPARATORS + "\r\n"))
        size += len(line)
        if filled >= (_SAMPLED_LINES if size < _SAMPLED_CHARACTERS else _FEWEST_SAMPLED_LINES):
            break
    return sample


def split_rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(i, list(map(str.strip, cells))) for i, cells in enumerate(reader, 1)]
    except csv.Error as error:
        raise ValueError(f"the rows do not form a table: {error}") from None
    if separator != ROW_END and any(ROW_END in line for line in lines):
        return [(i, ["" if cell == ROW_END else cell for cell in cells]) for i, cells in rows]
    return rows


def _filled_width(cells: list[str]) -> int:
    return len(cells) if cells[-1] else next(i for i in range(len(cells), 0, -1) if cells[i - 1])


def _names_target(cells: list[str], target: str | None) -> bool:
    if target is None or number(target) is not None:
        return False
    return target in cells or folded(target) in map(folded, cells)


def _table_start(rows: list[Row], target: str | None) -> int:
    """The first row below any titles and notes, which fill few of the table's columns."""
    usual = Counter(_filled_width(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    wide = [i for i, (_, cells) in enumerate(rows) if 2 * sum(map(bool, cells)) > usual] or [0]
    # Above spectra in columns, units or classes may stand between the heading and the numbers.
    for i in takewhile(lambda i: number(rows[i][1][0]) is None, wide):
        cells, last = rows[i][1], rows[-1][1]
        if (
            heads_an_axis(cells[0])
            and _filled_width(cells) == usual
            and number(last[0]) is not None
            and not any(_names_target(rows[j][1][1:], target) for j in wide)
        ):
            return i
    for i in wide:
        if _names_target(rows[i][1], target):
            return i
    # A title can split into many cells; the heading is the last line before the numbers.
    for i in wide:
        if 2 * sum(number(cell) is not None for cell in rows[i][1]) >= usual:
            above = [j for j in wide if j < i]
            if len(above) > 1 and _is_units(rows[above[-1]][1], rows[i][1]):
                del above[-1]
            return above[-1] if above and not _is_heading(rows[i:], None) else i
    return wide[0]


def _is_heading(rows: list[Row], target: str | None) -> bool:
    if _names_target(rows[0][1], target):
        return True
    first = rows[0][1]
    if len(rows) > 2 and _is_units(rows[1][1], rows[2][1]):
        return True
    if len(rows) == 1:
        return all(number(cell) is None for cell in first)
    second = rows[1][1]
    above_numbers = [a for a, b in zip(first, second, strict=False) if number(b) is not None]
    words = sum(number(cell) is None for cell in above_numbers)
    return 2 * words >= len(above_numbers) or _is_axis(first, rows[-1][1])


def _is_units(cells: list[str], below: list[str]) -> bool:
    """Whether a row has units, and no number, where the next has numbers."""
    pairs = islice(zip(cells, below, strict=False), _SAMPLED_CELLS)
    above_numbers = [a for a, b in pairs if a and number(b) is not None]
    if not above_numbers or any(number(cell) is not None for cell in above_numbers):
        return False
    units = sum(bool(_UNIT.fullmatch(c)) and c.lower() not in _MISSING for c in above_numbers)
    return units > 0 and 2 * units >= sum(cell != "-" for cell in above_numbers)


def _is_axis(cells: list[str], below: list[str]) -> bool:
    """Whether a row of numbers counts channels or wavelengths, unlike the measurements below."""
    pairs = [(number(a), number(b)) for a, b in zip(cells[:_SAMPLED_CELLS], below, strict=False)]
    numbers = [pair for pair in pairs if None not in pair]
    if len(numbers) < _SHORTEST_AXIS:
        return False
    axis, values = np.array(numbers).T
    steps = np.diff(axis)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    # A measured row can rise steadily too, but not in even steps or far from the other rows.
    even = np.allclose(steps, steps[0], rtol=0.02) and not np.allclose(np.diff(values), steps)
    return bool(even or (np.abs(axis) > 100 * np.abs(values)).all())


def decimal_mark(rows: list[Row]) -> str:
    if "," not in "".join(["".join(cells[:_SAMPLED_CELLS]) for _, cells in rows]):
        return "."
    numbers = [
        (row, cell)
        for row, cells in rows
        for cell in islice(cells, _SAMPLED_CELLS)
        if NUMBER.fullmatch(cell)
    ]
    commas = [(row, cell) for row, cell in numbers if "," in cell]
    if len(commas) <= sum("." in cell for _, cell in numbers):
        return "."
    if all(_MAYBE_THOUSANDS.fullmatch(cell) for _, cell in commas):
        row, cell = commas[0]
        raise ValueError(
            f"the comma in {cell!r} (row {row}) could mark decimals or thousands; "
            "set decimal to ',' or save the numbers without thousands marks"
        )
    return ","
