"""Problems of the ``ioh`` package. Imported only when one is used."""

from contextlib import suppress
from importlib.metadata import version
from typing import Any

import ioh
import numpy as np
from scipy.optimize import OptimizeResult

from ..optimize import Integer, Space, minimizer
from ._budget import Budget
from ._meter import Meter
from ._methods import Variant
from ._problems import BaseProblem, run_arguments


class IohProblem(BaseProblem):
    """Keeps how to make the problem: ioh's objects count evaluations, and cannot be pickled."""

    def __init__(self, problem: Any) -> None:
        about = problem.meta_data
        self.name = (
            f"f{about.problem_id} {about.name}({about.n_variables}, instance={about.instance})"
        )
        self.version = None
        self.scored = about.optimization_type.name == "MAX"
        self._recipe = _recipe_of(problem, self.name)
        lo, hi = problem.bounds.lb, problem.bounds.ub
        is_integer = lo.dtype.kind == "i"
        self._box = np.column_stack([lo, hi]).tolist()
        self.space = Space([Integer(*pair) for pair in self._box] if is_integer else self._box)
        if np.isfinite(best := problem.optimum.y):
            self.optimum = -best if self.scored else best

    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        problem, sign = _make(*self._recipe), -1 if self.scored else 1
        if variant.owns_loop:
            return Meter(lambda x: sign * problem(x.tolist()), self.space, budget).run(
                variant, seed
            )
        # ioh takes a batch only to save calls: each point costs the same as alone.
        return minimizer(batch=1)(
            # ioh reads lists faster than arrays.
            lambda points: sign * np.asarray(problem(points.tolist())),
            self.space,
            target=budget.target,
            vectorized=True,
            rng=seed,
            **run_arguments(variant, budget, n_jobs),
        )

    def _versions(self) -> dict[str, str]:
        return {"ioh": version("ioh")}

    def _identity(self) -> dict[str, Any]:
        return {"function": self._recipe, "bounds": self._box}


def _make(suite: str, number: int, instance: int, dim: int) -> Any:
    return ioh.get_problem(number, instance, dim, ioh.ProblemClass[suite])


def _recipe_of(problem: Any, name: str) -> tuple[str, int, int, int]:
    """Suites share numbers and names, so the right one is that which makes the same class."""
    about = problem.meta_data
    for suite, members in ioh.ProblemClass.__members__.items():
        # These two also list wrapped Python functions, which other processes do not have.
        if suite in ("REAL", "INTEGER") or about.problem_id not in members.problems:
            continue
        recipe = suite, about.problem_id, about.instance, about.n_variables
        with suppress(ValueError, RuntimeError):
            made = _make(*recipe)
            if type(made) is type(problem) and repr(made.meta_data) == repr(about):
                return recipe
    raise ValueError(
        f"the ioh problem {name!r} is in none of ioh's suites, so it cannot be made anew for each "
        "run; pass its function as sf.Problem(fun, bounds)"
    )
