"""Copies of a fitted model that have learned more rows, or whose predictions are shifted."""

from copy import copy
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
from scipy.linalg.lapack import dpstrf
from sklearn.base import clone
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils import _safe_indexing, get_tags
from sklearn.utils.validation import has_fit_parameter

from .._blas import single_threaded_blas
from .._pipelines import after_steps, named_steps, with_steps
from ..models import KELMClassifier, KELMRegressor, RNNClassifier, changed_parts

# The array that is added to every prediction: of KELM, PLS, GRNN and local PLS.
_OFFSETS = ("intercept", "y_mean", "target_offset", "targets")
# A network goes on from its weights, for this share of its epochs.
_FURTHER_TRAINING = 0.05


def refitted(model: Any, X: Any, y: np.ndarray, weights: np.ndarray) -> Any:
    """A copy with the same settings and preprocessing, whose later steps learn from these rows."""

    def refit(part: Any, column: int | None) -> Any:
        targets = y if column is None else y.reshape(len(y), -1)[:, column]
        if targets.dtype.kind != "f" or not np.isnan(targets).any():
            return _fitted_chain(part, X, targets, weights)
        rows = np.flatnonzero(~np.isnan(targets).reshape(len(y), -1).any(axis=1))
        return _fitted_chain(part, rows_of(X, rows), targets[rows], weights[rows])

    return changed_parts(model, refit)


def on_row_numbers(model: Any, X: Any) -> Any:
    """A copy that takes numbers of rows of ``X``, so that many refits preprocess them only once."""

    def look_up(part: Any, _: int | None) -> Pipeline:
        front, rest = _split(part)
        table = _narrowed(after_steps(dict(front).values(), X), rest[0][1])
        return Pipeline([("rows of X", FunctionTransformer(partial(rows_of, table))), *rest])

    return changed_parts(model, look_up)


def _narrowed(table: Any, step: Any) -> Any:
    """For a step that sees only distances: rows as far apart, with no more columns than rows."""
    by_distance = isinstance(step, KELMClassifier | KELMRegressor) and step.kernel == "rbf"
    if not (by_distance and step.gamma != "scale" and table.shape[1] > 2 * len(table)):
        return table
    centred = np.asarray(table, float) - np.asarray(table[:1], float)
    with single_threaded_blas:
        factor, order, rank, _ = dpstrf(centred @ centred.T, lower=True)
    return np.tril(factor)[np.argsort(order), : max(rank, 1)]


def shifted(model: Any, bias: np.ndarray) -> Any:
    """A copy with ``bias`` added to each target's intercept, wherever a part has one."""

    def shift(part: Any, column: int | None) -> Any:
        *front, (name, last) = named_steps(part)
        last, amount = copy(last), bias if column is None else bias[column]
        if key := next((key for key in _OFFSETS if key in getattr(last, "state_", ())), None):
            last.state_ = last.state_ | {key: last.state_[key] + amount}
        elif "intercept_" in vars(last):
            last.intercept_ = last.intercept_ + np.squeeze(amount)
        return with_steps(part, [*front, (name, last)])

    return changed_parts(model, shift)


def can_shift(model: Any, X: Any) -> bool:
    """Tried out on ``X``, since another library's model may predict from something else."""
    plain = np.reshape(model.predict(X), (len(X), -1))
    bias = 1 + np.abs(plain).max(axis=0)
    moved = np.reshape(shifted(model, bias).predict(X), plain.shape)
    return np.allclose(moved - plain, bias, rtol=1e-4, atol=0)


def rows_of(table: Any, rows: np.ndarray) -> Any:
    return table[rows] if isinstance(table, np.ndarray) else _safe_indexing(table, rows)


def _split(part: Any) -> tuple[list, list]:
    """The leading steps that see no targets or only choose columns, and the rest."""

    def stays(named: tuple[str, Any]) -> bool:
        step = named[1]
        learns = hasattr(step, "__sklearn_tags__") and get_tags(step).target_tags.required
        return not learns or hasattr(step, "get_support")

    steps = named_steps(part)
    front = list(takewhile(stays, steps[:-1]))
    return front, steps[len(front) :]


def _fitted_chain(part: Any, X: Any, y: np.ndarray, weights: np.ndarray) -> Any:
    front, rest = _split(part)
    steps, pending = list(front), [step for _, step in front]
    for name, step in rest:
        X = after_steps(pending, X)
        pending = [_fitted_step(step, X, y, weights)]
        steps.append((name, *pending))
    return with_steps(part, steps)


def _fitted_step(step: Any, X: Any, y: np.ndarray, weights: np.ndarray) -> Any:
    if not hasattr(step, "fit"):
        return step
    if hasattr(step, "best_estimator_"):
        return refitted(step, X, y, weights)
    fresh = clone(step)
    if has_fit_parameter(step, "sample_weight"):
        return fresh.fit(X, y, sample_weight=weights)
    rows = _repeated(weights)
    X, y = rows_of(X, rows), y[rows]
    if isinstance(step, RNNClassifier) and np.array_equal(np.unique(y), step.classes_):
        epochs = max(1, round(_FURTHER_TRAINING * step.epochs))
        fresh.set_params(init=step.weights_, epochs=epochs).fit(X, y)
        return fresh.set_params(init=step.init, epochs=step.epochs)
    return fresh.fit(X, y)


def _repeated(weights: np.ndarray) -> np.ndarray:
    """Each row as often as its weight says, but so that the copies at most double the rows."""
    copies = weights / weights.min() - 1
    copies *= len(weights) / max(copies.sum(), len(weights))
    return np.repeat(np.arange(len(weights)), 1 + copies.round().astype(int))
