"""Tables in which each spectrum runs down a column."""

import csv
from io import StringIO

import numpy as np

from .._names import folded
from ._cells import BadCell
from ._columns import rises_evenly
from ._dataset import Dataset
from ._delimited import Roles, read_delimited
from ._layout import Layout, heads_an_axis, number, split_rows
from ._text import Text

_SHORTEST_BARE_AXIS = 20
_ASK = "set transpose to say whether each spectrum runs down a column"


def axis_column(layout: Layout, roles: Roles, transpose: bool | None) -> int | None:
    """The column of wavelengths, if the spectra run down the others."""
    if transpose is False:
        return None
    # The index that pandas writes stands before the axis.
    has_index = layout.width > 2 and bool(layout.headings) and not layout.heading(0)
    first = int(has_index and _values(layout, 0)[:2].tolist() in ([0, 1], [1, 2]))
    headed = [at for at, name in enumerate(layout.names) if _is_axis(name, layout, at)]
    if transpose:
        return headed[0] if headed else first
    if headed:
        named = set(map(folded, roles.targets)) & set(map(folded, layout.names[first + 1 :]))
        if headed[0] == first and not named:
            return first
        raise ValueError(f"column {layout.names[headed[0]]!r} looks like an axis; {_ASK}")
    if not layout.heading(0) and _is_bare_axis(_values(layout, 0)):
        raise ValueError(f"column 1 changes in even steps, like an axis; {_ASK}")
    return None


def _values(layout: Layout, at: int) -> np.ndarray:
    found = (number(cells[at]) for _, cells in layout.sample if at < len(cells))
    return np.array([value for value in found if value is not None])


def _is_axis(heading: str, layout: Layout, at: int) -> bool:
    if not heads_an_axis(heading):
        return False
    steps = np.diff(_values(layout, at))
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def _is_bare_axis(values: np.ndarray) -> bool:
    """Steps of 1 are more likely to number the samples."""
    steps = np.diff(values)
    if len(values) < _SHORTEST_BARE_AXIS or np.median(np.abs(steps)) == 1:
        return False
    return rises_evenly(steps) or rises_evenly(-steps)


def read_transposed(
    text: Text, layout: Layout, axis_at: int, roles: Roles, like: Dataset | None
) -> Dataset:
    with text.lines() as lines:
        rows = split_rows([line.strip(" \r\n") + "\n" for line in lines], layout.separator)
    top = min(layout.heading_row or layout.first_row, _first_named_row(rows, axis_at, roles))
    rows = [(row, cells) for row, cells in rows[top - 1 :] if any(cells[axis_at:])]
    for row, cells in rows:
        if any(cells[layout.width :]):
            raise ValueError(f"row {row} has {len(cells)} cells, but those above {layout.width}")
    headings, *samples = zip(
        *(_padded(cells, layout.width)[axis_at:] for _, cells in rows), strict=True
    )
    names = list(headings)
    if layout.heading_row == top and folded(names[0]) not in map(folded, roles.targets):
        names[0] = "sample"
    turned = StringIO()
    csv.writer(turned, delimiter="\t").writerows(samples)
    turned_layout = Layout("\t", layout.decimal, names, len(names), first_row=1)
    try:
        return read_delimited(Text(turned.getvalue()), turned_layout, roles, like)
    except BadCell as cell:
        row, name = rows[cell.position][0], layout.names[axis_at + cell.row]
        raise ValueError(f"row {row}, column {name!r} {cell.problem}") from None


def _first_named_row(rows: list[tuple[int, list[str]]], axis_at: int, roles: Roles) -> int:
    """Rows of labels may stand above the one that was taken for the heading."""
    wanted = {folded(name) for name in (*roles.targets, roles.groups) if name}
    starts = ((row, cells[axis_at]) for row, cells in rows if len(cells) > axis_at)
    return next((row for row, cell in starts if folded(cell) in wanted), len(rows))


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]
