"""Which attributes carry the target: cross-validated scores of subsets of the columns."""

import math
from collections.abc import Iterable, Iterator
from itertools import combinations, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, is_classifier
from sklearn.model_selection import check_cv, cross_val_score
from sklearn.utils import check_consistent_length

from .._blas import single_threaded_blas
from .._core import steps
from .._core.search import Trials
from .._input import as_table, holds_classes
from .._threads import thread_count
from ..models import GRNNClassifier, GRNNRegressor
from ..validation import Split, as_rows, make_folds, settle_groups
from ._native import native_scorer
from ._space import NoParameters

_MOST_SUBSETS = 10_000


class AttributeStudy(NamedTuple):
    """The result of `attribute_study`."""

    subsets: pd.DataFrame
    ranking: pd.Series


def attribute_study(
    X: ArrayLike,
    y: ArrayLike,
    estimator: BaseEstimator | None = None,
    *,
    subsets: str | Iterable[Iterable] = "contiguous",
    cv: Any = 5,
    groups: ArrayLike | None = None,
    scoring: Any = None,
    rng: Any = 0,
) -> AttributeStudy:
    """Score subsets of the columns on the same folds, and rank the columns by those scores.

    Parameters
    ----------
    X, y : array-like
    estimator : estimator or None
        None is `GRNNClassifier` if ``y`` looks like classes, else `GRNNRegressor`. Each tunes its
        spread on the training rows of a fold.
    subsets : "contiguous", "all" or list of lists
        Every run of neighbouring columns, every combination, or the given column positions or
        DataFrame column names. At most 10,000 subsets.
    cv : int, splitter or iterable of splits
        An integer gives shuffled folds that keep ``groups``, copies and replicate scans together,
        and spread classes evenly.
    groups : array-like or None
    scoring : str, callable or None
        As in scikit-learn. None is accuracy, or R² for numbers.
    rng : int or Generator
        Shuffles the folds.

    Returns
    -------
    subsets : DataFrame
        ``attributes``, ``score`` and its ``std`` over folds, a row a subset. The best of many
        scores is optimistic: test a chosen subset on other rows.
    ranking : Series
        Best first: how far the subsets with an attribute score above all subsets of their size,
        averaged over the sizes. NaN for an attribute in no subset.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> study = attribute_study(*load_iris(return_X_y=True, as_frame=True))
    >>> len(study.subsets), sorted(study.ranking.index[:2])
    (10, ['petal length (cm)', 'petal width (cm)'])
    """
    table = as_table(X)
    steps.require_finite(table, "X")
    check_consistent_length(table, y, groups)
    names = list(getattr(X, "columns", range(table.shape[1])))
    chosen = list(islice(_positions(subsets, names), _MOST_SUBSETS + 1))
    if not 0 < len(chosen) <= _MOST_SUBSETS:
        raise ValueError(
            f"subsets must give 1 to {_MOST_SUBSETS} subsets of the {len(names)} columns, "
            f"but gives {'more' if chosen else 'none'}"
        )
    if estimator is None:
        advice = "pass estimator=GRNNRegressor() or estimator=GRNNClassifier()"
        estimator = GRNNClassifier() if holds_classes(y, ask=advice) else GRNNRegressor()
    if isinstance(cv, int | np.integer):
        units = settle_groups(table, y, is_classifier(estimator), groups).labels
        cv = make_folds(y, is_classifier(estimator), units, int(cv), rng)
    folds = [as_rows(split) for split in check_cv(cv).split(table, y, groups)]

    scores = np.array(list(_fold_scores(estimator, table, y, chosen, folds, scoring)))
    means = scores.mean(axis=1)
    attributes = np.fromiter((tuple(names[j] for j in subset) for subset in chosen), object)
    report = {"attributes": attributes, "score": means, "std": scores.std(axis=1)}
    advantages = _advantages(chosen, means, len(names))
    order = np.argsort(-advantages, kind="stable")
    ranking = pd.Series(advantages[order], [names[j] for j in order], name="advantage")
    return AttributeStudy(pd.DataFrame(report, copy=False), ranking)


def _fold_scores(
    estimator: BaseEstimator,
    table: np.ndarray,
    y: Any,
    subsets: list[list[int]],
    folds: list[Split],
    scoring: Any,
) -> Iterator[ArrayLike]:
    native = native_scorer(NoParameters(estimator), y, folds, scoring)
    threads = thread_count(getattr(estimator, "n_jobs", None))
    for subset in subsets:
        X = table[:, subset]
        if native:
            trials = Trials(native(X), [])
            with single_threaded_blas:
                failed = np.isnan(trials.evaluate(np.zeros((1, 1)), threads)[0])
            # After a failure, plain fits say what went wrong.
            if not failed:
                yield trials.scores[0]
                continue
        yield cross_val_score(estimator, X, y, cv=folds, scoring=scoring, error_score="raise")


def _positions(subsets: str | Iterable[Iterable], names: list) -> Iterator[list[int]]:
    columns = range(len(names))
    sizes = range(1, len(names) + 1)
    if not isinstance(subsets, str):
        known = {j: j for j in columns} | {name: j for j, name in enumerate(names)}
        for subset in subsets:
            items = [] if isinstance(subset, str) or not np.iterable(subset) else list(subset)
            if not items or any(item not in known for item in items):
                raise ValueError(f"each of subsets must list columns of X, got {subset!r}")
            yield sorted({known[item] for item in items})
    elif subsets == "contiguous":
        yield from (list(columns[j : j + k]) for k in sizes for j in range(len(names) - k + 1))
    elif subsets == "all":
        yield from (list(subset) for k in sizes for subset in combinations(columns, k))
    else:
        raise ValueError(f"subsets must be 'contiguous', 'all' or a list of lists, got {subsets!r}")


def _advantages(subsets: list[list[int]], scores: np.ndarray, width: int) -> np.ndarray:
    # Comparing within a size keeps the middle columns from gaining by being in more long runs.
    lengths = [len(subset) for subset in subsets]
    sizes = np.unique(lengths, return_inverse=True)[1]
    shape = int(sizes.max()) + 1, width
    cells = sizes.repeat(lengths) * width + np.concatenate(subsets)
    gains = (scores - _means(sizes, scores, shape[0])[sizes]).repeat(lengths)
    by_size = _means(cells, gains, math.prod(shape)).reshape(shape)
    present = ~np.isnan(by_size)
    return _means(present.nonzero()[1], by_size[present], width)


def _means(keys: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The mean of the values that are not NaN for each key below ``count``, or else NaN."""
    known = ~np.isnan(values)
    totals, counts = (np.bincount(keys[known], each, count) for each in (values[known], None))
    return totals / np.where(counts, counts, np.nan)
