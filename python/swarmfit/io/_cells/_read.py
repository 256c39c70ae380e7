"""The one path from a text to its table."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from ..._core.formats import JUDGED_ROWS, NUMERAL, WITH_COMMA, WITH_POINT, separator_of
from .._text import Text, TextFormat
from ._board import is_named, named_rows, without_frames
from ._grid import OTHER_MARK, Cells, number
from ._header import find_table
from ._lines import unframed
from ._table import Table

_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def table_in(text: Text, named: Sequence[str] = (), *, needs_numbers: bool = True) -> Table:
    """``named`` are columns that the heading should have."""
    (content, probes), form = without_frames(text.content), text.form
    if is_named(probes):
        rows, names, dropped = named_rows(content.decode())
        cells = Cells.of(rows.encode(), "\t")
        return Table(cells, cells, names, len(names), set(range(len(names))), dropped=dropped)
    from_heading = content.split(b"\n", form.header_row - 1)[-1] if form.header_row else content
    sheet = Cells.of(content, form.separator or separator_of(from_heading))
    named = [name for name in named if number(name) is None]
    table = find_table(sheet, form.header_row, named, needs_numbers=needs_numbers)
    table.decimal = form.decimal or _decimal_mark(table.cells)
    wrong = OTHER_MARK[table.decimal]
    if np.bitwise_or.reduce(sheet.kinds, axis=None) & wrong:
        is_wrong = sheet.kinds == wrong
        sheet.kinds[is_wrong], sheet.numbers[is_wrong] = NUMERAL, np.nan
    return table


def heading_above(lines: Sequence[str], readings: Sequence[str]) -> tuple[int, list[str]] | None:
    """Which of a board's lines heads the readings that followed them, and its names for them."""
    lines = [line if _is_legible(line) else "" for line in lines]
    skipped = max(len(lines) - JUDGED_ROWS // 2, 0)
    # A time before the numbers may have a heading, or not.
    for below in dict.fromkeys(["\n".join(readings), "\n".join(map(unframed, readings))]):
        form = TextFormat(separator_of(without_frames(below.encode())[0]), ".")
        with suppress(ValueError):
            table = table_in(Text("\n".join([*lines[skipped:], below]).encode(), form))
            if table.heading_at is not None:
                at = skipped + int(table.sheet.rows[table.heading_at]) - 1
                names = list(map(table.heading, sorted(table.usual)))
                return (at, names) if at < len(lines) else None
    return None


def _is_legible(line: str) -> bool:
    return line.expandtabs().isprintable() and "\N{REPLACEMENT CHARACTER}" not in line


def _decimal_mark(cells: Cells) -> str:
    """The one that more numbers have."""
    if not np.bitwise_or.reduce(cells.kinds, axis=None) & WITH_COMMA:
        return "."
    has_comma = cells.kinds == WITH_COMMA
    if np.count_nonzero(has_comma) <= np.count_nonzero(cells.kinds == WITH_POINT):
        return "."
    rows = np.flatnonzero(has_comma.any(axis=1)).tolist()
    if all(all(map(_MAYBE_THOUSANDS.fullmatch, cells.texts(i, has_comma[i]))) for i in rows):
        cell = cells.texts(rows[0], has_comma[rows[0]])[0]
        raise ValueError(
            f"the comma in {cell!r} (row {cells.rows[rows[0]]}) could mark decimals or thousands; "
            "set decimal to ',' or save the numbers without thousands marks"
        )
    return ","
