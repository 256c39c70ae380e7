"""One sensor log: a row for each reading, perhaps cut short at either end."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from ._board_text import may_be_printed, named_rows, without_stamps
from ._bosch import BOSCH_SUFFIX, bosch_recordings
from ._folders import blaming
from ._header import find_layout
from ._layout import (
    Layout,
    Row,
    decimal_mark,
    number,
    numbers_at,
    split_rows,
    usual_numbers,
)
from ._recording_format import TIME_HEADING, Notes, take_notes
from ._rows import Table, parse_rows, samples_of
from ._text import Text, TextFormat, decoded, encoding_of
from ._workbook import WORKBOOK_SUFFIXES, sheet_texts

_FRACTION = re.compile(r"\.|,(?!\d{3}$)")
_NEIGHBOURS = 8
_FEWEST_NEIGHBOURS = 3


@dataclass(frozen=True)
class Source:
    path: Path
    # Of a file with several recordings: the sheet, or the sensor and run.
    part: str | None = None
    label: str | None = None

    def named(self, name: str) -> str:
        return name if self.part is None else f"{name}#{self.part}"

    @property
    def place(self) -> Path:
        return Path(self.named(str(self.path))) if self.part else self.path


@dataclass(frozen=True)
class Log:
    source: Source
    table: Table
    # Of the columns that may be sensors, by their position in the table.
    names: dict[int, str]
    # The numbers of the incomplete rows that were dropped.
    dropped: list[int]
    # Only in what `swarmfit.capture` wrote.
    notes: Notes | None


@dataclass(frozen=True)
class _Lines:
    source: Source
    lines: list[str]
    layout: Layout
    usual: tuple[int, ...]  # where a reading has numbers
    dropped: list[int]
    notes: Notes | None
    has_quotes: bool


def read_logs(paths: list[Path], form: TextFormat, sheet: str | None) -> list[Log]:
    """All but the captures that did not finish."""
    found: list[_Lines] = []
    alike: dict[object, list[_Lines]] = defaultdict(list)
    for path in paths:
        with blaming(path):
            texts = list(_texts(path, form, sheet))
        for source, text, its_form in texts:
            with blaming(source.place):
                log = _read_lines(source, text, its_form, found[-1] if found else None)
            if log:
                found.append(log)
                style = log.layout.separator, log.layout.decimal, log.layout.width
                # A quotation may span lines, or run on into the next log.
                alike[source if log.has_quotes else style].append(log)
    tables = {source: table for logs in alike.values() for source, table in _parse(logs).items()}
    logs = []
    for log in found:
        names = dict(enumerate(map(unquote, log.layout.names) if log.notes else log.layout.names))
        logs.append(Log(log.source, samples_of(tables[log.source]), names, log.dropped, log.notes))
    return logs


def _texts(
    path: Path, form: TextFormat, sheet: str | None
) -> Iterator[tuple[Source, str, TextFormat]]:
    """Each recording in a file, as delimited text."""
    suffix = path.suffix.lower()
    if suffix in WORKBOOK_SUFFIXES:
        sheets = sheet_texts(path, sheet, form.decimal)
        for name, text in sheets.items():
            part = name if len(sheets) > 1 else None
            yield Source(path, part), str(text.source), replace(form, separator=text.separator)
    elif sheet is not None:
        raise ValueError("sheet is for workbooks")
    elif suffix == BOSCH_SUFFIX:
        for part, label, rows in bosch_recordings(path):
            yield Source(path, part, label), rows, TextFormat(",", ".", header_row=1)
    else:
        raw = path.read_bytes()
        yield Source(path), decoded(raw, form.encoding or encoding_of(raw)), form


def _parse(logs: Sequence[_Lines]) -> dict[Source, Table]:
    """Logs that are written alike, in one call of pandas: a call costs more than a short log."""
    first, *others = logs
    if not others:
        with blaming(first.source.place):
            return {first.source: parse_rows(Text("\n".join(first.lines)), first.layout)}
    bodies = [log.lines[log.layout.first_row - 1 :] for log in logs]
    text = Text("".join(["\n".join(lines) + "\n" for lines in bodies]))
    try:
        joined = parse_rows(text, replace(first.layout, first_row=1))
    except ValueError:  # one by one, the error names the log and the line
        return {log.source: _parse([log])[log.source] for log in logs}
    tables, start = {}, 0
    for log, lines in zip(logs, bodies, strict=True):
        table = joined.take(slice(start, start := start + len(lines)))
        rows = np.arange(log.layout.first_row, len(log.lines) + 1)
        tables[log.source] = replace(table, layout=log.layout, rows=rows)
    return tables


def _read_lines(
    source: Source, text: str, form: TextFormat, before: _Lines | None
) -> _Lines | None:
    lines = text.rstrip().split("\n")
    is_printed = may_be_printed(text)
    lines = without_stamps(lines) if is_printed else lines
    notes = take_notes(lines)
    if notes and not notes.finished:
        return None
    if is_printed and (named := named_rows(lines)):
        lines, layout, dropped = named
        usual = tuple(range(layout.width))
    else:
        if before and (known := _as_before(lines, before)):
            layout, usual = known, before.usual
        else:
            # A capture's heading follows its notes, whatever the sensors are called.
            top = (row for row, line in enumerate(lines, 1) if TIME_HEADING in line.lower())
            header_row = next(top, None) if notes else form.header_row
            layout = find_layout(lines, form.separator, form.decimal, header_row, kind="log")
            usual = usual_numbers(layout.sample)
        layout, dropped = _without_cut_start(layout, usual) if usual else (layout, [])
    if usual and not notes and len(lines) > layout.first_row:
        last = split_rows(
            lines[max(layout.first_row - 1, len(lines) - _NEIGHBOURS) :], layout.separator
        )
        if _ends_early(last, usual, ended=text.rstrip(" \t").endswith("\n")):
            dropped.append(len(lines))
            lines.pop()
    return _Lines(source, lines, layout, usual, dropped, notes, '"' in text)


def _as_before(lines: list[str], before: _Lines) -> Layout | None:
    """A few rows do, if they follow the same heading as the log before and look like its rows."""
    layout, top = before.layout, before.layout.first_row - 1
    if not layout.heading_row or lines[:top] != before.lines[:top]:
        return None
    first = split_rows(
        [line.strip(" ") for line in lines[top : top + _NEIGHBOURS]], layout.separator
    )
    rows = [(top + row, cells) for row, cells in first]
    if len(rows) < _NEIGHBOURS or any(numbers_at(cells) != before.usual for _, cells in rows):
        return None
    # Whole numbers would not show the decimal mark, nor would 1,234.
    shown = any(_FRACTION.search(rows[-1][1][at]) for at in before.usual)
    is_alike = (shown or layout.separator == ",") and max(len(c) for _, c in rows) <= layout.width
    if not is_alike or decimal_mark(rows[-1:] if shown else []) != layout.decimal:
        return None
    return replace(layout, sample=tuple(rows))


def _without_cut_start(layout: Layout, usual: tuple[int, ...]) -> tuple[Layout, list[int]]:
    """One broken reading before the first whole one is a cut; more are a fault, and stay."""
    rows = layout.sample
    whole = next(i for i, (_, cells) in enumerate(rows) if numbers_at(cells) == usual)
    broken = [
        row for row, cells in rows[:whole] if 2 * len(numbers_at(cells)) > sum(map(bool, cells))
    ]
    if len(broken) > 1:
        return layout, []
    if not broken and usual[0] == 0 and _lost_digits(rows[whole : whole + _NEIGHBOURS], usual):
        broken, whole = [rows[whole][0]], whole + 1
    if rows[whole][0] != layout.first_row:
        layout = replace(layout, first_row=rows[whole][0], sample=rows[whole:])
    return layout, broken


def _lost_digits(rows: Sequence[Row], usual: tuple[int, ...]) -> bool:
    """Whether the first number lacks its leading digits: short, and far from the steady next."""
    first, below = rows[0][1][0], [cells for _, cells in rows[1:]]
    if any(len(cells[0]) <= len(first) and numbers_at(cells) == usual for cells in below):
        return False
    others = [cells[0] for cells in below if numbers_at(cells) == usual]
    if len(others) < _FEWEST_NEIGHBOURS:
        return False
    value, *next_ones = np.array([number(cell) for cell in (first, *others)], float).tolist()
    spread = max(next_ones) - min(next_ones)
    return bool(abs(value - next_ones[0]) > 5 * spread + 0.1 * abs(next_ones[0]))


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
    return is_short or not numbers_at(last[end:])
