"""What the distances among the training samples say about them."""

import numpy as np

from .._distances import distances_between

_NEIGHBOURS = 5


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
