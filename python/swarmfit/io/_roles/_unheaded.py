"""Columns without a heading: the only ones whose role depends on how their values run."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from .._cells import Column, Table
from .._headings import CLOCK, IDENTIFIER
from .._runs import counts, even_step
from ._features import LONG_SERIES
from ._reasons import CODES, EMPTY, NO_HEADING, Reasons

_MOST_CODES = 4
_SHORTEST_COUNTER = 5
_SHORTEST_CLOCK = 20


def unheaded_reasons(table: Table, reasons: Reasons) -> Reasons:
    """For those of these columns that have no heading, and are no features."""
    columns = [at for at, why in reasons.items() if why != EMPTY and not table.heading(at)]
    found: Reasons = {}
    if table.headings:
        found |= {at: NO_HEADING if at else IDENTIFIER for at in columns}
    else:
        found |= dict.fromkeys(_codes_at_the_ends(table, list(reasons)), CODES)
        is_long = len(table) >= _SHORTEST_CLOCK and table.width > 1
        if is_long and 0 in columns and _rises_evenly(table[0]):
            found[0] = CLOCK
    counted = columns if len(table) >= _SHORTEST_COUNTER else []
    return found | {at: IDENTIFIER for at in counted if counts(table[at].numbers)}


def is_clock_in_logs(places: Sequence[tuple[Table, int]]) -> bool:
    """A sensor can rise evenly in one log, so all must agree."""
    runs = (log[at] for log, at in places if len(log) > 1)
    return any(len(log) >= _SHORTEST_COUNTER for log, _ in places) and all(map(_rises_evenly, runs))


def _codes_at_the_ends(table: Table, columns: list[int]) -> list[int]:
    """Columns of whole numbers before or after a long run of fractions."""
    if len(columns) < LONG_SERIES or len(table) < _SHORTEST_COUNTER:
        return []

    def is_code(at: int) -> bool:
        values = table[at].numbers
        # A spectrum that was normalised, or padded, may end in a constant.
        return bool((values % 1 == 0).all() and np.ptp(values) > 0)

    codes = []
    for inward in (columns, columns[::-1]):
        run = list(takewhile(is_code, inward[:_MOST_CODES]))
        codes += run if len(run) < _MOST_CODES else []
    return codes


def _rises_evenly(column: Column) -> bool:
    return not column.has_words and even_step(column.numbers, within=0.2) > 0
