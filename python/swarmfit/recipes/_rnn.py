"""Recurrent networks that start from a swarm's best weights."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from .._arguments import seed_from, whole_number
from ..models import BlendClassifier
from ._base import Recipe, shown
from ._problem import TuningProblem
from ._series_candidates import BASELINES, RNN_STEPS, rnn_pipeline
from ._weights import BLEND_PICKS, calibrated_temperature, greedy_picks


class TunedRNN(Recipe):
    """Block averaging, perhaps baseline removal, sensor scaling and the mean of a few RNNs.

    It also has the parameters and attributes of `Recipe`. ``best_score_`` is
    cross-validated with one network for each baseline.

    Parameters
    ----------
    steps : int
        Blocks are sized to leave a typical recording with at most this many steps.
    baseline : "auto", "none", "difference" or "ratio"
        See `RemoveBaseline`. "auto" shares the networks between "none" and "difference", as
        cross-validation advises.
    networks : int
        How many are trained, each from its own start. One network's errors depend much on luck.
    hidden_size, cell, population
        As in `RNNClassifier`.
    method : str
        The search for the starting weights: ``init`` in `RNNClassifier`.
    """

    _takes = ("series",)
    _takes_numbers = False

    def __init__(
        self,
        *,
        steps: int = RNN_STEPS,
        baseline: str = "auto",
        networks: int = BLEND_PICKS,
        hidden_size: int = 20,
        cell: str = "relu",
        method: str = "abc",
        population: int = 100,
        cv: int = 3,
        targets: str = "auto",
        group_copies: bool = True,
        random_state: Any = 0,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.steps = steps
        self.baseline = baseline
        self.networks = networks
        self.hidden_size = hidden_size
        self.cell = cell
        self.method = method
        self.population = population
        self.cv = cv
        self.targets = targets
        self.group_copies = group_copies
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def _prototype(self) -> Any:
        return BlendClassifier([])

    def _choose(self, problem: TuningProblem) -> BaseEstimator:
        if not problem.classifies:
            raise ValueError("this recipe needs classes, but y holds continuous numbers")
        count = whole_number("networks", self.networks, least=1)
        rng = np.random.default_rng(seed_from(self.random_state))
        folds = problem.folds(self.cv, rng)
        truth = problem.held_out_targets(folds)

        def network(baseline: str) -> Pipeline:
            return rnn_pipeline(
                problem,
                self.steps,
                baseline,
                hidden_size=self.hidden_size,
                cell=self.cell,
                init=self.method,
                population=self.population,
                random_state=seed_from(rng),
            )

        baselines = BASELINES if self.baseline == "auto" else (self.baseline,)
        outputs = np.array(
            [problem.held_out_outputs(network(b), folds) for b in shown(baselines, self.progress)]
        )
        picks = greedy_picks(outputs, truth, count)
        blended = np.tensordot(picks / count, outputs, 1)
        self.best_score_ = float(np.mean(blended.argmax(axis=1) == truth))
        self.held_out_classes_ = problem.winners(blended, folds)
        chosen = np.repeat(baselines, picks).tolist()
        self.best_params_ = {
            f"baseline {name}": {"networks": chosen.count(name)} for name in dict.fromkeys(chosen)
        }
        members = [(f"RNN {i}", network(baseline)) for i, baseline in enumerate(chosen, 1)]
        return BlendClassifier(
            members, temperature=calibrated_temperature(blended, truth, len(truth))
        )
