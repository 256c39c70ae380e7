"""What the distances among the training samples say about them."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._blas import single_threaded_blas

_NEIGHBOURS = 5
_MOST_REPLICATES = 20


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


def neighbour_distances(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Copies and related rows are no neighbours."""
    apart = distances_between(rows, rows)
    apart[related | (apart == 0)] = np.inf
    return apart


def common_radii(apart: np.ndarray, margin: float) -> np.ndarray:
    nearest = apart.min(axis=1)
    nearest = nearest[np.isfinite(nearest)]
    return np.full(len(apart), margin * np.quantile(nearest, 0.95) if nearest.size else 1.0)


def local_radii(apart: np.ndarray, margin: float) -> np.ndarray:
    """Small within a tight class, as a faint smell lies close to air.

    ``margin`` serves if there are too few neighbours.
    """
    spacing = np.sort(apart, axis=1)[:, :_NEIGHBOURS].mean(axis=1)
    if len(apart) <= _NEIGHBOURS or not np.isfinite(spacing).all():
        return common_radii(apart, margin)
    reach = max(4 / 3, np.quantile((apart / spacing).min(axis=1), 0.99))
    # Few samples show little of the tails.
    return spacing * reach * max(1, 150 / len(apart)) ** 0.25


def whitening(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Sensors rise and fall together, so a new smell shows in a small change of their balance."""
    nearest = np.argpartition(neighbour_distances(rows, related), 3, axis=1)[:, :3]
    steps = (rows[nearest] - rows[:, None]).reshape(-1, rows.shape[1])
    variances, directions = np.linalg.eigh(steps.T @ steps / len(steps))
    return directions / np.sqrt(variances + (0.2 * variances.mean() or 1))


def replicates(rows: np.ndarray) -> np.ndarray:
    """A number for each cluster of rows that lie much nearer to each other than to any other."""
    own, count = np.arange(len(rows)), min(_MOST_REPLICATES, len(rows) - 2)
    if count < 1:
        return own
    apart = neighbour_distances(rows, own[:, None] == own)
    nearest = np.sort(np.partition(apart, count, axis=1)[:, : count + 1], axis=1)
    is_gap = (nearest[:, 1:] > 2 * nearest[:, :-1]) & np.isfinite(nearest[:, 1:])
    has_gap = is_gap.any(axis=1)
    if has_gap.mean() <= 0.5:
        return own
    last = count - 1 - is_gap[:, ::-1].argmax(axis=1)
    within = apart <= np.where(has_gap, nearest[own, last], 0)[:, None]
    return connected_components(coo_array(within & within.T), directed=False)[1]
