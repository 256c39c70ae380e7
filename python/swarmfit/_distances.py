"""Distances between the rows of two tables."""

import numpy as np

from ._blas import single_threaded_blas


def distances_between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Euclidean distances, with 0 where rounding is all that is left."""
    sizes = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b)
    with single_threaded_blas:
        squares = a @ b.T
    squares *= -2
    squares += sizes
    sizes *= 1e-13
    squares[squares < sizes] = 0
    return np.sqrt(squares, out=squares)
