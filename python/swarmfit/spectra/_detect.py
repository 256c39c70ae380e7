"""Telling spectra from other tables."""

import numpy as np


def looks_like_spectra(X: np.ndarray) -> bool:
    """Whether neighbouring columns move together, on like scales, so that a row is a curve."""
    if X.shape[1] < 20:
        return False
    centered = X - X.mean(axis=0, dtype=float)
    sizes = np.linalg.norm(centered, axis=0)
    together = (centered[:, 1:] * centered[:, :-1]).sum(axis=0) > 0.7 * sizes[1:] * sizes[:-1]
    if together.mean() <= 0.5:
        return False
    # Public spectra stay below 0.12. A sensor array's features correlate too, but reach 3.4.
    return bool(np.quantile(np.abs(np.diff(np.log(sizes[sizes > 0]))), 0.75) < 0.5)
