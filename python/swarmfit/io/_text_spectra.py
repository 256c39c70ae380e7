"""Text files that each hold one spectrum: an axis down one column, and its values beside it."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

import numpy as np

from .._names import find_name, listing
from ._cells import MISSING, BadCell, to_numbers
from ._headings import heads_an_axis
from ._layout import Layout, Row, is_monotonic, number, numbers_at
from ._table import read_cells
from ._text import TextFormat
from ._transposed import last_row
from ._units import axis_unit_in, quantity_in
from ._vendors import Spectrum

# No logger gives its files these.
SPECTRUM_SUFFIXES = (".dpt", ".prn", ".xy", ".asc", ".spectrum")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", *SPECTRUM_SUFFIXES)

_RAW_QUANTITY = "intensity"
# Of a setting; not inf, a spreadsheet's #DIV/0!, or a wavelength with a remark.
_NAME = re.compile(r"(?!-?inf(inity)?$|#.*[!?]$|.*\d{3})\W*[^\W\d]", re.IGNORECASE)
_STATED_UNIT = re.compile(r"\W*([xy])[ _-]?(?:axis)?[ _-]?units?[\s:=,;]+(.*)", re.IGNORECASE)


def is_text_file(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES and not path.is_dir()


def read_text_spectrum(path: Path, block: str | None, form: TextFormat) -> Spectrum:
    layout, rows = read_cells(path, form)
    axis_at = axis_place(layout)
    values_at = _value_place(layout, axis_at, block)
    points = _points(
        [row for row in rows if any(row[1]) and row[0] > (form.header_row or 0)],
        last_row(rows, axis_at, layout.width),
        layout,
        axis_at,
        values_at,
    )
    for row, cells in points:
        if any(cells[layout.width :]):
            raise ValueError(f"row {row} has {len(cells)} cells, but those above {layout.width}")
    axis = _column(points, axis_at, layout)
    if not is_monotonic(axis):
        raise ValueError(
            f"{layout.names[axis_at]!r} is no axis, as it does not only rise or only fall; "
            "read_spectra takes a wavelength a row, and read_table a spectrum a row"
        )
    # Units stand in the headings, in a row below them, or among the instrument's settings.
    above = [cells for row, cells in rows if row < points[0][0]]
    stated = stated_units(above)
    titles = above[layout.heading_row - 1 :] if layout.heading_row else []

    def title(at: int) -> str:
        return " ".join(cells[at] for cells in titles if at < len(cells))

    unit = axis_unit_in(title(axis_at)) or axis_unit_in(stated.get("x", ""))
    quantity = quantity_in(title(values_at)) or quantity_in(stated.get("y", ""))
    return Spectrum(axis, _column(points, values_at, layout), quantity, unit)


def stated_units(settings: Iterable[list[str]]) -> dict[str, str]:
    """What lines such as ``XUNITS,1/CM`` say, by x and y."""
    found = filter(None, (_STATED_UNIT.fullmatch(" ".join(cells)) for cells in settings))
    return {match[1].lower(): match[2] for match in found}


def _points(rows: list[Row], end: int, layout: Layout, axis_at: int, values_at: int) -> list[Row]:
    """The rows between the instrument's notes. One with a bad wavelength stays, to be reported."""

    def cell(i: int, at: int) -> str:
        return "".join(rows[i][1][at : at + 1]) if 0 <= i < len(rows) else ""

    def is_damaged(i: int) -> bool:
        is_name = _NAME.match(cell(i, axis_at)) and cell(i, axis_at) not in MISSING
        return not is_name and number(cell(i, values_at)) is not None

    within = [i for i, (row, _) in enumerate(rows) if layout.first_row <= row <= end]
    first = next((i for i in within if number(cell(i, axis_at)) is not None), None)
    if first is None:
        raise ValueError("it has no rows of a wavelength and a value")
    return rows[first - is_damaged(first - 1) : within[-1] + 1 + is_damaged(within[-1] + 1)]


def axis_place(layout: Layout) -> int:
    """The column that is headed as an axis, or else the first with numbers."""
    numeric = numeric_places(layout)
    headed = (at for at in numeric if heads_an_axis(layout.heading(at)))
    return next(headed, numeric[0] if numeric else 0)


def numeric_places(layout: Layout) -> list[int]:
    shapes = (shape for _, cells in layout.sample if len(shape := numbers_at(cells)) > 1)
    found = set().union(*islice(shapes, 3))
    return sorted(at for at in found if at < layout.width)


def result_places(layout: Layout, places: Iterable[int]) -> list[int]:
    """Those that are headed as an absorbance or the like, and not as the counts behind it."""
    headed = (at for at in places if len(layout.heading(at)) > 1)  # A may be a sensor
    return [at for at in headed if quantity_in(layout.heading(at)) not in (None, _RAW_QUANTITY)]


def _value_place(layout: Layout, axis_at: int, block: str | None) -> int:
    if block is not None:
        name = f"column {block}" if block.isdecimal() and block not in layout.names else block
        return find_name(name, layout.names, "column")
    numeric = [at for at in numeric_places(layout) if not heads_an_axis(layout.heading(at))]
    others = result_places(layout, numeric) or [at for at in numeric if at > axis_at]
    if not others:
        raise ValueError("it has no column of values beside its axis")
    if len(others) > 1:
        names = listing([layout.names[at] for at in others])
        raise ValueError(f"it has several columns of values; set block to one of {names}")
    return others[0]


def _column(points: list[Row], at: int, layout: Layout) -> np.ndarray:
    cells = np.array([cells[at] if at < len(cells) else "" for _, cells in points], object)
    values = to_numbers(cells, layout.decimal).astype(float)
    if not (finite := np.isfinite(values)).all():
        i = finite.argmin()
        raise BadCell(cells[i], points[i][0], at, layout.names[at])
    return values
