"""Folds that work with small classes and with groups."""

from typing import Any

import numpy as np
from sklearn.model_selection import check_cv

from .._arguments import seed_from
from .._input import plain_values

Split = tuple[np.ndarray, np.ndarray]


def make_folds(y: Any, classes: bool, groups: Any, count: int, rng: Any) -> list[Split]:
    """Shuffled folds with each group whole, and each class or range of numbers spread evenly.

    A class may be smaller than ``count``. With fewer groups than ``count`` there are fewer folds.
    """
    if not isinstance(count, int | np.integer) or count < 2:
        raise ValueError(f"the number of folds must be an integer of at least 2, got {count!r}")
    rng = np.random.default_rng(seed_from(rng))
    labels = _strata(np.asarray(plain_values(y, "y")), classes, count)
    groups = plain_values(groups, "groups")
    units = np.arange(len(labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
    unit_count = int(units.max()) + 1
    if unit_count < 2:
        raise ValueError(
            f"cannot cross-validate 1 {'sample' if groups is None else 'group'}: the rows that are "
            "learned from must hold at least 2"
        )
    count = min(count, unit_count)
    order = rng.permutation(unit_count)
    fold_of = np.empty(unit_count, int)
    # With one class and a row a group, the loop below would also deal them out in turn.
    if groups is None or (unit_count == len(labels) and not labels.any()):
        fold_of[order[np.argsort(labels[order], kind="stable")]] = np.arange(unit_count) % count
    else:
        shares = np.zeros((unit_count, labels.max() + 1))
        np.add.at(shares, (units, labels), 1 / np.bincount(labels)[labels])
        filled = np.zeros((count, shares.shape[1]))
        # Large groups first, each to the fold that has least of its classes, then least of all.
        for unit in order[np.argsort(-shares[order].sum(axis=1).round(12), kind="stable")]:
            fold_of[unit] = np.lexsort((filled.sum(axis=1), (filled @ shares[unit]).round(12)))[0]
            filled[fold_of[unit]] += shares[unit]
    folds = fold_of[units]
    return [(np.flatnonzero(folds != k), np.flatnonzero(folds == k)) for k in range(count)]


def splits_of(cv: Any, X: Any, y: Any, groups: Any, classes: bool) -> list[Split]:
    """The splits that scikit-learn would make of ``cv``."""
    return [as_rows(split) for split in check_cv(cv, y, classifier=classes).split(X, y, groups)]


def as_rows(split: tuple[Any, Any]) -> Split:
    """A split as row numbers, whether it holds those or masks."""
    train, test = (np.asarray(rows) for rows in split)
    return (np.flatnonzero(train), np.flatnonzero(test)) if train.dtype == bool else (train, test)


def _strata(y: np.ndarray, classes: bool, count: int) -> np.ndarray:
    first = y.reshape(len(y), -1)[:, 0]
    if classes:
        return np.unique(first, return_inverse=True)[1]
    ranks = first.argsort(kind="stable").argsort()
    return ranks * min(10, max(1, len(y) // (2 * count))) // len(y)
