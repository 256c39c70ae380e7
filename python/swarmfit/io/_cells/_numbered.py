"""Whether a row of numbers heads the columns. It does only if it is unlike the rows below."""

import numpy as np

from ..._core.formats import WHOLE
from .._runs import NEARLY_ALL, even_step, is_monotonic
from ._top import Top

SHORTEST_AXIS = 3


def is_axis(top: Top, i: int, fewest: int) -> bool:
    if i + 1 == top.count or len(columns := top.numbered(i)) < fewest:
        return False
    values, below = top.row(i).numbers[columns], top.row(i + 1).numbers[columns]
    if not is_monotonic(values) or _are_close(values, below):
        return False
    is_even = even_step(values, within=0.02) and not even_step(below, within=0.02)
    # The next row may be the same axis in another unit.
    return is_even or _is_foreign(top, i, min(i + 1 + is_monotonic(below), top.count - 1))


def has_codes(top: Top, i: int) -> bool:
    """Such as the models of sensors, in any order, or numbers beside a name like ``id``."""
    if i + 1 == top.count:
        return False
    row, columns = top.row(i), top.numbered(i)
    values, is_long = row.numbers[columns], len(columns) >= SHORTEST_AXIS
    are_whole = all(row.kinds[at] == WHOLE for at in columns) and len({*values}) == len(columns)
    if not top.names(i):
        return are_whole and is_long and _is_foreign(top, i, i + 1)
    # Among measured numbers, a name is a bad cell.
    is_ordered = are_whole or (is_long and is_monotonic(values))
    return is_ordered and not _are_close(values, top.row(i + 1).numbers[columns])


def _are_close(values: np.ndarray, others: np.ndarray) -> bool:
    return bool((np.abs(values - others) <= 0.1 * np.abs(others)).all())


def _is_foreign(top: Top, i: int, first: int) -> bool:
    """Whether the numbers are written unlike their columns, or are ten times as large."""
    columns, below = top.numbered(i), top.cells[first : top.count]
    alike = np.bitwise_or.reduce(below.kinds[:, columns]) & top.cells.kinds[i, columns]
    largest = np.fmax.reduce(np.abs(below.numbers[:, columns]))
    is_foreign = (alike == 0) | (top.row(i).numbers[columns] / 10 > largest)
    return bool((is_foreign & ~np.isnan(largest)).mean() >= NEARLY_ALL)
