"""Several objectives: NSGA-II's speed, and the default's hypervolume beside two other NSGA-IIs.

The problems are pymoo's. Every solver returns at most 100 points, to keep sizes equal.
Objectives are scaled so that the true front spans [0, 1], and the reference point is 1.1 in each.
Where no front is known, that of all the runs together stands in for it.
"""

from functools import partial

import numpy as np
from scipy.optimize import Bounds, NonlinearConstraint

import swarmfit as sf
from swarmfit.optimize import hypervolume

from .harness import Peer, Quality, Speed

EVALUATIONS, POINTS, SEEDS = 10_000, 100, range(1, 6)
BUDGETS = (500, 1000, 1500, 2000, 3000, 4000, 5000, 7500, EVALUATIONS)
SUITES = {
    "ZDT and DTLZ": [(f"zdt{i}", {}) for i in (1, 2, 3, 4, 6)]
    + [
        (f"dtlz{i}", {"n_var": dim, "n_obj": 3})
        for i, dim in enumerate((7, 12, 12, 12, 12, 12, 22), 1)
    ],
    "other problems": [(name, {}) for name in ("bnh", "osy", "tnk", "welded_beam", "carside")]
    + [(f"wfg{i}", {"n_var": 12, "n_obj": count}) for i, count in ((2, 3), (4, 5), (9, 2))],
}


def zdt1(x):
    g = 1 + 9 / 29 * x[..., 1:].sum(axis=-1)
    return np.stack([x[..., 0], g - np.sqrt(x[..., 0] * g)], axis=-1)


def generation(population, generations, target):
    """Each side gets its fastest form of ZDT1, and its time counts."""
    evaluations = population * generations

    def ours():
        options = {"population": population, "max_points": population, "max_evals": evaluations}
        return sf.pareto(zdt1, [(0, 1)] * 30, method="nsga2", vectorized=True, rng=1, **options).fun

    def fcmaes():
        from fcmaes.modecpp import MODE_C

        box, rng = Bounds(np.zeros(30), np.ones(30)), np.random.default_rng(1)
        solver = MODE_C(2, 0, box, popsize=population, nsga_update=True, rg=rng)
        for _ in range(generations):
            solver.tell(zdt1(solver.ask()))
        return zdt1(solver.population())

    def pygmo():
        import pygmo as pg

        members = pg.population(pg.zdt(1, 30), population, seed=1)
        return pg.algorithm(pg.nsga2(generations - 1, seed=1)).evolve(members).get_f()

    def is_as_good(own, theirs):
        return hypervolume(own, [1.1, 1.1]) > 0.95 * hypervolume(theirs, [1.1, 1.1])

    peers = [Peer("fcmaes", fcmaes, target), Peer("pygmo", pygmo)]
    return Speed(ours, peers, is_as_good, per=generations)


def by_swarmfit(problem, budget, seed):
    def column(name):
        return lambda X: problem.evaluate(X, return_values_of=[name])

    limits = NonlinearConstraint(column("G"), -np.inf, 0) if problem.n_ieq_constr else ()
    options = {"max_evals": budget, "max_points": POINTS, "vectorized": True, "rng": seed}
    return sf.pareto(column("F"), np.c_[problem.xl, problem.xu], constraints=limits, **options).fun


def by_pymoo(problem, seed):
    from pymoo.algorithms.moo.nsga2 import NSGA2
    from pymoo.optimize import minimize

    return minimize(problem, NSGA2(POINTS), ("n_eval", EVALUATIONS), seed=seed).F


def by_pygmo(name, problem, seed):
    import pygmo as pg

    family, number = name[:-1], int(name[-1])
    if family == "zdt":
        own = pg.zdt(number, problem.n_var)
    elif family == "dtlz":
        own = pg.dtlz(number, problem.n_var, problem.n_obj)
    else:
        own = pg.wfg(number, problem.n_var, problem.n_obj, problem.k)
    members = pg.population(own, POINTS, seed=seed)
    solver = pg.algorithm(pg.nsga2(EVALUATIONS // POINTS - 1, seed=seed))
    return solver.evolve(members).get_f()


def front_ends(name, problem, fronts):
    """The ideal and the nadir point."""
    import moocore

    if name.startswith("zdt"):
        return problem.pareto_front().min(axis=0), problem.pareto_front().max(axis=0)
    if name.startswith("wfg"):
        return 0, 2 * np.arange(1, problem.n_obj + 1)
    if name == "dtlz7":
        return np.array([0, 0, 2.614]), np.array([0.8594, 0.8594, 6])
    if name in ("dtlz5", "dtlz6"):
        return 0, np.sqrt([0.5, 0.5, 1])
    if name.startswith("dtlz"):
        return 0, 0.5 if name == "dtlz1" else 1
    best = moocore.filter_dominated(np.vstack(fronts))
    return best.min(axis=0), best.max(axis=0)


def compare(name, sizes):
    """Our hypervolume, and the least of the budgets with which we match the better peer's."""
    import moocore
    from pymoo.problems import get_problem

    problem = get_problem(name, **sizes)
    ours = [by_swarmfit(problem, EVALUATIONS, seed) for seed in SEEDS]
    peers = {"pymoo": [by_pymoo(problem, seed) for seed in SEEDS]}
    if not problem.n_ieq_constr:  # pygmo's NSGA-II takes no constraints.
        peers["pygmo"] = [by_pygmo(name, problem, seed) for seed in SEEDS]
    ideal, nadir = front_ends(name, problem, ours + peers["pymoo"])

    def score(fronts):
        scaled = ((front - ideal) / (nadir - ideal) / 1.1 for front in fronts)
        return np.median([moocore.hypervolume(each, ref=np.ones(problem.n_obj)) for each in scaled])

    theirs, peer = max((score(fronts), peer) for peer, fronts in peers.items())
    enough = (n for n in BUDGETS if score(by_swarmfit(problem, n, s) for s in SEEDS) >= theirs)
    # Any budget matches a peer that has no point within the reference, so that is not counted.
    needed = next(enough, np.inf) if theirs > 0 else np.nan
    label = f"{name}, {problem.n_obj} objectives"
    return Quality(score(ours), at_least=theirs, label=label, peer=peer, peer_value=theirs), needed


def suite(problems):
    lines, needed = zip(*(compare(*problem) for problem in problems), strict=True)
    label = "median evaluations to match the peer"
    return [*lines, Quality(np.nanmedian(needed), at_most=EVALUATIONS / 2, label=label)]


def rows():
    yield "NSGA-II, a generation of 100", partial(generation, 100, 250, 5)
    yield "NSGA-II, a generation of 1,000", partial(generation, 1000, 50, 15)
    for name, problems in SUITES.items():
        yield f"hypervolume on {name}", partial(suite, problems)
