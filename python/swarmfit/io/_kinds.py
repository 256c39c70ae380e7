"""Whether files hold spectra, a table or a sensor's logs."""

import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ._folders import contents
from ._headings import CLOCK, DOUBTFUL, heads_an_axis, role_in_a_log
from ._layout import SHORTEST_SPECTRUM, Layout, Row, is_monotonic, number
from ._recordings import is_log
from ._table import read_cells
from ._text import TextFormat
from ._text_spectra import (
    SPECTRUM_SUFFIXES,
    axis_place,
    is_text_file,
    numeric_places,
    result_places,
    stated_units,
)
from ._transposed import sampled_values
from ._units import axis_unit_in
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
    tables = [cells for file in texts if (cells := _cells(file, form))]
    if any(_says_spectrum(*cells) for cells in tables):
        return True
    layouts = [layout for layout, _ in tables if len(_axis(layout)) >= SHORTEST_SPECTRUM]
    if not layouts or not all(map(_may_be_a_spectrum, layouts)):
        return False
    axes = list(map(_axis, layouts))
    is_shared = all(np.array_equal(axis, axes[0]) for axis in axes)
    # No clock runs backwards, and no sensor falls alike in every recording.
    if is_shared and len(axes) > 1 and axes[0][0] > axes[0][-1]:
        return True
    return None if is_shared or len(numeric_places(layouts[0])) == 2 else False


def _cells(path: Path, form: TextFormat) -> tuple[Layout, list[Row]] | None:
    """What is wrong with a file is for its reader to say."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return read_cells(path, form)
    except ValueError:
        return None


def _axis(layout: Layout) -> np.ndarray:
    return sampled_values(layout, axis_place(layout))


def _says_spectrum(layout: Layout, rows: list[Row]) -> bool:
    if not is_monotonic(_axis(layout)):
        return False
    if heads_an_axis(layout.heading(axis_place(layout))):
        return True
    points = (i for i, (_, cells) in enumerate(rows) if cells and number(cells[0]) is not None)
    stated = stated_units(cells for _, cells in rows[: next(points, 0)])
    has_result = bool(result_places(layout, numeric_places(layout)))
    unit = axis_unit_in(stated.get("x", ""))
    return unit in ("nm", "µm", "1/cm") or (has_result and _may_be_a_spectrum(layout))


def _may_be_a_spectrum(layout: Layout) -> bool:
    axis = _axis(layout)
    if not is_monotonic(axis) or len(numeric_places(layout)) < 2:
        return False
    # A clock starts within a step of 0, which no wavelength does.
    starts_like_a_clock = 0 <= axis[0] <= axis[1] - axis[0]
    role = role_in_a_log(layout.heading(axis_place(layout)))
    return not starts_like_a_clock and role not in (CLOCK, DOUBTFUL)


def _is_one_spectrum(path: Path, form: TextFormat, width: int) -> bool:
    if path.suffix.lower() in SPECTRUM_SUFFIXES or starts_as_jcamp(path):
        return True
    if (cells := _cells(path, form)) is None:
        return False
    layout = cells[0]
    if layout.width >= width or not is_monotonic(_axis(layout)):
        return False
    others = [at for at in numeric_places(layout) if at > axis_place(layout)]
    return len(others) == 1 or len(result_places(layout, others)) == 1
