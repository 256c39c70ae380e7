"""One plain PLS model, with tuned preprocessing and few components."""

import sys
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.pipeline import Pipeline

from .._arguments import whole_number
from .._learner import learned_array
from ..spectra import SNV, PLSClassifier, PLSRegressor, SavitzkyGolay, derivative_windows
from ..validation import make_folds
from ._base import Recipe
from ._candidates import transformed
from ._parts import Steps, preprocessing
from ._pls_folds import pls_by_components, tested_rows
from ._problem import TuningProblem
from ._weights import calibrated_temperature


class _Trial(NamedTuple):
    name: str
    steps: Steps
    # Held out, of shape (rows, components, targets or classes).
    outputs: np.ndarray
    # Of shape (rows, components).
    losses: np.ndarray


class TunedPLS(Recipe):
    """Partial least squares, for a calibration that must be explained; for classes, PLS-DA.

    Cross-validation chooses the preprocessing, and then the fewest components whose error is
    within one standard error of the least. Each of several targets gets a model of its own.

    It also has the parameters of `Recipe`.

    Parameters
    ----------
    preprocess : str
        "auto" tries spectra as they are and as two derivatives, each with and without SNV, and
        turns other tables into z-scores. The other values are those of `TunedKELM`.
    max_components : int, optional
        The default is 25 for numbers and 40 for classes.
    cv : int, optional
        How many folds. The default is 10, or 5 from 300 rows on.
    spectra : bool or "auto"
        Whether the rows are spectra.

    Attributes
    ----------
    best_estimator_ : Pipeline
        The preprocessing, and last a `PLSRegressor` or `PLSClassifier` named "pls". For several
        targets, a `BlendRegressor` whose ``members_`` are one such Pipeline for each.
    best_params_ : dict
        "preprocessing" and "n_components".
    rmsecv_by_components_ : ndarray of shape (components, targets)
        After the chosen preprocessing, from 1 component. For classes, that of each one's indicator.
    """

    # Components that serve all targets at once predict each of them worse.
    _most_tuned_alone = sys.maxsize
    method = "grid"
    rmsecv_by_components_ = learned_array("rmsecv_by_components")

    def __init__(
        self,
        *,
        preprocess: str = "auto",
        max_components: int | None = None,
        spectra: bool | str = "auto",
        cv: int | None = None,
        targets: str = "auto",
        keep_outliers: bool = False,
        group_copies: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.preprocess = preprocess
        self.max_components = max_components
        self.spectra = spectra
        self.cv = cv
        self.targets = targets
        self.keep_outliers = keep_outliers
        self.group_copies = group_copies
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _prototype(self) -> Any:
        return PLSRegressor() if self.targets == "numbers" else PLSClassifier()

    def _choose(self, problem: TuningProblem) -> Pipeline:
        # Five folds leave many rows enough to learn from, and halve the work.
        count = (5 if len(problem.y) >= 300 else 10) if self.cv is None else self.cv
        folds = make_folds(problem.y, problem.classifies, problem.groups, count, self.random_state)
        most = 40 if problem.classifies else 25
        if self.max_components is not None:
            most = whole_number("max_components", self.max_components, least=1)
        most = max(1, min(most, problem.width, *(len(train) - 1 for train, _ in folds)))
        rows = tested_rows(folds)
        y = problem.y[rows]
        truth = 1.0 * (y[:, None] == np.arange(y.max() + 1)) if problem.classifies else y

        def trials() -> Iterator[_Trial]:
            for name, steps, table in self._versions(problem, problem.X[rows]):
                outputs = pls_by_components(table, truth, folds, most)
                losses = ((outputs - truth[:, None]) ** 2).mean(axis=2)
                if problem.classifies:
                    losses += outputs.argmax(axis=2) != y[:, None]
                yield _Trial(name, steps, outputs, losses)

        best = min(trials(), key=lambda trial: trial.losses.mean(axis=0).min())
        components = _fewest_components(
            best.losses, rows if problem.groups is None else problem.groups[rows]
        )
        self.best_params_ = {"preprocessing": best.name, "n_components": components}
        self.rmsecv_by_components_ = np.sqrt(((best.outputs - truth[:, None]) ** 2).mean(axis=0))
        outputs = best.outputs[:, components - 1]
        if problem.classifies:
            # As `member_outputs` has them, but for a constant that the softmax ignores.
            self.temperature_ = calibrated_temperature(outputs / 2, y, len(y))
            self.held_out_classes_ = problem.winners(outputs, folds)
            self.best_score_ = float(np.mean(outputs.argmax(axis=1) == y))
            return Pipeline([*best.steps, ("pls", PLSClassifier(components))])
        self.residuals_ = problem.residuals(outputs, folds)
        self.rmsecv_ = self.rmsecv_by_components_[components - 1].copy()
        self.best_score_ = -float(self.rmsecv_[0] ** 2)
        return Pipeline([*best.steps, ("pls", PLSRegressor(components))])

    def _versions(
        self, problem: TuningProblem, X: np.ndarray
    ) -> Iterator[tuple[str, Steps, np.ndarray]]:
        """Each preprocessing's name and steps, and ``X`` after it."""
        if self.preprocess != "auto" or not problem.is_spectral(self.spectra):
            name = "standardize" if self.preprocess == "auto" else self.preprocess
            steps = preprocessing(name, problem.width)
            yield name, steps, np.asarray(transformed(steps, X))
            return
        yield "none", [], X
        yield "SNV", [("snv", SNV())], np.asarray(SNV().transform(X))
        for order, window in enumerate(derivative_windows(problem.width), 1):
            name = f"{'1st' if order == 1 else '2nd'} derivative ({window})"
            step = SavitzkyGolay(window, 2, order)
            yield name, [("derivative", step)], (slopes := np.asarray(step.transform(X)))
            both: Steps = [("derivative", step), ("snv", SNV())]
            yield f"{name}, SNV", both, np.asarray(SNV().transform(slopes))

    def _merge(self, alone: dict[str, Self]) -> None:
        super()._merge(alone)
        curves = [each.rmsecv_by_components_[:, 0] for each in alone.values()]
        # A target with few values allows fewer components.
        self.rmsecv_by_components_ = np.array([*zip_longest(*curves, fillvalue=np.nan)])


def _fewest_components(losses: np.ndarray, units: np.ndarray) -> int:
    """The first count whose excess over the best one's loss is within its own standard error.

    Both are measured on the same rows, so their difference is far surer than either loss.
    """
    excess = losses - losses[:, [losses.mean(axis=0).argmin()]]
    places = np.unique(units, return_inverse=True)[1]
    by_unit = np.zeros((places.max() + 1, losses.shape[1]))
    np.add.at(by_unit, places, excess - excess.mean(axis=0))
    return int(np.argmax(excess.sum(axis=0) <= np.linalg.norm(by_unit, axis=0))) + 1
