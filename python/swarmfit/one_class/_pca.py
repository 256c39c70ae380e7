"""The two distances of a sample from a PCA: within its components (T²) and off them (Q)."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from scipy.linalg import lapack, qr

from .._blas import single_threaded_blas
from ..validation import Split

# Relative to the data, less than this is the rounding of single precision.
_ROUNDING = 1e-6
# Fewer leave no PCA to hold a sample out of.
FEWEST_SAMPLES = 4
# Enough to leave little but noise in Q, which then shows a small fault.
_MOST_COMPONENTS = 40
_SPARE_DIRECTIONS = 10


@dataclass(frozen=True)
class Subspace:
    center: np.ndarray
    # Orthonormal rows, and the standard deviation of the scores on each.
    loadings: np.ndarray
    spread: np.ndarray

    @classmethod
    def of(cls, rows: np.ndarray, components: int) -> Self:
        """Components in which the rows do not vary are left out."""
        center = rows.mean(axis=0)
        with single_threaded_blas:
            sizes, loadings = _leading_directions(rows - center, components)
        real = sizes > _ROUNDING * sizes[0]
        return cls(center, loadings[real], sizes[real] / np.sqrt(max(len(rows) - 1, 1)))

    def parts(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's scores, in standard deviations, and its residual."""
        residuals = rows - self.center
        with single_threaded_blas:
            scores = residuals @ self.loadings.T
            residuals -= scores @ self.loadings
        return scores / self.spread, residuals

    def distances(self, rows: np.ndarray) -> np.ndarray:
        """The roots of T² and Q, as two columns."""
        return np.sqrt([np.einsum("ij,ij->i", part, part) for part in self.parts(rows)]).T


def _leading_directions(rows: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Singular values and right vectors, by a randomised SVD (Halko, Martinsson and Tropp 2011).

    This is scikit-learn's with ``n_iter=2``, whose checks take as long as the work on a fold.
    """
    size = count + _SPARE_DIRECTIONS
    if rows.shape[1] < min(len(rows) / 2, 8 * size):
        rows = _condensed(rows)
    is_wide = len(rows) < rows.shape[1]
    tall = rows.T if is_wide else rows
    sketch = _random_columns(tall.shape[1], size).T @ tall.T
    for _ in range(2):
        sketch = sketch @ tall @ tall.T
    basis = qr(sketch.T, mode="economic", overwrite_a=True, check_finite=False)[0]
    left, sizes, right = np.linalg.svd(tall.T @ basis, full_matrices=False)
    return sizes[:count], right[:count] @ basis.T if is_wide else left.T[:count]


def _condensed(rows: np.ndarray) -> np.ndarray:
    """As many rows as columns, with the same dot products between the columns."""
    factor, order, rank, _ = lapack.dpstrf(rows.T @ rows)
    factor[rank:] = 0
    return np.triu(factor)[:, order.argsort()]


@lru_cache(4)
def _random_columns(length: int, count: int) -> np.ndarray:
    return np.random.RandomState(0).normal(size=(length, count))


def usual_components(samples: int, width: int) -> int:
    return max(1, min(_MOST_COMPONENTS, samples // 4, width // 4))


def least_distances(rows: np.ndarray) -> np.ndarray:
    """The roots of the T² and Q that are ordinary even if ``rows`` hardly vary."""
    return np.array([1, _ROUNDING * np.linalg.norm(rows, axis=1).mean() or 1])


def held_out_distances(rows: np.ndarray, components: int, folds: list[Split]) -> np.ndarray:
    """Each row's, from a PCA without its fold. A row's own PCA understates its Q."""
    distances = np.empty((len(rows), 2))
    for train, test in folds:
        distances[test] = Subspace.of(rows[train], components).distances(rows[test])
    return distances
