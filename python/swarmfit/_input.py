"""Turns what users pass as X and y into arrays for the core."""

import sys
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite, check_array, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from . import _core
from ._names import TargetError


def _is_plain_table(X: Any) -> bool:
    return type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.char in "df"


def _is_frame(X: Any) -> bool:
    return "pandas" in sys.modules and type(X) is sys.modules["pandas"].DataFrame


def as_table(X: Any) -> np.ndarray:
    """X as a 2-D float array. The core checks that it is finite, and can say where it is not."""
    if _is_plain_table(X):
        return X
    # scikit-learn looks at a frame column by column, which for spectra takes longer than a fit.
    if _is_frame(X) and (values := X.to_numpy()).size and values.dtype.kind in "fiu":
        return values if values.dtype.char in "df" else values.astype(np.float64)
    return check_array(X, dtype=(np.float64, np.float32), ensure_all_finite=False, input_name="X")


def check_features(estimator: BaseEstimator, X: Any, *, reset: bool) -> np.ndarray:
    """`as_table`, and record (``reset``) or check the number and names of the columns."""
    fitted = vars(estimator)
    if reset:
        fitted.pop("_column_numbers", None)
    if _is_plain_table(X) and "feature_names_in_" not in fitted:
        if reset:
            estimator.n_features_in_ = X.shape[1]
        if fitted.get("n_features_in_", X.shape[1]) == X.shape[1]:
            return X
    table = as_table(X)
    if not (_is_frame(X) and _accept_headings(fitted, X.columns, reset)):
        validate_data(estimator, X, reset=reset, skip_check_array=True)
    _check_numeric_headings(fitted, getattr(X, "columns", None), reset)
    return table


def _accept_headings(fitted: dict[str, Any], columns: Any, reset: bool) -> bool:
    """`validate_data`'s work, for headings that it would have nothing to say about."""
    headings = np.asarray(columns)
    named = columns.inferred_type == "string" and type(headings[0]) is str and not columns.hasnans
    if not ((named or headings.dtype.kind in "fiu") and columns.is_unique):
        return False
    if reset:
        fitted["n_features_in_"] = len(headings)
        fitted.pop("feature_names_in_", None)
        if named:
            fitted["feature_names_in_"] = headings.copy()
        return True
    if "feature_names_in_" in fitted:
        return named and fitted["feature_names_in_"].tolist() == headings.tolist()
    return not named and fitted.get("n_features_in_") == len(headings)


def _check_numeric_headings(fitted: dict[str, Any], columns: Any, reset: bool) -> None:
    """scikit-learn compares only text headings, but those of spectra are wavelengths."""
    headings = np.asarray(columns)
    if headings.dtype.kind not in "fiu" or np.array_equal(headings, np.arange(len(headings))):
        return
    if reset:
        fitted["_column_numbers"] = headings.astype(float)
    elif (expected := fitted.get("_column_numbers")) is not None:
        # Exports round the axis differently; a tenth of its spacing is still the same column.
        slack = np.abs(np.diff(expected)).min(initial=np.abs(expected).max()) / 10
        if (wrong := np.flatnonzero(~(np.abs(headings - expected) <= slack))).size:
            raise ValueError(
                f"column {wrong[0]} of X is headed {headings[wrong[0]]:g}, but it was "
                f"{expected[wrong[0]]:g} in fit: the columns must be in the same order"
            )


def heading_axis(X: Any) -> np.ndarray | None:
    """The headings of a DataFrame as wavelengths, if they are numbers other than positions."""
    if not hasattr(X, "columns"):
        return None
    try:
        axis = np.asarray(X.columns, float)
    except TypeError, ValueError:
        return None
    return None if np.array_equal(axis, np.arange(len(axis))) else axis


def plain_values(values: Any, name: str) -> Any:
    """Labels or groups with none missing, and with numbers that were held as objects unboxed."""
    array = np.asarray(values)
    if array.dtype.kind not in "Of" or not array.ndim:
        return values
    if array.dtype.kind == "O":
        from pandas import isna

        missing = isna(array)
    else:
        missing = np.isnan(array)
    if missing.any():
        raise ValueError(
            f"{name} contains NaN or a missing value at row {np.argwhere(missing)[0, 0]}"
        )
    boxed = array.dtype.kind == "O" and all(isinstance(value, Real) for value in array.flat)
    return np.array(array.tolist()) if boxed else values


def is_missing(y: Any) -> np.ndarray:
    """Where ``y`` is NaN or None."""
    values = np.asarray(y)
    if values.dtype.kind == "O":
        from pandas import isna

        return np.asarray(isna(values))
    return np.isnan(values) if values.dtype.kind == "f" else np.zeros(values.shape, bool)


def rows_with_targets(y: Any) -> tuple[np.ndarray, Any]:
    """The rows that have a label or any reference value, and ``y`` for those."""
    _require_y(y)
    missing = np.atleast_1d(is_missing(y))
    if not missing.any():
        return np.arange(len(missing)), y
    if (empty := np.flatnonzero(missing.reshape(len(missing), -1).all(axis=0))).size:
        raise TargetError(int(empty[0]), "has no value in any row")
    rows = np.flatnonzero(~missing.reshape(len(missing), -1).all(axis=1))
    values = np.asarray(y)[rows]
    if missing[rows].any():
        return rows, np.where(missing[rows], np.nan, values).astype(float)
    return rows, plain_values(values, "y")


def with_gaps_filled(y: np.ndarray) -> np.ndarray:
    """Each target's median in place of its NaN: for splitting and grouping, never for learning."""
    if y.dtype.kind != "f" or not np.isnan(y).any():
        return y
    return np.where(np.isnan(y), np.ma.filled(np.ma.median(np.ma.masked_invalid(y), 0), 0), y)


def may_hold_classes(y: Any) -> bool:
    """Text, or whole numbers unless there are over 12 and more than a tenth occur only once."""
    values = np.asarray(rows_with_targets(y)[1])
    if values.ndim > 1 and values.size != len(values):
        return False
    if values.dtype.kind not in "fiu":
        return True
    distinct, counts = np.unique(values, return_counts=True)
    scattered = len(distinct) > 12 and np.mean(counts == 1) > 0.1
    return not scattered and bool((distinct == distinct.round()).all())


_GIVE_TARGETS = (
    "give --targets numbers or --targets classes (in Python, targets='numbers' or 'classes')"
)


def holds_classes(y: Any, targets: str = "auto", *, ask: str | bool = True) -> bool:
    """Whether ``y`` holds classes, as ``targets`` says or by its looks.

    Text is classes, and so are two whole numbers, and those that count from 0 or 1. Other whole
    numbers that repeat are an error, or classes for a caller that takes nothing else (no ``ask``).
    Text in ``ask`` is the error's advice.
    """
    if targets not in ("auto", "classes", "numbers"):
        raise ValueError(f"targets must be 'auto', 'classes' or 'numbers', got {targets!r}")
    if targets != "auto":
        return targets == "classes"
    if not may_hold_classes(y):
        return False
    values = np.asarray(rows_with_targets(y)[1])
    if not ask or values.dtype.kind not in "fiu" or not np.isfinite(values).all():
        return True
    distinct = np.unique(values)
    if len(distinct) <= 2 or (distinct[0] in (0, 1) and np.ptp(distinct) == len(distinct) - 1):
        return True
    shown = ", ".join(f"{value:.0f}" for value in distinct[:5]) + " ..." * (len(distinct) > 5)
    raise ValueError(
        f"the target holds {len(distinct)} different whole numbers ({shown}), which could be "
        "measurements or the codes of classes: " + (ask if isinstance(ask, str) else _GIVE_TARGETS)
    )


class Targets(NamedTuple):
    """``y`` as the core takes it. The reading that does not apply is empty."""

    labels: np.ndarray = np.empty(0, np.intp)
    numbers: np.ndarray = np.empty((0, 0))
    classes: np.ndarray = np.empty(0)
    # Whether y's type says measurements, not labels.
    floats: bool = False
    weights: np.ndarray = np.empty(0)
    groups: np.ndarray = np.empty(0, np.intp)

    @property
    def arrays(self) -> tuple[np.ndarray, ...]:
        return self.labels, self.numbers, self.weights, self.groups

    def take(self, rows: np.ndarray) -> Targets:
        """These rows, with the classes that they have."""
        labels, numbers, weights, groups = (a[rows] if len(a) else a for a in self.arrays)
        present, labels = np.unique(labels, return_inverse=True)
        return Targets(labels, numbers, self.classes[present], self.floats, weights, groups)


def as_weights(sample_weight: Any, rows: int) -> np.ndarray:
    """A weight for each row, or an empty array for None."""
    if sample_weight is None:
        return np.empty(0)
    weights = np.asarray(sample_weight)
    if weights.dtype.kind == "O":
        weights = np.asarray(plain_values(weights, "sample_weight"))
    if weights.dtype.kind not in "fiub":
        raise ValueError(f"sample_weight must hold real numbers, got {weights.dtype}")
    weights = weights.astype(float) if weights.ndim else np.full(rows, weights, float)
    _require_one_a_row(weights, rows, "sample_weight")
    if (bad := np.flatnonzero(~((weights >= 0) & (weights < 1e150)))).size:
        raise ValueError(
            "sample_weight must be finite, not negative and below 1e150, "
            f"but is {weights[bad[0]]} at row {bad[0]}"
        )
    if not weights.any():
        raise ValueError("sample_weight is zero for every row; at least one must be positive")
    return weights


def as_group_numbers(groups: Any, rows: int) -> np.ndarray:
    """A number for each row's group, or an empty array for None."""
    if groups is None:
        return np.empty(0, np.intp)
    labels = np.asarray(plain_values(groups, "groups"))
    _require_one_a_row(labels, rows, "groups")
    return np.unique(labels, return_inverse=True)[1]


def _require_one_a_row(values: np.ndarray, rows: int, name: str) -> None:
    if values.shape != (rows,):
        raise ValueError(
            f"{name} must have one value for each of the {rows} rows, got shape {values.shape}"
        )


def _require_y(y: ArrayLike | None) -> None:
    if y is None:
        raise ValueError("this estimator requires y to be passed, but the target y is None")


def class_targets(y: Any) -> Targets:
    _require_y(y)
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "iubU"):
        y = column_or_1d(plain_values(y, "y"), warn=True)
        assert_all_finite(y, input_name="y")
        try:
            check_classification_targets(y)
        except TypeError as error:
            raise ValueError(f"y mixes kinds of label, or some are missing: {error}") from None
    whole = y.dtype.kind == "i"
    classes, labels = _core.steps.number_classes(y) if whole else np.unique(y, return_inverse=True)
    return Targets(labels=labels, classes=classes.astype(y.dtype, copy=False))


def numeric_targets(y: Any) -> Targets:
    _require_y(y)
    if not (type(y) is np.ndarray and y.ndim in (1, 2) and y.size and y.dtype.kind in "fiu"):
        y = check_array(
            y, dtype=np.float64, ensure_2d=False, ensure_all_finite=False, input_name="y"
        )
    return Targets(numbers=y.reshape(len(y), -1))


def both_targets(y: Any, *, classes: bool = False, numbers: bool = False) -> Targets:
    """The readings that are asked for, and any other that ``y`` allows."""
    _require_y(y)
    values = np.asarray(plain_values(y, "y"))
    floats = values.dtype.kind == "f"
    targets = Targets(floats=floats)
    if numbers or values.dtype.kind in "fiub":
        targets = targets._replace(numbers=numeric_targets(y).numbers)
    if classes or (not floats and values.size == len(values)):
        found = class_targets(y if classes else values.ravel())
        targets = targets._replace(labels=found.labels, classes=found.classes)
    return targets
