"""Problems of the ``pygmo`` package. Imported only when one is used."""

import copy
import re
from functools import lru_cache
from typing import Any

import numpy as np
import pygmo
from scipy.optimize import NonlinearConstraint, OptimizeResult

from ..optimize import Integer, Space
from ._budget import Budget
from ._methods import Variant
from ._problems import BaseProblem, Problem, checked_reference

# The rules of CEC 2006 count an equality as met within this.
_CEC2006_EQUALITY = 1e-4


class PygmoProblem(BaseProblem):
    def __init__(self, problem: Any, reference: Any = None) -> None:
        self._problem = problem = pygmo.problem(problem)
        self._title = problem.get_name()
        objectives = problem.get_nobj()
        more = f", objectives={objectives}" if objectives > 2 else ""
        self.name = f"{self._title}({problem.get_nx()}{more})"
        self.version = None
        self._box = np.column_stack(problem.get_bounds()).tolist()
        reals = problem.get_ncx()
        self.space = Space(self._box[:reals] + [Integer(*pair) for pair in self._box[reals:]])
        self._upper = np.array(problem.c_tol)
        if self._title.startswith("CEC2006"):
            self._upper[: problem.get_nec()] = _CEC2006_EQUALITY
        if objectives > 1:
            given = _usual_reference(self._title, objectives) if reference is None else reference
            self.reference, self.scored = checked_reference(given), True
        elif reference is not None:
            raise ValueError(f"{self.name} has one objective, so it takes no reference")
        else:
            self.optimum = _optimum(problem)
        self.constraint_tolerance = self._plain().constraint_tolerance

    def _plain(self) -> Problem:
        # pygmo's problems keep scratch space, so runs on two threads cannot share one.
        problem = copy.deepcopy(self._problem)
        count, equalities = problem.get_nobj(), problem.get_nec()

        # The objective and the constraints come from one call of pygmo's.
        @lru_cache(1)
        def remembered(x: bytes) -> np.ndarray:
            return problem.fitness(np.frombuffer(x))

        def fitness(x: np.ndarray) -> np.ndarray:
            return remembered(x.astype(float).tobytes())

        lower = np.where(np.arange(len(self._upper)) < equalities, -self._upper, -np.inf)
        limits = NonlinearConstraint(lambda x: fitness(x)[count:], lower, self._upper)
        return Problem(
            lambda x: fitness(x)[0 if count == 1 else slice(count)],
            self.space,
            constraints=limits if problem.get_nc() else (),
            reference=self.reference,
        )

    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        return self._plain()._solve(variant, seed, budget, n_jobs)

    def _versions(self) -> dict[str, str]:
        return {"pygmo": pygmo.__version__}

    def _identity(self) -> dict[str, Any]:
        if self._problem.extract(object) is not None:
            raise ValueError(
                f"a store cannot tell when the Python code of {self.name!r} changes: "
                "pass its function as sf.Problem(fun, bounds, name=, version=)"
            )
        # Some settings, such as DTLZ4's alpha, show only in the values.
        lo, hi = np.transpose(self._box)
        probe = copy.deepcopy(self._problem).fitness(lo + (hi - lo) * 0.618)
        return {
            "function": [self._title, self._problem.get_extra_info(), [f"{v:.9g}" for v in probe]],
            "bounds": self._box,
            "tolerances": self._upper.tolist(),
            "reference": self.reference,
        }


def _optimum(problem: Any) -> float | None:
    if found := re.match(r"CEC201([34]) - f(\d+)", problem.get_name()):
        number = int(found[2])
        # CEC 2013 counts in hundreds from -1400, and skips 0.
        return 100.0 * (number if found[1] == "4" else number - 15 + (number >= 15))
    for kind in pygmo.cec2006, pygmo.ackley, pygmo.griewank, pygmo.rastrigin, pygmo.rosenbrock:
        if (inner := problem.extract(kind)) is not None:
            return float(copy.deepcopy(problem).fitness(inner.best_known())[0])
    return None


def _usual_reference(title: str, objectives: int) -> list[float]:
    """1.1 times a round bound on each objective over the true front."""
    if title.startswith("WFG"):
        worst = [2.0 * k for k in range(1, objectives + 1)]
    elif title == "DTLZ7":
        worst = [1.0] * (objectives - 1) + [2.0 * objectives]
    elif re.fullmatch(r"DTLZ[1-6]|ZDT[1-46]|CEC2009 - UF\d+", title):
        worst = [0.5 if title == "DTLZ1" else 1.0] * objectives
    else:
        raise ValueError(
            f"{title} has no usual reference point for its hypervolume; give reference in a "
            "study, or pass its function as sf.Problem(fun, bounds, reference=)"
        )
    return [1.1 * each for each in worst]
