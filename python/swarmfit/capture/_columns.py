"""The numbers of a board's lines, and what they are taken for while it runs.

That only serves the timing, the waits and the live view. Every number is stored.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from .._names import find_name, listing
from ..io import CLOCK, DOUBTFUL, Reading, role_in_a_log
from ._clock import Clock, clock_of


@dataclass(frozen=True)
class Columns:
    names: tuple[str, ...]
    shape: object

    @classmethod
    def of(cls, first: Reading, heading: Sequence[str] | None) -> Columns:
        numbered = (f"column {i + 1}" for i in range(len(first.cells)))
        return cls(tuple(first.names or heading or numbered), first.shape)

    def cells(self, reading: Reading | None) -> list[str] | None:
        """The cells in the order of ``names``, or None if the line has others."""
        if reading is None or reading.shape != self.shape:
            return None
        return reading.in_order(self.names)

    def position(self, column: str) -> int:
        """Of a name, or of a number from 1."""
        if column.isdecimal() and 0 < int(column) <= len(self.names):
            return int(column) - 1
        return find_name(column, self.names, "column")


def find_roles(
    columns: Columns, readings: list[Reading], is_headed: bool, clock: str | None, period: float
) -> tuple[list[int], Clock | None]:
    """The positions of the sensors to watch, and the column that times the readings."""
    names = columns.names
    steps = np.diff(np.array([columns.cells(row) for row in readings], float), axis=0).T
    if clock == "none":
        return list(range(len(names))), None
    roles = list(map(role_in_a_log, names))
    if clock is not None:
        stated, possible = [columns.position(clock)], []
    elif is_headed:
        stated = [at for at, role in enumerate(roles) if role == CLOCK]
        possible = [at for at, role in enumerate(roles) if role == DOUBTFUL]
    else:
        stated, possible = [], [0] if len(names) > 1 else []
    clocks = {at: clock_of(at, steps[at], period, at in stated) for at in stated + possible}
    counters = [at for at in possible if clocks[at] or (steps[at] == 1).all()]
    # A clock that the option passed over is still no sensor.
    measured = (at for at, role in enumerate(roles) if role in (None, DOUBTFUL))
    sensors = [at for at in measured if at not in stated + counters]
    if not sensors and not counters:
        raise ValueError(f"the board sends no sensor, only {listing(names)}")
    return sensors or counters, next(filter(None, clocks.values()), None)
