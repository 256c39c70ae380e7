"""A GRNN with a tuned spread."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from ..models import GRNNClassifier, GRNNRegressor
from ..optimize import Real
from ..search import SwarmSearchCV
from ..validation import Split
from ._base import SingleSearch
from ._parts import preprocessing
from ._problem import TuningProblem

# The best spread shrinks with more training rows, so a large set keeps those and tests fewer.
_MOST_TESTED_ROWS = 2000


def _testing_at_most(folds: list[Split], most: int) -> list[Split]:
    """The first folds that test ``most`` rows between them, the last with a part of its own."""
    kept = []
    for train, test in folds:
        if (count := min(most, len(test))) > 0:
            kept.append((train, test[np.arange(count) * len(test) // count]))
        most -= count
    return kept


class TunedGRNN(SingleSearch):
    """Preprocessing and a GRNN whose spread is tuned on folds.

    Unlike the GRNN's own leave-one-out, folds can keep replicates together. They test at most
    2,000 rows between them, so that the time is linear in the rows.

    It also has the parameters and attributes of `Recipe`; ``search_`` is the search.

    Parameters
    ----------
    preprocess : str
        As in `TunedKELM`, but not "auto".
    max_evals : int, optional
        The default is 60.
    """

    def __init__(
        self,
        *,
        preprocess: str = "standardize",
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
        self.preprocess = preprocess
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
        return GRNNRegressor() if self.targets == "numbers" else GRNNClassifier()

    def _plan(self, problem: TuningProblem) -> SwarmSearchCV:
        steps = preprocessing(self.preprocess, problem.width)
        rows = Pipeline([*steps, ("end", "passthrough")]).fit_transform(problem.X)
        radius = float(np.sqrt(np.asarray(rows).var(axis=0, dtype=float).sum())) or 1.0
        folds = _testing_at_most(problem.folds(self.cv, self.random_state), _MOST_TESTED_ROWS)
        return self._search(
            problem,
            Pipeline(
                [*steps, ("grnn", GRNNClassifier() if problem.classifies else GRNNRegressor())]
            ),
            {"grnn__spread": Real(radius / 1000, 2 * radius, log=True)},
            cv=folds,
            max_evals=60 if self.max_evals is None else self.max_evals,
            loss_weight=1,
        )
