"""How far a numeric prediction may be from the truth, and where it is an extrapolation."""

import math
import warnings
from typing import Any

import numpy as np
from scipy.special import stdtrit
from sklearn.base import clone

from .search import group_arguments
from .validation import make_folds

_COVERAGE = 0.95
# So many residuals fix the coverage to half a percent, so no further fold is fitted.
_ENOUGH = 2000


def range_of(model: Any, y: np.ndarray) -> np.ndarray:
    """The least and the greatest value that ``model`` learned of each column of ``y``."""
    for outlier in getattr(model, "outliers_", ()):
        if not outlier["learned"]:
            wrong = (y == outlier["value"]) & (np.arange(y.shape[1]) == outlier["target"])
            y = np.where(wrong, np.nan, y)
    return np.array([np.nanmin(y, axis=0), np.nanmax(y, axis=0)])


def margins_of(model: Any, X: Any, y: np.ndarray, groups: Any) -> np.ndarray | None:
    """Half the width of each target's 95% interval. ``y`` has a column for each."""
    residuals = getattr(model, "residuals_", None)
    if residuals is None:
        try:
            residuals = _held_out_residuals(getattr(model, "best_estimator_", model), X, y, groups)
        except (ValueError, TypeError) as error:
            message = f"predictions get no intervals, as cross-validation failed: {error}"
            warnings.warn(message, stacklevel=3)
            return None
    return np.array([_margin(np.abs(column[np.isfinite(column)])) for column in residuals.T])


def _margin(errors: np.ndarray) -> float:
    """The conformal quantile, which assumes no distribution; Student's t where too few have one."""
    count = len(errors)
    if (rank := math.ceil((count + 1) * _COVERAGE)) <= count:
        return float(np.sort(errors)[rank - 1])
    if not count:
        return math.nan
    return max(errors.max(), stdtrit(count, (1 + _COVERAGE) / 2) * np.sqrt(np.mean(errors**2)))


def _held_out_residuals(model: Any, X: Any, y: np.ndarray, groups: Any) -> np.ndarray:
    def take(rows: np.ndarray) -> Any:
        return X[rows] if isinstance(X, np.ndarray) else [X[i] for i in rows]

    residuals = np.empty((0, y.shape[1]))
    complete = np.isfinite(y).all(axis=1)
    for train, test in make_folds(np.nan_to_num(y), False, groups, 5 if len(y) > 200 else 10, 0):
        train = train[complete[train]]
        fold = clone(model)
        arguments = group_arguments(fold, None if groups is None else groups[train])
        fold.fit(take(train), y[train] if y.shape[1] > 1 else y[train, 0], **arguments)
        predicted = np.reshape(fold.predict(take(test)), (len(test), -1))
        residuals = np.vstack([residuals, y[test] - predicted])
        if len(residuals) >= _ENOUGH:
            break
    return residuals
