"""Where the table is in a text file, and how it is written, judged from the first rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ._names import folded

_SEPARATORS = ";\t|, "  # on a tie the first wins, as a comma may be a decimal mark
_SAMPLED_LINES = 60
_SAMPLED_CELLS = 200
_SHORTEST_AXIS = 3
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")

Row = tuple[int, list[str]]  # the row's number, from 1, and its cells


@dataclass(frozen=True)
class Layout:
    separator: str
    decimal: str
    headings: list[str] | None
    width: int
    first_row: int  # of the data, from 1


def number(cell: str) -> float | None:
    """The value of a cell written with either decimal mark."""
    return float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else None


def sampled_rows(lines: Iterable[str]) -> tuple[str, list[Row]]:
    """The separator, and the first few rows that hold anything."""
    sample = _sample(lines)
    separator = max(_SEPARATORS, key=lambda mark: _count_numbers(sample, mark))
    if not _count_numbers(sample, separator):
        raise ValueError("found no table of numbers separated by , ; | tabs or spaces")
    return separator, [row for row in split_rows(sample, separator) if any(row[1])]


def find_layout(lines: Iterable[str], target: str | None, decimal: str | None) -> Layout:
    separator, rows = sampled_rows(lines)
    rows = rows[_table_start(rows, target) :]
    headings = rows.pop(0)[1] if _is_heading(rows, target) else None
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
    return Layout(separator, decimal or decimal_mark(rows), headings, width, first_row)


def _sample(lines: Iterable[str]) -> list[str]:
    """The lines up to the last of the first few that hold anything."""
    sample: list[str] = []
    filled = 0
    for line in lines:
        sample.append(line.strip(" \r\n") + "\n")
        filled += bool(line.strip(_SEPARATORS + "\r\n"))
        if filled == _SAMPLED_LINES:
            break
    return sample


def split_rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    return [(i, [cell.strip() for cell in cells]) for i, cells in enumerate(reader, 1)]


def _count_numbers(lines: list[str], separator: str) -> int:
    """How many numbers the separator uncovers at the start of each line."""
    starts = [line[: 10 * _SAMPLED_CELLS] for line in lines]
    reader = (
        next(csv.reader([start], delimiter=separator, skipinitialspace=True)) for start in starts
    )
    return sum(number(cell.strip()) is not None for cells in reader for cell in cells)


def _filled_width(cells: list[str]) -> int:
    return max(i for i, cell in enumerate(cells, 1) if cell)


def _names_target(cells: list[str], target: str | None) -> bool:
    return target is not None and number(target) is None and folded(target) in map(folded, cells)


def _table_start(rows: list[Row], target: str | None) -> int:
    """The first row below any titles and notes, which fill few of the table's columns."""
    usual = Counter(_filled_width(cells) for _, cells in reversed(rows)).most_common(1)[0][0]
    wide = [i for i, (_, cells) in enumerate(rows) if 2 * sum(map(bool, cells)) > usual] or [0]
    for i in wide:
        if _names_target(rows[i][1], target):
            return i
    # A title can split into many cells; the heading is the last line before the numbers.
    for i in wide:
        if 2 * sum(number(cell) is not None for cell in rows[i][1]) >= usual:
            above = [j for j in wide if j < i]
            return above[-1] if above and not _is_heading(rows[i:], None) else i
    return wide[0]


def _is_heading(rows: list[Row], target: str | None) -> bool:
    if _names_target(rows[0][1], target):
        return True
    first = rows[0][1]
    if len(rows) == 1:
        return all(number(cell) is None for cell in first)
    second = rows[1][1]
    above_numbers = [a for a, b in zip(first, second, strict=False) if number(b) is not None]
    words = sum(number(cell) is None for cell in above_numbers)
    return 2 * words >= len(above_numbers) or _is_axis(first, rows[-1][1])


def _is_axis(cells: list[str], below: list[str]) -> bool:
    """Whether a row of numbers counts channels or wavelengths, unlike the measurements below."""
    pairs = [(number(a), number(b)) for a, b in zip(cells, below, strict=False)]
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
    numbers = [
        (row, cell)
        for row, cells in rows
        for cell in islice(cells, _SAMPLED_CELLS)
        if _NUMBER.fullmatch(cell)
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
