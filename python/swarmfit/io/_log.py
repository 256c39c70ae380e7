"""One sensor log: a row for each reading, perhaps cut short at either end."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import compress, count
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from ._folders import blaming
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
from ._rows import Table, parse_rows, samples_of
from ._text import NUMBER, Text, TextFormat, whole_text

_FRACTION = re.compile(r"\.|,(?!\d{3}$)")
_NEIGHBOURS = 8
_FEWEST_NEIGHBOURS = 3

# The separator, where a reading has numbers, and the first rows.
_Sample = tuple[str, tuple[int, ...], list[Row]]


@dataclass(frozen=True)
class Log:
    table: Table
    # Of the columns that may be sensors, by their position in the table.
    names: dict[int, str]
    # The numbers of the incomplete rows that were dropped.
    dropped: list[int]
    # Only in what `swarmfit.capture` wrote.
    notes: Notes | None


@dataclass(frozen=True)
class _Lines:
    lines: list[str]
    layout: Layout
    usual: tuple[int, ...]  # where a reading has numbers
    dropped: list[int]
    notes: Notes | None
    has_quotes: bool


def read_logs(paths: list[Path], form: TextFormat) -> dict[Path, Log]:
    """All but the captures that did not finish."""
    found: dict[Path, _Lines] = {}
    alike: dict[object, dict[Path, _Lines]] = defaultdict(dict)
    before = None
    for path in paths:
        with blaming(path):
            if log := _read_lines(path, form, before):
                found[path] = before = log
                style = log.layout.separator, log.layout.decimal, log.layout.width
                # A quotation may span lines, or run on into the next log.
                alike[path if log.has_quotes else style][path] = log
    tables = {path: table for logs in alike.values() for path, table in _parse(logs).items()}
    logs = {}
    for path, log in found.items():
        names = map(unquote, log.layout.names) if log.notes else log.layout.names
        logs[path] = Log(samples_of(tables[path]), dict(enumerate(names)), log.dropped, log.notes)
    return logs


def _parse(logs: Mapping[Path, _Lines]) -> dict[Path, Table]:
    """Logs that are written alike, in one call of pandas: a call costs more than a short log."""
    (path, first), *others = logs.items()
    if not others:
        with blaming(path):
            return {path: parse_rows(Text("\n".join(first.lines)), first.layout)}
    bodies = [log.lines[log.layout.first_row - 1 :] for log in logs.values()]
    text = Text("".join(["\n".join(lines) + "\n" for lines in bodies]))
    try:
        joined = parse_rows(text, replace(first.layout, first_row=1))
    except ValueError:  # one by one, the error names the log and the line
        return {path: _parse({path: log})[path] for path, log in logs.items()}
    tables, start = {}, 0
    for (path, log), lines in zip(logs.items(), bodies, strict=True):
        table = joined.take(slice(start, start := start + len(lines)))
        rows = np.arange(log.layout.first_row, len(log.lines) + 1)
        tables[path] = replace(table, layout=log.layout, rows=rows)
    return tables


def _read_lines(path: Path, form: TextFormat, before: _Lines | None) -> _Lines | None:
    text = whole_text(path, form)
    lines = text.rstrip().split("\n")
    notes = take_notes(lines)
    if notes and not notes.finished:
        return None
    separator, usual, rows = _as_before(lines, before) or _sampled(lines, form.separator)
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
    layout = Layout(separator, decimal, headings, width, rows[0][0], sample=tuple(rows))
    return _Lines(lines, layout, usual, dropped, notes, '"' in text)


def _sampled(lines: list[str], separator: str | None) -> _Sample:
    separator, rows = sampled_rows(lines, separator)
    require_numbers(rows, separator)
    shapes = Counter(_numbers_at(cells) for _, cells in rows)
    return separator, max(filter(None, shapes), key=lambda shape: (shapes[shape], len(shape))), rows


def _as_before(lines: list[str], before: _Lines | None) -> _Sample | None:
    """A few rows do, if they follow the same heading as the log before and look like its rows."""
    if before is None or not before.layout.headings:
        return None
    top = before.layout.first_row - 1
    if lines[:top] != before.lines[:top]:
        return None
    separator, rows = sampled_rows(lines[: top + _NEIGHBOURS + 1], before.layout.separator)
    readings = [cells for row, cells in rows if row > top]
    if len(readings) <= _NEIGHBOURS or not all(_is_whole(each, before.usual) for each in readings):
        return None
    # Whole numbers would not show the decimal mark, nor would 1,234.
    shown = any(_FRACTION.search(readings[-1][at]) for at in before.usual)
    return (separator, before.usual, rows) if shown or separator == "," else None


def _numbers_at(cells: list[str]) -> tuple[int, ...]:
    return tuple(compress(count(), map(NUMBER.fullmatch, cells)))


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
    first, below = rows[0][1][0], [cells for _, cells in rows[1:]]
    if any(len(cells[0]) <= len(first) and _is_whole(cells, usual) for cells in below):
        return False
    others = [cells[0] for cells in below if _is_whole(cells, usual)]
    if len(others) < _FEWEST_NEIGHBOURS:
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
