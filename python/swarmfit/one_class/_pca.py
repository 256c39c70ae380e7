"""The two distances of a sample from a PCA: within its components (T²) and off them (Q)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from .._blas import single_threaded_blas
from ..validation import Split

# Relative to the data, less than this is the rounding of single precision.
_ROUNDING = 1e-6
# Fewer leave no PCA to hold a sample out of.
FEWEST_SAMPLES = 4
# Enough to leave little but noise in Q, which then shows a small fault.
_MOST_COMPONENTS = 40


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
            _, sizes, loadings = randomized_svd(rows - center, components, n_iter=2, random_state=0)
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
