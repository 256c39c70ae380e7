"""One sensor log: a row for each reading, perhaps cut short at either end."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pandas as pd

from ._cells import parse_rows
from ._layout import (
    Layout,
    Row,
    decimal_mark,
    number,
    require_numbers,
    sampled_rows,
    split_rows,
    without_comment_mark,
)
from ._recording_format import Notes, take_notes
from ._text import Text, TextFormat

_NEIGHBOURS = 8
_FEWEST_NEIGHBOURS = 3


@dataclass(frozen=True)
class Log:
    table: pd.DataFrame
    names: list[str]
    decimal: str
    # The numbers of the incomplete rows that were dropped.
    dropped: list[int]
    # Only in what `swarmfit.capture` wrote.
    notes: Notes | None


def read_log(path: Path, form: TextFormat) -> Log | None:
    """None for a capture that did not finish."""
    with Text.in_file(path, form).lines() as file:
        text = file.read()
        lines = text.rstrip().split("\n")
        notes = take_notes(lines)
        if notes and not notes.finished:
            return None
        separator, rows = sampled_rows(lines, form.separator)
        require_numbers(rows, separator)
        shapes = Counter(_numbers_at(cells) for _, cells in rows)
        usual = max(filter(None, shapes), key=lambda shape: (shapes[shape], len(shape)))
        whole = next(i for i, (_, cells) in enumerate(rows) if _is_whole(cells, usual))
        headings, start, dropped = _start(rows, whole, usual)
        rows = rows[start:]
        width = max(len(headings or ()), *(len(cells) for _, cells in rows[:_NEIGHBOURS]))
        if headings and len(headings) < len(rows[0][1]) and number(rows[0][1][-1]) is not None:
            raise ValueError(
                f"row {rows[0][0]} has {len(rows[0][1])} cells but the heading has {len(headings)}"
            )
        if not notes and len(lines) > rows[0][0]:
            last = split_rows(lines[max(rows[0][0] - 1, len(lines) - _NEIGHBOURS) :], separator)
            if _ends_early(last, usual, ended=text.rstrip(" \t").endswith("\n")):
                dropped.append(len(lines))
                lines.pop()
        decimal = form.decimal or decimal_mark(rows)
        headings = headings and without_comment_mark(headings)
        layout = Layout(separator, decimal, headings, width, rows[0][0])
        table = parse_rows(Text("\n".join(lines)), layout, [])
    names = [unquote(name) if notes else name for name in layout.names]
    return Log(table, names, layout.decimal, dropped, notes)


def _numbers_at(cells: list[str]) -> tuple[int, ...]:
    return tuple(i for i, cell in enumerate(cells) if number(cell) is not None)


def _is_whole(cells: list[str], usual: tuple[int, ...]) -> bool:
    return _numbers_at(cells) == usual


def _words(cells: list[str], usual: tuple[int, ...]) -> set[str]:
    """The text that stands where the readings have numbers."""
    return {cells[i] for i in usual if i < len(cells) and cells[i] and number(cells[i]) is None}


def _start(
    rows: list[Row], whole: int, usual: tuple[int, ...]
) -> tuple[list[str] | None, int, list[int]]:
    """The headings, the place in ``rows`` of the first reading, and the rows dropped before it."""
    above = [i for i in range(whole) if _is_heading(rows[i][1], usual)]
    at = max(reversed(above), key=lambda i: len(_words(rows[i][1], usual)), default=None)
    if at is None and _numbers_columns(rows[whole][1]) and len(rows) > whole + 1:
        at, whole = whole, whole + 1
    headings = None if at is None else rows[at][1]
    # Lines without numbers are titles or units. One broken reading is a cut; more are a fault.
    broken = [i for i in range(0 if at is None else at + 1, whole) if _is_reading(rows[i][1])]
    if len(broken) > 1:
        return headings, broken[0], []
    if not broken and usual[0] == 0 and _lost_digits(rows[whole : whole + _NEIGHBOURS], usual):
        return headings, whole + 1, [rows[whole][0]]
    return headings, whole, [rows[i][0] for i in broken]


def _is_heading(cells: list[str], usual: tuple[int, ...]) -> bool:
    filled = sum(map(bool, cells))
    return 2 * filled > usual[-1] + 1 and (bool(_words(cells, usual)) or _numbers_columns(cells))


def _numbers_columns(cells: list[str]) -> bool:
    """Whether the cells count the columns from 0, as pandas heads a table without names."""
    counted = cells if cells[0] else cells[1:]
    return len(counted) > 2 and counted == list(map(str, range(len(counted))))


def _is_reading(cells: list[str]) -> bool:
    return 2 * len(_numbers_at(cells)) > sum(map(bool, cells))


def _lost_digits(rows: list[Row], usual: tuple[int, ...]) -> bool:
    """Whether the first number lacks its leading digits: short, and far from the steady next."""
    first, *others = (cells[0] for _, cells in rows if _is_whole(cells, usual))
    if len(others) < _FEWEST_NEIGHBOURS or len(first) >= min(map(len, others)):
        return False
    value, *following = np.array([number(cell) for cell in (first, *others)])
    return bool(abs(value - following[0]) > 5 * np.ptp(following) + 0.1 * abs(following[0]))


def _ends_early(rows: list[Row], usual: tuple[int, ...], ended: bool) -> bool:
    """Whether the last row lacks cells or, with no line end after it, its last digits."""
    *others, last = (cells for _, cells in rows)
    end = usual[-1]
    if len(last) <= end:
        return any(last)
    if not last[end]:
        return any(last) and len(last) == end + 1
    if ended or len(last) > end + 1:
        return False
    sizes = [len(cells[end]) for cells in others if len(cells) > end]
    is_short = len(sizes) >= _FEWEST_NEIGHBOURS and len(last[end]) < min(sizes)
    return is_short or number(last[end]) is None
