"""Text files of spectra: one beside an axis that runs down a column, or one a row below it."""

import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from .._names import find_name, listing
from ._axis import axis_place, first_numbers, point_rows
from ._cells import Table
from ._headings import heads_an_axis
from ._roles import Roles
from ._runs import SHORTEST_SPECTRUM, is_monotonic
from ._samples import as_dataset
from ._table import table_in_file
from ._text import TextFormat
from ._transposed import has_wavelengths
from ._units import axis_unit_in, quantity_in
from ._vendors import Spectrum

# No logger gives its files these.
SPECTRUM_SUFFIXES = (".dpt", ".prn", ".xy", ".asc", ".spectrum")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", *SPECTRUM_SUFFIXES)

_RAW_QUANTITY = "intensity"
_STATED_UNIT = re.compile(r"\W*([xy])[ _-]?(?:axis)?[ _-]?units?[\s:=,;]+(.*)", re.IGNORECASE)


def is_text_file(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES and not path.is_dir()


def read_text_spectra(path: Path, block: str | None, form: TextFormat) -> list[Spectrum]:
    table = table_in_file(path, form)
    first = first_numbers(table, 0)
    # Samples are numbered from 0 or 1.
    has_axis = len(first) >= SHORTEST_SPECTRUM and is_monotonic(first) and first[0] > 1
    if block is not None or has_axis or not has_wavelengths(table):
        return [_down_a_column(table, block)]
    data, _ = as_dataset(table, Roles([]), None)
    return [Spectrum(np.asarray(data.axis), values, None, None) for values in data.X]


def _down_a_column(table: Table, block: str | None) -> Spectrum:
    axis_at = axis_place(table)
    values_at, rows = _value_place(table, axis_at, block), point_rows(table, axis_at)
    points = replace(table, cells=table.sheet[rows.start : rows.stop])
    table.require_width(points.cells)
    places = [axis_at, values_at]
    axis, values = points.as_numbers(places, [table.names[at] for at in places]).T.copy()
    if not is_monotonic(axis):
        steps = np.diff(axis)
        row = points.cells.rows[1 + np.argmax(steps * steps[0] <= 0) if steps.size else 0]
        raise ValueError(
            f"{table.names[axis_at]!r} is no axis, as it stops rising or falling in row {row}; "
            "read_table reads tables of other kinds"
        )
    unit = stated_unit(table, rows, axis_at, "x") or axis_unit_in(points.cells.texts(0)[axis_at])
    return Spectrum(axis, values, stated_unit(table, rows, values_at, "y"), unit)


def stated_unit(table: Table, points: range, at: int, letter: str) -> str | None:
    """In a column's heading, in a row below that, or in a setting such as ``XUNITS,1/CM``."""
    titles = slice(points.start if table.heading_at is None else table.heading_at, points.start)
    settings = (" ".join(table.sheet.texts(i)) for i in range(points.start))
    stated = (m[2] for m in map(_STATED_UNIT.fullmatch, settings) if m and m[1].lower() == letter)
    texts = chain([" ".join(table.sheet.texts(titles, at))], stated)
    return next(filter(None, map(axis_unit_in if letter == "x" else quantity_in, texts)), None)


def result_places(table: Table) -> list[int]:
    """Those that are headed as an absorbance or the like, and not as the counts behind it."""
    headed = (at for at in sorted(table.usual) if len(table.heading(at)) > 1)  # A may be a sensor
    results = (at for at in headed if quantity_in(table.heading(at)) not in (None, _RAW_QUANTITY))
    # Some instruments save every quantity, with zeros for those that they did not measure.
    return [at for at in results if np.nan_to_num(table[at].numbers).any()]


def value_places(table: Table, axis_at: int) -> list[int]:
    """The columns that are headed as results, or else all with numbers after the axis."""
    numeric = [at for at in sorted(table.usual) if not heads_an_axis(table.heading(at))]
    return result_places(table) or [at for at in numeric if at > axis_at]


def _value_place(table: Table, axis_at: int, block: str | None) -> int:
    if block is not None:
        name = f"column {block}" if block.isdecimal() and block not in table.names else block
        return find_name(name, table.names, "column")
    others = value_places(table, axis_at)
    if not others:
        raise ValueError("it has no column of values beside its axis")
    if len(others) > 1:
        names = listing([table.names[at] for at in others])
        raise ValueError(f"it has several columns of values; set block to one of {names}")
    return others[0]
