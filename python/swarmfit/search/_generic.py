"""Scores candidates of any estimator through scikit-learn's own cross-validation."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import check_scoring
from sklearn.model_selection import cross_val_score
from sklearn.utils.parallel import Parallel, delayed

from .._core import search as core
from ._space import ParameterSpace, configured


def generic_scorer(
    space: ParameterSpace,
    X: Any,
    y: Any,
    splits: list,
    scoring: Any,
    fit_params: dict[str, Any],
    n_jobs: int | None,
    raises: bool,
) -> core.PythonScorer:
    scorer = check_scoring(space.estimator, scoring)
    options = {"cv": splits, "scoring": scorer, "params": fit_params, "error_score": "raise"}

    def score(points: list[list[float]]) -> list[tuple[list[float], str]]:
        candidates = (configured(space.estimator, each) for each in space.parameters(points))
        return Parallel(n_jobs)(delayed(_score)(c, X, y, options, raises) for c in candidates)

    return core.PythonScorer(score)


def _score(
    candidate: BaseEstimator, X: Any, y: Any, options: dict[str, Any], raises: bool
) -> tuple[list[float], str]:
    try:
        return cross_val_score(candidate, X, y, **options).tolist(), ""
    except Exception as error:
        if raises:
            raise
        return [np.nan] * len(options["cv"]), f"{type(error).__name__}: {error}"
