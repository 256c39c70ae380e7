"""The two distances of a sample from a PCA: within its components (T²) and off them (Q)."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.utils.extmath import randomized_svd

from .._blas import single_threaded_blas
from ..validation import Split

# Relative to the data, less than this is the rounding of single precision.
ROUNDING = 1e-6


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
        real = sizes > ROUNDING * sizes[0]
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


def held_out_distances(rows: np.ndarray, components: int, folds: list[Split]) -> np.ndarray:
    """Those of each fold's rows from a PCA of the others. A row's own PCA understates its Q."""
    return np.concatenate(
        [Subspace.of(rows[train], components).distances(rows[test]) for train, test in folds]
    )
