"""Smoothing, derivative, PLS, OLDA and an SVM, with four integers tuned by PSO."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from .._arguments import seed_from, whole_number
from ..models import SVMClassifier
from ..optimize import Integer
from ..search import SwarmSearchCV
from ..spectra import OLDA, PLS, Derivative, MovingAverage, Normalize, Standardize
from ._base import SingleSearch
from ._problem import TuningProblem

# An SVM has no reduced form. Its time grows with the square of the rows, and of the classes.
_MOST_ROWS, _MOST_CLASSES = 100_000, 100


def pls_olda_svm() -> Pipeline:
    return Pipeline(
        [
            ("smooth", MovingAverage()),
            ("derivative", Derivative()),
            ("normalize", Normalize()),
            ("pls", PLS(targets="classes")),
            ("olda", OLDA()),
            # Scores of unit-length spectra are tiny, which would leave C = 1 far too weak.
            ("scale", Standardize()),
            ("svm", SVMClassifier(kernel="linear")),
        ]
    )


class TunedPLSOLDASVM(SingleSearch):
    """Tune two windows, the PLS components and the OLDA vectors on random half splits.

    Over 2,000 rows are tuned on a sample of that size, and over 100,000 are refused. More than 100
    classes need ``max_evals``.

    It also has the parameters and attributes of `Recipe`; ``search_`` is the search.

    Parameters
    ----------
    max_window, max_components : int
        The upper ends of the ranges, which start at 3; the data's size may lower them.
    max_evals : int, optional
        The default is 1,000, or the whole grid. The published search is 8,000.
    cv : int
        How many stratified half splits.
    """

    _takes_numbers = False
    _most_tuning_rows = 2000

    def __init__(
        self,
        *,
        max_window: int = 25,
        max_components: int = 20,
        method: str = "pso",
        population: int | None = 40,
        max_evals: int | None = None,
        cv: int = 20,
        targets: str = "auto",
        group_copies: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.max_window = max_window
        self.max_components = max_components
        self.method = method
        self.population = population
        self.max_evals = max_evals
        self.cv = cv
        self.targets = targets
        self.group_copies = group_copies
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _prototype(self) -> Pipeline:
        return pls_olda_svm()

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        if (rows := len(problem.y)) > _MOST_ROWS:
            raise ValueError(
                f"this recipe's SVM takes at most {_MOST_ROWS:,} rows, but X has {rows:,}; use the "
                "recipe 'auto' or 'ngo-kelm', whose time is linear in the rows"
            )
        classes = problem.y.max() + 1 if problem.classifies else 0
        if classes > _MOST_CLASSES and self.max_evals is None:
            raise ValueError(
                f"this recipe fits an SVM to each pair of classes, so tuning it for {classes} "
                "would take very long; use the recipe 'auto', or set max_evals (usually 1,000)"
            )
        return super()._choose(problem)

    def _plan(self, problem: TuningProblem) -> SwarmSearchCV:
        if not problem.classifies:
            raise ValueError("this recipe needs classes, but y holds continuous numbers")
        if problem.width < 3:
            raise ValueError(f"this recipe needs spectra, but X has {problem.width} feature(s)")
        rng = np.random.default_rng(seed_from(self.random_state))
        halves = [problem.folds(2, rng) for _ in range(whole_number("cv", self.cv, least=1))]
        splits = [pair[k % len(pair)] for k, pair in enumerate(halves)]

        widest = min(whole_number("max_window", self.max_window, least=3), problem.width)
        rank = min(problem.width, *(len(train) - 1 for train, _ in splits))
        most = min(whole_number("max_components", self.max_components, least=3), max(3, rank))
        space = {
            "smooth__window_length": Integer(3, widest, step=2),
            "derivative__window_length": Integer(3, widest, step=2),
            "pls__n_components": Integer(3, most),
            "olda__n_components": Integer(1, most),
        }
        return self._search(
            problem,
            pls_olda_svm(),
            space,
            cv=splits,
            caps={"olda__n_components": "pls__n_components"},
            options={"c1": 1.48, "c2": 1.85, "topology": "global"}
            if self.method == "pso"
            else None,
            max_evals=1000 if self.max_evals is None and self.method != "grid" else self.max_evals,
        )
