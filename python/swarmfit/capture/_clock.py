"""The time of each reading: by the board's clock while it keeps time, and else by its arrival."""

import math
from typing import NamedTuple

import numpy as np

_UNITS = (1.0, 1e-3, 1e-6)
_COARSEST_TICK = 0.01
# A column that no heading or option calls a clock must step by a period, within this share.
_EVENNESS = 0.25
# One that is called so may be off by this factor, as when the stated rate is wrong.
_WRONGEST_RATE = 5.0


class Clock(NamedTuple):
    position: int
    # The seconds in a tick.
    unit: float
    is_stated: bool


def rows_needed(rate: float) -> int:
    """Enough for two lines to be alike, and for a clock to tick twice."""
    return max(2, math.ceil(2 * _COARSEST_TICK * rate))


def clock_of(position: int, steps: np.ndarray, period: float, is_stated: bool) -> Clock | None:
    """The column with these steps as a clock, if it can time the readings."""
    steps = steps[steps >= 0]  # the board may have reset
    if not steps.any():
        return None
    # A clock that ticks slower than the readings come stands still between some of them.
    usual = float(np.median(steps) if steps.all() else steps.mean())
    error, unit = min((abs(math.log(usual * unit / period)), unit) for unit in _UNITS)
    # What steps by one may only count the readings.
    is_strict = not is_stated or (steps == 1).all()
    is_timely = error <= math.log(1 + _EVENNESS if is_strict else _WRONGEST_RATE)
    is_fine = steps.all() or steps[steps > 0].min() * unit <= _COARSEST_TICK
    return Clock(position, unit, is_stated) if is_timely and is_fine else None


class Timer:
    def __init__(self, clock: Clock | None, period: float) -> None:
        self.clock, self._period = clock, period
        self._now = self._stamp = 0.0
        self._arrived: float | None = None
        self._count = self._faults = self._still = 0

    def time(self, arrived: float, cells: list[str]) -> float:
        """The seconds since the first reading."""
        clock, last = self.clock, self._arrived
        stamp = float(cells[clock.position]) * clock.unit if clock else arrived
        if last is not None:
            step, waited = stamp - self._stamp, arrived - last
            if clock is None:
                step = waited
            elif not self._is_sound(clock, step, waited):
                # After a reset, an overflow or a garbled digit, only the arrival tells the time.
                step = max(waited, self._period)
                self._faults += 1
                if self._faults > 2 + self._count / 20:
                    self.clock = None
            self._now += step
        self._arrived, self._stamp = arrived, stamp
        self._count += 1
        return self._now

    def _is_sound(self, clock: Clock, step: float, waited: float) -> bool:
        period = self._period
        self._still = 0 if step else self._still + 1
        if self._still * period > 2 * _COARSEST_TICK:
            return False
        if clock.is_stated:
            return 0 <= step <= waited + max(2.0, 5 * period)
        rounding = min(clock.unit, _UNITS[1]) if period < _COARSEST_TICK else 0
        return step >= 0 and abs(step - period) <= _EVENNESS * period + rounding
