"""The training data as a recipe sees it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, assert_all_finite

from .._core import steps
from .._input import as_table, class_targets, numeric_targets
from .._series import as_recordings, is_series
from ..models import KELMClassifier, member_outputs
from ..search import group_arguments, native_outputs
from ..spectra import looks_like_spectra
from ..validation import Grouping, Split, can_split, make_folds


@dataclass(frozen=True)
class TuningProblem:
    # A table, or recordings as a 3-D array or a list.
    X: Any
    # Class numbers, or a column a numeric target. A recipe's `_choose` sees no NaN.
    y: np.ndarray
    groups: np.ndarray | None

    @classmethod
    def of(cls, X: Any, y: Any, groups: Any, classes: bool, rows: np.ndarray) -> Self:
        """The problem on these ``rows`` of ``X`` and ``groups``; ``y`` holds only theirs."""
        series = is_series(X)
        data = as_recordings(X) if series else as_table(X)
        if classes:
            values = class_targets(y).labels
        else:
            values = numeric_targets(y).numbers.astype(float)
            assert_all_finite(values, allow_nan=True, input_name="y")
        if not series:
            # Checked whole, so that an error names the user's row and not a fold's.
            steps.require_finite(np.asarray(data), "X")
        if values.ndim == 1 and not values.any():
            raise ValueError("y has only one class; at least 2 are needed")
        data = data if len(rows) == len(data) else _safe_indexing(data, rows)
        return cls(data, values, None if groups is None else np.asarray(groups)[rows])

    def grouped(self, grouping: Grouping) -> Self:
        """Without groups that were not given and would leave nothing to cross-validate."""
        groups = grouping.labels
        if (
            groups is None
            or grouping.source == "given"
            or can_split(self.y, self.classifies, groups)
        ):
            return replace(self, groups=groups)
        return self

    @property
    def classifies(self) -> bool:
        return self.y.ndim == 1

    @property
    def width(self) -> int:
        return self.X[0].shape[-1]

    @property
    def is_series(self) -> bool:
        return self.X[0].ndim == 2

    def is_spectral(self, spectra: bool | str) -> bool:
        if spectra not in ("auto", True, False):
            raise ValueError(f"spectra must be 'auto', True or False, got {spectra!r}")
        if spectra == "auto":
            return not self.is_series and looks_like_spectra(self.X)
        if spectra and (self.is_series or self.width < 7):
            raise ValueError("spectra=True needs a table of at least 7 columns")
        return bool(spectra)

    def rows(self, which: np.ndarray) -> Any:
        return _safe_indexing(self.X, which)

    @property
    def scoring(self) -> str:
        if self.classifies:
            return "accuracy"
        # R² weighs several targets alike whatever their units, but needs rows in each fold.
        return "r2" if self.y.shape[1] > 1 and len(self.y) >= 25 else "neg_mean_squared_error"

    def folds(self, count: int, rng: Any) -> list[Split]:
        folds = make_folds(self.y, self.classifies, self.groups, count, rng)
        if not self.classifies:
            return folds
        if usable := [fold for fold in folds if np.ptp(self.y[fold[0]]) > 0]:
            return usable
        unit = "sample" if self.groups is None else "group"
        raise ValueError(f"cannot cross-validate: each of the two classes has only 1 {unit}")

    def sample(self, most: int, rng: Any) -> np.ndarray:
        """At most about ``most`` rows, spread over the classes or the range of the numbers."""
        if len(self.y) <= most:
            return np.arange(len(self.y))
        parts = make_folds(self.y, self.classifies, None, max(20, len(self.y) // (most // 4)), rng)
        taken = [test for _, test in parts[: len(parts) * most // len(self.y)]]
        if self.classifies:
            taken.append(np.unique(self.y, return_index=True)[1])
        return np.unique(np.concatenate(taken))

    def take(self, rows: np.ndarray) -> Self:
        """The problem on these rows, which are sorted and distinct."""
        if len(rows) == len(self.y):
            return self
        groups = None if self.groups is None else self.groups[rows]
        return replace(self, X=self.rows(rows), y=self.y[rows], groups=groups)

    def held_out_outputs(self, model: Any, folds: list[Split]) -> np.ndarray:
        """Each fold's outputs for its test rows, fold after fold."""
        last = model[-1] if isinstance(model, Pipeline) else model
        if isinstance(last, KELMClassifier) or not hasattr(last, "predict_proba"):
            # Plain fits take any model, lower a C that is too large, and say best what is wrong.
            with suppress(ValueError):
                native = native_outputs(model, self.X, self.y, folds, self.groups)
                return np.concatenate(
                    list(map(self._as_member_outputs, native, folds, strict=True))
                )
        classes = np.unique(self.y) if self.classifies else None
        fits = (self._fitted(model, train) for train, _ in folds)
        pairs = zip(fits, folds, strict=True)
        return np.concatenate(
            [member_outputs(fit, self.rows(test), classes) for fit, (_, test) in pairs]
        )

    def _as_member_outputs(self, native: np.ndarray, fold: Split) -> np.ndarray:
        if not self.classifies:
            return native
        outputs = np.zeros((len(native), self.y.max() + 1))
        outputs[:, np.unique(self.y[fold[0]])] = (1 + native) / 2
        return outputs

    def _fitted(self, model: Any, rows: np.ndarray) -> Any:
        groups = group_arguments(model, None if self.groups is None else self.groups[rows])
        return clone(model).fit(self.rows(rows), self.y[rows], **groups)

    def residuals(self, outputs: np.ndarray, folds: list[Split]) -> np.ndarray:
        """Each row's targets less its first held-out outputs; NaN for a row in no test fold."""
        return self.y - self._by_row(outputs, folds)

    def winners(self, outputs: np.ndarray, folds: list[Split]) -> np.ndarray:
        """Likewise, in one column, the number of the class with the largest output."""
        return self._by_row(outputs.argmax(axis=1, keepdims=True), folds)

    def _by_row(self, outputs: np.ndarray, folds: list[Split]) -> np.ndarray:
        rows, first = np.unique(np.concatenate([test for _, test in folds]), return_index=True)
        whole = np.full((len(self.y), outputs.shape[1]), np.nan)
        whole[rows] = outputs[first]
        return whole

    def held_out_targets(self, folds: list[Split]) -> np.ndarray:
        return self.y[np.concatenate([test for _, test in folds])]
