"""The tests that a new sample must pass, and the choice among them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._series import is_series
from ..one_class import FEWEST_SAMPLES, simca_in
from ..spectra import Standardize
from ._neighbours import MOST_KNOWN, NeighbourTest
from ._own import OwnTest
from ._spectra import SpectrumTest, preprocessings, spectrum_tests
from ._views import as_rows, recording_views

ALPHA = 0.01
_BATCH = 256
_FARTHEST = 1e30
# Fewer leave no window for a derivative.
_FEWEST_WAVELENGTHS = 7


@dataclass(frozen=True)
class Check:
    """Tests that together call ``alpha`` of ordinary samples unknown. Each has an equal share."""

    tests: tuple[SpectrumTest | NeighbourTest | OwnTest, ...]
    alpha: float

    @classmethod
    def of(
        cls,
        model: Any,
        rows: np.ndarray,
        kind: str,
        units: np.ndarray,
        alpha: float,
        newcomers: Any = False,
    ) -> Self:
        """``kind`` is "spectra", "recordings" or "table". Rows of one unit are held out whole.

        ``newcomers`` marks the few spectra that stand for a new instrument.
        """
        count = len(np.unique(units))
        if kind == "spectra" and count >= FEWEST_SAMPLES and rows.shape[1] >= _FEWEST_WAVELENGTHS:
            found = spectrum_tests(preprocessings(model, rows.shape[1]), rows, units, alpha)
            return cls(tuple(test.widened(far, newcomers) for test, far in found), alpha)
        views = recording_views(rows, count) if kind == "recordings" else ["values", "logs"]
        share = alpha / len(views)
        return cls(tuple(NeighbourTest.of(view, rows, units, share) for view in views), alpha)

    def distances(self, X: Any) -> tuple[list[float], list[str]]:
        """Each sample's largest distance, where 1 is the limit, and what it is a sign of."""
        far = _distances(self.tests, X)
        reasons = [reason for test in self.tests for reason in test.reasons]
        return far.max(axis=1).tolist(), [reasons[i] for i in far.argmax(axis=1)]

    def extended(self, X: Any) -> Check:
        rows = as_rows(X[-MOST_KNOWN:])
        return Check(tuple(test.extended(rows) for test in self.tests), self.alpha)


def learn_check(
    model: Any, X: Any, y: Any, groups: Any, spectra: bool, alpha: float, new: int = 0
) -> Check:
    """``y`` is None unless it holds classes. The last ``new`` rows are from a new instrument."""
    if simca_in(model) and not is_series(X):
        return own_check(model)
    chosen, units = _sample(len(X), y, groups)
    if is_series(X):
        return Check.of(model, as_rows([X[i] for i in chosen]), "recordings", units, alpha)
    kind = "spectra" if spectra else "table"
    return Check.of(model, as_rows(X[chosen]), kind, units, alpha, chosen >= len(X) - new)


def own_check(model: Any) -> Check:
    """For a model that ends in a SIMCA, which has an alpha of its own."""
    return Check((OwnTest(model),), ALPHA)


def influence(
    model: Any, X: np.ndarray, learned: np.ndarray, y: Any, groups: Any, spectra: bool
) -> np.ndarray:
    """Each row's T² and Q over their limits, from a PCA of the rows ``learned`` without it.

    Spectra get the largest among the tests of `learn_check`, and other tables become z-scores.
    ``y`` and ``groups`` are those of the rows ``learned``. With too few of them, all is NaN.
    """
    chosen, units = _sample(len(learned), y, groups)
    if len(np.unique(units)) < FEWEST_SAMPLES:
        return np.full((len(X), 2), np.nan)
    spectra = spectra and X.shape[1] >= _FEWEST_WAVELENGTHS
    fronts = preprocessings(model, X.shape[1]) if spectra else [[Standardize()]]
    own = learned[chosen]
    tests, held_out = zip(*spectrum_tests(fronts, as_rows(X[own]), units, ALPHA), strict=True)
    far = np.empty((len(X), 2))
    far[own] = np.max(held_out, axis=0)
    if len(others := np.setdiff1d(np.arange(len(X)), own)):
        far[others] = _distances(tests, X[others]).reshape(len(others), -1, 2).max(axis=1)
    return far**2


def _distances(tests: tuple, X: Any) -> np.ndarray:
    """A column for each reason of each test."""
    batches = (as_rows(X[start : start + _BATCH]) for start in range(0, len(X), _BATCH))
    with np.errstate(over="ignore", invalid="ignore"):
        far = np.vstack([np.hstack([test.distances(rows) for test in tests]) for rows in batches])
    return np.fmin(far, _FARTHEST)


def _sample(count: int, y: Any, groups: Any) -> tuple[np.ndarray, np.ndarray]:
    """At most MOST_KNOWN rows, and their units.

    Classes take turns, and the first of each is forgotten last.
    """
    order = np.random.default_rng(0).permutation(count)
    if y is not None and np.ndim(y) == 1:
        _, labels, sizes = np.unique(np.asarray(y)[order], return_inverse=True, return_counts=True)
        turns = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        by_class = np.argsort(labels, kind="stable")
        order = order[by_class[np.lexsort((by_class, turns))]]
    chosen = order[:MOST_KNOWN][::-1]
    return chosen, chosen if groups is None else np.unique(groups, return_inverse=True)[1][chosen]
