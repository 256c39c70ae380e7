"""The choice of samples that cover a set."""

import numpy as np
from numpy.typing import ArrayLike

from .. import _core
from .._arguments import whole_number
from .._input import as_table
from .._threads import thread_count


def kennard_stone(X: ArrayLike, n: int, *, n_jobs: int | None = None) -> np.ndarray:
    """Choose ``n`` rows that spread over all of ``X``, such as samples for the reference lab.

    The first two are the rows farthest apart, by Euclidean distance. Each next one is the row
    farthest from all chosen so far (Kennard and Stone, 1969). Outliers are therefore chosen early.

    Parameters
    ----------
    X : array-like of shape (samples, features)
    n : int
    n_jobs : int or None

    Returns
    -------
    ndarray of int, of shape (n,)
        Row numbers in the order of choice, so the start of the list is the choice for a smaller n.

    Examples
    --------
    >>> kennard_stone([[0.0], [1.0], [4.0], [9.0], [10.0]], 3).tolist()
    [0, 4, 2]
    """
    count = whole_number("n", n, 1)
    return np.array(_core.spectra.kennard_stone(as_table(X), count, thread_count(n_jobs)), np.intp)
