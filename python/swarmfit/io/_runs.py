"""How a row or column of numbers runs. That counts only where no heading tells what it is."""

import numpy as np

SHORTEST_SPECTRUM = 8
NEARLY_ALL = 0.85


def is_monotonic(values: np.ndarray) -> bool:
    steps = values[1:] - values[:-1]
    return bool(steps.size and ((steps > 0).all() or (steps < 0).all()))


def even_step(values: np.ndarray, within: float) -> float:
    """The usual step, if nearly all are within this share of it; else 0."""
    steps = np.sort(np.diff(values))
    usual = float(steps[len(steps) // 2]) if steps.size else 0.0
    alike = np.count_nonzero(np.abs(steps - usual) <= within * abs(usual))
    return usual if alike and alike >= NEARLY_ALL * len(steps) else 0.0


def counts(values: np.ndarray) -> bool:
    """Whether these are consecutive whole numbers, in any order."""
    if len(values) < 2 or values[0] % 1 or np.ptp(values) != len(values) - 1:
        return False
    return bool((np.diff(np.sort(values)) == 1).all())
