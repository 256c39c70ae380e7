"""SciPy's constraints, joined to an objective of the core."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import LinearConstraint, NonlinearConstraint

from .._arguments import real_number
from .._core import swarm
from ._objectives import objective_threads, open_objective, output_count
from ._space import Space

TOLERANCE = 1e-8


class Constraint(NamedTuple):
    """``lower <= fun(x, *args) <= upper``, or the same for ``matrix @ x``."""

    name: str
    lower: np.ndarray
    upper: np.ndarray
    fun: Callable | None = None
    args: tuple = ()
    matrix: np.ndarray | None = None
    columns: int = 0  # Until it is counted.

    def counted(self, space: Space, vectorized: bool) -> Constraint:
        """With its number of values, which may take a call to learn."""
        if self.matrix is not None:
            return self._replace(columns=len(self.matrix))
        if len(self.lower) > 1 or self.columns:
            return self._replace(columns=self.columns or len(self.lower))
        return self._replace(
            columns=output_count(self.fun, space, self.args, vectorized, self.name)
        )


def check_constraints(constraints: Any, space: Space) -> list[Constraint]:
    if constraints is None:
        return []
    if not isinstance(constraints, list | tuple):
        return [_check("constraints", constraints, space)]
    return [_check(f"constraints[{i}]", each, space) for i, each in enumerate(constraints)]


def problem_threads(
    fun: Any, args: tuple, constraints: list[Constraint], n_jobs: int | None
) -> int:
    calls = [(fun, args), *((each.fun, each.args) for each in constraints)]
    return min(objective_threads(*call, n_jobs) for call in calls)


def _check(name: str, given: Any, space: Space) -> Constraint:
    if isinstance(given, Constraint):
        return given
    if isinstance(given, Mapping) and given.get("type") in ("eq", "ineq"):
        ends = _limits(name, 0, 0 if given["type"] == "eq" else np.inf)
        return Constraint(name, *ends, _function(name, given.get("fun")), (*given.get("args", ()),))
    if not isinstance(given, LinearConstraint | NonlinearConstraint):
        raise TypeError(
            f"{name} must be a scipy.optimize.NonlinearConstraint or LinearConstraint, "
            f"such as NonlinearConstraint(g, -np.inf, 0) for g(x) <= 0, got {given!r}"
        )
    if np.any(given.keep_feasible):
        raise ValueError(f"{name} has keep_feasible=True, but fun is also called where it fails")
    ends = _limits(name, given.lb, given.ub)
    if isinstance(given, NonlinearConstraint):
        return Constraint(name, *ends, _function(name, given.fun))
    matrix = np.asarray(given.A.toarray() if sparse.issparse(given.A) else given.A, float)
    if space.dtype is object:
        raise ValueError(f"{name} is linear, so the bounds must not have a Choice")
    if matrix.shape[1] != len(space.table) or not np.isfinite(matrix).all():
        raise ValueError(
            f"A of {name} must be finite, with a column for each of the {len(space.table)} "
            f"variables, got shape {matrix.shape}"
        )
    return Constraint(name, *ends, matrix=matrix)


def _function(name: str, fun: Any) -> Any:
    if not callable(fun):
        raise TypeError(f"fun of {name} must be callable, got {fun!r}")
    return fun


def _limits(name: str, lower: Any, upper: Any) -> tuple[np.ndarray, np.ndarray]:
    try:
        lb, ub = np.broadcast_arrays(np.ravel(lower).astype(float), np.ravel(upper).astype(float))
    except ValueError, TypeError:
        raise ValueError(
            f"lb and ub of {name} must be numbers of one length, got {lower!r} and {upper!r}"
        ) from None
    if not ((lb <= ub) & (lb < np.inf) & (ub > -np.inf)).all():
        raise ValueError(f"no value lies between lb and ub of {name}: {lower!r} and {upper!r}")
    return lb, ub


@contextmanager
def open_problem(
    fun: Any,
    space: Space,
    args: tuple,
    vectorized: bool,
    workers: Any,
    constraints: Any,
    tolerance: float = TOLERANCE,
    count: int = 1,
) -> Iterator[tuple[swarm.Objective, swarm.Outputs]]:
    """One objective for ``count`` values of ``fun`` and all the constraints, and its columns."""
    tolerance = real_number("constraint_tolerance", tolerance, least=0)
    checked = check_constraints(constraints, space)
    with open_objective(fun, space, args, vectorized, workers, count) as objective:
        if not checked:
            yield objective, swarm.Outputs(count)
            return
        with ExitStack() as stack:
            parts = [_open_part(each, space, vectorized, stack) for each in checked]
            point_by_point = isinstance(objective, swarm.PointwiseObjective)
            whole = swarm.ConstrainedObjective(objective, count, parts, tolerance, point_by_point)
            yield whole, whole.outputs


def _open_part(
    constraint: Constraint, space: Space, vectorized: bool, stack: ExitStack
) -> tuple[swarm.Objective, list[float], list[float]]:
    name, lower, upper, fun, args, matrix, count = constraint.counted(space, vectorized)
    function: swarm.Objective
    if matrix is not None:
        function = swarm.LinearObjective(matrix)
    else:
        opened = open_objective(fun, space, args, vectorized, None, count, name)
        function = stack.enter_context(opened)
    return function, np.resize(lower, count).tolist(), np.resize(upper, count).tolist()
