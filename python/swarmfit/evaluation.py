"""Judging a classifier on rows that it has not seen."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import StratifiedGroupKFold

__all__ = ["ClassificationScores", "classification_scores", "hold_out"]


def hold_out(
    y: ArrayLike, groups: ArrayLike | None = None, *, fraction: float = 0.25, random_state: int = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Split row numbers into training and test rows, with every class in like proportion.

    Parameters
    ----------
    y : array-like of shape (samples,)
        Class labels. Each class needs two rows, and two groups if there are groups.
    groups : array-like of shape (samples,), optional
        Rows with the same value, such as replicate scans, stay on one side.
    fraction : float
        The share to hold out, at most 0.5. Groups and small classes make it approximate.
    random_state : int

    Returns
    -------
    train, test : ndarray of int

    Examples
    --------
    >>> train, test = hold_out(["tea"] * 8 + ["coffee"] * 4)
    >>> len(train), len(test)
    (9, 3)
    """
    if not 0 < fraction <= 0.5:
        raise ValueError(f"fraction must be above 0 and at most 0.5, got {fraction!r}")
    classes, codes = _encode_classes(np.asarray(y))
    units = np.arange(len(codes)) if groups is None else np.asarray(groups)
    if units.shape != codes.shape:
        raise ValueError(f"groups has shape {units.shape}, but y has {codes.shape}")
    members = [np.flatnonzero(codes == code) for code in range(len(classes))]
    for label, rows in zip(classes.tolist(), members, strict=True):
        if len(np.unique(units[rows])) < 2:
            raise ValueError(
                f"class {label!r} has only one {'row' if groups is None else 'group'}, "
                "so it cannot be both learned and tested"
            )

    if groups is None:
        rng = np.random.default_rng(random_state)
        shares = [rng.permutation(rows)[: max(1, round(fraction * len(rows)))] for rows in members]
        test = np.sort(np.concatenate(shares))
        return np.setdiff1d(units, test), test

    folds = min(round(1 / fraction), len(np.unique(units)), *map(len, members))
    splitter = StratifiedGroupKFold(folds, shuffle=True, random_state=random_state)
    splits = [
        (train, test)
        for train, test in splitter.split(codes, codes, units)
        if len(test) and len(np.unique(codes[train])) == len(classes)
    ]
    if not splits:
        raise ValueError("found no split of the groups that leaves every class to learn from")
    return max(splits, key=lambda split: len(np.unique(codes[split[1]])))


def _encode_classes(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if y.ndim != 1:
        raise ValueError(f"the target must have one label a row, got shape {y.shape}")
    if y.dtype.kind == "f":
        if not np.isfinite(y).all():
            raise ValueError(f"the target has no value at index {np.isfinite(y).argmin()}")
        if (fractions := y[y % 1 != 0]).size:
            raise ValueError(f"the target holds measured values like {fractions[0]:g}, not classes")
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise ValueError(f"the target needs at least two classes, got {classes.tolist()}")
    return classes, codes


@dataclass(frozen=True)
class ClassificationScores:
    """Plain Python values, ready for JSON.

    Attributes
    ----------
    accuracy : float
    precision, recall, f1 : float
        Unweighted means over ``classes``. An undefined value, such as the precision of a class
        that is never predicted, counts as 0.
    classes : list
        The labels that occur or are predicted, sorted.
    confusion_matrix : list of list of int
        Row ``i``, column ``j`` counts samples of ``classes[i]`` predicted as ``classes[j]``.
    """

    accuracy: float
    precision: float
    recall: float
    f1: float
    classes: list
    confusion_matrix: list[list[int]]


def classification_scores(y_true: ArrayLike, y_predicted: ArrayLike) -> ClassificationScores:
    """Compare predicted labels with the true ones.

    Examples
    --------
    >>> scores = classification_scores(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    >>> scores.accuracy, scores.confusion_matrix
    (0.75, [[1, 1], [0, 2]])
    """
    precision, recall, f1, _ = precision_recall_fscore_support(
        y_true, y_predicted, average="macro", zero_division=0
    )
    classes, codes = np.unique(
        np.stack([np.asarray(y_true), np.asarray(y_predicted)]), return_inverse=True
    )
    # scikit-learn's confusion_matrix warns when a small test set holds one class.
    matrix = np.zeros((len(classes), len(classes)), int)
    np.add.at(matrix, tuple(codes.reshape(2, -1)), 1)
    accuracy = matrix.trace() / matrix.sum()
    return ClassificationScores(
        float(accuracy),
        float(precision),
        float(recall),
        float(f1),
        classes.tolist(),
        matrix.tolist(),
    )
