"""The one path from a text to its table."""

import re
from collections.abc import Sequence

import numpy as np

from ..._core.formats import NUMERAL, WITH_COMMA, WITH_POINT
from .._text import Text
from ._board import is_named, named_rows, without_stamps
from ._grid import OTHER_MARK, Cells
from ._header import Kind, find_table
from ._separator import separator_in
from ._table import Table

_MAYBE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def table_in(text: Text, named: Sequence[str] = (), kind: Kind = "table") -> Table:
    """``named`` are columns that the heading should have.

    A log may start with a cut line or with messages. Labels need a heading, but no numbers.
    """
    content, form = without_stamps(text.content), text.form
    if is_named(content):
        rows, names, dropped = named_rows(content.decode())
        cells = Cells.of(rows.encode(), "\t")
        return Table(cells, cells, names, len(names), set(range(len(names))), dropped=dropped)
    separator = form.separator or separator_in(content, max((form.header_row or 0) - 1, 0))
    table = find_table(Cells.of(content, separator), form.header_row, named, kind)
    table.decimal = form.decimal or _decimal_mark(table.cells)
    sheet, wrong = table.sheet, OTHER_MARK[table.decimal]
    if np.bitwise_or.reduce(sheet.kinds, axis=None) & wrong:
        is_wrong = sheet.kinds == wrong
        sheet.kinds[is_wrong], sheet.numbers[is_wrong] = NUMERAL, np.nan
    return table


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
