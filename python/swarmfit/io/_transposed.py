"""Tables in which each spectrum runs down a column."""

import csv
from dataclasses import replace
from io import StringIO

import numpy as np

from .._names import folded
from ._cells import MISSING, BadCell, is_text
from ._dataset import Dataset
from ._delimited import as_dataset
from ._features import find_blocks
from ._headings import heads_an_axis, role_of
from ._layout import SHORTEST_SPECTRUM, Layout, Row, all_rows, has_any, is_monotonic, number
from ._roles import TEXT, Roles
from ._rows import parse_rows, samples_of
from ._text import NUMBER, Text

_ASK = "set transpose to say whether each spectrum runs down a column"


def axis_column(
    layout: Layout, roles: Roles, transpose: bool | None, like: Dataset | None
) -> int | None:
    """The column of wavelengths, if the spectra run down the others."""
    if transpose is False or (transpose is None and _rows_are_samples(layout, roles, like)):
        return None
    # The index that pandas writes stands before the axis.
    has_index = layout.width > 2 and bool(layout.headings) and not layout.heading(0)
    first = int(has_index and _counts(sampled_values(layout, 0)))
    headed = [at for at, name in enumerate(layout.names) if heads_an_axis(name)]
    headed = [at for at in headed if is_monotonic(sampled_values(layout, at))]
    if transpose or headed[:1] == [first]:
        return headed[0] if headed else first
    if headed:
        raise ValueError(f"column {layout.names[headed[0]]!r} looks like an axis; {_ASK}")
    values = sampled_values(layout, first)
    if len(values) < SHORTEST_SPECTRUM or not is_monotonic(values) or layout.width == 1:
        return None
    # A target that names no row either was mistyped.
    names_row = len(values) < len(layout.sample) or layout.heading_row not in (None, 1)
    if role_of(layout.heading(first)) or _counts(values) or (roles.targets and not names_row):
        return None
    # Samples may be numbered, but not from a wavelength on.
    blocks = find_blocks(dict(enumerate(layout.headings or ())))
    if any(min(block.values()) > 1 for block in blocks.values()):
        return None
    raise ValueError(f"{layout.names[first]!r} only rises or falls, like an axis; {_ASK}")


def _rows_are_samples(layout: Layout, roles: Roles, like: Dataset | None) -> bool:
    """Whether the target, or what the other table measured, names columns."""
    if not layout.headings:
        is_unnamed = like is not None and like.axis is None
        return is_unnamed or any(t.removeprefix("column ").isdecimal() for t in roles.targets)
    wanted = (*roles.targets, *roles.features, *(like.feature_names[:1] if like else ()))
    return has_any(layout.names, [name for name in wanted if not heads_an_axis(name)])


def sampled_values(layout: Layout, at: int) -> np.ndarray:
    found = (number(cells[at]) for _, cells in layout.sample if at < len(cells))
    return np.array([value for value in found if value is not None])


def _counts(values: np.ndarray) -> bool:
    return len(values) > 1 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def read_transposed(
    text: Text, layout: Layout, axis_at: int, roles: Roles, like: Dataset | None
) -> tuple[Dataset, dict[str, str]]:
    every = all_rows(text, layout)
    named = {folded(name) for name in (*roles.targets, roles.groups) if name}
    starts = ((row, cells[axis_at]) for row, cells in every if len(cells) > axis_at)
    # Rows of labels may stand above the one that was taken for the heading, or below the numbers.
    labelled = {row for row, cell in starts if named and folded(cell) in named}
    top = min([layout.heading_row or layout.first_row, *labelled])
    end = last_row(every, axis_at, layout.width)
    rows = [
        (row, cells)
        for row, cells in every[top - 1 :]
        if any(cells[axis_at:]) and (row <= end or row in labelled)
        if row in labelled or not (layout.heading_row or 0) < row < layout.first_row
    ]
    if not rows:
        raise ValueError("found no spectra that run down the columns")
    for row, cells in rows:
        if any(cells[layout.width :]):
            raise ValueError(f"row {row} has {len(cells)} cells, but those above {layout.width}")
    columns = list(zip(*(_padded(cells, layout.width) for _, cells in rows), strict=True))
    copies = _copies_of_axis(layout, columns, axis_at, [row for row, _ in rows])
    places = [at for at in range(axis_at + 1, layout.width) if at not in copies]
    remarks = [at for at in places if _is_remark(columns[at][layout.heading_row == top :])]
    places = [at for at in places if at not in remarks]
    if not places:
        raise ValueError("no column beside the axis holds numbers")
    samples = [list(columns[at]) for at in places]
    names = list(columns[axis_at])
    if layout.heading_row == top and top not in labelled:
        names[0] = "sample"
        if copies and top > 1:
            # Each spectrum is then headed by its quantity, and named above its axis.
            titles = _padded(every[top - 2][1], layout.width)
            for at, sample in zip(places, samples, strict=True):
                sample[0] = (any(sample) and (titles[at] or titles[at - 1])) or sample[0]
    turned = StringIO()
    csv.writer(turned, delimiter="\t").writerows(samples)
    turned_layout = Layout("\t", layout.decimal, names, len(names), first_row=1)
    try:
        table = samples_of(parse_rows(Text(turned.getvalue()), turned_layout))
        data, unused = as_dataset(table, roles, like)
        left_out = data.left_out | {layout.names[at]: TEXT for at in remarks}
        return replace(data, left_out=left_out), unused
    except BadCell as cell:
        row, name = rows[cell.position][0], layout.names[places[cell.row - 1]]
        raise ValueError(f"row {row}, column {name!r} {cell.problem}") from None


def _is_remark(cells: tuple[str, ...]) -> bool:
    if any(map(NUMBER.fullmatch, cells)) or MISSING.issuperset(cells):
        return False
    return is_text(np.array(cells, object))


def last_row(rows: list[Row], axis_at: int, width: int) -> int:
    """The number of the row after which only an instrument's notes follow."""

    def is_point(cells: list[str]) -> bool:
        return len(cells) > axis_at + 1 and all(map(NUMBER.fullmatch, cells[axis_at : axis_at + 2]))

    end, last = next((row for row in reversed(rows) if is_point(row[1])), rows[-1])
    # A row that was cut short or garbled stays, to be reported.
    for row, cells in rows[end:]:
        cells = _padded(cells, width)
        is_full = list(map(bool, cells)) == list(map(bool, _padded(last, width)))
        if not (NUMBER.fullmatch(cells[axis_at]) or (is_full and cells[axis_at][:1].isdigit())):
            break
        end = row
    return end


def _copies_of_axis(
    layout: Layout, columns: list[tuple[str, ...]], axis_at: int, rows: list[int]
) -> set[int]:
    """Some instruments save the axis again before each spectrum."""
    points = [i for i, cell in enumerate(columns[axis_at]) if NUMBER.fullmatch(cell)]
    copies = set()
    for at in range(axis_at + 1, layout.width):
        other = next((i for i in points if columns[at][i] != columns[axis_at][i]), None)
        if other is None and points:
            copies.add(at)
        elif other is not None and heads_an_axis(layout.heading(at)):
            raise ValueError(
                f"column {at + 1} is another axis, unlike the first in row {rows[other]}"
            )
    return copies


def _padded(cells: list[str], width: int) -> list[str]:
    return (cells + [""] * width)[:width]
