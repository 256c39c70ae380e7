"""Text files that each hold one spectrum: an axis down one column, and its values beside it."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from .._names import find_name, listing
from ._cells import NUMBER, Table, axis_rows_end, is_damaged_point, is_monotonic
from ._headings import heads_an_axis
from ._table import table_in_file
from ._text import TextFormat
from ._units import axis_unit_in, quantity_in
from ._vendors import Spectrum

# No logger gives its files these.
SPECTRUM_SUFFIXES = (".dpt", ".prn", ".xy", ".asc", ".spectrum")
TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", *SPECTRUM_SUFFIXES)

_RAW_QUANTITY = "intensity"
_STATED_UNIT = re.compile(r"\W*([xy])[ _-]?(?:axis)?[ _-]?units?[\s:=,;]+(.*)", re.IGNORECASE)


def is_text_file(path: Path) -> bool:
    return path.suffix.lower() in TEXT_SUFFIXES and not path.is_dir()


def read_text_spectrum(path: Path, block: str | None, form: TextFormat) -> Spectrum:
    table = table_in_file(path, form)
    sheet, axis_at = table.sheet, axis_place(table)
    values_at = _value_place(table, axis_at, block)
    first, end = _first_point(table, axis_at), axis_rows_end(sheet, axis_at)
    if first >= end:
        raise ValueError("it has no rows of a wavelength and a value")
    if first and not form.header_row and is_damaged_point(sheet, first - 1, axis_at):
        first -= not sheet.kinds[first - 1, axis_at] & NUMBER
    points = replace(table, cells=sheet[first:end])
    table.require_width(points.cells)
    axis, values = (points.as_numbers([at], [table.names[at]]) for at in (axis_at, values_at))
    if not is_monotonic(axis[:, 0]):
        raise ValueError(
            f"{table.names[axis_at]!r} is no axis, as it does not only rise or only fall; "
            "read_spectra takes a wavelength a row, and read_table a spectrum a row"
        )
    # Units stand in the headings, in a row below them, or among the instrument's settings.
    stated = stated_units(table)
    titles = slice(first if table.heading_at is None else table.heading_at, first)
    axis_title, title = (" ".join(sheet.texts(titles, at)) for at in (axis_at, values_at))
    unit = axis_unit_in(axis_title) or axis_unit_in(stated.get("x", ""))
    quantity = quantity_in(title) or quantity_in(stated.get("y", ""))
    return Spectrum(axis.flatten(), values.flatten(), quantity, unit)


def stated_units(table: Table) -> dict[str, str]:
    """What lines above the points, such as ``XUNITS,1/CM``, say by x and y."""
    settings = map(table.sheet.texts, range(_first_point(table, axis_place(table))))
    found = filter(None, (_STATED_UNIT.fullmatch(" ".join(cells)) for cells in settings))
    return {match[1].lower(): match[2] for match in found}


def _first_point(table: Table, axis_at: int) -> int:
    """Its place in the sheet."""
    points = np.flatnonzero(table.cells.kinds[:, axis_at] & NUMBER)
    return table.first_at + int(points[0]) if points.size else len(table.sheet)


def axis_place(table: Table) -> int:
    """The column that is headed as an axis, or else the first with numbers."""
    numeric = sorted(table.usual)
    return next((at for at in numeric if heads_an_axis(table.heading(at))), min(numeric, default=0))


def result_places(table: Table) -> list[int]:
    """Those that are headed as an absorbance or the like, and not as the counts behind it."""
    headed = (at for at in sorted(table.usual) if len(table.heading(at)) > 1)  # A may be a sensor
    return [at for at in headed if quantity_in(table.heading(at)) not in (None, _RAW_QUANTITY)]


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
