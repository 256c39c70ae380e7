"""Which columns of a table are measurements."""

import re
from collections import Counter
from itertools import takewhile

import numpy as np
import pandas as pd

from ._layout import number
from ._names import folded

_AXIS_HEADING = re.compile(r"(?:x|nm|wl|wn)?[ _]?(\d[\d.,e+]*) ?(?:nm|cm-1|1/cm)?", re.IGNORECASE)
_ID_HEADING = re.compile(
    r"(.* )?id|id .*|#|n[or]\.?|idx|index|unnamed: \d+|name|(sample|scan|row|file)"
    r" ?(id|name|code|n[or]\.?|number|index|#)?"
)
_BOOKKEEPING_HEADING = re.compile(
    r"(batch|group|rep|replicate|run|fold|split|date|day|year|time ?stamp|time|class|label|target)"
    r"( ?(n[or]\.?|number|code|\(.*\)))?"
)
_FORMATTED_NUMBER = "[-+\N{MINUS SIGN}]?" r"\d[\d.,'\s]*([eE][-+]?\d+)?%?"
_DAMAGED_NUMBER = re.compile(
    r"#.*|(?i:nan|inf\w*|n/a)|\w+ \d{3,}[.,]?\d*|.?\d[\d.,]*.?[\d.,]{2,}.{0,2}|.?[\d.,]{2,}.?\d*"
)
_NO_HEADING = "has no heading"
_FEWEST_AXIS_COLUMNS = 3
_FEWEST_NUMBERED_COLUMNS = 30
_MOST_CODES = 4
_SHORTEST_COUNTER = 5
_SHORTEST_CLOCK = 20

IDENTIFIER = "identifies the row"
CLOCK = "counts time or rows"
GARBLED = "has an unreadable heading"


def axis_value(heading: str) -> float | None:
    """The wavelength or wavenumber in a heading such as ``950``, ``X950`` or ``950 nm``."""
    match = _AXIS_HEADING.fullmatch(heading)
    return number(match[1]) if match else None


def non_features(table: pd.DataFrame, headings: dict[int, str] | None) -> dict[int, str]:
    """The reason for each column that must not be a feature, by position."""
    spectrum = _spectrum(headings) if headings else set()
    reasons = {}
    for position in table.columns:
        if position in spectrum:
            continue
        heading = headings[position] if headings else None
        reason = _reason(table[position], heading)
        if spectrum and reason in (None, _NO_HEADING) and _is_garbled(position, heading, spectrum):
            reason = GARBLED
        if reason or spectrum:
            reasons[position] = reason or "not part of the spectrum"
    if not headings:
        reasons = dict.fromkeys(_codes_at_the_ends(table), "looks like classes or ids") | reasons
    # A lone series is the measurement, however it rises.
    if len(reasons) == len(table.columns) and reasons.get(0) == CLOCK:
        del reasons[0]
    return reasons


def _codes_at_the_ends(table: pd.DataFrame) -> list[int]:
    """Columns of whole numbers before or after a long run of fractions."""
    if len(table.columns) < _FEWEST_NUMBERED_COLUMNS or len(table) < _SHORTEST_COUNTER:
        return []

    def is_code(at: int) -> bool:
        cells = table[at]
        # A spectrum that was normalised, or padded, may end in a constant.
        return cells.dtype.kind in "iuf" and cells.nunique() > 1 and (cells % 1 == 0).all()

    codes = []
    for columns in (table.columns, table.columns[::-1]):
        run = list(takewhile(is_code, columns[:_MOST_CODES]))
        codes += run if len(run) < _MOST_CODES else []
    return codes


def _is_garbled(position: int, heading: str | None, spectrum: set[int]) -> bool:
    """Whether a column of numbers that is not headed like the spectrum still belongs to it."""
    if min(spectrum) < position < max(spectrum):
        return True
    is_at_an_end = position in (min(spectrum) - 1, max(spectrum) + 1)
    return is_at_an_end and (not heading or _DAMAGED_NUMBER.fullmatch(heading) is not None)


def _spectrum(headings: dict[int, str]) -> set[int]:
    """The columns named by wavelength, or numbered alike, if they make up most of the table."""
    on_axis = {i for i, heading in headings.items() if axis_value(heading) is not None}
    if len(on_axis) >= _FEWEST_AXIS_COLUMNS and 2 * len(on_axis) > len(headings):
        return on_axis
    stems = {i: re.sub(r"[\d.]+", "#", heading) for i, heading in headings.items()}
    stem, count = Counter(stems.values()).most_common(1)[0]
    if "#" in stem and count >= max(_FEWEST_NUMBERED_COLUMNS, 0.8 * len(headings)):
        return {i for i in stems if stems[i] == stem}
    return set()


def _reason(column: pd.Series, heading: str | None) -> str | None:
    cells = column.dropna()
    if cells.empty:
        return "empty"
    is_numeric = pd.api.types.is_any_real_numeric_dtype(cells)
    if heading is not None and (reason := reason_in_heading(heading)):
        return reason
    if is_numeric and _counts_rows(cells.to_numpy()):
        return IDENTIFIER
    if heading == "":
        return IDENTIFIER if column.name == 0 else _NO_HEADING
    could_be_clock = column.name == 0 and len(cells) >= _SHORTEST_CLOCK
    if is_numeric and could_be_clock and rises_evenly(np.diff(cells.to_numpy(float))):
        return CLOCK
    return "text" if is_text(cells) else None


def heading_words(heading: str) -> str:
    return folded(re.sub(r"(?<=[a-z])(?=I[dD]$)|[-.](?=\w)", " ", heading))


def reason_in_heading(heading: str) -> str | None:
    words = heading_words(heading)
    # Nitric oxide is not a row number.
    if _ID_HEADING.fullmatch(words) and heading != "NO":
        return IDENTIFIER
    return "describes the row" if _BOOKKEEPING_HEADING.fullmatch(words) else None


def is_text(cells: pd.Series) -> bool:
    """Numbers with a few bad cells are not, so that those cells are reported."""
    if pd.api.types.is_any_real_numeric_dtype(cells):
        return False
    return cells.astype(str).str.fullmatch(_FORMATTED_NUMBER).mean() < 0.5


def rises_evenly(steps: np.ndarray) -> bool:
    """Whether nearly all steps are alike, as a clock makes them."""
    usual = np.median(steps)
    return bool(usual > 0 and np.mean(np.abs(steps - usual) <= 0.2 * usual) >= 0.85)


def _counts_rows(values: np.ndarray) -> bool:
    if len(values) < _SHORTEST_COUNTER or values[0] % 1:
        return False
    return bool((np.diff(np.sort(values)) == 1).all())
