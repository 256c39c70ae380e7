"""`SwarmSearchCV`."""

import time
from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, is_classifier
from sklearn.metrics import check_scoring
from sklearn.utils import Tags, assert_all_finite, get_tags, indexable

from .._arguments import real_number
from .._blas import single_threaded_blas
from .._core import search as core
from .._input import plain_values
from .._threads import inherited_n_jobs
from ..optimize import USUAL_BATCH, minimizer
from ..validation import make_folds, splits_of
from ._delegate import Delegator
from ._generic import generic_scorer
from ._native import native_scorer
from ._results import cv_results, report_failures
from ._space import ParameterSpace, configured

_DEFAULT_EVALUATIONS = 300
# Threads share a batch of candidates. Its size ignores n_jobs, which must not change the result.
_minimize = minimizer(USUAL_BATCH)


class SwarmSearchCV(MetaEstimatorMixin, Delegator):
    """Tune an estimator by cross-validation with a swarm, in the manner of ``GridSearchCV``.

    swarmfit's estimators, and Pipelines of them, are searched wholly in the core. Any other
    estimator or scorer works too, through ``clone`` and ``fit``. After Ctrl-C, ``best_params_``,
    ``best_score_`` and ``cv_results_`` hold the search so far.

    Parameters
    ----------
    estimator : estimator
    space : dict
        Parameter names to `Real`, `Integer`, `Choice` or a list. A Choice may pick a Pipeline's
        step; that step's own parameters then apply to the items that have them.
    method : str or class
        Any method of `minimize`. "grid" tries every point of a discrete space.
    population : int, optional
        As in `minimize`. "auto" fills batches of 8 candidates unless this says otherwise.
    max_evals : int, optional
        Proposals, repeats included. The default is 300, or the whole grid.
    cv : int, splitter or iterable of splits
        As in scikit-learn, but an int keeps ``groups`` whole. All candidates share the splits.
    scoring : str or callable, optional
        One scikit-learn scorer; by default the estimator's ``score``.
    caps : dict, optional
        ``{"a": "b"}`` lowers parameter ``a`` to the largest of its values that is at most
        ``b``, or to its lowest if there is none.
    loss_weight : float
        Compare classifiers by their score less this much of a smooth held-out loss that runs from
        0 to 1. A tiny weight only breaks ties. The generic route has no such loss and ignores it.
    refit : bool or callable
        Fit the best candidate on all rows. A callable picks its index from ``cv_results_``.
    error_score : nan or "raise"
        A candidate whose fit fails scores NaN and ranks last, or ends the search.
    options : dict, optional
        Settings of the method, as in `minimize`.
    max_time : float, optional
        Seconds after which no further batch of candidates starts.
    random_state : int, Generator, RandomState or None
    n_jobs : int or None
        Threads of the core. On the generic route it is joblib's, where None is one process.
    progress : bool
        Show a bar on a terminal.

    Attributes
    ----------
    best_params_, best_score_, best_index_, best_estimator_, n_splits_, scorer_, refit_time_
        As in ``GridSearchCV``. ``best_score_`` chose the winner, so it flatters it: report a
        score from other rows.
    cv_results_ : dict
        One entry for each distinct candidate, in the order of first proposal.
    history_ : ndarray
        The best mean score so far, less any weighted loss, after each iteration.
    history_n_evals_ : ndarray
        The proposals made by each entry of ``history_``.
    n_evals_ : int
        Proposals made, repeats included.
    native_ : bool
        Whether the core did the cross-validation.

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.datasets import load_iris
    >>> space = {"C": sf.Real(1, 1e4, log=True), "gamma": sf.Real(1e-3, 10, log=True)}
    >>> search = sf.SwarmSearchCV(sf.KELMClassifier(), space, random_state=0)
    >>> search.fit(*load_iris(return_X_y=True)).best_score_ > 0.95
    True
    """

    _stores: ClassVar = {
        name: f"{name}_"
        for name in (
            *("n_splits", "native", "history", "history_n_evals", "n_evals"),
            *("cv_results", "best_index", "refit_time"),
        )
    }
    _derived = ("scorer_",)

    def __init__(
        self,
        estimator: BaseEstimator,
        space: Mapping[str, Any],
        *,
        method: Any = "pso",
        population: int | None = None,
        max_evals: int | None = None,
        cv: Any = 5,
        scoring: str | Callable | None = None,
        caps: Mapping[str, str] | None = None,
        loss_weight: float = 0.0,
        refit: bool | Callable = True,
        error_score: float | str = np.nan,
        options: dict[str, Any] | None = None,
        max_time: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.estimator = estimator
        self.space = space
        self.method = method
        self.population = population
        self.max_evals = max_evals
        self.cv = cv
        self.scoring = scoring
        self.caps = caps
        self.loss_weight = loss_weight
        self.refit = refit
        self.error_score = error_score
        self.options = options
        self.max_time = max_time
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: Any = None, groups: Any = None, **fit_params: Any) -> Self:
        """Search, and refit the best. ``groups`` goes to the splitter, the rest to ``fit``."""
        self._forget()
        self._check_parameters()
        space = ParameterSpace(self.estimator, self.space)
        X, y, groups = indexable(X, y, groups)
        splits = self._splits(X, y, groups)
        self.n_splits_ = len(splits)
        self.scorer_ = check_scoring(self.estimator, self.scoring)

        def candidates(points: list[list[float]]) -> Any:
            return ((configured(self.estimator, each), X) for each in space.parameters(points))

        loss_weight = real_number("loss_weight", self.loss_weight, least=0)
        raises = self.error_score == "raise"
        native = None if fit_params else native_scorer(space, y, splits, self.scoring, loss_weight)
        self.native_ = native is not None
        scorer = (
            native(X)
            if native
            else generic_scorer(
                self.estimator, candidates, y, splits, self.scoring, fit_params, self.n_jobs, raises
            )
        )
        trials = core.Trials(scorer, space.native_caps(self.caps))
        try:
            self._search(trials, space)
        finally:
            self._record(trials, space)
        report_failures(trials, raises)

        if self.refit:
            start = time.perf_counter()
            with inherited_n_jobs(self.n_jobs):
                self.best_estimator_ = self.best_candidate().fit(X, y, **fit_params)
            self.refit_time_ = time.perf_counter() - start
        return self

    def best_candidate(self) -> BaseEstimator:
        """Return an unfitted copy of the estimator, set to ``best_params_``."""
        return configured(self.estimator, self.best_params_)

    def score(self, X: Any, y: Any = None) -> float:
        """Score ``best_estimator_`` by the search's own scorer."""
        chosen = self._chosen()
        with inherited_n_jobs(self.n_jobs):
            return self.scorer_(chosen, X, y)

    def _loaded(self) -> None:
        if "n_splits_" in vars(self):
            self.scorer_ = check_scoring(self.estimator, self.scoring)

    def _check_parameters(self) -> None:
        if not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator must have a fit method, got {self.estimator!r}")
        if not (self.scoring is None or isinstance(self.scoring, str) or callable(self.scoring)):
            raise ValueError(f"scoring must be one name or callable, got {self.scoring!r}")
        if str(self.error_score) not in ("raise", "nan"):
            raise ValueError(f"error_score must be nan or 'raise', got {self.error_score!r}")

    def _splits(self, X: Any, y: Any, groups: Any) -> list[tuple[np.ndarray, np.ndarray]]:
        classifies = is_classifier(self.estimator)
        if classifies and y is not None:
            y = plain_values(y, "y")
            assert_all_finite(np.asarray(y), input_name="y")
        # scikit-learn's default folds ignore groups, which would let replicates leak.
        if groups is not None and (self.cv is None or isinstance(self.cv, int | np.integer)):
            values = np.zeros(len(groups)) if y is None else y
            return make_folds(values, classifies, groups, 5 if self.cv is None else int(self.cv), 0)
        return splits_of(self.cv, X, y, groups, classifies)

    def _search(self, trials: core.Trials, space: ParameterSpace) -> None:
        unlimited = self.max_evals is None and self.method != "grid"
        with single_threaded_blas if self.native_ else inherited_n_jobs(self.n_jobs):
            result = _minimize(
                trials,
                space.bounds,
                method=self.method,
                population=self.population,
                max_evals=_DEFAULT_EVALUATIONS if unlimited else self.max_evals,
                max_time=self.max_time,
                rng=self.random_state,
                n_jobs=self.n_jobs,
                progress=self.progress,
                options=self.options,
            )
        self.history_ = -result.history
        self.history_n_evals_ = result.history_nfev
        self.n_evals_ = result.nfev

    def _record(self, trials: core.Trials, space: ParameterSpace) -> None:
        values = np.array(trials.values)
        if np.isnan(values).all():
            return
        parameters = space.parameters(trials.points)
        self.cv_results_ = cv_results(space.names, parameters, np.array(trials.scores))
        pick = self.refit(self.cv_results_) if callable(self.refit) else np.nanargmin(values)
        self.best_index_ = int(pick)
        self.best_params_ = parameters[self.best_index_]
        self.best_score_ = float(self.cv_results_["mean_test_score"][self.best_index_])

    def _prototype(self) -> Any:
        return self.estimator if self.refit else None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        inner = deepcopy(get_tags(self.estimator))
        tags.estimator_type = inner.estimator_type
        tags.classifier_tags = inner.classifier_tags
        tags.regressor_tags = inner.regressor_tags
        tags.input_tags = inner.input_tags
        tags.target_tags = inner.target_tags
        return tags
