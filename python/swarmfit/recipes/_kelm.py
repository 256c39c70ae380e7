"""A KELM tuned by a swarm."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from .._arguments import seed_from
from ..optimize import Choice, Real
from ..search import SwarmSearchCV
from ..spectra import looks_like_spectra
from ._base import SingleSearch
from ._parts import kelm, preprocessing, suitable, target_kind
from ._problem import TuningProblem

# On spectra the best C and width lie on a ridge that runs out to nearly polynomial kernels. With
# two widths a decade, many candidates share each kernel, and one decomposition gives all their Cs.
_SPACE = {
    "kelm__C": Real(1, 1e12, log=True),
    "kelm__gamma_factor": Choice(np.logspace(-5, 1, 13).tolist()),
}


class TunedKELM(SingleSearch):
    """Preprocessing, perhaps CARS, and an RBF KELM whose C and width a swarm tunes.

    Over 2,000 rows are tuned on a sample of that size. The chosen model then learns from all rows.

    It also has the parameters and attributes of `Recipe`; ``search_`` is the search.

    Parameters
    ----------
    preprocess : "auto", "snv", "msc", "savitzky-golay", "normalize", "standardize" or "none"
        "auto" is SNV for spectra. On another table, whose level SNV would erase, the search
        chooses between SNV and z-scores.
    cars : bool
        Select wavelengths by `CARS`, anew in each fold.
    """

    _most_tuning_rows = 2000

    def __init__(
        self,
        *,
        preprocess: str = "auto",
        cars: bool = False,
        method: str = "ngo",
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
        self.preprocess = preprocess
        self.cars = cars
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

    def _plan(self, problem: TuningProblem) -> SwarmSearchCV:
        names = [self.preprocess]
        if self.preprocess == "auto":
            names = (
                ["snv"]
                if looks_like_spectra(problem.X)
                else suitable(["snv", "standardize"], problem.width)
            )
        choices = [preprocessing(name, problem.width) for name in names]
        steps, space = choices[0], dict[str, Any](_SPACE)
        if problem.classifies:
            # A label needs no closer fit, and at 1e12 rounding moves the decisions by 0.001.
            space["kelm__C"] = Real(1, 1e10, log=True)
        if len(choices) > 1:
            space["preprocess"] = [step for [(_, step)] in choices]
        if self.cars:
            seed = seed_from(self.random_state)
            # Each further class is one more direction for the components to find.
            components = min(30, 10 + 3 * (problem.y.max() - 1)) if problem.classifies else 10
            from ..spectra import CARS  # It loads much of scikit-learn.

            cars = CARS(
                50, int(max(10, components)), targets=target_kind(problem), random_state=seed
            )
            steps.append(("cars", cars))
        folds = problem.folds(self.cv, self.random_state)
        return self._search(problem, Pipeline(steps + kelm(problem)), space, cv=folds)

    def _describe_search(self) -> None:
        super()._describe_search()
        if "preprocess" in (best := self.best_params_):
            self.best_params_ = best | {"preprocess": type(best["preprocess"]).__name__.lower()}
