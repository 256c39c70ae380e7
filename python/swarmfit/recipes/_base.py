"""What the recipes share."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, is_classifier
from sklearn.utils import ClassifierTags, RegressorTags, Tags

from .._progress import progress_bar
from .._series import is_series
from .._threads import inherited_n_jobs
from ..models import KELMClassifier, KELMRegressor
from ..search import Delegator, SwarmSearchCV, group_arguments
from ._problem import TuningProblem


class Recipe(Delegator):
    """An estimator that chooses and tunes its own model in ``fit``.

    Parameters
    ----------
    method, population, max_evals, random_state, n_jobs, progress
        As in `SwarmSearchCV`.
    cv : int
        How many shuffled, stratified folds.
    targets : "auto", "classes" or "numbers"
        "auto" takes text, and whole numbers that repeat, as classes.
    group_copies : bool
        Keep exact copies of a row in one fold, and without ``groups``, a table's replicate scans.

    Attributes
    ----------
    best_estimator_ : estimator
        The chosen model, fitted on all the rows.
    best_params_ : dict
    best_score_ : float
        The cross-validated score that chose it, and so an optimistic one.
    rmsecv_ : ndarray of shape (n_targets,)
        For numbers only, and optimistic too.
    residuals_ : ndarray of shape (n_samples, n_targets)
        For numbers only: each value less its prediction from the folds without its group. NaN
        where there is none.
    """

    _stores: ClassVar = {"rmsecv": "rmsecv_", "residuals": "residuals_"}
    __metadata_request__fit: ClassVar = {"groups": True}
    _takes: ClassVar[tuple[str, ...]] = ("table",)
    method: str
    population: int | None
    max_evals: int | None
    targets: str
    group_copies: bool = True
    random_state: Any

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Tune and fit. Rows that share a value of ``groups`` stay on one side of every split."""
        self._forget()
        self._require_kind("series" if is_series(X) else "table")
        problem = TuningProblem.of(X, y, groups, self.targets)
        if self.group_copies:
            problem = problem.with_repeats_grouped()
        with inherited_n_jobs(self.n_jobs):
            model = self._choose(problem)
            self.best_estimator_ = model.fit(X, y, **group_arguments(model, problem.groups))
        return self

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy for classes, or the R² for numbers."""
        # The chosen model is ours, so its steps have made no requests for metadata.
        with config_context(enable_metadata_routing=False):
            return self._ask("score", X, y, sample_weight=sample_weight)

    def _require_kind(self, kind: str) -> None:
        if kind == "series" and kind not in self._takes:
            raise ValueError(
                "this recipe takes a table, but X holds recordings; use the recipe 'auto' or "
                "'abc-rnn', or make a table with Flatten or ResponseFeatures"
            )
        if kind not in self._takes:
            raise ValueError(
                "this recipe takes recordings of shape (recordings, time, sensors), which X does "
                "not have; for a table, use the recipe 'auto'"
            )

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        """Set the attributes that describe the choice, and return the model, unfitted."""
        raise NotImplementedError

    def _search(
        self, problem: TuningProblem, model: Any, space: dict, **settings: Any
    ) -> SwarmSearchCV:
        defaults = {
            "method": self.method,
            "population": self.population,
            "max_evals": self.max_evals,
            "scoring": problem.scoring,
            # Far above the rounding in a mean accuracy, and far below one row's share of it.
            "loss_weight": 1e-9,
            "random_state": self.random_state,
        }
        return SwarmSearchCV(model, space, refit=False, **defaults | settings)

    def _prototype(self) -> Any:
        return KELMRegressor() if self.targets == "numbers" else KELMClassifier()

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.input_tags.two_d_array = "table" in self._takes
        tags.input_tags.three_d_array = "series" in self._takes
        if is_classifier(self._methods_from()):
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        else:
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
            tags.target_tags.multi_output = True
        return tags


class SingleSearch(Recipe):
    """A recipe that is one search, which it keeps as ``search_``."""

    _stores: ClassVar = {"search": "search_"}
    progress: bool

    def _plan(self, problem: TuningProblem) -> SwarmSearchCV:
        raise NotImplementedError

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        self.search_ = search = self._plan(problem).set_params(progress=self.progress)
        model = search.fit(problem.X, problem.y, problem.groups).best_candidate()
        if not problem.classifies:
            outputs = problem.held_out_outputs(model, search.cv)
            self.residuals_ = problem.residuals(outputs, search.cv)
            self.rmsecv_ = np.sqrt((self.residuals_**2).mean(axis=0))
        return model

    @property
    def best_params_(self) -> dict[str, Any]:
        return self.search_.best_params_

    @property
    def best_score_(self) -> float:
        return self.search_.best_score_

    @property
    def cv_results_(self) -> dict[str, Any]:
        return self.search_.cv_results_


def shown(work: Sequence, progress: bool, title: str = "Tuning pipelines") -> Iterator:
    with progress_bar(title, progress) as update:
        for done, item in enumerate(work):
            if update:
                update(done / len(work), "")
            yield item
