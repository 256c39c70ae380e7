"""The methods beyond the swarms. A size is a number of evaluations, or of rows."""

from functools import partial

import numpy as np
from scipy.optimize import LinearConstraint, differential_evolution
from sklearn.model_selection import KFold

import swarmfit as sf
from tests.simulated import spectra

from ._breadth_case import Case
from ._solvers import minion, modcma, ours
from .overheads import sphere, sphere_of_lists
from .subsets import ikpls_scores, one_plus_one

BOX = [(-4.0, 6.0)] * 23


def one_method(method, evaluations):
    """The peer of auto, which has none of its kind, is the fastest of those that it contains."""
    if method == "cmaes":
        peer = partial(modcma, "IPOP", sphere, BOX, evaluations, 1, "MATRIX", lean=True)
    else:
        peer = partial(minion, "jSO", sphere_of_lists, BOX, evaluations, 1)
    return lambda: ours(method, sphere, BOX, evaluations, 1)[2], lambda: peer()[2]


def constrained(evaluations):
    box, limit, calls = BOX[:4], LinearConstraint(np.ones(4), 1), []

    def peer():
        calls.clear()
        differential_evolution(
            lambda x: calls.append(0) or x @ x,
            box,
            constraints=limit,
            callback=lambda intermediate_result: len(calls) >= evaluations,
            popsize=5,
            maxiter=evaluations,
            atol=-1,
            polish=False,
            rng=0,
        )
        return len(calls)

    own = partial(sf.minimize, sphere, box, constraints=limit, max_evals=evaluations, rng=0)
    return lambda: own().nfev, peer


def subset(evaluations):
    prices = np.random.default_rng(0).normal(size=77)

    def cost(mask):
        return prices @ mask

    own = partial(sf.minimize, cost, sf.Subset(77), max_evals=evaluations, rng=0)
    return lambda: own().fun, partial(one_plus_one, cost, 77, None, evaluations, 0)


def front(evaluations):
    import pygmo

    def zdt2(X):
        g = 1 + 9 * X[:, 1:].mean(axis=1)
        return np.c_[X[:, 0], g - X[:, 0] ** 2 / g]

    def peer():
        members = pygmo.population(pygmo.zdt(2, 13), 40, seed=0)
        evolved = pygmo.algorithm(pygmo.nsga2(evaluations // 40 - 1, seed=0)).evolve(members)
        return evolved.problem.get_fevals()

    own = partial(sf.pareto, zdt2, [(0, 1)] * 13, max_evals=evaluations, vectorized=True, rng=0)
    return lambda: own().nfev, peer


def selector(rows):
    """Each side scores 40 subsets on 3 folds; the peer's first is the one that we chose."""
    X = spectra(rows + 30, 77)[0]
    y, splits, folds = X[:, [20]] - X[:, [50]], list(KFold(3).split(X)), []
    for train, test in splits:
        columns, centred = (X - X[train].mean(axis=0)).T, y - y[train].mean(axis=0)
        folds.append([columns[:, train], centred[train], columns[:, test], centred[test]])
    settings = {"size": 38, "max_evals": 40, "cv": splits, "scoring": "neg_mean_squared_error"}
    model, rng = sf.SwarmSelector(sf.PLSRegressor(10), **settings), np.random.default_rng(0)
    masks = [model.fit(X, y).support_, *(rng.permutation(77) < 38 for _ in range(39))]
    return lambda: model.fit(X, y).criterion_, lambda: ikpls_scores(folds, masks)[0]


def cases():
    same_budget = partial(np.allclose, rtol=0.25)
    for method, peer in (("auto", "minionpy"), ("cmaes", "modcma"), ("jso", "minionpy")):
        name = f"optimizer {method}, 23-D, Python function"
        yield Case(name, peer, 5000, partial(one_method, method), same_budget)
    yield Case("optimizer auto, a constraint, 4-D", "SciPy's DE", 1000, constrained, same_budget)
    yield Case(
        "optimizer auto, Subset(77)", "NumPy (1+1)", 2000, subset, partial(np.isclose, rtol=0.4)
    )
    yield Case("optimizer pareto, 13-D", "pygmo", 4000, front, same_budget)
    yield Case("optimizer SwarmSelector, PLS, 77 columns", "ikpls", 100, selector)
