"""A search's record in the shape of GridSearchCV's ``cv_results_``, and its failures."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import FitFailedWarning

from .._core.search import Trials


def cv_results(
    names: list[str], parameters: list[dict], scores: dict[str, np.ndarray]
) -> dict[str, Any]:
    """``scores`` has, for each scorer, a row a candidate and a column a fold."""
    results: dict[str, Any] = {f"param_{name}": _column(name, parameters) for name in names}
    results["params"] = parameters
    for scorer, own in scores.items():
        results |= _score_columns(scorer, own)
    return results


def fold_scores(trials: Trials, scorers: int) -> np.ndarray:
    """Of shape (candidates, folds, scorers)."""
    first = np.array(trials.scores)[..., np.newaxis]
    if scorers == 1:
        return first
    return np.dstack([first, np.reshape(trials.other_scores, (*first.shape[:2], -1))])


def _score_columns(scorer: str, scores: np.ndarray) -> dict[str, Any]:
    means = scores.mean(axis=1)
    costs = np.where(np.isnan(means), np.inf, -means)
    return {
        **{f"split{k}_test_{scorer}": column for k, column in enumerate(scores.T)},
        f"mean_test_{scorer}": means,
        f"std_test_{scorer}": scores.std(axis=1),
        f"rank_test_{scorer}": np.searchsorted(np.sort(costs), costs).astype(np.int32) + 1,
    }


def report_failures(searches: list[Trials], raises: bool) -> None:
    errors = [error for trials in searches for error in trials.errors]
    messages = [error for error in errors if error]
    if all(np.isnan(trials.values).all() for trials in searches):
        cause = messages[0] if messages else "each score was NaN or its factorisation failed"
        raise ValueError(f"all {len(errors)} candidates failed: {cause}")
    if messages and raises:
        raise ValueError(messages[0])
    if messages:
        warnings.warn(
            f"{len(messages)} of {len(errors)} candidates failed and scored NaN: {messages[0]}",
            FitFailedWarning,
            stacklevel=3,
        )


def _column(name: str, parameters: list[dict]) -> np.ma.MaskedArray:
    values = [candidate.get(name, 0) for candidate in parameters]
    numeric = all(isinstance(value, int | float | np.number) for value in values)
    data = np.array(values) if numeric else np.fromiter(values, object)
    return np.ma.MaskedArray(data, [name not in candidate for candidate in parameters])
