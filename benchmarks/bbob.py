"""The 24 BBOB functions beside other libraries, at equal evaluations and at equal time.

Every method calls the same ``ioh`` problem, which also keeps the best value and the count. Time is
this process's CPU time. Many methods plan by their budget, so for equal time each gets the number
of evaluations that its first run shows it can afford. The time it then takes is reported.
"""

import time
from functools import cache, partial

import pandas as pd
from scipy.optimize import differential_evolution

import swarmfit as sf

from ._optimizer_peers import PygmoProblem, run_mealpy_ngo, run_pygmo
from .harness import Quality

FUNCTIONS, INSTANCES, DIM = range(1, 25), range(1, 6), 10
EVALUATIONS, SECONDS = 10_000, 0.04
POPULATION = 50
SOLVED = 1e-8  # BBOB's last target; smaller errors tie.
BOUNDS = [(-5.0, 5.0)] * DIM


def ours(method, problem, evaluations, seed):
    sf.minimize(problem, BOUNDS, method=method, max_evals=evaluations, rng=seed, n_jobs=1)


def pygmo_problem(problem):
    # pygmo copies its problem, which would take the count with it; a function is not copied.
    return PygmoProblem(lambda x: problem(x), BOUNDS)


def pygmo_swarm(method, problem, evaluations, seed):
    run_pygmo(method, pygmo_problem(problem), POPULATION, evaluations, seed)


def pygmo_sade(problem, evaluations, seed):
    import pygmo

    algorithm = pygmo.sade(evaluations // POPULATION - 1, ftol=0, xtol=0, seed=seed)
    members = pygmo.population(pygmo_problem(problem), POPULATION, seed=seed)
    pygmo.algorithm(algorithm).evolve(members)


def minion(name, problem, evaluations, seed):
    import minionpy

    minionpy.Minimizer(problem, BOUNDS, algo=name, maxevals=evaluations, seed=seed).optimize()


def mealpy_ngo(problem, evaluations, seed):
    run_mealpy_ngo(lambda x: problem(x), BOUNDS, POPULATION, max(evaluations, 3 * POPULATION), seed)


def scipy_de(vectorized, problem, evaluations, seed):
    differential_evolution(
        (lambda columns: problem(columns.T)) if vectorized else problem,
        BOUNDS,
        maxiter=evaluations // (15 * DIM) - 1,
        tol=0,
        polish=False,
        vectorized=vectorized,
        updating="deferred" if vectorized else "immediate",
        seed=seed,
    )


OURS = {f"swarmfit {m}": partial(ours, m) for m in ("pso", "abc", "gwo", "ngo", "random")}
METHODS = {
    **OURS,
    **{f"pygmo {m}": partial(pygmo_swarm, m) for m in ("pso", "abc", "gwo")},
    "pygmo sade": pygmo_sade,
    **{f"minionpy {m}": partial(minion, m) for m in ("PSO", "ABC", "ARRDE", "BIPOP_aCMAES")},
    "mealpy ngo": mealpy_ngo,
    "SciPy DE": partial(scipy_de, False),
    "SciPy DE, vectorized": partial(scipy_de, True),
}


def run(method, function, instance, evaluations):
    import ioh

    problem = ioh.get_problem(function, instance, DIM)
    start = time.process_time()
    METHODS[method](problem, evaluations, instance)
    seconds = time.process_time() - start
    return {
        "problem": f"f{function} {problem.meta_data.name}",
        "method": method,
        "seed": instance,
        "fun": max(problem.state.current_best.y - problem.optimum.y, SOLVED),
        "nfev": problem.state.evaluations,
        "seconds": seconds,
    }


@cache
def measure():
    """A table of runs for each kind of budget."""
    for method in METHODS:  # Imports and first calls are not timed.
        run(method, 1, 1, 1000)
    equal_evaluations, equal_time = [], []
    for function in FUNCTIONS:
        for instance in INSTANCES:
            for method in METHODS:
                first = run(method, function, instance, EVALUATIONS)
                affordable = int(first["nfev"] * SECONDS / first["seconds"])
                equal_evaluations.append(first)
                equal_time.append(run(method, function, instance, affordable))
    return {"evaluations": pd.DataFrame(equal_evaluations), "time": pd.DataFrame(equal_time)}


def report(budget):
    runs = measure()[budget]
    comparison = sf.compare(runs)
    lines = []
    for method, rank in comparison.mean_ranks.items():
        own = runs[runs["method"] == method]
        lines += [
            Quality(rank, label=f"{method}, mean rank"),
            Quality((own["fun"] <= SOLVED).sum(), label=f"{method}, runs solved"),
            Quality(own["nfev"].median(), label=f"{method}, median evaluations"),
            Quality(own["seconds"].median() * 1e3, label=f"{method}, median CPU ms"),
        ]
    for problem, medians in comparison.medians.iterrows():
        best, peer = medians[list(OURS)].idxmin(), medians.drop(list(OURS)).idxmin()
        label = f"{problem}, median error of {best}"
        lines.append(Quality(medians[best], label=label, peer=peer, peer_value=medians[peer]))
    return lines


def rows():
    for budget in ("evaluations", "time"):
        yield f"equal {budget}", partial(report, budget)
