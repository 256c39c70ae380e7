"""The tests that a new sample must pass, and the choice among them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._series import is_series
from ._neighbours import MOST_KNOWN, NeighbourTest
from ._spectra import SpectrumTest, spectrum_tests
from ._views import as_rows, recording_views

ALPHA = 0.01
_BATCH = 256
_FARTHEST = 1e30
# Fewer leave no PCA to hold a sample out of, and no window for a derivative.
_FEWEST_SPECTRA, _FEWEST_WAVELENGTHS = 4, 7


@dataclass(frozen=True)
class Check:
    """Tests that together call ``alpha`` of ordinary samples unknown. Each has an equal share."""

    tests: tuple[SpectrumTest | NeighbourTest, ...]
    alpha: float

    @classmethod
    def of(cls, model: Any, rows: np.ndarray, kind: str, units: np.ndarray, alpha: float) -> Self:
        """``kind`` is "spectra", "recordings" or "table". Rows of one unit are held out whole."""
        count = len(np.unique(units))
        if kind == "spectra" and count >= _FEWEST_SPECTRA and rows.shape[1] >= _FEWEST_WAVELENGTHS:
            return cls(spectrum_tests(model, rows, units, alpha), alpha)
        views = recording_views(rows, count) if kind == "recordings" else ["values", "logs"]
        share = alpha / len(views)
        return cls(tuple(NeighbourTest.of(view, rows, units, share) for view in views), alpha)

    def distances(self, X: Any) -> tuple[list[float], list[str]]:
        """Each sample's largest distance, where 1 is the limit, and what it is a sign of."""
        batches = (as_rows(X[start : start + _BATCH]) for start in range(0, len(X), _BATCH))
        with np.errstate(over="ignore", invalid="ignore"):
            far = np.vstack(
                [np.hstack([test.distances(rows) for test in self.tests]) for rows in batches]
            )
        far = np.fmin(far, _FARTHEST)
        reasons = [reason for test in self.tests for reason in test.reasons]
        return far.max(axis=1).tolist(), [reasons[i] for i in far.argmax(axis=1)]

    def extended(self, X: Any) -> Check:
        rows = as_rows(X[-MOST_KNOWN:])
        return Check(tuple(test.extended(rows) for test in self.tests), self.alpha)


def learn_check(model: Any, X: Any, y: Any, groups: Any, spectra: bool, alpha: float) -> Check:
    """``y`` is None unless it holds classes."""
    chosen = _sample(len(X), y)
    units = chosen if groups is None else np.unique(groups, return_inverse=True)[1][chosen]
    if is_series(X):
        return Check.of(model, as_rows([X[i] for i in chosen]), "recordings", units, alpha)
    return Check.of(model, as_rows(X[chosen]), "spectra" if spectra else "table", units, alpha)


def _sample(count: int, y: Any) -> np.ndarray:
    """At most MOST_KNOWN rows. Classes take turns, and the first of each is forgotten last."""
    order = np.random.default_rng(0).permutation(count)
    if y is not None and np.ndim(y) == 1:
        _, labels, sizes = np.unique(np.asarray(y)[order], return_inverse=True, return_counts=True)
        turns = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        by_class = np.argsort(labels, kind="stable")
        order = order[by_class[np.lexsort((by_class, turns))]]
    return order[:MOST_KNOWN][::-1]
