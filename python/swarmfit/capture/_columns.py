"""Which numbers of a board's lines are sensors and which its clock, judged from the first few."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._names import find_name, folded, listing
from ..io import (
    DOUBTFUL_HEADING,
    TIME_HEADING,
    Reading,
    heading_words,
    is_clock_heading,
    reason_in_heading,
)

_UNITS = (1.0, 1e-3, 1e-6)
_COUNTER = re.compile(r"counter|count|step|seq(uence)?|frame")
_FEWEST_TICKS = 6
_COARSEST_TICK = 0.01


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]
    # Whether each line names its numbers.
    named: bool
    sensors_at: list[int]
    clock_at: int | None
    clock_unit: float

    def cells(self, reading: Reading | None) -> list[str] | None:
        """The cells in the order of ``names``, or None if the line has others."""
        if reading is None or len(reading.cells) != len(self.names):
            return None
        if reading.names == (self.names if self.named else None):
            return reading.cells
        if self.named and reading.names and set(reading.names) == set(self.names):
            return [reading.cells[reading.names.index(name)] for name in self.names]
        return None


def rows_needed(readings: list[Reading], heading: Sequence[str] | None, rate: float) -> int:
    """A clock takes several readings to judge."""
    if names := readings[0].names or heading:
        may_have_clock = any(
            is_clock_heading(name) or DOUBTFUL_HEADING.fullmatch(name) for name in names
        )
    else:
        may_have_clock = bool((np.diff([float(row.cells[0]) for row in readings]) >= 0).all())
    return max(_FEWEST_TICKS, math.ceil(0.02 * rate)) if may_have_clock else 2


def by_name(
    readings: list[Reading], heading: Sequence[str] | None
) -> tuple[tuple[str, ...], list[list[str]]]:
    """The names of the numbers, and each reading's cells in that order."""
    first = readings[0]
    names = tuple(first.names or heading or (f"column {i + 1}" for i in range(len(first.cells))))
    return names, [
        [row.cells[row.names.index(name)] for name in names] if row.names else row.cells
        for row in readings
    ]


def find_columns(
    readings: list[Reading],
    heading: Sequence[str] | None,
    clock: str | None,
    period: float,
    seen_period: float,
) -> Columns:
    """``period`` is the expected time between readings, ``seen_period`` that of their arrival."""
    given = readings[0].names or heading
    names, cells = by_name(readings, heading)
    steps = np.diff(np.array(cells, float), axis=0).T
    measures = [
        at
        for at, name in enumerate(names)
        if DOUBTFUL_HEADING.fullmatch(name)
        and not ((steps[at] > 0).all() or _keeps_time(steps[at], period, seen_period))
    ]
    if clock == "none":
        clocks = []
    elif clock is not None:
        clocks = [find_name(f"column {clock}" if clock.isdecimal() else clock, names, "column")]
    elif given:
        clocks = [
            at for at, name in enumerate(names) if is_clock_heading(name) and at not in measures
        ]
    else:
        clocks = [0] if len(names) > 1 and _keeps_time(steps[0], period, seen_period) else []
    sensors_at = [
        at
        for at, name in enumerate(names)
        if at not in clocks
        and folded(name) != TIME_HEADING
        and (clock == "none" or at in measures or not reason_in_heading(name))
    ]
    if not sensors_at:
        raise ValueError(f"the board sends no sensor, only {listing(names)}")
    named = readings[0].names is not None
    for at in clocks:
        counts = _COUNTER.fullmatch(heading_words(names[at])) or (
            not given and (steps[at] == 1).all() and not _is_period(1, period)
        )
        if not counts and (unit := _unit(steps[at], period)):
            return Columns(names, named, sensors_at, at, unit)
    return Columns(names, named, sensors_at, None, 0.0)


def _usual(steps: np.ndarray) -> float:
    # A clock that ticks slower than the readings come stands still between some of them.
    return float(np.median(steps) if steps.all() else steps.mean())


def _is_period(step: float, period: float) -> bool:
    return any(abs(step * unit - period) <= 0.25 * period for unit in _UNITS)


def _keeps_time(steps: np.ndarray, period: float, seen_period: float) -> bool:
    """A sensor that warms up rises too, but not evenly by one or by the time between readings."""
    if len(steps) < _FEWEST_TICKS - 1 or (steps < 0).any() or (usual := _usual(steps)) <= 0:
        return False
    rounding = 1 if (steps % 1 == 0).all() and period < _COARSEST_TICK else 0
    is_even = np.mean(np.abs(steps - usual) <= 0.25 * usual + rounding) >= 0.8
    is_timely = _is_period(usual, period) or _is_period(usual, seen_period)
    return bool((steps == 1).all() or (is_even and is_timely))


def _unit(steps: np.ndarray, period: float) -> float | None:
    """The seconds in a tick, or None if the clock is too coarse to time readings."""
    if not steps.size or (usual := _usual(steps)) <= 0:
        return None
    unit = min(_UNITS, key=lambda unit: abs(math.log(usual * unit / period)))
    return unit if steps.all() or steps[steps > 0].min() * unit <= _COARSEST_TICK else None
