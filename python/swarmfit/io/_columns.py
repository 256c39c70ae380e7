"""Which columns of a table are measurements."""

import re
from collections import Counter
from itertools import takewhile

import numpy as np

from .._names import folded
from ._cells import filled
from ._layout import number
from ._rows import Table

_AXIS_HEADING = re.compile(r"(?:x|nm|wl|wn)?[ _]?(\d[\d.,e+]*) ?(?:nm|cm-1|1/cm)?", re.IGNORECASE)
_ID_HEADING = re.compile(
    r"(.* )?id|id .*|#|n[or]\.?|idx|index|unnamed: \d+|name|(sample|scan|row|file)"
    r" ?(id|name|code|n[or]\.?|number|index|#)?"
)
_BOOKKEEPING_HEADING = re.compile(
    r"(batch|group|rep|replicate|run|fold|split|date|day|year|time ?stamp|time|class|label|target)"
    r"( ?(n[or]\.?|number|code|\(.*\)))?"
)
_FORMATTED_NUMBER = re.compile("[-+\N{MINUS SIGN}]?" r"\d[\d.,'\s]*([eE][-+]?\d+)?%?")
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
    if heading.replace(".", "", 1).isdecimal() and heading[0] != ".":
        return float(heading)
    match = _AXIS_HEADING.fullmatch(heading)
    return number(match[1]) if match else None


def non_features(
    table: Table, columns: list[int], headings: dict[int, str] | None
) -> dict[int, str]:
    """The reason for each column that must not be a feature, by position."""
    spectrum = _spectrum(headings) if headings else set()
    reasons = {}
    for position in columns:
        if position in spectrum:
            continue
        heading = headings[position] if headings else None
        reason = _reason(table[position], position, heading)
        if spectrum and reason in (None, _NO_HEADING) and _is_garbled(position, heading, spectrum):
            reason = GARBLED
        if reason or spectrum:
            reasons[position] = reason or "not part of the spectrum"
    if not headings:
        reasons = (
            dict.fromkeys(_codes_at_the_ends(table, columns), "looks like classes or ids") | reasons
        )
    # A lone series is the measurement, however it rises.
    if len(reasons) == len(columns) and reasons.get(0) == CLOCK:
        del reasons[0]
    return reasons


def _codes_at_the_ends(table: Table, columns: list[int]) -> list[int]:
    """Columns of whole numbers before or after a long run of fractions."""
    if len(columns) < _FEWEST_NUMBERED_COLUMNS or len(table) < _SHORTEST_COUNTER:
        return []

    def is_code(at: int) -> bool:
        cells = table.numbers[:, at]
        # A spectrum that was normalised, or padded, may end in a constant.
        return bool(np.isfinite(cells).all() and not (cells % 1).any() and np.ptp(cells) > 0)

    codes = []
    for inward in (columns, columns[::-1]):
        run = list(takewhile(is_code, inward[:_MOST_CODES]))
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


def _reason(column: np.ndarray, position: int, heading: str | None) -> str | None:
    cells = filled(column)
    if not cells.size:
        return "empty"
    is_numeric = cells.dtype != object
    if heading is not None and (reason := reason_in_heading(heading)):
        return reason
    if is_numeric and _counts_rows(cells):
        return IDENTIFIER
    if heading == "":
        return IDENTIFIER if position == 0 else _NO_HEADING
    could_be_clock = position == 0 and len(cells) >= _SHORTEST_CLOCK
    if is_numeric and could_be_clock and rises_evenly(np.diff(cells)):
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


def is_text(cells: np.ndarray) -> bool:
    """Numbers with a few bad cells are not, so that those cells are reported."""
    if cells.dtype != object:
        return False
    return 2 * sum(map(bool, map(_FORMATTED_NUMBER.fullmatch, cells))) < len(cells)


def rises_evenly(steps: np.ndarray) -> bool:
    """Whether nearly all steps are alike, as a clock makes them."""
    least = 0.85 * len(steps)
    if np.count_nonzero(steps > 0) < least:
        return False
    usual = np.median(steps)
    return bool(np.count_nonzero(np.abs(steps - usual) <= 0.2 * usual) >= least > 0)


def _counts_rows(values: np.ndarray) -> bool:
    if len(values) < _SHORTEST_COUNTER or values[0] % 1:
        return False
    return bool(np.ptp(values) == len(values) - 1 and (np.diff(np.sort(values)) == 1).all())
