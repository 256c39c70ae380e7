"""Whether files hold spectra, a table or a sensor's logs."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ._axis import axis_place, first_numbers, point_rows
from ._cells import Table
from ._folders import contents
from ._headings import CLOCK, DOUBTFUL, heads_an_axis, role_in_a_log
from ._recordings import is_log
from ._runs import SHORTEST_SPECTRUM, is_monotonic
from ._table import table_in_file
from ._text import TextFormat
from ._text_spectra import (
    SPECTRUM_SUFFIXES,
    is_text_file,
    result_places,
    stated_unit,
    value_places,
)
from ._vendors import is_instrument_file, starts_as_jcamp

_FILES_LOOKED_AT = 4


def holds_spectra(
    paths: Sequence[Path], form: TextFormat, labels: Path | None = None, width: int | None = None
) -> bool | None:
    """Whether `read_spectra` is the reader. None if the files could be logs as well.

    One text file is a table, unless it is a single spectrum for a model of ``width`` wavelengths.
    """
    files = [file for path in paths for file in (contents(path) if path.is_dir() else [path])]
    files = [file for file in files if labels is None or file.absolute() != labels.absolute()]
    # Beside instruments' files may lie their labels, or an export of each.
    if 0 < sum(map(is_instrument_file, files)) >= sum(map(is_log, files)):
        return True
    texts = list(filter(is_text_file, files))
    texts = texts[:: max(len(texts) // _FILES_LOOKED_AT, 1)]
    if len(paths) == 1 and not paths[0].is_dir():
        return bool(texts and width) and _is_one_spectrum(texts[0], form, width or 0)
    if any(file.suffix.lower() in SPECTRUM_SUFFIXES or starts_as_jcamp(file) for file in texts):
        return True
    tables = [table for file in texts if (table := _table(file, form))]
    if any(map(_says_spectrum, tables)):
        return True
    tables = [table for table in tables if len(_axis(table)) >= SHORTEST_SPECTRUM]
    if not tables or not all(map(_may_be_a_spectrum, tables)):
        return False
    axes = list(map(_axis, tables))
    is_shared = all(np.array_equal(axis, axes[0]) for axis in axes)
    # No clock runs backwards, and no sensor falls alike in every recording.
    if is_shared and len(axes) > 1 and axes[0][0] > axes[0][-1]:
        return True
    return None if is_shared or len(tables[0].usual) == 2 else False


def _table(path: Path, form: TextFormat) -> Table | None:
    """What is wrong with a file is for its reader to say."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return table_in_file(path, form)
    except ValueError:
        return None


def _axis(table: Table) -> np.ndarray:
    return first_numbers(table, axis_place(table))


def _says_spectrum(table: Table) -> bool:
    if not is_monotonic(_axis(table)):
        return False
    at = axis_place(table)
    if heads_an_axis(table.heading(at)):
        return True
    if stated_unit(table, point_rows(table, at), at, "x") in ("nm", "µm", "1/cm"):
        return True
    return bool(result_places(table)) and _may_be_a_spectrum(table)


def _may_be_a_spectrum(table: Table) -> bool:
    axis = _axis(table)
    if not is_monotonic(axis) or len(table.usual) < 2:
        return False
    # A clock starts within a step of 0, which no wavelength does.
    starts_like_a_clock = 0 <= axis[0] <= axis[1] - axis[0]
    role = role_in_a_log(table.heading(axis_place(table)))
    return not starts_like_a_clock and role not in (CLOCK, DOUBTFUL)


def _is_one_spectrum(path: Path, form: TextFormat, width: int) -> bool:
    if path.suffix.lower() in SPECTRUM_SUFFIXES or starts_as_jcamp(path):
        return True
    if (table := _table(path, form)) is None:
        return False
    if table.width >= width or not is_monotonic(_axis(table)):
        return False
    return len(value_places(table, axis_place(table))) == 1
