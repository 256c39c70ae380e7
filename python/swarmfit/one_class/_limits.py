"""Limits for distances, from those of held-out samples."""

from numbers import Real
from typing import Any

import numpy as np
from scipy.special import chdtri, ndtr, stdtrit

_FREEDOMS = np.geomspace(0.5, 250, 200)
_MEDIANS = chdtri(_FREEDOMS, 0.5)


def checked_alpha(alpha: Any) -> float:
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 0.5):
        raise ValueError(f"alpha must be a number above 0 and below 0.5, got {alpha!r}")
    return float(alpha)


def limit_of(held_out: np.ndarray, count: int, alpha: float) -> float:
    """The distance that ``alpha`` of new samples exceed, from those of ``count`` groups.

    Few samples do not show so far a tail, so the squared distances are taken for a scaled
    chi-squared variable, as in DD-SIMCA. It is fitted to their median and 95th percentile, since a
    few outliers among the training samples would inflate their variance, and hide faults.
    """
    # Among fewer than 40, that percentile would reach the largest, so the one before it serves.
    level = np.clip(1 - 2 / (len(held_out) + 1), 0.75, 0.95)
    median, upper = np.quantile(held_out**2, [0.5, level], method="weibull")
    uppers = chdtri(_FREEDOMS, 1 - level)
    best = np.abs(uppers / _MEDIANS * median - upper).argmin()
    # Both are estimates, so go as far out as Student's t would.
    tail = max(ndtr(stdtrit(max(count - 1, 4), alpha) * np.sqrt(1 + 1 / count)), 1e-300)
    return float(np.sqrt(upper * chdtri(_FREEDOMS[best], tail) / uppers[best]))
