"""Independent runs on one native objective, with their batches scored together."""

import math
from typing import Any

import numpy as np

from .._core import swarm
from .._progress import INTERVAL, progress_bar
from ._run import Settings, start_run
from ._space import Space


def best_of_restarts(
    objective: swarm.Objective,
    space: Space,
    method: Any,
    settings: Settings,
    restarts: int,
    threads: int,
    progress: bool,
) -> tuple[np.ndarray, np.ndarray, int]:
    """The best point, the best value of any run after each iteration, and the evaluations spent."""
    seeds = np.random.SeedSequence(settings.seed).generate_state(restarts, np.uint64).tolist()
    runs = [start_run(space, method, settings._replace(seed=seed)) for seed in seeds]
    with progress_bar("Searching", progress) as update:
        while not all(run.done for run in runs):
            swarm.advance_together(runs, objective, threads, INTERVAL if update else math.inf)
            if update:
                best_value = min(run.best_value for run in runs)
                update(min(run.progress for run in runs), f"best {best_value:.6g}")
    histories = [run.history()[0] for run in runs]
    shortest = min(map(len, histories))
    history = np.min([each[-shortest:] for each in histories], axis=0)
    best = min(runs, key=lambda run: run.best_value)
    return best.best_point(), history, sum(run.evaluations for run in runs)
