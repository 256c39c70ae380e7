"""Whether a row of numbers heads the columns. It does only if it is unlike the rows below."""

import numpy as np

from ..._core.formats import WHOLE
from .._headings import role_of
from .._runs import NEARLY_ALL, even_step, is_monotonic
from ._grid import Row
from ._top import Top

SHORTEST_AXIS = 3


def is_axis(top: Top, i: int, fewest: int) -> bool:
    if i + 1 == top.count or len(columns := top.numbered(i)) < fewest:
        return False
    values, below = top.row(i).numbers[columns], _next_reading(top, i).numbers[columns]
    if not is_monotonic(values) or _are_close(values, below):
        return False
    is_even = even_step(values, within=0.02) and not even_step(below, within=0.02)
    # The next row may be the same axis in another unit.
    return is_even or _is_foreign(top, i, min(i + 1 + is_monotonic(below), top.count - 1))


def has_codes(top: Top, i: int) -> bool:
    """Such as the models of sensors, in any order, or numbers beside a name like ``id``.

    Raises the question if nothing but their size sets them apart.
    """
    if i + 1 == top.count:
        return False
    row, columns = top.row(i), top.numbered(i)
    values, is_long = row.numbers[columns], len(columns) >= SHORTEST_AXIS
    are_whole = all(row.kinds[at] == WHOLE for at in columns) and len({*values}) == len(columns)
    # Among numbers that look measured, a name is a bad cell.
    if not (are_whole or (is_long and is_monotonic(values))):
        return False
    if _are_close(values, _next_reading(top, i).numbers[columns]):
        return False
    heads_ids = role_of(row.texts[0]) and not role_of(top.row(i + 1).texts[0])
    if top.names(i) or heads_ids or top.has_units(i + 1):
        return True
    is_from_pandas = values.tolist() == [0, 1]
    if not (are_whole and (is_long or is_from_pandas)):
        return False
    if _is_foreign(top, i, i + 1, times=np.inf):
        return True
    if is_from_pandas or _is_foreign(top, i, i + 1, times=2):
        raise ValueError(
            f"row {top.cells.rows[i]} may be a heading of numbers, or a sample; "
            f"set header_row to {top.cells.rows[i]} for a heading, or to 0 for none"
        )
    return False


def _next_reading(top: Top, i: int) -> Row:
    return top.row(i + 1 if top.is_reading(i + 1) else top.sure)


def _are_close(values: np.ndarray, others: np.ndarray) -> bool:
    return bool(np.abs(values - others).max() <= 0.1 * np.abs(values).max())


def _is_foreign(top: Top, i: int, first: int, times: float = 10) -> bool:
    """Whether the numbers are written unlike their columns, or are so many times as large."""
    columns, below = top.numbered(i), top.cells[first : top.count]
    alike = np.bitwise_or.reduce(below.kinds[:, columns]) & top.cells.kinds[i, columns]
    largest = np.fmax.reduce(np.abs(below.numbers[:, columns]))
    is_foreign = (alike == 0) | (top.row(i).numbers[columns] / times > largest)
    return bool((is_foreign & ~np.isnan(largest)).mean() >= NEARLY_ALL)
