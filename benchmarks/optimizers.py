"""Time per evaluation of a whole run, objective included."""

import statistics
from functools import partial

import numpy as np

import swarmfit as sf

from ._optimizer_peers import PygmoProblem, iterations, run_mealpy_ngo, run_pygmo
from .harness import Line, Peer, Speed, Threads, ratio_text

# (population, dimensions) -> evaluations, which every method spends in whole iterations
BUDGETS = {(50, 30): 20_050, (100, 644): 5_100}
_numba_ratios = []


def ours(fun, bounds, method, population, evaluations, n_jobs=1, **settings):
    result = sf.minimize(
        fun,
        bounds,
        method=method,
        population=population,
        max_evals=evaluations,
        rng=0,
        n_jobs=n_jobs,
        **settings,
    )
    return result.x, result.fun, result.nfev


def same_work(f, evaluations):
    """Random streams differ, so check that both minimised `f` and spent the same budget."""

    def check(*results):
        for x, value, count in results:
            np.testing.assert_allclose(value, f(x), rtol=1e-9, atol=1e-9)
            np.testing.assert_allclose(count, evaluations, rtol=0.01)

    return check


def against_pygmo(name, method, population, dim):
    import pygmo

    problem = getattr(pygmo, name.lower())(dim)
    f = getattr(sf.functions, name)(dim, instance=0)
    bounds = np.transpose(pygmo.problem(problem).get_bounds())
    budget = BUDGETS[population, dim]
    target = 10 if name == "Rastrigin" else 3 if method == "abc" else 5
    return Speed(
        partial(ours, f, bounds, method, population, budget),
        [Peer("pygmo", partial(run_pygmo, method, problem, population, budget), target)],
        same_work(f, budget),
        per=budget,
    )


def numpy_rastrigin(x):
    return 10 * x.shape[-1] + (x * x - 10 * np.cos(2 * np.pi * x)).sum(axis=-1)


def against_mealpy(population, dim):
    f = sf.functions.Rastrigin(dim, instance=0)
    budget = BUDGETS[population, dim]
    peer = partial(run_mealpy_ngo, numpy_rastrigin, f.bounds, population, budget)
    return Speed(
        partial(ours, f, f.bounds, "ngo", population, budget),
        [Peer("mealpy", peer, 400 if dim == 30 else 60)],
        same_work(f, budget),
        per=budget,
    )


class AgainstNumba(Speed):
    """A row that counts towards the geometric mean."""

    def lines(self, name, seconds):
        for line in super().lines(name, seconds):
            if line.ratio:
                _numba_ratios.append(float(line.ratio.removesuffix("x")))
            yield line


def against_numba(method, population, dim):
    from . import _numba_swarms

    f = sf.functions.Rastrigin(dim, instance=0)
    budget = BUDGETS[population, dim]
    size = population, dim, iterations(method, population, budget)
    peer = partial(getattr(_numba_swarms, method), _numba_swarms.rastrigin, *size)
    return AgainstNumba(
        partial(ours, f, f.bounds, method, population, budget),
        [Peer("tuned numba", peer)],
        same_work(f, budget),
        per=budget,
    )


def python_overhead(method):
    def fun(x):
        return x.dot(x)

    def bare_calls():
        for point in points:
            fun(point)

    class Problem(PygmoProblem):
        def fitness(self, x):  # Written out, so that pygmo pays for one Python call, as we do.
            return (x.dot(x),)

    bounds, budget = [(-5, 5)] * 30, BUDGETS[50, 30]
    points = [np.ones(30)] * budget
    return Speed(
        partial(ours, fun, bounds, method, 50, budget),
        [Peer("pygmo", partial(run_pygmo, method, Problem(fun, bounds), 50, budget), 4)],
        same_work(fun, budget),
        per=budget,
        baseline=bare_calls,
    )


def other_objective(kind):
    from ._numba_swarms import rastrigin

    f = sf.functions.Rastrigin(30, instance=0)
    budget = BUDGETS[50, 30]
    fun = rastrigin if kind == "numba" else numpy_rastrigin
    return Speed(
        partial(ours, fun, f.bounds, "pso", 50, budget, vectorized=kind != "numba"),
        [Peer("pygmo", partial(run_pygmo, "pso", PygmoProblem(fun, f.bounds), 50, budget))],
        same_work(f, budget),
        per=budget,
    )


def short_run():
    import pygmo

    f = sf.functions.Rastrigin(2, instance=0)
    return Speed(
        partial(ours, f, f.bounds, "pso", 10, 100),
        [Peer("pygmo", partial(run_pygmo, "pso", pygmo.rastrigin(2), 10, 100))],
        same_work(f, 100),
    )


def threaded_numba():
    from ._numba_swarms import rastrigin

    bounds = np.tile([-5.12, 5.12], (644, 1))
    return Threads(lambda n_jobs: ours(rastrigin, bounds, "pso", 100, 5100, n_jobs)[0], per=5100)


def rows():
    for name in ("Rastrigin", "Rosenbrock"):
        for method in ("pso", "gwo", "abc"):
            for population, dim in BUDGETS:
                yield (
                    f"{method.upper()}, {name}, {population} x {dim}-D",
                    partial(against_pygmo, name, method, population, dim),
                )
    for population, dim in BUDGETS:
        yield f"NGO, Rastrigin, {population} x {dim}-D", partial(against_mealpy, population, dim)
    for method in ("pso", "gwo", "abc", "ngo"):
        for population, dim in BUDGETS:
            yield (
                f"{method.upper()} against numba, {population} x {dim}-D",
                partial(against_numba, method, population, dim),
            )
    for method in ("pso", "gwo", "abc"):
        yield f"{method.upper()}, overhead per Python call, 30-D", partial(python_overhead, method)
    for kind in ("numba", "vectorized NumPy"):
        yield f"PSO, {kind} objective, 30-D", partial(other_objective, kind)
    yield "PSO, whole run of 100 evaluations, 2-D", short_run
    yield "PSO, numba objective, 644-D, two threads", threaded_numba


def summary():
    if _numba_ratios:
        mean = statistics.geometric_mean(_numba_ratios)
        name = f"geometric mean of {len(_numba_ratios)} ratios to numba"
        yield Line(
            name, ratio=ratio_text(mean), target="≥ 2x", verdict="met" if mean >= 2 else "missed"
        )
