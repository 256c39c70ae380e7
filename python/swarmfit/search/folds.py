"""Folds that work with small classes and with groups."""

from typing import Any

import numpy as np

Split = tuple[np.ndarray, np.ndarray]


def stratified_folds(labels: np.ndarray, groups: Any, count: int, rng: Any) -> list[Split]:
    """Shuffled folds with each class spread evenly and each group whole.

    ``labels`` are class numbers from 0. A class may be smaller than ``count``, and with fewer
    groups than ``count`` there are fewer folds.
    """
    if not isinstance(count, int | np.integer) or count < 2:
        raise ValueError(f"the number of folds must be an integer of at least 2, got {count!r}")
    rng = np.random.default_rng(rng)
    units = np.arange(len(labels)) if groups is None else np.unique(groups, return_inverse=True)[1]
    unit_count = units.max() + 1
    if unit_count < 2:
        raise ValueError(f"cannot cross-validate 1 {'sample' if groups is None else 'group'}")
    count = min(count, unit_count)
    order = rng.permutation(unit_count)
    fold_of = np.empty(unit_count, int)
    if groups is None:
        fold_of[order[np.argsort(labels[order], kind="stable")]] = units % count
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
