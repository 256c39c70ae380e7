"""Where the table is in a text file, and how it is written, judged from the first rows."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress, count, islice, takewhile
from typing import Literal

import numpy as np

from .._names import folded
from ._cells import MISSING
from ._headings import annotates, heads_an_axis
from ._text import NUMBER, SEPARATORS, separator_of

# Some loggers write it after every row and before the heading.
ROW_END = ";"

SHORTEST_SPECTRUM = 8

_MOST_SAMPLED_LINES = 500
_SAMPLED_LINES = 60
_FEWEST_SAMPLED_LINES = 12
_SAMPLED_CHARACTERS = 50_000
_COMPARED_ROWS = 8
_SAMPLED_CELLS = 200
_SHORTEST_AXIS = 3
_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")
_TWO_NUMBERS = re.compile(r"""(?<![^\s;,|"])[-+]?[\d.]+(?:[eE][-+]?\d+)?[\s;,|"]+[-+]?\.?\d""")
_STARTS_LIKE_A_NUMBER = re.compile(r"[-+]?[\d.,]+(?:[eE][-+]?\d+)?(?: ?[^\W\d]{0,3}|[ %°].{0,3})")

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


def find_layout(
    lines: Iterable[str],
    separator: str | None,
    decimal: str | None,
    header_row: int | None = None,
    named: Sequence[str] = (),
    kind: Literal["table", "log", "labels"] = "table",
) -> Layout:
    """``named`` are columns that the heading should have.

    A log may start with a cut line or with messages. Labels need a heading, but no numbers.
    """
    is_log = kind == "log"
    separator, rows = sampled_rows(lines, separator, max((header_row or 0) - 1, 0))
    wanted = {folded(name) for name in named if number(name) is None}
    usual = usual_numbers(rows)
    if header_row and not (rows and rows[0][0] == header_row):
        raise ValueError(f"row {header_row} is empty, so it is not the heading")
    if kind == "labels" and len(rows) < 2:
        raise ValueError("it needs a heading, and a row for each sample")
    if not usual and kind != "labels":
        hint = f" separated by {separator!r}; set separator if it is another" if rows else ""
        raise ValueError(f"found no table of numbers{hint}")
    start = _first_reading(rows, usual)
    if header_row is None:
        at = _heading_at(rows, start, usual, wanted, is_log)
    else:
        at = 0 if header_row else None
    if at is None and kind == "labels":
        at = next((i for i, (_, cells) in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    if at is not None:
        heading_row, headings = rows[at][0], _without_comment_mark(rows[at][1])
        rows = rows[at + 1 :]
        rows = rows if kind == "labels" else _below(headings, rows, usual, is_log)
    else:
        # Above the first reading stand titles, unless they too end in numbers.
        while start and (numbers_at(rows[start - 1][1]) if is_log else _is_like(rows, start - 1)):
            start -= 1
        heading_row, headings, rows = None, None, rows[start:]
    if not rows:
        raise ValueError("there are no rows below the heading")
    first_row, cells = next((row for row in rows if _is_reading(row[1], usual)), rows[0])
    # A logger may end its rows with a word that it gives no heading.
    if headings and any(number(c) is not None if is_log else c for c in cells[len(headings) :]):
        raise ValueError(
            f"row {first_row} has {len(cells)} cells but the heading has {len(headings)}; "
            f"set header_row if that is not row {heading_row}"
        )
    width = max(
        len(headings or ()), *(len(row[1]) for row in rows[: 8 if is_log else 1]), len(cells)
    )
    decimal = decimal or decimal_mark(rows)
    return Layout(separator, decimal, headings, width, rows[0][0], heading_row, tuple(rows))


def _without_comment_mark(headings: list[str]) -> list[str]:
    return [re.sub(r"^(;|# |% |//) *(?=\w)", "", headings[0]), *headings[1:]]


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


def numbers_at(cells: list[str]) -> tuple[int, ...]:
    """Where a row has numbers, with or without a unit."""
    return tuple(compress(count(), map(_STARTS_LIKE_A_NUMBER.fullmatch, cells[:_SAMPLED_CELLS])))


def usual_numbers(rows: Sequence[Row]) -> tuple[int, ...]:
    """Where the rows of the table have numbers; titles and settings have few."""
    last = rows[:-_SAMPLED_LINES:-1]
    shapes = Counter(numbers_at(cells) for _, cells in last[:: len(last) // _COMPARED_ROWS + 1])
    return max(shapes, key=lambda shape: shapes[shape] * len(shape), default=())


def _is_reading(cells: list[str], usual: tuple[int, ...]) -> bool:
    return 2 * len(set(numbers_at(cells)).intersection(usual)) > len(usual)


def _first_reading(rows: list[Row], usual: tuple[int, ...]) -> int:
    """Numbers directly above a name for every column are settings."""
    for i, (_, cells) in enumerate(rows):
        if _is_reading(cells, usual):
            below = rows[i + 1][1] if i + 2 < len(rows) and not numbers_at(rows[i + 1][1]) else []
            is_repeat = any(below == above for _, above in rows[:i])
            if (
                is_repeat
                or _names(below, usual) < max(len(usual), 2)
                or _is_annotation(below, usual)
            ):
                return i
    return len(rows)


def _is_like(rows: list[Row], i: int) -> bool:
    """Whether a row is a sample with bad cells: as full as the next, and with a number."""
    cells, below = rows[i][1], rows[i + 1][1]
    return bool(numbers_at(cells)) and sum(map(bool, cells)) >= sum(map(bool, below))


def _has(cells: list[str], wanted: set[str]) -> bool:
    return bool(wanted) and not wanted.isdisjoint(map(folded, cells))


def _heading_at(
    rows: list[Row], start: int, usual: tuple[int, ...], wanted: set[str], is_log: bool
) -> int | None:
    """The place of the heading in ``rows``, whose first with the usual numbers is at ``start``."""
    width = sum(map(bool, rows[min(start + 1, len(rows) - 1)][1]))
    wide = [i for i, (_, cells) in enumerate(rows) if 2 * (len(cells) - cells.count("")) > width]
    # The heading is what names an axis or a wanted column. Over spectra in columns, rows of labels
    # may stand on either side of it.
    if usual[:1] == (0,) and not is_log:
        labelled = list(takewhile(lambda i: i < start or number(rows[i][1][0]) is None, wide))
        axes = [i for i in labelled if heads_an_axis(rows[i][1][0])]
        axes = [i for i in axes if len(rows[i][1]) > usual[-1] and not _is_setting(rows, i, start)]
        if axes and not any(_has(rows[i][1][1:], wanted) for i in labelled):
            # Below ``Wavelength`` may stand ``nm``.
            return next((i for i in axes if not _is_annotation(rows[i][1], usual)), axes[0])
    naming = (i for i in wide if _has(rows[i][1], wanted) and not _is_setting(rows, i, start))
    if (at := next(naming, None)) is not None or start == len(rows):
        return at
    # Otherwise it is the row above the numbers that has the most names for them.
    names = {i: _names(rows[i][1], usual) for i in wide if i < start}
    above = [i for i in reversed(names) if names[i] and len(rows[i][1]) > min(usual[-1], width - 2)]
    if len(rows) > start + 1 and _heads_with_numbers(rows[start:], usual, bool(above), is_log):
        return start

    def rank(i: int) -> tuple[bool, bool, int]:
        is_plain = not _is_annotation(rows[i][1], usual)
        # Of ``time,weight`` over ``min,g``, the upper one is the heading.
        return len(rows[i][1]) > usual[-1], is_plain, names[i] if is_plain else -i

    return max(above, key=rank, default=None)


def _is_setting(rows: list[Row], i: int, start: int) -> bool:
    """Whether a row belongs to the titles, like ``Wavelength,900`` or ``Protein,12``."""
    cells = [cell for cell in rows[i][1] if cell]
    return i < start - 1 and len(cells) == 2 and number(cells[1]) is not None


def _names(cells: list[str], usual: tuple[int, ...]) -> int:
    """How many different words stand where the readings have numbers."""
    words = {cells[at] for at in usual if at < len(cells)} - MISSING
    return sum(number(word) is None for word in words)


def _is_annotation(cells: list[str], usual: tuple[int, ...]) -> bool:
    """Whether a row holds units, types or roles, and no number where the readings do."""
    above = [cells[at] for at in usual if at < len(cells) and cells[at] not in ("", "-")]
    if any(number(cell) is not None or cell in MISSING or cell[0] == "#" for cell in above):
        return False
    words = above or [cell for cell in cells if cell not in ("", "-")]
    return 2 * sum(map(annotates, words)) >= len(words)


def _below(headings: list[str], rows: list[Row], usual: tuple[int, ...], is_log: bool) -> list[Row]:
    """The rows from the first sample on."""
    for i, (_, cells) in enumerate(rows[:-1]):
        if is_log:
            is_skipped = 2 * len(numbers_at(cells)) <= sum(map(bool, cells))
            is_skipped &= not _is_reading(cells, usual)
        else:
            # The axis may follow in another unit, or under headings that only count.
            fewest = _SHORTEST_AXIS if _is_reading(headings, usual) else SHORTEST_SPECTRUM
            is_skipped = _is_annotation(cells, usual) or _is_axis(cells, rows[i + 1][1], fewest)
        if not is_skipped:
            return rows[i:]
    return rows[-1:]


def _heads_with_numbers(
    rows: list[Row], usual: tuple[int, ...], has_rival: bool, is_log: bool
) -> bool:
    """Whether a row that is mostly numbers names the columns: wavelengths, or models of sensor."""
    cells, below = rows[0][1], rows[1][1]
    plain = [
        at for at in usual if at < min(len(cells), len(below)) and number(below[at]) is not None
    ]
    if plain and all(number(cells[at]) is None for at in plain):
        return True  # such as ``900 nm``
    numbers = [cell for cell in cells[:_SAMPLED_CELLS] if number(cell) is not None]
    if not has_rival and len(numbers) > 2 and numbers == list(map(str, range(len(numbers)))):
        return True  # as pandas heads a table without names
    words = (cells[at] for at in usual if at < len(cells) and cells[at] not in MISSING)
    is_named = not has_rival and any(word[0].isalpha() and word.lower() != "inf" for word in words)
    are_codes = len(set(numbers)) == len(numbers) and all(map(str.isdecimal, numbers))
    are_counted = len(numbers) > 1 and numbers == list(map(str, range(1, len(numbers) + 1)))
    if is_named and are_codes and (is_log or are_counted or all(len(code) > 2 for code in numbers)):
        return True
    fewest = SHORTEST_SPECTRUM if has_rival or is_log else _SHORTEST_AXIS
    return _is_axis(cells, rows[-1][1], fewest, is_named)


def _is_axis(cells: list[str], below: list[str], fewest: int, is_named: bool = False) -> bool:
    """Whether a row of numbers counts channels or wavelengths, unlike the measurements below."""
    pairs = [(number(a), number(b)) for a, b in zip(cells[:_SAMPLED_CELLS], below, strict=False)]
    numbers = [pair for pair in pairs if None not in pair]
    if len(numbers) < fewest:
        return False
    axis, values = np.array(numbers).T
    steps = np.diff(axis)
    if not ((steps > 0).all() or (steps < 0).all()):
        return False
    # A measured row can rise steadily too, but not in even steps or far from the other rows.
    margin = 0.02 * abs(steps[0])
    even = np.abs(steps - steps[0]).max() <= margin < np.abs(np.diff(values) - steps).max()
    return bool(is_named or even or (np.abs(axis) > 100 * np.abs(values)).all())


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
