"""T² and Q of spectra, in the preprocessing that a model uses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import clone
from sklearn.utils import get_tags

from .._distances import distances_between
from .._pipelines import after_steps, steps_in
from .._step import NativeStep, NativeTransformer
from ..one_class import (
    FEWEST_SAMPLES,
    Subspace,
    held_out_distances,
    least_distances,
    limit_of,
    usual_components,
)
from ..spectra import SNV, SavitzkyGolay, Standardize, derivative_windows
from ..validation import Split, make_folds
from ._neighbours import MOST_KNOWN


@dataclass(frozen=True)
class SpectrumTest:
    """The limits of T² and Q after one preprocessing."""

    reasons: ClassVar = ("extreme spectrum (T2)", "unlike the training spectra (Q)")
    steps: Sequence[Any]
    subspace: Subspace
    limits: np.ndarray
    # Strangers that were learned later. The limits hold around each, as around the mean.
    centres: np.ndarray

    @classmethod
    def of(
        cls,
        steps: list,
        X: np.ndarray,
        components: int,
        folds: list[Split],
        count: int,
        alpha: float,
    ) -> tuple[Self, np.ndarray]:
        """The test, and the `distances` of each row of ``X`` from a PCA without its fold."""
        steps = [clone(step) for step in steps]
        for step in steps:
            X = np.asarray(step.fit_transform(X))
        held_out = held_out_distances(X, components, folds)
        least = least_distances(X)
        limits = np.maximum([limit_of(column, count, alpha / 2) for column in held_out.T], least)
        return cls(steps, Subspace.of(X, components), limits, X[:0]), held_out / limits

    def distances(self, X: np.ndarray) -> np.ndarray:
        rows = self._preprocessed(X)
        own = self.subspace.distances(rows) / self.limits
        if not len(self.centres):
            return own
        pairs = zip(self.subspace.parts(rows), self.subspace.parts(self.centres), strict=True)
        others = np.stack([distances_between(*pair) for pair in pairs], axis=2) / self.limits
        every = np.concatenate([own[:, None], others], axis=1)
        return every[np.arange(len(rows)), every.max(axis=2).argmin(axis=1)]

    def widened(self, held_out: np.ndarray, newcomers: Any) -> Self:
        """With limits of at least twice these rows' median distance, which no stray one moves."""
        if np.count_nonzero(newcomers) < FEWEST_SAMPLES:
            return self
        typical = np.median(held_out[newcomers], axis=0)
        return replace(self, limits=self.limits * np.maximum(1, 2 * typical))

    def extended(self, X: np.ndarray) -> Self:
        rows = self._preprocessed(X)
        strangers = rows[(self.subspace.distances(rows) > self.limits).any(axis=1)]
        return replace(self, centres=np.concatenate([self.centres, strangers])[-MOST_KNOWN:])

    def _preprocessed(self, X: np.ndarray) -> np.ndarray:
        return np.asarray(after_steps(self.steps, X))


def preprocessings(model: Any, width: int) -> list[list]:
    """The distinct ones in ``model``, each as its steps."""
    return list({repr(steps): steps for steps in _preprocessings(model, width)}.values())


def spectrum_tests(
    fronts: list[list], X: np.ndarray, units: np.ndarray, alpha: float
) -> list[tuple[SpectrumTest, np.ndarray]]:
    """`SpectrumTest.of` for each preprocessing. Rows of one unit are held out together."""
    count = len(np.unique(units))
    components = usual_components(count, X.shape[1])
    folds = make_folds(np.zeros(len(X)), True, units, 5, 0)
    return [
        SpectrumTest.of(steps, X, components, folds, count, alpha / len(fronts)) for steps in fronts
    ]


def _preprocessings(model: Any, width: int) -> Iterator[list]:
    model = getattr(model, "best_estimator_", model)
    if members := [each for each in getattr(model, "members_", ()) if isinstance(each, tuple)]:
        for _, member in members:
            yield from _preprocessings(member, width)
        return
    steps = steps_in(model)
    front = list(takewhile(_keeps_a_spectrum, steps))
    if front or isinstance(steps[0], NativeStep):
        yield front
    else:
        # What another library's model is sensitive to is not known.
        yield []
        yield [SavitzkyGolay(derivative_windows(width)[0], 2, 1), SNV()]


def _keeps_a_spectrum(step: Any) -> bool:
    return (
        isinstance(step, NativeTransformer)
        and not isinstance(step, Standardize)
        and not get_tags(step).target_tags.required
    )
