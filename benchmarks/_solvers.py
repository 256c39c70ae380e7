"""Whole optimisers as ``solve(fun, bounds, evaluations, seed)``, and runs of them on ``ioh``.

``fun`` takes a point or a list of points, as an ``ioh`` problem does, and keeps the best value.
Peers have no tolerance that ends a run early, or else they start again. Those that are
timed return (x, f(x), nfev).
"""

import warnings
from functools import partial

import numpy as np
from scipy import optimize

import swarmfit as sf

from ._optimizer_peers import PygmoProblem, run_pygmo

SOLVED = 1e-8  # The last target of BBOB and of CEC 2022; smaller errors tie.
POPULATION = 50  # Of pygmo's methods, which have no default.
FIRST_STEP = 0.2  # Of CMA-ES, as a share of the box: Hansen's setting for BBOB.


class _Finished(BaseException):
    """Ends a run from inside its objective. Some peers would swallow an Exception."""


def final_error(solve, problem, evaluations, seed):
    """The least error on an ``ioh`` problem, which is never called past the budget."""
    optimum, left = problem.optimum.y, evaluations

    def fun(x):
        nonlocal left
        if isinstance(x[0], list | np.ndarray):
            return [fun(point) for point in x]
        if left == 0:
            raise _Finished
        value = problem(x)
        left = 0 if value - optimum <= SOLVED else left - 1
        return value

    try:
        solve(fun, bounds_of(problem), evaluations, seed)
    except _Finished, RuntimeError:  # minionpy turns the one into the other.
        if left:
            raise
    return error_of(problem)


def bounds_of(problem):
    return list(zip(problem.bounds.lb.tolist(), problem.bounds.ub.tolist(), strict=True))


def error_of(problem):
    return max(problem.state.current_best.y - problem.optimum.y, SOLVED)


def ours(method, fun, bounds, evaluations, seed):
    result = sf.minimize(fun, bounds, method=method, max_evals=evaluations, rng=seed, n_jobs=1)
    return result.x, result.fun, result.nfev


def minion(name, fun, bounds, evaluations, seed):
    import minionpy

    options = {} if "CMAES" in name else {"x_tol": -1.0}  # CMA-ES restarts at its tolerance.
    result = minionpy.Minimizer(
        fun, bounds, algo=name, maxevals=evaluations, seed=seed, options=options
    ).optimize()
    return result.x, result.fun, result.nfev


def modcma(restarts, fun, bounds, evaluations, seed, adaptation="COVARIANCE", lean=False):
    """``lean`` saves time: it has no active update, and lets points leave the box."""
    from modcma import c_maes

    c_maes.utils.set_seed(seed)
    modules = c_maes.parameters.Modules()
    modules.matrix_adaptation = getattr(c_maes.options.MatrixAdaptationType, adaptation)
    modules.restart_strategy = getattr(c_maes.options.RestartStrategy, restarts)
    modules.center_placement = c_maes.options.CenterPlacement.UNIFORM
    if not lean:
        modules.active = True
        modules.bound_correction = c_maes.options.CorrectionMethod.SATURATE
    lo, hi = np.transpose(bounds)
    sigma = FIRST_STEP * (hi - lo).mean()
    settings = c_maes.Settings(len(lo), modules, budget=evaluations, sigma0=sigma, lb=lo, ub=hi)
    strategy = c_maes.ModularCMAES(settings)
    strategy.run(fun)
    stats = strategy.p.stats
    return stats.global_best.x.copy(), stats.global_best.y, stats.evaluations


def _inner_point(bounds, random):
    """A uniform point, a tenth of the box away from its walls."""
    lo, hi = np.transpose(bounds)
    return lo + (hi - lo) * random.uniform(0.1, 0.9, len(lo))


def fcmaes_ipop(fun, bounds, evaluations, seed):
    from fcmaes import cmaescpp

    random, population = np.random.default_rng(seed), 4 + int(3 * np.log(len(bounds)))
    while evaluations > 0:
        result = cmaescpp.minimize(
            fun,
            optimize.Bounds(*np.transpose(bounds)),
            _inner_point(bounds, random),
            2 * FIRST_STEP,  # It searches [-1, 1].
            population,
            evaluations,
            rg=random,
        )
        evaluations -= max(result.nfev, population)
        population *= 2


def fcmaes_bite(fun, bounds, evaluations, seed):
    from fcmaes import bitecpp

    box = optimize.Bounds(*np.transpose(bounds))
    bitecpp.minimize(fun, box, max_evaluations=evaluations, rg=np.random.default_rng(seed))


def lq_cmaes(fun, bounds, evaluations, seed):
    import cma

    lo, hi = np.transpose(bounds)
    start = partial(_inner_point, bounds, np.random.default_rng(seed))
    options = {"maxfevals": evaluations, "seed": seed, "verbose": -9}
    with warnings.catch_warnings(action="ignore"):
        cma.fmin_lq_surr2(fun, start, FIRST_STEP * (hi - lo).mean(), options, restarts=9)


def restarted_slsqp(fun, bounds, evaluations, seed):
    random, options = np.random.default_rng(seed), {"ftol": 1e-11, "maxiter": 1000}
    with warnings.catch_warnings(action="ignore"):
        while evaluations > 0:
            start = _inner_point(bounds, random)
            result = optimize.minimize(fun, start, method="SLSQP", bounds=bounds, options=options)
            evaluations -= result.nfev


def scipy_de(fun, bounds, evaluations, seed):
    optimize.differential_evolution(
        lambda columns: fun(columns.T),
        bounds,
        maxiter=evaluations // (15 * len(bounds)),
        tol=0,
        polish=False,
        vectorized=True,
        updating="deferred",
        seed=seed,
    )


def pygmo_swarm(method, fun, bounds, evaluations, seed):
    run_pygmo(method, PygmoProblem(fun, bounds), POPULATION, evaluations, seed)


def evolve_sade(problem, evaluations, seed):
    import pygmo

    algorithm = pygmo.sade(evaluations // POPULATION - 1, ftol=0, xtol=0, seed=seed)
    evolved = pygmo.algorithm(algorithm).evolve(pygmo.population(problem, POPULATION, seed=seed))
    return evolved.champion_x, evolved.champion_f[0], evolved.problem.get_fevals()


def pygmo_sade(fun, bounds, evaluations, seed):
    evolve_sade(PygmoProblem(fun, bounds), evaluations, seed)


DEFAULT = "swarmfit auto"
SOLVERS = {
    **{
        f"swarmfit {method}": partial(ours, method)
        for method in ("auto", "cmaes", "jso", "bfgs", "pso", "abc", "gwo", "ngo", "random")
    },
    **{
        f"minionpy {name}": partial(minion, name)
        for name in ("jSO", "ARRDE", "BIPOP_aCMAES", "RCMAES")
    },
    **{f"modcma {restarts}": partial(modcma, restarts) for restarts in ("IPOP", "BIPOP")},
    "fcmaes IPOP": fcmaes_ipop,
    "fcmaes BiteOpt": fcmaes_bite,
    "pycma lq-CMA-ES": lq_cmaes,
    "SciPy SLSQP, restarted": restarted_slsqp,
    "SciPy DE": scipy_de,
    **{f"pygmo {method}": partial(pygmo_swarm, method) for method in ("pso", "abc", "gwo")},
    "pygmo sade": pygmo_sade,
}
