"""Scores candidates of any estimator through scikit-learn's own cross-validation."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.metrics import check_scoring
from sklearn.model_selection import cross_val_score
from sklearn.utils.parallel import Parallel, delayed

from .._core import search as core


def generic_scorer(
    estimator: BaseEstimator,
    candidates: Callable[[list[list[float]]], Iterable[tuple[BaseEstimator, Any]]],
    y: Any,
    splits: list,
    scoring: Any,
    fit_params: dict[str, Any],
    n_jobs: int | None,
    raises: bool,
) -> core.PythonScorer:
    """``candidates`` gives the estimator and the X that each point stands for."""
    scorer = check_scoring(estimator, scoring)
    options = {"cv": splits, "scoring": scorer, "params": fit_params, "error_score": "raise"}

    def score(points: list[list[float]]) -> list[tuple[list[float], str]]:
        return Parallel(n_jobs)(delayed(_score)(*c, y, options, raises) for c in candidates(points))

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
