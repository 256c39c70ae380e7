"""Whether any method finds worse values than the peer's method of the same name.

Both get 50 members and 50,000 evaluations on shifted 30-D functions, over 25 seeds. A method is
worse on a function if a one-sided rank test says so after Holm's correction over that method's
functions, and its median is also more than twice the peer's.
"""

from functools import partial

import numpy as np
from scipy.stats import mannwhitneyu

import swarmfit as sf
from swarmfit.comparison._statistics import holm

from ._optimizer_peers import PygmoProblem, run_mealpy_ngo, run_pygmo
from .harness import Quality

FUNCTIONS = (
    "Sphere",
    "Ellipsoid",
    "Rosenbrock",
    "Rastrigin",
    "Ackley",
    "Griewank",
    "Schwefel",
    "Levy",
)
DIM, POPULATION, EVALUATIONS, SEEDS = 30, 50, 50_000, range(25)
SIGNIFICANCE = 0.05


def ours(method, f, seed):
    return sf.minimize(
        f, f.bounds, method=method, population=POPULATION, max_evals=EVALUATIONS, rng=seed
    ).fun


def theirs(method, f, seed):
    if method == "ngo":
        return run_mealpy_ngo(f, f.bounds, POPULATION, EVALUATIONS, seed)[1]
    return run_pygmo(method, PygmoProblem(f, f.bounds), POPULATION, EVALUATIONS, seed)[1]


def best_values(run, method):
    """One row per function, one column per seed."""
    functions = [getattr(sf.functions, name)(DIM) for name in FUNCTIONS]
    return np.array([[run(method, f, seed) for seed in SEEDS] for f in functions])


def against_peer(method):
    found, peer_found = best_values(ours, method), best_values(theirs, method)
    medians, peer_medians = np.median(found, axis=1), np.median(peer_found, axis=1)
    p_values = mannwhitneyu(found, peer_found, alternative="greater", axis=1).pvalue
    worse = (holm(p_values) < SIGNIFICANCE) & (medians > 2 * peer_medians)
    peer = "mealpy" if method == "ngo" else "pygmo"
    return [
        *(
            Quality(median, label=f"{name} median", peer=peer, peer_value=peer_median)
            for name, median, peer_median in zip(FUNCTIONS, medians, peer_medians, strict=True)
        ),
        Quality(worse.sum(), at_most=0, label="functions where it is worse"),
    ]


def control():
    medians = np.median(best_values(ours, "random"), axis=1)
    return [Quality(m, label=f"{name} median") for name, m in zip(FUNCTIONS, medians, strict=True)]


def at_the_origin():
    f = sf.functions.Rastrigin(DIM, instance=0)
    return [
        Quality(np.median([ours(method, f, seed) for seed in SEEDS]), label=f"{method} median")
        for method in ("pso", "abc", "gwo", "ngo", "random")
    ]


def rows():
    for method in ("pso", "gwo", "abc", "ngo"):
        yield method.upper(), partial(against_peer, method)
    yield "random search", control
    yield "Rastrigin at the origin", at_the_origin
