"""An axis that runs down a column: of one spectrum in a file, or of several side by side."""

import re

import numpy as np

from ._cells import NUMERIC, Table, is_failed_number
from ._headings import heads_an_axis

# Enough to tell an axis. Further down, a bad cell or a note must not hide one.
_JUDGED_POINTS = 12
# Of a setting; not a wavelength with a remark.
_NAME = re.compile(r"(?!.*\d{3})\W*[^\W\d]")


def axis_place(table: Table) -> int:
    """The column that is headed as an axis, or else the first with numbers."""
    numeric = sorted(table.usual)
    return next((at for at in numeric if heads_an_axis(table.heading(at))), min(numeric, default=0))


def first_numbers(table: Table, at: int) -> np.ndarray:
    values = table.cells.numbers[:_JUDGED_POINTS, at]
    return values[~np.isnan(values)]


def point_rows(table: Table, axis_at: int) -> range:
    """The places of the points in the sheet, without an instrument's notes on either side."""
    sheet, top = table.sheet, table.first_at
    is_point = (sheet.kinds[top:, axis_at : axis_at + 2] & NUMERIC).all(axis=1)
    if not (points := top + np.flatnonzero(is_point)).size:
        return range(top, len(sheet))
    first, end = int(points[0]), int(points[-1]) + 1
    while first > top and _is_damaged(table, first - 1, axis_at):
        first -= 1
    while end < len(sheet) and _is_damaged(table, end, axis_at):
        end += 1
    return range(first, end)


def _is_damaged(table: Table, i: int, axis_at: int) -> bool:
    """Whether a row beside the points was cut or garbled. It stays, to be reported."""
    kinds = table.sheet.kinds[i, axis_at:]
    [cell] = table.sheet.texts(i, slice(axis_at, axis_at + 1))
    is_setting = _NAME.match(cell) and not is_failed_number(cell)
    return bool(kinds[0] & NUMERIC or ((kinds[1:2] & NUMERIC).any() and not is_setting))
