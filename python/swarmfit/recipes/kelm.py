"""A KELM tuned by a swarm."""

from typing import Any

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.pipeline import Pipeline

from ..models.kelm import KELMClassifier
from ..optimize import Real
from ..search.folds import stratified_folds
from ..search.swarm_search import SwarmSearchCV
from ..spectra.scaling import Standardize
from ..spectra.scatter import SNV
from ._base import Recipe

_PREPROCESSING = {"snv": SNV, "standardize": Standardize, "none": lambda: "passthrough"}


class TunedKELM(ClassifierMixin, Recipe):
    """Preprocessing and an RBF KELM, with C and the kernel's width tuned by accuracy.

    Parameters
    ----------
    preprocess : "snv", "standardize" or "none"
    method, population, max_evals, random_state, n_jobs, progress
        As in `SwarmSearchCV`.
    cv : int
        Shuffled, stratified folds.

    Attributes
    ----------
    search_ : SwarmSearchCV
    best_estimator_, best_params_, best_score_, cv_results_
        Those of ``search_``.
    """

    def __init__(
        self,
        *,
        preprocess: str = "snv",
        method: str = "ngo",
        population: int | None = None,
        max_evals: int | None = None,
        cv: int = 5,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.preprocess = preprocess
        self.method = method
        self.population = population
        self.max_evals = max_evals
        self.cv = cv
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _prototype(self) -> KELMClassifier:
        return KELMClassifier(gamma="median")

    def _plan(self, X: np.ndarray, y: np.ndarray, groups: Any) -> SwarmSearchCV:
        if self.preprocess not in _PREPROCESSING:
            raise ValueError(
                f"preprocess must be one of {list(_PREPROCESSING)}, got {self.preprocess!r}"
            )
        steps = [("preprocess", _PREPROCESSING[self.preprocess]()), ("kelm", self._prototype())]
        space = {
            "kelm__C": Real(1, 1e12, log=True),
            "kelm__gamma_factor": Real(1e-5, 1e1, log=True),
        }
        folds = stratified_folds(y, groups, self.cv, self.random_state)
        return self._search(Pipeline(steps), space, cv=folds)
