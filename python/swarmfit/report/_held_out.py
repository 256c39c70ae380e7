"""A prediction for each training row from a model that did not learn it."""

from contextlib import suppress
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.utils import _safe_indexing

from .._input import is_missing, rows_with_targets
from .._intervals import learned_values
from ..search import group_arguments
from ..validation import can_split, make_folds

MOST_LEARNED = 1500


def cross_validated(model: Any, X: Any, y: np.ndarray, groups: Any, classes: bool) -> np.ndarray:
    """Those of the tuning's folds, with a column a target; NaN or None where there is none.

    Rows that the tuning did not predict, as in a large set, are predicted in folds of their own.
    """
    if classes:
        kept = getattr(model, "held_out_classes_", None)
        predicted = (np.full(len(y), None) if kept is None else kept.copy())[:, None]
    else:
        predicted = y.reshape(len(y), -1) - model.residuals_
    lacking = is_missing(predicted) & ~is_missing(y).reshape(len(y), -1)
    if not lacking.any():
        return predicted
    groups = groups if groups is not None and can_split(y, classes, groups) else None
    folds = make_folds(y if classes else np.nan_to_num(y), classes, groups, 5, 0)
    y = learned_values(model, y)
    usable = rows_with_targets(y)[0]
    for train, test in folds:
        train = np.random.default_rng(0).permutation(np.intersect1d(train, usable))[:MOST_LEARNED]
        if not len(test := test[lacking[test].any(axis=1)]):
            continue
        fold = clone(getattr(model, "best_estimator_", model))
        arguments = group_arguments(fold, None if groups is None else groups[train])
        # A fold may be left with too little to learn from, such as one class.
        with suppress(ValueError):
            fold.fit(_safe_indexing(X, train), y[train], **arguments)
            found = fold.predict(_safe_indexing(X, test)).reshape(len(test), -1)
            predicted[test] = np.where(lacking[test], found, predicted[test])
    return predicted
