"""Outer splits, and the checks that make their scores mean something."""

import re
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .._input import holds_classes, rows_with_targets, with_gaps_filled
from ._folds import Split, make_folds
from ._groups import arrays_of, is_dataset, settle_groups

_WHOLE = re.compile(r"-?\d+\.0")


def hold_out(
    y: Any,
    groups: ArrayLike | None = None,
    *,
    fraction: float = 0.25,
    targets: str = "auto",
    random_state: int = 0,
) -> Split:
    """Split row numbers into training and test rows that cover the classes or the range alike.

    Parameters
    ----------
    y : Dataset, or array-like of shape (samples,) or (samples, targets)
        Of a `Dataset`, the rows that belong together stay on one side; see `settle_groups`. Bare
        labels or values cannot show which those are, so give ``groups`` with them. A class needs
        two rows, and two groups if there are groups. A row without any target is on neither side.
    groups : array-like of shape (samples,), optional
        Rows with the same value, such as replicate scans, stay on one side.
    fraction : float
        The share to hold out, rounded to one of 1/2, 1/3, 1/4 ... Groups make it approximate.
    targets : "auto", "classes" or "numbers"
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
    data, y = y, arrays_of(y, None)[1] if is_dataset(y) else y
    classes = holds_classes(y, targets)
    count, (given, y) = len(np.asarray(y)), rows_with_targets(y)
    if groups is not None:
        if np.shape(groups) != (count,):
            raise ValueError(f"groups has shape {np.shape(groups)}, but y has {count} rows")
        groups = np.asarray(groups)[given]
    values = target_values(y, classes)
    if is_dataset(data):
        groups = settle_groups(data.take(given), values, classes, groups).labels
    folds = outer_splits(values, classes, groups, round(1 / fraction), random_state)

    def merit(split: Split) -> tuple:
        covered = [len(np.unique(values[rows])) for rows in split] if classes else []
        return *covered, -abs(len(split[1]) - fraction * len(values))

    train, test = max(folds, key=merit)
    return given[train], given[test]


def outer_splits(
    y: np.ndarray, classes: bool, groups: ArrayLike | None, count: int, random_state: int
) -> list[Split]:
    units = np.arange(len(y)) if groups is None else np.asarray(groups)
    if classes:
        labels, codes = np.unique(y, return_inverse=True)
        if len(labels) < 2:
            raise ValueError(f"the target needs at least two classes, got {labels.tolist()}")
        if groups is not None:
            codes = np.unique([codes, np.unique(units, return_inverse=True)[1]], axis=1)[0]
        if lone := labels[np.bincount(codes) < 2].tolist():
            raise ValueError(
                f"class {lone[0]!r} has only one {'row' if groups is None else 'group'}, "
                "so it cannot be both learned and tested"
            )
    return make_folds(with_gaps_filled(y), classes, groups, count, random_state)


def target_values(y: ArrayLike, classes: bool) -> np.ndarray:
    """Labels that scikit-learn takes for classes, or floats."""
    values = np.asarray(y)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if not classes:
        try:
            values = values.astype(float)
        except ValueError as error:
            raise ValueError(f"the target is not numbers: {error}") from None
    elif values.ndim != 1:
        raise ValueError(f"classes need one label a row, but the target has shape {values.shape}")
    if values.dtype.kind != "f":
        return values
    # One of several targets may lack a value.
    if (bad := np.isinf(values) if values.ndim > 1 else ~np.isfinite(values)).any():
        raise ValueError(f"the target has no value at index {np.nonzero(bad)[0][0]}")
    if not classes:
        return values
    return as_text(values) if (values % 1).any() else values.astype(int)


def as_text(labels: np.ndarray) -> np.ndarray:
    """The label 2.0 is "2", but "pH 7.0" stays as it is."""
    return np.array(
        [t[:-2] if t[-2:] == ".0" and _WHOLE.fullmatch(t) else t for t in map(str, labels)]
    )
