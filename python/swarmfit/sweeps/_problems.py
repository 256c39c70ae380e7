"""What a sweep optimises."""

import copy
import math
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import partial
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from .. import optimize
from .._arguments import real_number
from .._core import swarm
from ..functions import TestFunction
from ..optimize import TOLERANCE, Constraint, Space, check_constraints, may_write, open_objective
from ._budget import Budget
from ._identity import describe, held_arrays, require_version
from ._meter import Meter
from ._methods import Variant


class BaseProblem(ABC):
    name: str
    _given_name: str | None = None  # What a store knows the code by, whatever its label.
    version: str | None
    scored = False  # Whether `fun` is minus a score.
    optimum: float | None = None  # The least value of `fun`, where it is known.
    constraint_tolerance: float | None = None  # None without constraints.
    reference: list[float] | None = None  # Of the hypervolume, if it has several objectives.
    space: Space

    @property
    def dim(self) -> int:
        return len(self.space.table)

    @abstractmethod
    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        """Make one run."""

    @abstractmethod
    def _identity(self) -> dict[str, Any]:
        """All that decides a run's result, apart from the method, budget and seed."""

    def _versions(self) -> dict[str, str]:
        """The libraries that compute it, as this process has them."""
        return {}

    def _check(self, budget: Budget) -> None:
        """Refuse what would fail in every run."""
        return

    def _open(self, n_jobs: int | None) -> AbstractContextManager[swarm.Objective] | None:
        """The objective, if it may be one that the core can spread over threads."""
        return None


def run_arguments(variant: Variant, budget: Budget, n_jobs: int | None) -> dict[str, Any]:
    return {
        "method": variant.method,
        "population": variant.population,
        # A class of the user's may change what it is given.
        "options": copy.deepcopy(variant.options),
        "max_evals": budget.max_evals,
        "max_time": budget.max_time,
        "n_jobs": n_jobs,
    }


def checked_reference(reference: Any) -> list[float]:
    values = [real_number("each value of reference", each) for each in np.ravel(reference).tolist()]
    if len(values) < 2 or not all(map(math.isfinite, values)):
        raise ValueError(f"reference needs a finite number for each objective, got {reference!r}")
    return values


class Problem(BaseProblem):
    """A function to minimise in a `sweep`.

    Parameters
    ----------
    fun, args, vectorized
        As for `minimize`.
    bounds, constraints : optional
        As for `minimize`. The defaults are ``fun.bounds`` and ``fun.constraints``.
    constraint_tolerance : float, default=1e-8
        As for `minimize`.
    optimum : float, optional
        The least value, if it is known. Targets and ties are measured from it. Test functions and
        designs bring their own.
    reference : sequence of float, optional
        For a ``fun`` with several objectives: the worst value of interest in each. A run is then
        one of `pareto`, and scores the hypervolume between its front and this point.
    name : str, optional
        The label in the table. The default is the function's name.
    version : str or int, optional
        To be stored, a function of yours needs a name and a version. Change the version when the
        code, or anything that it reads apart from ``args`` and the arrays that it holds, changes.

    Examples
    --------
    >>> import swarmfit as sf
    >>> bowl = sf.Problem(lambda x: x @ x, [(-5, 5)] * 3, name="bowl", version=1)
    >>> len(sf.sweep(bowl, ["pso", "abc"], 3, max_evals=200))
    6
    """

    def __init__(
        self,
        fun: Any,
        bounds: Any = None,
        *,
        name: str | None = None,
        version: str | int | None = None,
        args: Any = (),
        vectorized: bool = False,
        constraints: Any = None,
        constraint_tolerance: float = TOLERANCE,
        optimum: float | None = None,
        reference: Any = None,
    ) -> None:
        self._given_name = None if name is None else str(name)
        self.name = _default_name(fun) if name is None else str(name)
        self.version = None if version is None else str(version)
        self.fun = fun
        self.bounds = getattr(fun, "bounds", None) if bounds is None else bounds
        if self.bounds is None:
            raise ValueError(f"problem {self.name!r} needs bounds: pass sf.Problem(fun, bounds)")
        self.space = self.bounds if isinstance(self.bounds, Space) else Space(self.bounds)
        self.args = args if isinstance(args, tuple) else (args,)
        self.vectorized = bool(vectorized)
        is_as_published = _is_ours(fun) and bounds is None and constraints is None
        if optimum is not None:
            self.optimum = real_number("optimum", optimum)
        elif is_as_published:
            self.optimum = float(getattr(fun, "best_known", 0))
        given = getattr(fun, "constraints", ()) if constraints is None else constraints
        self.constraints = check_constraints(given, self.space)
        self._has_own_constraints = constraints is not None and bool(self.constraints)
        if self.constraints:
            self.constraint_tolerance = real_number("constraint_tolerance", constraint_tolerance, 0)
        self.reference = None if reference is None else checked_reference(reference)
        self.scored = reference is not None

    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        if variant.owns_loop:
            if self.reference:
                raise ValueError(f"{variant.label} takes one objective")
            limits = self.constraints, self.constraint_tolerance or 0.0
            meter = Meter(self.fun, self.space, budget, self.args, self.vectorized, *limits)
            return meter.run(variant, seed)
        arguments = run_arguments(variant, budget, n_jobs)
        arguments |= {"args": self.args, "vectorized": self.vectorized, "rng": seed}
        if self.constraints:
            arguments["constraints"] = self.constraints
            arguments["constraint_tolerance"] = self.constraint_tolerance
        if self.reference:
            return self._front(arguments)
        return optimize.minimize(self.fun, self.bounds, target=budget.target, **arguments)

    def _front(self, arguments: dict[str, Any]) -> OptimizeResult:
        if options := arguments.pop("options"):
            raise ValueError(
                f"with several objectives the only option is population, got {options}"
            )
        front = optimize.pareto(self.fun, self.bounds, **arguments)
        volume = optimize.hypervolume(front.fun, self.reference) if front.success else 0.0
        return OptimizeResult(
            x={"x": front.x, "fun": front.fun},
            fun=0.0 - volume,  # Not -0.0, which tables would print.
            maxcv=front.maxcv,
            nfev=front.nfev,
            history=np.array([-volume if front.success else math.inf]),
            history_nfev=np.array([front.nfev]),
        )

    def _check(self, budget: Budget) -> None:
        if self.reference and budget.target is not None:
            raise ValueError(f"target does not apply to {self.name!r}, with several objectives")

    def _open(self, n_jobs: int | None) -> AbstractContextManager[swarm.Objective] | None:
        has_user_data = getattr(self.fun, "user_data", None) is not None
        if (
            has_user_data
            or self.vectorized
            or self.constraints
            or self.reference
            or (n_jobs is None and may_write(self.fun, self.args))
            or not self.space.is_numeric
            or self.space.dtype is np.bool_  # The core's rows would give the mask as floats.
        ):
            return None
        return open_objective(self.fun, self.space, self.args, False, None)

    def _identity(self) -> dict[str, Any]:
        owner = f"sf.Problem for {self.name!r}"
        has_own_code = self._has_own_constraints and any(each.fun for each in self.constraints)
        if _is_ours(self.fun) and not has_own_code:
            function: Any = repr(self.fun)
        else:
            require_version(self.version, owner, self.name)
            if self._given_name is None:
                raise ValueError(f"to be stored, {owner} needs a name= that no other function has")
            bound = [self.fun.args, self.fun.keywords] if isinstance(self.fun, partial) else []
            function = [self._given_name, _default_name(self.fun), bound]
        space = self.space
        bounds = [space.table, space.names, space._dimensions]
        identity = {
            "function": describe(function, self.version, owner),
            "version": self.version,
            "bounds": describe(bounds, self.version, owner),
            "args": describe(self.args, self.version, owner),
            "vectorized": self.vectorized,
        }
        # Absent where they do not apply, as in the keys of format 1.
        if not _is_ours(self.fun) and (arrays := held_arrays(self.fun)):
            identity["arrays"] = describe(arrays, self.version, owner)
        if self.constraints:
            identity["constraint_tolerance"] = self.constraint_tolerance
        if self._has_own_constraints or (self.constraints and not _is_ours(self.fun)):
            limits = [_constraint_identity(each) for each in self.constraints]
            identity["constraints"] = describe(limits, self.version, owner)
        if self.reference:
            identity["reference"] = self.reference
        return identity


def _constraint_identity(constraint: Constraint) -> list:
    _, lower, upper, fun, args, matrix, _ = constraint
    code = fun if isinstance(fun, partial) or hasattr(fun, "__name__") else type(fun)
    return [lower, upper, matrix] if fun is None else [lower, upper, code, held_arrays(fun), args]


def _is_ours(fun: Any) -> bool:
    """Whether it is a test function or a design, which its repr describes in full."""
    return type(fun).__module__.split(".")[:2] in (
        ["swarmfit", "functions"],
        ["swarmfit", "designs"],
    )


def _default_name(fun: Any) -> str:
    if isinstance(fun, TestFunction):
        return repr(fun).replace(", instance=1,", ",").replace(", rotated=False", "")
    if isinstance(fun, partial):
        return _default_name(fun.func)
    return getattr(fun, "__name__", type(fun).__name__)
