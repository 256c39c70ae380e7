"""How far a numeric prediction may be from the truth, and where it is an extrapolation."""

import math
import warnings
from typing import Any

import numpy as np
from scipy.special import stdtrit
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from .search import group_arguments
from .validation import make_folds

_COVERAGE = 0.95
# So many residuals fix the coverage to half a percent, so no further fold is fitted.
_ENOUGH = 2000


def learned_values(model: Any, y: Any) -> Any:
    """``y`` with NaN for the grossly wrong values that a recipe did not learn."""
    for outlier in getattr(model, "outliers_", ()):
        if not outlier["learned"]:
            column = np.arange(y[0].size) == outlier["target"]
            y = np.where((y == outlier["value"]) & column, np.nan, y)
    return y


def range_of(y: np.ndarray) -> np.ndarray:
    """The least and the greatest value of each target."""
    columns = y.reshape(len(y), -1)
    return np.array([np.nanmin(columns, axis=0), np.nanmax(columns, axis=0)])


def residuals_of(model: Any, X: Any, y: np.ndarray, groups: Any) -> np.ndarray | None:
    """The values less their held-out predictions, with a column a target and NaN for no value."""
    if (residuals := getattr(model, "residuals_", None)) is not None:
        return residuals
    try:
        return _held_out_residuals(getattr(model, "best_estimator_", model), X, y, groups)
    except (ValueError, TypeError) as error:
        message = f"predictions get no intervals, as cross-validation failed: {error}"
        warnings.warn(message, stacklevel=3)
        return None


def margins_from(residuals: np.ndarray) -> np.ndarray:
    """Half the width of each target's 95% interval."""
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
    y = y.reshape(len(y), -1)
    residuals, count = np.full(y.shape, np.nan), 0
    complete = np.isfinite(y).all(axis=1)
    for train, test in make_folds(np.nan_to_num(y), False, groups, 5 if len(y) > 200 else 10, 0):
        train = train[complete[train]]
        fold = clone(model)
        arguments = group_arguments(fold, None if groups is None else groups[train])
        fold.fit(_safe_indexing(X, train), y[train] if y.shape[1] > 1 else y[train, 0], **arguments)
        predicted = fold.predict(_safe_indexing(X, test))
        residuals[test] = y[test] - np.reshape(predicted, (len(test), -1))
        if (count := count + len(test)) >= _ENOUGH:
            break
    return residuals
