"""What the recipes share."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_consistent_length

from .._input import as_table, class_targets
from ..search._delegate import Delegator
from ..search.swarm_search import SwarmSearchCV


class Recipe(Delegator):
    """Builds a `SwarmSearchCV` that suits the data, runs it, and answers through the winner."""

    method: str
    population: int | None
    max_evals: int | None
    random_state: Any
    progress: bool

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Tune and fit. Rows that share a value of ``groups`` stay on one side of every split."""
        table = as_table(X)
        labels = class_targets(y).labels
        check_consistent_length(table, labels, groups)
        self.search_ = self._plan(table, labels, groups)
        self.best_estimator_ = self.search_.fit(X, y).best_estimator_
        return self

    @property
    def best_params_(self) -> dict[str, Any]:
        return self.search_.best_params_

    @property
    def best_score_(self) -> float:
        return self.search_.best_score_

    @property
    def cv_results_(self) -> dict[str, Any]:
        return self.search_.cv_results_

    def _plan(self, X: np.ndarray, y: np.ndarray, groups: Any) -> SwarmSearchCV:
        raise NotImplementedError

    def _search(self, estimator: BaseEstimator, space: dict, **settings: Any) -> SwarmSearchCV:
        return SwarmSearchCV(
            estimator,
            space,
            method=self.method,
            population=self.population,
            max_evals=self.max_evals,
            tie_break=True,
            random_state=self.random_state,
            n_jobs=self.n_jobs,
            progress=self.progress,
            **settings,
        )
