"""Constrained problems: the engineering designs, and pygmo's problems from CEC 2006."""

import math
import warnings
from functools import lru_cache, partial

import numpy as np
from scipy import optimize

import swarmfit as sf

from .harness import Quality

DESIGN_SEEDS, DESIGN_BUDGET, CLOSE = range(25), 20_000, 1e-6
MEDIAN_EVALUATIONS = dict.fromkeys(["WeldedBeam", "PressureVessel", "Spring", "SpeedReducer"], 700)
# The contest's rules: an equality may be missed by 1e-4, and so may the best known value.
CEC_SEEDS, CEC_BUDGET, CEC_CLOSE = range(10), 50_000, 1e-4


class Finished(BaseException):
    """Ends a run from inside its objective."""


class Referee:
    """Counts the points of a run, and ends it at a feasible one that reaches the goal.

    ``values(x)`` gives the objective, then inequalities, then ``equalities`` equalities.
    """

    def __init__(self, values, bounds, goal, budget, equalities=0):
        self.bounds, self.count, self.solved = bounds, 0, False
        self._values, self._goal, self._budget = values, goal, budget
        self._split = -equalities or None
        self.equalities = equalities
        # SciPy asks for the objective and the constraints of one point at different times.
        self._cached = lru_cache(4096)(self._score)

    def _score(self, point):
        if self.count == self._budget:
            raise Finished
        self.count += 1
        values = np.asarray(self._values(np.frombuffer(point)))
        misses = np.abs(values[len(values) - self.equalities :])
        feasible = (values[1 : self._split] <= 1e-8).all() and (misses <= CEC_CLOSE).all()
        if feasible and values[0] <= self._goal:
            self.solved = True
            raise Finished
        return values

    def __call__(self, x):
        return self._cached(np.asarray(x, float).tobytes())

    def objective(self, x):
        return self(x)[0]

    def constraints(self):
        """With each equality as a band just inside the one allowed."""
        count = len(self._values(np.mean(self.box(), axis=1))) - 1
        band = np.full(self.equalities, 0.9999 * CEC_CLOSE)
        lower = np.r_[np.full(count - self.equalities, -np.inf), -band]
        upper = np.r_[np.zeros(count - self.equalities), band]
        return optimize.NonlinearConstraint(lambda x: self(x)[1:], lower, upper)

    def box(self):
        return np.array([(b.lo, b.hi) if isinstance(b, sf.Integer) else b for b in self.bounds])

    def evaluations(self, solve, seed):
        """How many it took to solve the problem, or infinity."""
        try:
            with warnings.catch_warnings(action="ignore"):
                solve(self, self._budget, seed)
        except Finished:
            pass
        return self.count if self.solved else math.inf


def ours(run, budget, seed):
    constraints = run.constraints()
    sf.minimize(
        run.objective,
        run.bounds,
        constraints=constraints,
        max_evals=budget,
        rng=seed,
    )


def restarted_slsqp(run, budget, seed):
    random, box, constraints = np.random.default_rng(seed), run.box(), run.constraints()
    for _ in range(budget):
        optimize.minimize(
            run.objective,
            random.uniform(*box.T),
            method="SLSQP",
            bounds=box,
            constraints=constraints,
            options={"ftol": 1e-11, "maxiter": 500},
        )


def scipy_de(run, budget, seed):
    optimize.differential_evolution(
        run.objective,
        run.box(),
        constraints=run.constraints(),
        maxiter=budget,
        tol=0,
        polish=False,
        seed=seed,
    )


def design_evaluations(design, solve):
    def values(x):
        return design(x), *design.excess(x)

    goal = design.best_known * (1 + CLOSE)
    runs = (Referee(values, design.bounds, goal, DESIGN_BUDGET) for _ in DESIGN_SEEDS)
    return [run.evaluations(solve, seed) for run, seed in zip(runs, DESIGN_SEEDS, strict=True)]


def one_design(kind):
    most = MEDIAN_EVALUATIONS.get(kind.__name__)
    own = design_evaluations(kind(), ours)
    solved, median = np.isfinite(own).sum(), np.median(own)
    lines = [
        Quality(solved, at_least=most and len(own), label="runs solved"),
        Quality(median, at_most=most, label="median evaluations"),
    ]
    # SLSQP has no integers. The speed reducer's lies on its bound, so there it needs none.
    if kind is not sf.designs.DiscretePressureVessel:
        theirs = design_evaluations(kind(), restarted_slsqp)
        for line, value in zip(lines, (np.isfinite(theirs).sum(), np.median(theirs)), strict=True):
            line.peer, line.peer_value = "SciPy SLSQP, restarted", value
    return lines


def cec_evaluations(number, solve, seed):
    import pygmo

    suite = pygmo.cec2006(number)
    problem = pygmo.problem(suite)
    equalities = problem.get_nec()
    order = np.r_[0, 1 + equalities : problem.get_nf(), 1 : 1 + equalities]
    goal = problem.fitness(suite.best_known())[0] + CEC_CLOSE
    bounds = np.transpose(problem.get_bounds())
    run = Referee(lambda x: problem.fitness(x)[order], bounds, goal, CEC_BUDGET, equalities)
    return run.evaluations(solve, seed)


def cec_solved(solve, seeds=CEC_SEEDS):
    counts = [[cec_evaluations(n, solve, seed) for seed in seeds] for n in range(1, 25)]
    return np.isfinite(counts).mean(axis=1).sum()


def cec():
    own = cec_solved(ours)
    solved = {
        "SciPy SLSQP, restarted": cec_solved(restarted_slsqp),
        "SciPy DE, 3 seeds": cec_solved(scipy_de, CEC_SEEDS[:3]),  # It takes a minute a seed.
    }
    return [
        Quality(own, at_least=round(count + 0.01, 2), peer=name, peer_value=count)
        for name, count in solved.items()
    ]


def rows():
    for kind in sf.designs.DESIGNS:
        yield kind.__name__, partial(one_design, kind)
    yield f"CEC 2006, {CEC_BUDGET:,} evaluations, problems solved of 24", cec
