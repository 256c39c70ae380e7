"""How the cells of a text file are written, judged from the first rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, islice

import numpy as np

from .._names import folded
from ._separator import SEPARATORS, separator_of
from ._text import NUMBER, Text

# Some loggers write it after every row and before the heading.
ROW_END = ";"

SHORTEST_SPECTRUM = 8

_MOST_SAMPLED_LINES = 500
_SAMPLED_LINES = 60
_FEWEST_SAMPLED_LINES = 12
_SAMPLED_CHARACTERS = 50_000
_COMPARED_ROWS = 8
SAMPLED_CELLS = 200
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TWO_NUMBERS = re.compile(r"""(?<![^\s;,|"])[-+]?[\d.]+(?:[eE][-+]?\d+)?[\s;,|"]+[-+]?\.?\d""")
_STARTS_LIKE_A_NUMBER = re.compile(
    r"[-+\u2212]?[\d.,\xa0]+(?:[eE][-+]?\d+)?(?: ?[^\W\d]{0,3}|[ %°].{0,3})"
)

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


def sampled_rows(
    lines: Iterable[str], separator: str | None, skipped: int = 0
) -> tuple[str, list[Row]]:
    """The separator, and the rows that hold anything, down to some way into the numbers."""
    sample, readings = _sample(lines, skipped)
    separator = separator or separator_of(readings if len(readings) > 2 else sample)
    return separator, [row for row in split_rows(sample, separator) if any(row[1])]


def _sample(lines: Iterable[str], skipped: int) -> tuple[list[str], list[str]]:
    """The first lines, and the longest run among them that has numbers side by side."""
    sample: list[str] = []
    run: list[str] = []
    longest = run
    for line in lines:
        if len(sample) < skipped:
            sample.append("\n")
            continue
        if "\0" in line:
            raise ValueError(f"line {len(sample) + 1} holds a NUL byte, which is not text")
        sample.append(line := line.strip(" \r\n") + "\n")
        if not line.strip(SEPARATORS + "\n"):
            continue
        if _TWO_NUMBERS.search(line):
            run.append(line)
            longest = max(longest, run, key=len)
        else:
            run = []
        # Without a decimal point, more rows must show what a comma marks.
        is_clear = "." in line or len(run) * len(line) > _SAMPLED_CHARACTERS
        is_enough = len(run) >= (_FEWEST_SAMPLED_LINES if is_clear else _SAMPLED_LINES)
        if is_enough or len(sample) - skipped >= _MOST_SAMPLED_LINES:
            break
    return sample, longest


def split_rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    try:
        rows = [(i, list(map(str.strip, cells))) for i, cells in enumerate(reader, 1)]
    except csv.Error as error:
        raise ValueError(f"the rows do not form a table: {error}") from None
    if separator != ROW_END and any(ROW_END in line for line in lines):
        return [(i, ["" if cell == ROW_END else cell for cell in cells]) for i, cells in rows]
    return rows


def all_rows(text: Text, layout: Layout) -> list[Row]:
    with text.lines() as lines:
        return split_rows([line.strip(" \r\n") + "\n" for line in lines], layout.separator)


def has_any(cells: list[str], names: list[str]) -> bool:
    """In any letter case, which is slow to try on a wide row."""
    if not names or any(name in cells for name in names):
        return bool(names)
    return not set(map(folded, names)).isdisjoint(map(folded, cells))


def is_monotonic(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def numbers_at(cells: list[str]) -> tuple[int, ...]:
    """Where a row has numbers, with or without a unit."""
    return tuple(compress(count(), map(_STARTS_LIKE_A_NUMBER.fullmatch, cells[:SAMPLED_CELLS])))


def usual_numbers(rows: Sequence[Row]) -> tuple[int, ...]:
    """Where the rows of the table have numbers; titles and settings have few."""
    last = rows[:-_SAMPLED_LINES:-1]
    shapes = Counter(numbers_at(cells) for _, cells in last[:: len(last) // _COMPARED_ROWS + 1])
    return max(shapes, key=lambda shape: shapes[shape] * len(shape), default=())


def decimal_mark(rows: list[Row]) -> str:
    if "," not in "".join(["".join(cells[:SAMPLED_CELLS]) for _, cells in rows]):
        return "."
    numbers = [
        (row, cell)
        for row, cells in rows
        for cell in islice(cells, SAMPLED_CELLS)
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
