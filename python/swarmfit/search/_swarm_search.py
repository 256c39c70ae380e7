"""`SwarmSearchCV`."""

import time
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, MetaEstimatorMixin, is_classifier
from sklearn.metrics import check_scoring
from sklearn.utils import Tags, assert_all_finite, get_tags, indexable
from sklearn.utils.metadata_routing import MetadataRouter, MethodMapping, process_routing

from .._arguments import real_number, whole_number
from .._blas import single_threaded_blas
from .._core import search as core
from .._input import heading_axis, plain_values
from .._learner import learned_array
from .._threads import inherited_n_jobs, thread_count
from ..optimize import USUAL_BATCH, minimizer
from ..validation import make_folds, splits_of
from ._delegate import Delegator
from ._generic import generic_scorer
from ._metadata import Metadata, routed, routing_is_on
from ._native import native_scorer
from ._results import cv_results, fold_scores, report_failures
from ._scorers import is_several, named_scoring
from ._space import ParameterSpace, configured, parameter_spaces, shared_caps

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
    space : dict or list of dicts
        Parameter names to `Real`, `Integer`, `Choice` or a list. A Choice may pick a Pipeline's
        step; that step's own parameters then apply to the items that have them. The dicts of a list
        are searched in turn, and share ``max_evals`` and ``max_time`` evenly.
    method : str or class
        Any method of `minimize`. "grid" tries every point of a discrete space.
    population : int, optional
        As in `minimize`. "auto" fills batches of 8 candidates unless this says otherwise.
    max_evals : int, optional
        Proposals, repeats included. The default is 300, or the whole grid.
    cv : int, splitter or iterable of splits
        As in scikit-learn, but an int keeps ``groups`` whole. All candidates share the splits.
    scoring : str, callable, list or dict, optional
        A scikit-learn scorer, by default the estimator's ``score``; or a list of names, or a dict
        of scorers. Of several, the one that ``refit`` names steers the search, or else the first.
    caps : dict, optional
        ``{"a": "b"}`` lowers parameter ``a`` to the largest of its values that is at most
        ``b``, or to its lowest if there is none.
    loss_weight : float
        Compare classifiers by their score less this much of a smooth held-out loss that runs from
        0 to 1. A tiny weight only breaks ties. The generic route has no such loss and ignores it.
    refit : bool, str or callable
        Fit the best candidate on all rows. A callable picks its index from ``cv_results_``.
        With several scorers, name one in place of True.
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
        for name in ("n_splits", "native", "n_evals", "cv_results", "best_index", "refit_time")
    }
    _derived = ("scorer_",)
    __metadata_request__fit: ClassVar = {"groups": True}
    history_ = learned_array("history")
    history_n_evals_ = learned_array("history_n_evals")

    def __init__(
        self,
        estimator: BaseEstimator,
        space: Mapping[str, Any] | Sequence[Mapping[str, Any]],
        *,
        method: Any = "pso",
        population: int | None = None,
        max_evals: int | None = None,
        cv: Any = 5,
        scoring: str | Callable | Sequence[str] | Mapping[str, Any] | None = None,
        caps: Mapping[str, str] | None = None,
        loss_weight: float = 0.0,
        refit: bool | str | Callable = True,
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
        """Search, and refit the best.

        ``groups`` goes to the splitter and to `CARS`, and the rest to the estimator's ``fit``;
        ``sample_weight`` also goes to the scorers. Under metadata routing, each gets what it asks
        for.
        """
        self._forget()
        self._check_parameters()
        spaces = parameter_spaces(self.estimator, self.space)
        X, y, groups = indexable(X, y, groups)
        scorers = self._scorers()
        metadata = routed(self, scorers, groups, fit_params)
        splits = self._splits(X, y, metadata.groups)
        self.n_splits_ = len(splits)
        self._keep_scorers(scorers)

        budget = self._budget(len(spaces))
        share = budget and budget // len(spaces)
        judges = [self._judge(space, X, y, splits, scorers, metadata, share) for space in spaces]
        natives = [isinstance(judge, core.CrossValidation) for judge in judges]
        self.native_ = all(natives)
        searches = list(map(core.Trials, judges, shared_caps(spaces, self.caps), strict=True))
        try:
            self._search_each(searches, spaces, natives, budget)
        finally:
            self._record(searches, spaces, list(scorers))
        report_failures(searches, self.error_score == "raise")

        if self.refit:
            start = time.perf_counter()
            best = self.best_candidate()
            with inherited_n_jobs(self.n_jobs):
                self.best_estimator_ = best.fit(X, y, **metadata.for_fit(best))
            self.refit_time_ = time.perf_counter() - start
        return self

    def best_candidate(self) -> BaseEstimator:
        """Return an unfitted copy of the estimator, set to ``best_params_``."""
        return configured(self.estimator, self.best_params_)

    def score(self, X: Any, y: Any = None, **params: Any) -> float:
        """Score ``best_estimator_`` by the scorer that steered, which gets ``params``."""
        chosen = self._chosen()
        name, scorer = (
            next(iter(self.scorer_.items())) if self.multimetric_ else ("score", self.scorer_)
        )
        if routing_is_on():
            params = process_routing(self, "score", **params)[f"scorer {name}"].score
        with inherited_n_jobs(self.n_jobs):
            return scorer(chosen, X, y, **params)

    @property
    def multimetric_(self) -> bool:
        """Whether ``scoring`` named several scorers, so that ``scorer_`` is a dict."""
        return isinstance(self.scorer_, dict)

    def get_metadata_routing(self) -> MetadataRouter:
        """Return the routes of ``GridSearchCV``. The search itself also asks for ``groups``."""
        router = MetadataRouter(owner=type(self).__name__).add_self_request(self)
        router.add(
            estimator=self.estimator, method_mapping=MethodMapping().add(caller="fit", callee="fit")
        )
        router.add(
            splitter=self.cv, method_mapping=MethodMapping().add(caller="fit", callee="split")
        )
        scoring = (
            MethodMapping().add(caller="fit", callee="score").add(caller="score", callee="score")
        )
        scorers = {f"scorer {name}": scorer for name, scorer in self._scorers().items()}
        return router.add(method_mapping=scoring, **scorers)

    def _scorers(self) -> dict[str, Any]:
        named = named_scoring(self.scoring, self.refit)
        return {name: check_scoring(self.estimator, each) for name, each in named.items()}

    def _keep_scorers(self, scorers: dict[str, Any]) -> None:
        self.scorer_: Any = scorers if is_several(self.scoring) else scorers["score"]

    def _loaded(self) -> None:
        if "n_splits_" in vars(self):
            self._keep_scorers(self._scorers())

    def _check_parameters(self) -> None:
        if not hasattr(self.estimator, "fit"):
            raise ValueError(f"estimator must have a fit method, got {self.estimator!r}")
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

    def _judge(
        self,
        space: ParameterSpace,
        X: Any,
        y: Any,
        splits: list,
        scorers: dict[str, Any],
        metadata: Metadata,
        share: int | None,
    ) -> core.TrialScorer:
        loss_weight = real_number("loss_weight", self.loss_weight, least=0)
        scoring = named_scoring(self.scoring, self.refit)
        has_axis = heading_axis(X) is not None
        if native := native_scorer(
            space, y, splits, scoring, loss_weight, metadata, has_axis, share
        ):
            return native(X)

        def candidates(points: list[list[float]]) -> Any:
            return ((configured(self.estimator, each), X) for each in space.parameters(points))

        raises = self.error_score == "raise"
        return generic_scorer(candidates, y, splits, scorers, metadata, self.n_jobs, raises)

    def _budget(self, spaces: int) -> int | None:
        if self.max_evals is None:
            return None if self.method == "grid" else max(_DEFAULT_EVALUATIONS, spaces)
        return whole_number("max_evals", self.max_evals, least=spaces)

    def _search_each(
        self,
        searches: list[core.Trials],
        spaces: list[ParameterSpace],
        natives: list[bool],
        budget: int | None,
    ) -> None:
        """Each space gets an even share of what those before it have left of the budget."""
        histories, counts, spent = [], [], 0
        for k, (trials, space, native) in enumerate(zip(searches, spaces, natives, strict=True)):
            share = None if budget is None else max(1, (budget - spent) // (len(spaces) - k))
            with single_threaded_blas if native else inherited_n_jobs(self.n_jobs):
                history, proposals, total = self._search(trials, space, share, len(spaces))
            histories.append(history)
            counts.append(proposals + spent)
            spent += total
        self.history_ = -np.fmin.accumulate(np.concatenate(histories))
        self.history_n_evals_ = np.concatenate(counts)
        self.n_evals_ = spent

    def _search(
        self, trials: core.Trials, space: ParameterSpace, max_evals: int | None, sharers: int
    ) -> tuple[np.ndarray, np.ndarray, int]:
        """The least values so far, the proposals made by each, and all proposals."""
        if not space.names:
            trials.evaluate(np.zeros((1, 1)), thread_count(self.n_jobs))
            return np.array(trials.values), np.ones(1, int), 1
        seconds = self.max_time
        result = _minimize(
            trials,
            space.bounds,
            method=self.method,
            population=self.population,
            max_evals=max_evals,
            max_time=None if seconds is None else real_number("max_time", seconds) / sharers,
            rng=self.random_state,
            n_jobs=self.n_jobs,
            progress=self.progress,
            options=self.options,
        )
        return result.history, result.history_nfev, result.nfev

    def _record(
        self, searches: list[core.Trials], spaces: list[ParameterSpace], scorers: list[str]
    ) -> None:
        values, parameters, scores = [], [], []
        for trials, space in zip(searches, spaces, strict=True):
            if own := trials.values:
                values += own
                parameters += space.parameters(trials.points)
                scores.append(fold_scores(trials, len(scorers)))
        if np.isnan(values).all():
            return
        names = list(dict.fromkeys(name for space in spaces for name in space.names))
        by_scorer = dict(zip(scorers, np.concatenate(scores).transpose(2, 0, 1), strict=True))
        self.cv_results_ = cv_results(names, parameters, by_scorer)
        pick = self.refit(self.cv_results_) if callable(self.refit) else np.nanargmin(values)
        self.best_index_ = int(pick)
        self.best_params_ = parameters[self.best_index_]
        self.best_score_ = float(self.cv_results_[f"mean_test_{scorers[0]}"][self.best_index_])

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
