"""Scores of predictions, with confidence intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import betaincinv, chdtri
from sklearn.utils.multiclass import unique_labels

_TAIL = 0.025
_RESAMPLES = 1000
# More groups are pooled into this many, which bounds the bootstrap's cost.
_MOST_BATCHES = 500


@dataclass(frozen=True)
class ClassificationScores:
    """Plain Python values, ready for JSON.

    Attributes
    ----------
    accuracy : float
    accuracy_interval : list of float
        The ends of a 95% Clopper-Pearson interval.
    precision, recall, f1 : float
        Unweighted means over ``classes``. An undefined value, such as the precision of a class
        that is never predicted, counts as 0.
    classes : list
        The labels that occur or are predicted, sorted.
    confusion_matrix : list of list of int
        Row ``i``, column ``j`` counts samples of ``classes[i]`` predicted as ``classes[j]``.
    """

    accuracy: float
    accuracy_interval: list[float]
    precision: float
    recall: float
    f1: float
    classes: list
    confusion_matrix: list[list[int]]


def classification_scores(
    y_true: ArrayLike, y_predicted: ArrayLike, groups: ArrayLike | None = None
) -> ClassificationScores:
    """Compare predicted labels with the true ones.

    Rows of one group may all be right or wrong together, so the interval counts them as one.

    Examples
    --------
    >>> scores = classification_scores(["a", "a", "b", "b"], ["a", "b", "b", "b"])
    >>> scores.accuracy, scores.confusion_matrix
    (0.75, [[1, 1], [0, 2]])
    """
    classes, codes = np.unique(_paired_labels(y_true, y_predicted), return_inverse=True)
    (true, predicted), count = codes.reshape(2, -1), len(classes)
    # scikit-learn's metrics spend longer on their arguments than a small model takes to fit.
    matrix = np.bincount(true * count + predicted, minlength=count**2).reshape(count, count)
    hits, actual, called = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    shares = hits / np.maximum([called, actual, (actual + called) / 2], 0.5)
    precision, recall, f1 = (shares.sum(axis=1) / count).tolist()
    accuracy = int(hits.sum()) / len(true)
    return ClassificationScores(
        accuracy,
        _share_interval(accuracy, _independent_rows(len(true), groups)),
        precision,
        recall,
        f1,
        classes.tolist(),
        matrix.tolist(),
    )


def _paired_labels(y_true: ArrayLike, y_predicted: ArrayLike) -> np.ndarray:
    """The true labels, followed by the predicted ones."""
    pair = np.asarray(y_true), np.asarray(y_predicted)
    true, predicted = (each[:, 0] if each.shape[1:] == (1,) else each for each in pair)
    if true.ndim != 1 or true.shape != predicted.shape or not true.size:
        raise ValueError(f"cannot score labels of shape {predicted.shape} on {true.shape}")
    if true.dtype.kind + predicted.dtype.kind not in ("ii", "uu", "bb", "UU"):
        # It refuses measurements, missing values, and text mixed with numbers.
        unique_labels(true, predicted)
    return np.concatenate([true, predicted])


@dataclass(frozen=True)
class RegressionScores:
    """Plain Python values: one of each for a 1-D target, or a list with one for each column.

    Attributes
    ----------
    rmsep : float
        The root mean squared error of prediction.
    rmsep_interval : list of float
        The ends of a 95% studentised bootstrap interval, which follows heavy tails. It is never
        narrower than the chi-squared interval of normal errors.
    r2 : float
        One minus the squared error over the variance of the true values; NaN if they are equal.
    bias : float
        The mean of predicted minus true.
    rpd : float
        The true values' sample standard deviation over ``rmsep``.
    sep : float
        The standard error of prediction: the errors' sample standard deviation, free of the bias.
    slope : float
        Of the true values regressed on the predicted ones; 1 if the predictions need no stretching.
    """

    rmsep: Any
    rmsep_interval: list
    r2: Any
    bias: Any
    rpd: Any
    sep: Any
    slope: Any


def regression_scores(
    y_true: ArrayLike, y_predicted: ArrayLike, groups: ArrayLike | None = None
) -> RegressionScores:
    """Compare predicted values with the true ones.

    Rows of one group may share their error, so the interval counts them as one. A true value
    that is NaN is skipped.

    Examples
    --------
    >>> scores = regression_scores([1, 3, 5], [1.5, 3.5, 5.5])
    >>> scores.rmsep, scores.bias, scores.rpd
    (0.5, 0.5, 4.0)
    """
    true, predicted = np.asarray(y_true, float), np.asarray(y_predicted, float)
    if true.shape != predicted.shape or not true.size:
        raise ValueError(f"cannot score predictions of shape {predicted.shape} on {true.shape}")
    units = np.arange(len(true)) if groups is None else _checked_groups(len(true), groups)
    columns = zip(true.reshape(len(true), -1).T, predicted.reshape(len(true), -1).T, strict=True)
    scores = [target_scores(*pair, units) for pair in columns]
    return RegressionScores(
        *(scores[0] if true.ndim == 1 else map(list, zip(*scores, strict=True)))
    )


def target_scores(true: np.ndarray, predicted: np.ndarray, units: np.ndarray | None) -> tuple:
    """The fields of `RegressionScores` for one target. Without ``units``, the interval is NaN."""
    if not (given := ~np.isnan(true)).any():
        return np.nan, [np.nan, np.nan], *[np.nan] * 5
    true, predicted = true[given], predicted[given]
    errors = predicted - true
    rmsep = np.sqrt(np.mean(errors**2))
    variance = true.var() if np.ptp(true) > 0 else np.float64(np.nan)
    with np.errstate(divide="ignore"):
        rpd = np.sqrt(variance * len(true) / (len(true) - 1)) / rmsep
    squares = (errors / (rmsep or 1)) ** 2
    ratios = [np.nan, np.nan] if units is None else _mean_square_interval(squares, units[given])
    interval = (rmsep * np.sqrt(ratios)).tolist()
    sep = errors.std(ddof=1) if len(errors) > 1 else np.nan
    slope = np.divide(*np.cov(true, predicted)[1]) if np.ptp(predicted) > 0 else np.nan
    rest = 1 - rmsep**2 / variance, errors.mean(), rpd, sep, slope
    return float(rmsep), interval, *map(float, rest)


def _mean_square_interval(squares: np.ndarray, units: np.ndarray) -> np.ndarray:
    """For squared errors whose mean is 1. Whole groups are resampled."""
    freedom = _independent_rows(len(squares), units)
    low, high = freedom / chdtri(freedom, [_TAIL, 1 - _TAIL])
    batches = np.unique(units, return_inverse=True)[1] % _MOST_BATCHES
    sums, sizes = np.bincount(batches, squares), np.bincount(batches)
    # Resamples of fewer are too often one group repeated.
    if len(sums) < 8:
        return np.array([low, high])
    drawn = np.random.default_rng(0).integers(len(sums), size=(_RESAMPLES, len(sums)))
    means, spreads = _mean_and_error(sums[drawn], sizes[drawn])
    if (varied := spreads > 1e-9).any():
        pivots = np.quantile((means[varied] - 1) / spreads[varied], [1 - _TAIL, _TAIL])
        ends = 1 - pivots * _mean_and_error(sums, sizes)[1]
        low, high = min(low, max(ends[0], 0)), max(high, ends[1])
    return np.array([low, high])


def _mean_and_error(sums: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean over the rows of all groups along the last axis, and its standard error."""
    rows = sizes.sum(axis=-1)
    mean = sums.sum(axis=-1) / rows
    return mean, np.linalg.norm(sums - mean[..., None] * sizes, axis=-1) / rows


def _independent_rows(rows: int, groups: ArrayLike | None) -> float:
    """Kish's effective size: the number of groups, or fewer where their sizes differ."""
    if groups is None:
        return rows
    return rows**2 / (np.unique(_checked_groups(rows, groups), return_counts=True)[1] ** 2).sum()


def _checked_groups(rows: int, groups: ArrayLike) -> np.ndarray:
    if np.shape(groups) != (rows,):
        raise ValueError(f"groups has shape {np.shape(groups)}, but y has {rows} rows")
    return np.asarray(groups)


def _share_interval(share: float, trials: float) -> list[float]:
    right, wrong = share * trials, (1 - share) * trials
    return [
        float(betaincinv(right, wrong + 1, _TAIL)) if right else 0.0,
        float(betaincinv(right + 1, wrong, 1 - _TAIL)) if wrong else 1.0,
    ]
