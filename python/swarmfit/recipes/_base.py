"""What the recipes share."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags, Tags, check_consistent_length
from sklearn.utils.metaestimators import available_if

from .._core import steps
from .._input import holds_classes, is_missing, rows_with_targets
from .._learner import learned_array
from .._names import TargetError
from .._progress import counted, counting
from .._series import is_series
from .._threads import inherited_n_jobs
from ..models import BlendRegressor, KELMClassifier, KELMRegressor, member_outputs
from ..search import Delegator, SwarmSearchCV, group_arguments
from ..validation import Grouping, arrays_of, is_dataset, settle_groups
from ._problem import TuningProblem
from ._screening import screen
from ._size import reduce_kernels, require_memory
from ._weights import calibrated_temperature


class OutlierWarning(UserWarning):
    """A recipe did not learn a reference value that is grossly wrong."""


def _gives_probabilities(recipe: Recipe) -> bool:
    if "best_estimator_" not in vars(recipe):
        return is_classifier(recipe._prototype())
    return "temperature_" in vars(recipe) or hasattr(recipe.best_estimator_, "predict_proba")


class Recipe(Delegator):
    """An estimator that chooses and tunes its own model in ``fit``.

    Other Parameters
    ----------------
    method, population, max_evals, random_state, n_jobs, progress
        As in `SwarmSearchCV`.
    cv : int
        How many shuffled, stratified folds.
    targets : "auto", "classes" or "numbers"
        "auto" takes text, two whole numbers, and those that count from 0 or 1, as classes. For
        other whole numbers that repeat, it is an error.
    keep_outliers : bool
        Learn even the reference values that are grossly wrong.
    group_copies : bool
        Keep exact copies of a row in one fold, and without ``groups``, a table's replicate scans.

    Attributes
    ----------
    best_estimator_ : estimator
        The chosen model, fitted on all the rows.
    best_params_ : dict
    groups_ : Grouping
        Which rows belong together, and why. None once loaded from a model file.
    best_score_ : float
        The cross-validated score that chose it, and so an optimistic one.
    rmsecv_ : ndarray of shape (n_targets,)
        For numbers only, and optimistic too.
    residuals_ : ndarray of shape (n_samples, n_targets)
        For numbers only: each value less its prediction from the folds without its group. NaN
        where there is none.
    held_out_classes_ : ndarray of shape (n_samples,) or None
        For classes only, if the tuning shows it: each row's class as the folds without its group
        predict it, or None where there is none. A model file does not keep it.
    outliers_ : list of dict
        For numbers only: the values far from what their rows suggest, each with its "row" and
        "target" (from 0), the "value", what was "expected", and whether it was "learned".
    """

    _stores: ClassVar = {"outliers": "outliers_", "temperature": "temperature_"}
    _derived: ClassVar = ("groups_", "held_out_classes_")
    __metadata_request__fit: ClassVar = {"groups": True}
    _takes: ClassVar[tuple[str, ...]] = ("table",)
    _takes_numbers: ClassVar[bool] = True
    # Each target that is tuned alone costs a whole search.
    _most_tuned_alone: ClassVar[int] = 1
    best_params_: dict[str, Any]
    groups_: Grouping | None
    rmsecv_ = learned_array("rmsecv")
    residuals_ = learned_array("residuals")
    # `_choose` sets it to `TuningProblem.winners`, which `fit` turns into labels.
    held_out_classes_: np.ndarray | None
    keep_outliers: bool = False
    method: str
    population: int | None
    max_evals: int | None
    targets: str
    group_copies: bool = True
    random_state: Any
    progress: bool

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Tune and fit. Rows that share a value of ``groups`` stay on one side of every split.

        ``X`` may be a `Dataset`, which brings its own target, groups, ids and dates.
        A target that is NaN or None is skipped, and the row's other targets are still learned.
        """
        self._forget()
        data = X
        X, y = arrays_of(data, y)
        self._require_kind("series" if is_series(X) else "table")
        rows, given = rows_with_targets(y)
        check_consistent_length(X, y, groups)
        classes = holds_classes(given, self.targets, ask=self._takes_numbers)
        problem = TuningProblem.of(X, given, groups, classes, rows)
        require_memory(problem)
        source = data.take(rows) if is_dataset(data) else problem.X
        self.groups_ = settle_groups(
            source, problem.y, classes, problem.groups, repeats=self.group_copies
        )
        problem = problem.grouped(self.groups_)
        count = len(np.asarray(y))
        self.held_out_classes_ = None
        with inherited_n_jobs(self.n_jobs):
            if not classes:
                problem = self._screened(problem, rows)
                learned = np.flatnonzero(~np.isnan(problem.y).all(axis=1))
                problem, rows = problem.take(learned), rows[learned]
                given = problem.y if np.asarray(y).ndim > 1 else problem.y[:, 0]
            alone = not classes and (
                1 < problem.y.shape[1] <= self._most_tuned_alone or np.isnan(problem.y).any()
            )
            model = self._choose_for_each(problem) if alone else self._choose(problem)
            if len(rows) < count:
                X = X.iloc[rows] if hasattr(X, "iloc") else problem.X
            reduce_kernels(model, len(rows))
            with counting("Fitting on all the rows", self.progress):
                model.fit(X, given, **group_arguments(model, problem.groups))
            self.best_estimator_, self.state_ = model, vars(self).get("state_", {})
        if not classes:
            self.residuals_ = _among(count, rows, self.residuals_)
        elif self.held_out_classes_ is not None:
            numbers = np.nan_to_num(_among(count, rows, self.held_out_classes_)[:, 0], nan=-1)
            self.held_out_classes_ = np.array([*self.classes_.tolist(), None])[numbers.astype(int)]
        return self

    def _screened(self, problem: TuningProblem, rows: np.ndarray) -> TuningProblem:
        """Set ``outliers_``, and return the problem with NaN for the values not to be learned."""
        expected, outlying, gross = screen(problem)
        dropped = gross & (not self.keep_outliers)
        self.outliers_ = [
            {
                "row": int(rows[i]),
                "target": int(k),
                "value": float(problem.y[i, k]),
                "expected": float(expected[i, k]),
                "learned": not dropped[i, k],
            }
            for i, k in np.argwhere(outlying)
        ]
        if wrong := [each for each in self.outliers_ if not each["learned"]]:
            warnings.warn(
                f"{len(wrong)} grossly wrong reference value(s) are not learned, such as "
                f"{wrong[0]['value']:g} at row {wrong[0]['row']}, where about "
                f"{wrong[0]['expected']:.3g} is expected; see outliers_, or set keep_outliers=True",
                OutlierWarning,
                stacklevel=3,
            )
        return replace(problem, y=np.where(dropped, np.nan, problem.y))

    def _choose_for_each(self, problem: TuningProblem) -> BlendRegressor:
        """Tune each target alone, on the rows that have it."""
        alone: dict[str, Self] = {}
        weights: list[float] = []
        members, columns = [], []
        for k, values in enumerate(problem.y.T):
            rows, name = np.flatnonzero(~np.isnan(values)), f"target {k + 1}"
            if len(rows) < 2:
                raise TargetError(
                    k, f"has only {len(rows)} value(s) to learn; at least 2 are needed"
                )
            alone[name] = each = clone(self)
            model = each._choose(replace(problem, y=values[:, None]).take(rows))
            each.residuals_ = _among(len(values), rows, each.residuals_)
            blend = model if isinstance(model, BlendRegressor) else None
            own = blend.members if blend else [("model", model)]
            members += [(f"{name}, {member}", part) for member, part in own]
            weights += blend.weights.ravel().tolist() if blend else [1.0]
            columns += [k] * len(own)
        self._merge(alone)
        return BlendRegressor(members, weights, columns)

    def _merge(self, alone: dict[str, Self]) -> None:
        """Set the attributes that describe the choice, from those of each target."""
        self.best_params_ = {name: each.best_params_ for name, each in alone.items()}
        self.residuals_ = np.hstack([each.residuals_ for each in alone.values()])
        self.rmsecv_ = np.concatenate([each.rmsecv_ for each in alone.values()])
        self.best_score_ = -float(np.mean(self.rmsecv_**2))

    @available_if(_gives_probabilities)
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return class probabilities, calibrated on the held-out outputs of the tuning folds."""
        if "temperature_" not in vars(self):
            return self._ask("predict_proba", X)
        with inherited_n_jobs(self.n_jobs):
            outputs = member_outputs(self._chosen(), X, self.classes_)
        return steps.softmax(outputs, self.temperature_)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the accuracy for classes, or the R² for numbers. Missing targets are skipped."""
        X, y = arrays_of(X, y)
        if (missing := is_missing(y)).any():
            return self._score_present(X, np.asarray(y), missing, sample_weight)
        # The chosen model is ours, so its steps have made no requests for metadata.
        with config_context(enable_metadata_routing=False):
            return self._ask("score", X, y, sample_weight=sample_weight)

    def _score_present(self, X: Any, y: np.ndarray, missing: np.ndarray, weights: Any) -> float:
        if missing.all():
            raise ValueError("y has no value in any row")
        metric = accuracy_score if is_classifier(self) else r2_score
        columns = (np.reshape(each, (len(y), -1)).T for each in (y, self.predict(X), ~missing))
        scores = [
            metric(
                true[given].tolist(),
                predicted[given].tolist(),
                sample_weight=None if weights is None else np.asarray(weights)[given],
            )
            for true, predicted, given in zip(*columns, strict=True)
            if given.any()
        ]
        return float(np.mean(scores))

    def _loaded(self) -> None:
        super()._loaded()
        if hasattr(self, "best_estimator_"):
            self.groups_ = self.held_out_classes_ = None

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
    # A larger set is tuned on a sample of this size.
    _most_tuning_rows: ClassVar[int | None] = None

    def _plan(self, problem: TuningProblem) -> SwarmSearchCV:
        raise NotImplementedError

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        count = len(problem.y)
        rows = problem.sample(self._most_tuning_rows or count, self.random_state)
        problem = problem.take(rows)
        self.search_ = search = self._plan(problem).set_params(progress=self.progress)
        model = search.fit(problem.X, problem.y, problem.groups).best_candidate()
        self._describe_search()
        if not problem.classifies:
            outputs = problem.held_out_outputs(model, search.cv)
            residuals = problem.residuals(outputs, search.cv)
            self.residuals_ = _among(count, rows, residuals)
            self.rmsecv_ = np.sqrt(np.nanmean(residuals**2, axis=0))
        else:
            outputs = problem.held_out_outputs(model, search.cv)
            truth = problem.held_out_targets(search.cv)
            self.temperature_ = calibrated_temperature(outputs, truth, len(truth))
            self.held_out_classes_ = _among(count, rows, problem.winners(outputs, search.cv))
        return model

    def _describe_search(self) -> None:
        self.best_params_, self.best_score_ = self.search_.best_params_, self.search_.best_score_

    def _loaded(self) -> None:
        super()._loaded()
        if "search_" in vars(self):
            self._describe_search()

    @property
    def cv_results_(self) -> dict[str, Any]:
        return self.search_.cv_results_


def by_target(tables: dict[str, dict]) -> dict:
    return {f"{target}, {key}": own[key] for target, own in tables.items() for key in own}


def _among(count: int, rows: np.ndarray, values: np.ndarray) -> np.ndarray:
    """``count`` rows of NaN, with ``values`` in ``rows``."""
    whole = np.full((count, values.shape[1]), np.nan)
    whole[rows] = values
    return whole


def shown(work: Sequence, progress: bool) -> Iterator:
    with counting("Tuning pipelines", progress):
        yield from counted(work)
