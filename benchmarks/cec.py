"""The 12 functions of CEC 2022, through ``ioh``: the default method among minionpy's strongest.

Methods are ranked on each function by their median final error, and the ranks are averaged.
"""

import numpy as np
from scipy.stats import rankdata

from ._solvers import DEFAULT, SOLVERS, final_error
from .harness import Quality

FUNCTIONS, SEEDS, DIM, EVALUATIONS = range(1001, 1013), range(1, 11), 10, 20_000
PEERS = [f"minionpy {name}" for name in ("jSO", "ARRDE", "BIPOP_aCMAES", "RCMAES")]


def errors(name, function):
    import ioh

    problems = (ioh.get_problem(function, 1, DIM, ioh.ProblemClass.CEC2022) for _ in SEEDS)
    return [
        final_error(SOLVERS[name], problem, EVALUATIONS, seed)
        for problem, seed in zip(problems, SEEDS, strict=True)
    ]


def mean_ranks():
    medians = np.array([[np.median(errors(n, f)) for n in [DEFAULT, *PEERS]] for f in FUNCTIONS])
    # Runs that end in the same local minimum tie, whatever their last digits.
    ours, *theirs = rankdata(medians.round(8), axis=1).mean(axis=0)
    lines = [
        Quality(ours, at_most=min(theirs), label="mean rank", peer=peer, peer_value=rank)
        for rank, peer in sorted(zip(theirs, PEERS, strict=True))
    ]
    for number, (own, *others) in enumerate(medians, 1):
        error, peer = min(zip(others, PEERS, strict=True))
        lines.append(Quality(own, label=f"F{number}, median error", peer=peer, peer_value=error))
    return lines


def rows():
    yield f"CEC 2022, {DIM}-D, {EVALUATIONS:,} evaluations", mean_ranks
