"""Finding reference values that disagree with their rows, before anything is tuned."""

from typing import Any, NamedTuple

import numpy as np

from ..enose import Flatten
from ..spectra import Standardize
from ..validation import make_folds
from ._pls_folds import pls_by_components, tested_rows
from ._problem import TuningProblem

_FEWEST_ROWS = 20
_COMPONENTS = (1, 3, 8, 16)
# Residuals, in robust standard deviations of the residuals.
_MILD, _GROSS = 5, 8
# A tail thins out gradually. A mistake stands this many times beyond what is left of it.
_GAP = 3
# More than this share of the rows is a part of the data, not a mistake.
_MOST_GROSS = 0.1


class Screening(NamedTuple):
    """Each is shaped like the targets."""

    expected: np.ndarray
    outlying: np.ndarray
    gross: np.ndarray


def screen(problem: TuningProblem) -> Screening:
    """Judge each value by a PLS model that did not see its group. NaN is not judged."""
    X = Flatten(16).fit_transform(problem.X) if problem.is_series else problem.X
    # Bounded, so that one wild reading does not become a component.
    table = np.clip(np.asarray(Standardize().fit_transform(X)), -10, 10)
    shape = problem.y.shape
    found = Screening(np.full(shape, np.nan), np.zeros(shape, bool), np.zeros(shape, bool))
    for k, values in enumerate(problem.y.T):
        if (codes := _codes_for_missing(values)).any():
            found.expected[codes, k] = np.nanmedian(values[~codes])
            found.outlying[codes, k] = found.gross[codes, k] = True
        rows = np.flatnonzero(~np.isnan(values) & ~codes)
        groups = None if problem.groups is None else problem.groups[rows]
        splittable = groups is None or len(np.unique(groups)) > 1
        if len(rows) >= _FEWEST_ROWS and splittable and _spread(values[rows]) > 0:
            for whole, part in zip(found, _judge(table[rows], values[rows], groups), strict=True):
                whole[rows, k] = part
    return found


def _codes_for_missing(values: np.ndarray) -> np.ndarray:
    """Such as -999, where nothing else is negative. They may be too many to stand out."""
    codes = np.isin(values, (-99, -999, -9999, -99999))
    return codes & (values >= 0).any() & ~(values[~codes] < 0).any()


def _judge(table: np.ndarray, y: np.ndarray, groups: Any) -> Screening:
    folds = make_folds(y, False, groups, 5, 0)
    expected = _held_out(table, y, folds)
    errors = np.abs(y - expected)
    scores = _in_deviations(errors)
    positive = np.quantile(y, _MOST_GROSS) >= 0
    if positive:
        # The errors of a skewed quantity grow with it, so a high value must be odd as a ratio too.
        logs = np.log(np.maximum(y, 0) + np.quantile(y[y > 0], _MOST_GROSS))
        as_ratios = _in_deviations(np.abs(logs - _held_out(table, logs, folds)))
        scores = np.where(y > expected, np.minimum(scores, as_ratios), scores)

    harmful = np.abs(y - np.median(y)) > 3 * _spread(y)
    suspect = _beyond_gap(_in_deviations(errors)) & (scores > _GROSS) & harmful
    # Where most values are one number, such as the 0 of blanks, any other would stand out.
    suspect &= np.mean(y == np.median(y)) <= 0.5
    possible = ~(positive & (y < 0))
    excused = _leading(y, expected, suspect) | _leading(-y, -expected, suspect)
    return Screening(expected, scores > _MILD, suspect & ~(excused & possible))


def _leading(y: np.ndarray, expected: np.ndarray, suspect: np.ndarray) -> np.ndarray:
    """High values of rows that are themselves extreme, which no straight line would reach."""
    ordinary = y[~suspect]
    long_tail = ordinary.max() - np.median(ordinary) > 4 * _spread(ordinary)
    return (y > expected) & (expected > np.quantile(expected[~suspect], 0.8 if long_tail else 0.99))


def _held_out(table: np.ndarray, y: np.ndarray, folds: list) -> np.ndarray:
    """Predictions from bounded targets, with the number of components that suits most rows."""
    bounded = np.clip(y, *(np.median(y) + np.array([-3, 3]) * _spread(y)))
    rows, most = tested_rows(folds), min(_COMPONENTS[-1], table.shape[1])
    outputs = pls_by_components(table[rows], bounded[rows, None], folds, most)[..., 0]
    predictions = outputs[np.argsort(rows)].T[np.minimum(_COMPONENTS, most) - 1]
    return predictions[np.abs(predictions - bounded).mean(axis=1).argmin()]


def _spread(values: np.ndarray) -> float:
    """The standard deviation that the middle 80% suggest."""
    return np.ptp(np.quantile(values, [_MOST_GROSS, 1 - _MOST_GROSS])) / 2.563


def _in_deviations(errors: np.ndarray) -> np.ndarray:
    deviation = np.quantile(errors, 0.75) / 1.15
    return errors / deviation if deviation > 0 else np.zeros(len(errors))


def _beyond_gap(errors: np.ndarray) -> np.ndarray:
    largest = np.sort(errors)[::-1][: int(_MOST_GROSS * len(errors)) + 1]
    # The longer the tail below a gap, the wider the gaps that chance leaves in it.
    gaps = np.flatnonzero(largest[:-1] > np.maximum(_GAP, largest[1:]) * largest[1:])
    return errors >= (largest[gaps[-1]] if gaps.size else np.inf)
