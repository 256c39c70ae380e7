"""A search's record in the shape of GridSearchCV's ``cv_results_``."""

from typing import Any

import numpy as np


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


def _column(name: str, parameters: list[dict]) -> np.ma.MaskedArray:
    values = [candidate.get(name, 0) for candidate in parameters]
    numeric = all(isinstance(value, int | float | np.number) for value in values)
    data = np.array(values) if numeric else np.fromiter(values, object)
    return np.ma.MaskedArray(data, [name not in candidate for candidate in parameters])
