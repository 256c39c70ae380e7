"""The 24 BBOB functions beside other libraries, at equal evaluations and at equal time.

A run scores the percentage of COCO's 51 targets (errors of 1e2 to 1e-8, five a decade) that its
best value reaches. A method scores the mean over the functions and over instances 6 to 10, on
which nothing here was tuned. Every method calls the same ``ioh`` problem from Python.
"""

import itertools
import time
from functools import cache, partial

import numpy as np

from ._solvers import DEFAULT, SOLVERS, bounds_of, error_of, final_error
from .harness import Quality

FUNCTIONS, INSTANCES = range(1, 25), range(6, 11)
TARGETS = np.logspace(2, -8, 51)
OUR_SECONDS, PEER_SECONDS = 0.04, 0.12

BEST_CMAES = ["modcma IPOP", "minionpy RCMAES"]
ALL_CMAES = [*BEST_CMAES, "modcma BIPOP", "minionpy BIPOP_aCMAES", "fcmaes IPOP"]
EVOLUTION = ["minionpy jSO", "minionpy ARRDE"]
SLSQP, BITE = "SciPy SLSQP, restarted", "fcmaes BiteOpt"
# (variables, evaluations) -> the least score, and the peers. Long runs have only the leading ones.
BUDGETS = {
    (5, 250): (36, [*ALL_CMAES, SLSQP, BITE, "pycma lq-CMA-ES"]),
    (10, 1_000): (44, [*ALL_CMAES, SLSQP, BITE, *EVOLUTION]),
    (10, 10_000): (73, [*ALL_CMAES, SLSQP, BITE, *EVOLUTION]),
    (10, 100_000): (88, [*BEST_CMAES, *EVOLUTION]),
    (20, 20_000): (67, [*BEST_CMAES, SLSQP]),
}
TIMED_PEERS = [*BEST_CMAES, *EVOLUTION]


def score(errors):
    return 100 * np.mean(np.less_equal.outer(errors, TARGETS))


@cache
def score_after(name, dim, evaluations):
    import ioh

    return score(
        [
            final_error(SOLVERS[name], ioh.get_problem(f, instance, dim), evaluations, instance)
            for f, instance in itertools.product(FUNCTIONS, INSTANCES)
        ]
    )


def timed_run(name, function, instance, evaluations):
    """The error, the CPU time and the evaluations made, with nothing between method and problem."""
    import ioh

    problem = ioh.get_problem(function, instance, 10)
    bounds, start = bounds_of(problem), time.process_time()
    SOLVERS[name](problem, bounds, evaluations, instance)
    return error_of(problem), time.process_time() - start, problem.state.evaluations


def score_within(name, seconds):
    """The score of runs that take from 90% to 100% of this much CPU time.

    Methods plan by their budget, so a run that misses is repeated with the evaluations that its
    rate affords. One that is too short counts after a few tries; one that is too long never does.
    """
    errors, evaluations = [], 10_000
    for function, instance in itertools.product(FUNCTIONS, INSTANCES):
        for attempt in itertools.count():
            error, spent, made = timed_run(name, function, instance, evaluations)
            evaluations = max(int(0.96 * min(made, evaluations) * seconds / spent), 100)
            if spent <= seconds and (spent >= 0.9 * seconds or attempt >= 2):
                break
        errors.append(error)
    return score(errors)


def beside(ours, least, peers):
    """Our score beside each peer's, the best first."""
    best, *others = sorted(peers, key=peers.get, reverse=True)
    return [
        Quality(ours, at_least=least, peer=best, peer_value=peers[best]),
        *(Quality(ours, peer=name, peer_value=peers[name]) for name in others),
    ]


def equal_evaluations(dim, evaluations):
    least, peers = BUDGETS[dim, evaluations]
    ours = score_after(DEFAULT, dim, evaluations)
    return beside(ours, least, {name: score_after(name, dim, evaluations) for name in peers})


def equal_time():
    ours = score_within(DEFAULT, OUR_SECONDS)
    peers = {name: score_within(name, PEER_SECONDS) for name in TIMED_PEERS}
    return beside(ours, max(peers.values()), peers)


def one_method(method, namesake):
    ours = score_after(f"swarmfit {method}", 10, 10_000)
    if not namesake:
        return Quality(ours)
    return Quality(ours, peer=namesake, peer_value=score_after(namesake, 10, 10_000))


def rows():
    for dim, evaluations in BUDGETS:
        name = f"auto, {dim}-D, {evaluations:,} evaluations"
        yield name, partial(equal_evaluations, dim, evaluations)
    yield f"auto, 10-D, {OUR_SECONDS * 1e3:g} ms against {PEER_SECONDS * 1e3:g} ms", equal_time
    for method, namesake in [
        ("cmaes", "modcma IPOP"),
        ("bfgs", SLSQP),
        ("jso", "minionpy jSO"),
        ("jso", "pygmo sade"),
        ("jso", "SciPy DE"),
        ("pso", "pygmo pso"),
        ("abc", "pygmo abc"),
        ("gwo", "pygmo gwo"),
        ("ngo", None),
        ("random", None),
    ]:
        yield f"{method} alone, 10-D, 10,000 evaluations", partial(one_method, method, namesake)
