"""Peers' optimisers, with the settings that swarmfit uses. Each returns (x, f(x), nfev)."""

import logging

import numpy as np

EVALUATIONS_PER_MEMBER = {"pso": 1, "gwo": 1, "abc": 2, "ngo": 2}


def iterations(method, population, evaluations):
    return (evaluations - population) // (population * EVALUATIONS_PER_MEMBER[method])


class PygmoProblem:
    def __init__(self, fun, bounds):
        self.fun = fun
        self.bounds = tuple(np.transpose(bounds))

    def fitness(self, x):
        return (self.fun(x),)

    def get_bounds(self):
        return self.bounds


def run_pygmo(method, problem, population, evaluations, seed=0):
    import pygmo

    problem = pygmo.problem(problem)
    generations = iterations(method, population, evaluations)
    if method == "pso":  # Its defaults are constriction weights and a ring of four neighbours.
        algorithm = pygmo.pso(generations, seed=seed)
    elif method == "gwo":
        algorithm = pygmo.gwo(generations, seed=seed)
    else:
        algorithm = pygmo.bee_colony(generations, limit=population * problem.get_nx(), seed=seed)
    evolved = pygmo.algorithm(algorithm).evolve(pygmo.population(problem, population, seed=seed))
    return evolved.champion_x, evolved.champion_f[0], evolved.problem.get_fevals()


def run_mealpy_ngo(fun, bounds, population, evaluations, seed=0):
    from mealpy import NGO, FloatVar

    lo, hi = np.transpose(bounds)
    # Without a log it draws a progress bar, which costs more than a log that is switched off.
    logging.disable(logging.INFO)
    problem = {"obj_func": fun, "bounds": FloatVar(lo, hi), "minmax": "min", "log_to": "console"}
    epochs = iterations("ngo", population, evaluations)
    best = NGO.OriginalNGO(epochs, population).solve(problem, seed=seed)
    return best.solution, best.target.fitness, population * (1 + 2 * epochs)
