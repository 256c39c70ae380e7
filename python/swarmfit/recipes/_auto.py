"""Tune many pipelines, and blend the best."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator

from .._arguments import seed_from, whole_number
from .._progress import counted, counting, portion
from ..models import BlendClassifier, BlendRegressor
from ..optimize import Integer
from ..validation import Split
from ._base import Recipe, by_target
from ._candidates import Candidate, Tuned, supervised
from ._problem import TuningProblem
from ._race import race, race_on_series
from ._size import affordable
from ._weights import (
    BLEND_PICKS,
    calibrated_temperature,
    class_errors,
    greedy_picks,
    inverse_error_weights,
    near_best_weights,
    thinned,
)

_STEERING_ROWS = 250


class Auto(Recipe):
    """Tune each preprocessing with each model family, and blend those that predict best together.

    The single best of many candidates is partly the luckiest, most of all on few rows. So
    classifiers are steered by a smooth loss, and the result is a blend. On a table, KELMs race on
    exact held-out outputs, and pipelines that need folds follow only the best preprocessing.

    On recordings, KELMs follow the curves and their `Rocket` features, under several baselines.
    Up to eight numeric targets are each tuned alone.

    It also has the parameters of `Recipe`.

    Parameters
    ----------
    max_evals : int, optional
        For each pipeline that a swarm tunes: those with PLS before KELM, and the SVM. The default
        is 20. Recordings have none.
    spectra : bool or "auto"
        Whether a table's rows are spectra, which get scatter correction and derivatives.
    max_tuning_rows : int
        Larger sets are tuned on a sample of this size. The chosen models then learn from all rows.

    Attributes
    ----------
    best_estimator_ : BlendClassifier or BlendRegressor
    best_params_ : dict
        For each member of the blend, its weight and its tuned parameters.
    best_score_ : float
        The blend's cross-validated accuracy, or minus its mean squared error. It is optimistic.
    leaderboard_ : dict
        The cross-validated score of each pipeline that was not dropped early.
    rmsecv_ : ndarray of shape (n_targets,)
    """

    _stores: ClassVar = {"leaderboard": "leaderboard_"}
    _takes = ("table", "series")
    _most_tuned_alone = 8
    leaderboard_: dict[str, float]

    def __init__(
        self,
        *,
        spectra: bool | str = "auto",
        max_tuning_rows: int = 1500,
        method: str = "pso",
        population: int | None = None,
        max_evals: int | None = None,
        cv: int = 5,
        targets: str = "auto",
        keep_outliers: bool = False,
        group_copies: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.spectra = spectra
        self.max_tuning_rows = max_tuning_rows
        self.method = method
        self.population = population
        self.max_evals = max_evals
        self.cv = cv
        self.targets = targets
        self.keep_outliers = keep_outliers
        self.group_copies = group_copies
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _prototype(self) -> Any:
        return BlendRegressor([]) if self.targets == "numbers" else BlendClassifier([])

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        return self._blend(problem, problem.is_spectral(self.spectra), seed_from(self.random_state))

    def _merge(self, alone: dict[str, Self]) -> None:
        super()._merge(alone)
        self.best_params_ = by_target({name: each.best_params_ for name, each in alone.items()})
        self.leaderboard_ = by_target({name: each.leaderboard_ for name, each in alone.items()})

    def _blend(self, problem: TuningProblem, spectral: bool, seed: int) -> Any:
        """Set the attributes that describe the blend, and return it."""
        rng = np.random.default_rng(seed)
        rows = problem.sample(whole_number("max_tuning_rows", self.max_tuning_rows, least=50), rng)
        shape, problem = problem.y.shape, problem.take(rows)
        folds = problem.folds(self.cv, rng)
        with counting("Tuning pipelines", self.progress):
            tuned = self._contest(problem, spectral, folds, rng, shape[0])
        names, models, parameters, held_out = zip(*tuned, strict=True)
        outputs, truth = np.array(held_out), problem.held_out_targets(folds)
        scores = [_score(each, truth) for each in outputs]
        self.leaderboard_ = dict(sorted(zip(names, scores, strict=True), key=lambda row: -row[1]))

        weights = _weights(outputs, truth, problem.is_series)
        by_column = weights.reshape(len(models), 1, -1)
        blended = (by_column * outputs).sum(axis=0)
        used = np.flatnonzero(by_column.any(axis=(1, 2)))
        used = used[np.argsort(-by_column[used].mean(axis=(1, 2)), kind="stable")]
        self.best_params_ = {
            names[i]: {"weight": float(weights[i].mean()), **parameters[i]} for i in used
        }
        members = [(names[i], models[i]) for i in used]
        if problem.classifies:
            self.best_score_ = _score(blended, truth)
            self.held_out_classes_ = np.full((shape[0], 1), np.nan)
            self.held_out_classes_[rows] = problem.winners(blended, folds)
            temperature = calibrated_temperature(blended, truth, len(problem.y))
            return BlendClassifier(members, weights[used], temperature)
        self.residuals_ = np.full(shape, np.nan)
        self.residuals_[rows] = problem.residuals(blended, folds)
        self.rmsecv_ = np.sqrt(((blended - truth) ** 2).mean(axis=0))
        self.best_score_ = -float(np.mean(self.rmsecv_**2))
        return BlendRegressor(members, weights[used])

    def _contest(
        self, problem: TuningProblem, spectral: bool, folds: list[Split], rng: Any, all_rows: int
    ) -> list[Tuned]:
        """The pipelines that may enter the blend, with outputs for the test rows of the folds."""
        with portion(0, 1 if problem.is_series else 0.5):
            raced = (
                race_on_series(problem, rng) if problem.is_series else race(problem, spectral, rng)
            )
        tested = np.concatenate([test for _, test in folds])
        tuned = [
            each._replace(outputs=each.outputs[tested])
            for each in raced
            if affordable(each.model, all_rows)
        ]
        rest = () if problem.is_series else supervised(problem, spectral, raced)
        kept = [each for each in rest if affordable(each.model, all_rows)]
        with portion(0.5, 1):
            return tuned + [self._tune(problem, each, folds, rng) for each in counted(kept)]

    def _tune(
        self, problem: TuningProblem, candidate: Candidate, folds: list[Split], rng: Any
    ) -> Tuned:
        name, model, space = candidate
        parameters = {}
        if space:
            enumerable = all(isinstance(dimension, Integer) for dimension in space.values())
            budget = 20 if self.max_evals is None else self.max_evals
            effort = {"method": "grid", "max_evals": None} if enumerable else {"max_evals": budget}
            search = self._search(
                problem,
                model,
                space,
                cv=_enough_to_steer(folds),
                loss_weight=1,
                random_state=seed_from(rng),
                **effort,
            ).fit(problem.X, problem.y)
            model, parameters = search.best_candidate(), search.best_params_
        return Tuned(name, model, parameters, problem.held_out_outputs(model, folds))


def _weights(outputs: np.ndarray, truth: np.ndarray, series: bool) -> np.ndarray:
    """A blend of recordings sheds no members: those that agree today may part as sensors drift."""
    if truth.ndim == 1:
        if series:
            return near_best_weights(outputs, truth)
        picks = greedy_picks(outputs, truth, BLEND_PICKS)
        return thinned(class_errors(outputs, truth), picks / BLEND_PICKS)
    errors = outputs - truth
    full = inverse_error_weights((errors**2).mean(axis=1))
    if series:
        return full
    return np.transpose([thinned(errors[..., k], own) for k, own in enumerate(full.T)])


def _enough_to_steer(folds: list[Split]) -> list[Split]:
    """The first folds, at least two, that test `_STEERING_ROWS` rows between them."""
    tested = np.cumsum([len(test) for _, test in folds])
    return folds[: max(2, int(np.searchsorted(tested, _STEERING_ROWS)) + 1)]


def _score(outputs: np.ndarray, truth: np.ndarray) -> float:
    if truth.ndim == 1:
        return float(np.mean(outputs.argmax(axis=1) == truth))
    return -float(np.mean((outputs - truth) ** 2))
