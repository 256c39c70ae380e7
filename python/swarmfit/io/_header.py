"""Where the heading and the first sample stand among titles, settings and units."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import Literal

import numpy as np

from ._cells import MISSING
from ._headings import annotates, heads_an_axis
from ._layout import (
    SAMPLED_CELLS,
    SHORTEST_SPECTRUM,
    Layout,
    Row,
    decimal_mark,
    has_any,
    number,
    numbers_at,
    sampled_rows,
    usual_numbers,
)

_SHORTEST_AXIS = 3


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
    wanted = [name for name in named if number(name) is None]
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


def _is_reading(cells: list[str], usual: tuple[int, ...]) -> bool:
    return 2 * len(set(numbers_at(cells)).intersection(usual)) > len(usual)


def _first_reading(rows: list[Row], usual: tuple[int, ...]) -> int:
    """Numbers directly above a name for every column are settings."""
    last = len(rows)
    for i, (_, cells) in enumerate(rows):
        if not _is_reading(cells, usual):
            continue
        below = rows[i + 1][1] if i + 2 < len(rows) and not numbers_at(rows[i + 1][1]) else []
        is_heading = _names(below, usual) >= max(len(usual), 2) and not _is_annotation(below, usual)
        if not is_heading or any(below == above for _, above in rows[:i]):
            return i
        last = i
    return last


def _is_like(rows: list[Row], i: int) -> bool:
    """Whether a row is a sample with bad cells: as full as the next, and with a number."""
    cells, below = rows[i][1], rows[i + 1][1]
    return bool(numbers_at(cells)) and sum(map(bool, cells)) >= sum(map(bool, below))


def _heading_at(
    rows: list[Row], start: int, usual: tuple[int, ...], wanted: list[str], is_log: bool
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
        if axes and not any(has_any(rows[i][1][1:], wanted) for i in labelled):
            # Below ``Wavelength`` may stand ``nm``.
            return next((i for i in axes if not _is_annotation(rows[i][1], usual)), axes[0])
    naming = (i for i in wide if has_any(rows[i][1], wanted) and not _is_setting(rows, i, start))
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
    numbers = [cell for cell in cells[:SAMPLED_CELLS] if number(cell) is not None]
    if not has_rival and len(numbers) > 2 and numbers == list(map(str, range(len(numbers)))):
        return True  # as pandas heads a table without names
    words = (cells[at] for at in usual if at < len(cells) and cells[at] not in MISSING)
    is_named = not has_rival and any(word[0].isalpha() and word.lower() != "inf" for word in words)
    are_codes = len(set(numbers)) == len(numbers) and all(map(str.isdecimal, numbers))
    if is_named and are_codes and (is_log or all(len(code) > 2 for code in numbers)):
        return True
    fewest = SHORTEST_SPECTRUM if has_rival or is_log else _SHORTEST_AXIS
    return _is_axis(cells, rows[-1][1], fewest, is_named)


def _is_axis(cells: list[str], below: list[str], fewest: int, is_named: bool = False) -> bool:
    """Whether a row of numbers counts channels or wavelengths, unlike the measurements below."""
    pairs = zip(map(number, cells[:SAMPLED_CELLS]), map(number, below), strict=False)
    numbers = [(a, b) for a, b in pairs if a is not None and b is not None]
    axis = [a for a, _ in numbers]
    if len(axis) < fewest or sorted(set(axis)) not in (axis, axis[::-1]):
        return False
    # A measured row can rise steadily too, but not in even steps or far from the other rows.
    if is_named or all(abs(a) > 100 * abs(b) for a, b in numbers):
        return True
    steps, others = np.diff(numbers, axis=0).T
    return bool(
        np.abs(steps - steps[0]).max() <= 0.02 * abs(steps[0]) < np.abs(others - steps).max()
    )
