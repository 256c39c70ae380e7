"""A search's record in the shape of GridSearchCV's ``cv_results_``, and its failures."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import FitFailedWarning

from .._core.search import Trials


def cv_results(names: list[str], parameters: list[dict], scores: np.ndarray) -> dict[str, Any]:
    means = scores.mean(axis=1)
    costs = np.where(np.isnan(means), np.inf, -means)
    return {
        **{f"param_{name}": _column(name, parameters) for name in names},
        "params": parameters,
        **{f"split{k}_test_score": column for k, column in enumerate(scores.T)},
        "mean_test_score": means,
        "std_test_score": scores.std(axis=1),
        "rank_test_score": np.searchsorted(np.sort(costs), costs).astype(np.int32) + 1,
    }


def report_failures(trials: Trials, raises: bool) -> None:
    errors = trials.errors
    messages = [error for error in errors if error]
    if np.isnan(trials.values).all():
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
