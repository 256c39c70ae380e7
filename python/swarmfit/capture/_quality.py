"""How well the readings of one sample arrived."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..io import RATE_TOLERANCE

# How late a reading can seem without being so, in seconds.
_BOARD_JITTER = 0.0011
_ARRIVAL_JITTER = 0.1


@dataclass(frozen=True)
class Quality:
    """The counts of one recording.

    Attributes
    ----------
    rows, bad_lines : int
        The readings kept, and the lines skipped since the sample began; for a first sample with no
        warm-up, since the port opened.
    gaps : int
        How often a reading came over one and a half periods after the last.
    measured_rate : float or None
        Readings a second; None if they were too few or too close together to tell.
    wrong_rate : bool
        Whether that is over 10% from the board's stated rate.

    Examples
    --------
    >>> Quality(rows=598, bad_lines=2, gaps=0, measured_rate=10.0, wrong_rate=False).faults
    ['2 bad line(s)']
    """

    rows: int
    bad_lines: int
    gaps: int
    measured_rate: float | None
    wrong_rate: bool

    @property
    def faults(self) -> list[str]:
        """What went wrong, in words."""
        faults = [f"{self.bad_lines} bad line(s)"] if self.bad_lines else []
        if self.gaps:
            faults.append(f"{self.gaps} gap(s)")
        if self.wrong_rate:
            faults.append(f"a wrong rate (the board sends {self.measured_rate:g} Hz)")
        return faults


def jitter(has_clock: bool) -> float:
    return _BOARD_JITTER if has_clock else _ARRIVAL_JITTER


def judge(times: Sequence[float], bad_lines: int, rate: float, has_clock: bool) -> Quality:
    steps = np.diff(times)
    if not steps.any():
        return Quality(len(times), bad_lines, 0, None, False)
    # A slow board has a wrong rate, not a gap after every reading.
    period = max(1 / rate, float(np.median(steps)))
    is_gap = steps > 1.5 * period + jitter(has_clock)
    # Lost readings lower the overall rate; late ones, which come in a burst, raise the other.
    spans = [(len(part), float(part.sum())) for part in (steps, steps[~is_gap]) if part.any()]
    count, span = min(spans, key=lambda each: abs(each[0] / each[1] - rate))
    is_wrong = abs(count / rate - span) > RATE_TOLERANCE * span + jitter(has_clock)
    return Quality(len(times), bad_lines, int(is_gap.sum()), float(f"{count / span:.4g}"), is_wrong)
