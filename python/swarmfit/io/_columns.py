"""Which columns of a table are measurements."""

import re
from collections import Counter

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
_AXIS_COLUMN = re.compile(r"wave ?(length|number).*")
_FORMATTED_NUMBER = "[-+\N{MINUS SIGN}]?" r"\d[\d.,'\s]*([eE][-+]?\d+)?%?"
_FEWEST_AXIS_COLUMNS = 3
_FEWEST_NUMBERED_COLUMNS = 30
_SHORTEST_COUNTER = 5

IDENTIFIER = "identifies the row"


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
        if reason or spectrum:
            reasons[position] = reason or "not part of the spectrum"
    return reasons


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
    if heading is not None:
        if _AXIS_COLUMN.fullmatch(heading_words(heading)) and is_numeric and cells.is_unique:
            raise ValueError(
                f"column {heading!r} suggests that each spectrum runs down a column; "
                "transpose the table so that each row is one sample"
            )
        if reason := reason_in_heading(heading):
            return reason
    if is_numeric and _counts_rows(cells.to_numpy()):
        return IDENTIFIER
    if heading == "":
        return IDENTIFIER if column.name == 0 else "has no heading"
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


def _counts_rows(values: np.ndarray) -> bool:
    return len(values) >= _SHORTEST_COUNTER and bool((np.diff(np.sort(values)) == 1).all())
