"""What each column of a table or a log is for.

The heading and the options decide. The run of the values counts only where there is no heading.
"""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

import numpy as np

from ._cells import filled, is_text, to_numbers
from ._features import LONG_SERIES
from ._headings import CLOCK, DOUBTFUL, IDENTIFIER, role_in_a_log, role_of
from ._rows import Table

EMPTY, TEXT, NO_HEADING = "empty", "text", "has no heading"
IGNORED, NOT_CHOSEN, GROUPS = "ignored on request", "not among the features", "groups the rows"
LEFT_OUT_WARNING = "columns of numbers that are no features"

_MOST_CODES = 4
_SHORTEST_COUNTER = 5
_SHORTEST_CLOCK = 20


@dataclass(frozen=True)
class Roles:
    """The columns that the user named."""

    targets: list[str]
    groups: str | None = None
    ignore: list[str] = field(default_factory=list)
    keep: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)
    keeps_doubtful: bool = False


def reason_in_table(table: Table, at: int) -> str | None:
    """Why a column is no feature. DOUBTFUL is a question."""
    heading, cells = table.layout.heading(at), filled(table[at])
    if not cells.size:
        return EMPTY
    role = role_of(heading)
    if role not in (None, DOUBTFUL):
        return role
    is_numeric = cells.dtype != object
    if not heading and is_numeric and counts_rows(cells):
        return IDENTIFIER
    if not heading and table.layout.headings:
        return IDENTIFIER if at == 0 else NO_HEADING
    if is_text(cells):
        return TEXT
    if not heading and at == 0 and is_numeric and len(cells) >= _SHORTEST_CLOCK:
        return CLOCK if table.layout.width > 1 and _rises_evenly(np.diff(cells)) else None
    return role


def reason_in_logs(heading: str | None, columns: Sequence[tuple[np.ndarray, str]]) -> str | None:
    """Why a column is no sensor, given its cells and decimal mark in each log."""
    role = role_in_a_log(heading or "")
    if role not in (None, DOUBTFUL):
        return role
    if all(not filled(cells).size for cells, _ in columns):
        return EMPTY
    if all(cells.dtype == object and is_text(filled(cells)) for cells, _ in columns):
        return TEXT
    if heading or all(len(cells) < _SHORTEST_COUNTER for cells, _ in columns):
        return role
    numbers = (to_numbers(*column) for column in columns)
    # A sensor can rise evenly in one log, so all must agree.
    return CLOCK if all(_rises_evenly(np.diff(v)) for v in numbers if len(v) > 1) else None


def require_answers(reasons: Mapping[str, str | None]) -> None:
    if asked := [repr(name) for name, why in reasons.items() if why == DOUBTFUL]:
        columns = f"column {asked[0]}" if len(asked) == 1 else f"each of {', '.join(asked)}"
        raise ValueError(
            f"{columns} may be a clock or counter, which would give away the order of the rows, "
            "or something that was set or measured; set ignore or keep to its name"
        )


def report(place: object, left_out: Mapping[str, str], stacklevel: int = 3) -> None:
    """Warn of the columns of numbers that the user did not ask to leave out."""
    unasked = [
        f"{name!r} ({why})"
        for name, why in left_out.items()
        if why not in (EMPTY, TEXT, IGNORED, NOT_CHOSEN, GROUPS)
    ]
    if unasked:
        warnings.warn(
            f"{LEFT_OUT_WARNING}, in {place}: {', '.join(unasked)}", stacklevel=stacklevel
        )


def codes_at_the_ends(table: Table, columns: list[int]) -> list[int]:
    """Columns of whole numbers before or after a long run of fractions."""
    if len(columns) < LONG_SERIES or len(table) < _SHORTEST_COUNTER:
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


def counts_rows(values: np.ndarray) -> bool:
    if len(values) < _SHORTEST_COUNTER or values[0] % 1:
        return False
    return bool(np.ptp(values) == len(values) - 1 and (np.diff(np.sort(values)) == 1).all())


def _rises_evenly(steps: np.ndarray) -> bool:
    """Whether nearly all steps are alike, as a clock makes them."""
    least = 0.85 * len(steps)
    if np.count_nonzero(steps > 0) < least:
        return False
    usual = np.median(steps)
    return bool(np.count_nonzero(np.abs(steps - usual) <= 0.2 * usual) >= least > 0)
