"""Tables in which each spectrum runs down a column."""

from dataclasses import replace

import numpy as np

from .._names import folded, has_any
from ._axis import first_numbers, point_rows
from ._cells import (
    FILLED,
    MISSING,
    NUMBER,
    BadCell,
    Cells,
    Table,
)
from ._dataset import Dataset
from ._headings import heads_an_axis, role_of
from ._roles import TEXT, Roles, find_blocks
from ._runs import SHORTEST_SPECTRUM, counts, is_monotonic
from ._samples import as_dataset

_ASK = "set transpose to say whether each spectrum runs down a column"


def axis_column(
    table: Table, roles: Roles, transpose: bool | None, like: Dataset | None
) -> int | None:
    """The column of wavelengths, if the spectra run down the others."""
    if transpose is False or (transpose is None and _rows_are_samples(table, roles, like)):
        return None
    # The index that pandas writes stands before the axis.
    has_index = table.width > 2 and bool(table.headings) and not table.heading(0)
    first = int(has_index and _counts(first_numbers(table, 0)))
    headed = [at for at, name in enumerate(table.names) if heads_an_axis(name)]
    at = next((at for at in headed if is_monotonic(first_numbers(table, at))), first)
    if transpose:
        return at
    values = first_numbers(table, at)
    if not is_monotonic(values):
        return None
    if at in headed:
        # A corner cell may name the wavelengths beside it, over the numbers of the samples.
        if _counts(values) and has_wavelengths(table):
            return None
        if at == first:
            return at
    elif not _may_be_an_axis(table, at, roles):
        return None
    raise ValueError(f"{table.names[at]!r} only rises or falls, like an axis; {_ASK}")


def _may_be_an_axis(table: Table, at: int, roles: Roles) -> bool:
    if roles.targets:  # One that names no row either was mistyped.
        return has_any(table.sheet.texts(slice(None), at), roles.targets)
    values = first_numbers(table, at)
    is_short = len(values) < SHORTEST_SPECTRUM or table.width == 1
    return not (is_short or _counts(values) or role_of(table.heading(at)) or has_wavelengths(table))


def has_wavelengths(table: Table) -> bool:
    """Samples may be numbered too, but from 0 or 1."""
    blocks = find_blocks(dict(enumerate(table.headings or ())))
    return any(min(block.values()) > 1 for block in blocks.values())


def _rows_are_samples(table: Table, roles: Roles, like: Dataset | None) -> bool:
    """Whether the target, or what the other table measured, names columns."""
    if not table.headings:
        is_unnamed = like is not None and like.axis is None
        return is_unnamed or any(t.removeprefix("column ").isdecimal() for t in roles.targets)
    wanted = (*roles.targets, *roles.features, *(like.feature_names[:1] if like else ()))
    return has_any(table.names, [name for name in wanted if not heads_an_axis(name)])


def _counts(values: np.ndarray) -> bool:
    """From the start, unlike wavelengths in steps of 1."""
    return counts(values) and values[0] in (0, 1)


def read_transposed(
    table: Table, axis_at: int, roles: Roles, like: Dataset | None
) -> tuple[Dataset, dict[str, str]]:
    rows, is_named = _rows_to_turn(table, axis_at, roles)
    table.require_width(rows)
    copies = _copies_of_axis(table, rows, axis_at)
    is_filled = (rows.kinds & FILLED).any(axis=0)
    places = [at for at in range(axis_at + 1, table.width) if is_filled[at] and at not in copies]
    points = replace(table, cells=rows[int(is_named) :])
    remarks = [at for at in places if _is_remark(points, at)]
    if not (places := [at for at in places if at not in remarks]):
        raise ValueError("no column beside the axis holds numbers")
    names, samples = rows.texts(slice(None), axis_at), rows.turned(np.array(places))
    if is_named:
        names[0] = "sample"
        if copies and table.heading_at:
            _name_by_titles(samples, table.sheet[table.heading_at - 1 :])
    try:
        turned = Table(samples, samples, names, len(names), set(), decimal=table.decimal)
        data, unused = as_dataset(turned, roles, like)
    except BadCell as cell:
        row, name = rows.rows[cell.position], table.names[cell.row - 1]
        raise ValueError(f"row {row}, column {name!r} {cell.problem}") from None
    left_out = data.left_out | {table.names[at]: TEXT for at in remarks}
    return replace(data, left_out=left_out), unused


def _rows_to_turn(table: Table, axis_at: int, roles: Roles) -> tuple[Cells, bool]:
    """The heading, the labels and the points; and whether the first of them names the samples."""
    sheet, heading = table.sheet, table.heading_at
    wanted = {folded(name) for name in (*roles.targets, roles.groups) if name}
    # Rows of labels may stand above the one that was taken for the heading, or below the numbers.
    starts = sheet.texts(slice(None), axis_at) if wanted else []
    labelled = [i for i, cell in enumerate(starts) if folded(cell) in wanted]
    top = min([table.first_at if heading is None else heading, *labelled])
    is_taken = np.zeros(len(sheet), bool)
    is_taken[top : point_rows(table, axis_at).stop] = True
    if heading is not None:
        is_taken[heading + 1 : table.first_at] = False
    is_taken[labelled] = True
    is_taken &= (sheet.kinds[:, axis_at:] & FILLED).any(axis=1)
    if not is_taken.any():
        raise ValueError("found no spectra that run down the columns")
    return sheet[is_taken], heading == top and top not in labelled


def _copies_of_axis(table: Table, rows: Cells, axis_at: int) -> set[int]:
    """Some instruments save the axis again before each spectrum."""
    points = rows[(rows.kinds[:, axis_at] & NUMBER) != 0]
    differs = points.numbers != points.numbers[:, [axis_at]]
    is_other = differs.any(axis=0)
    for at in range(axis_at + 1, table.width):
        if is_other[at] and heads_an_axis(table.heading(at)):
            row = points.rows[differs[:, at].argmax()]
            raise ValueError(f"column {at + 1} is another axis, unlike the first in row {row}")
    return {at for at in range(axis_at + 1, table.width) if len(points) and not is_other[at]}


def _is_remark(points: Table, at: int) -> bool:
    if points.kinds[at] & NUMBER:
        return False
    return points[at].is_text and not MISSING.issuperset(points[at].as_ids().tolist())


def _name_by_titles(samples: Cells, titles: Cells) -> None:
    """Between copies of the axis, a spectrum's name stands above its heading or its axis."""
    for i, at in enumerate(samples.rows - 1):
        if filled := [j for j in (at, at - 1) if titles.kinds[0, j] & FILLED]:
            samples.starts[i, 0] = titles.starts[0, filled[0]]
            samples.kinds[i, 0] = titles.kinds[0, filled[0]]
            samples.numbers[i, 0] = titles.numbers[0, filled[0]]
