"""Cross-validation of PLS with every number of components at once."""

import numpy as np

from .. import _core
from .._threads import thread_count
from ..validation import Split


def tested_rows(folds: list[Split]) -> np.ndarray:
    return np.concatenate([test for _, test in folds])


def pls_by_components(X: np.ndarray, Y: np.ndarray, folds: list[Split], most: int) -> np.ndarray:
    """Held-out outputs, of shape (rows, components, columns of ``Y``).

    The folds must test each row once, and all arrays are in the order of `tested_rows`.
    """
    starts = np.cumsum([0, *(len(test) for _, test in folds)])
    flat = _core.spectra.pls_by_components(X, Y, starts, most, thread_count(None))
    return flat.reshape(len(X), most, -1)
