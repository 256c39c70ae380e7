"""What a sweep optimises."""

import copy
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from functools import partial
from typing import Any, NamedTuple

from scipy.optimize import OptimizeResult

from .._core import swarm
from ..functions import TestFunction
from ..optimize import Space, minimize
from ..optimize._objectives import may_write, open_objective
from ._identity import describe, require_version
from ._methods import Variant


class Budget(NamedTuple):
    """What all runs of a sweep have in common."""

    max_evals: int
    max_time: float | None
    curve_points: int


class BaseProblem(ABC):
    name: str
    _given_name: str | None = None  # What a store knows the code by, whatever its label.
    version: str | None
    scored = False  # Whether `fun` is minus a score.
    space: Space

    @abstractmethod
    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        """Make one run."""

    @abstractmethod
    def _identity(self) -> dict[str, Any]:
        """All that decides a run's result, apart from the method, budget and seed."""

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


class Problem(BaseProblem):
    """A function to minimise in a `sweep`.

    Parameters
    ----------
    fun, args, vectorized
        As for `minimize`.
    bounds : optional
        As for `minimize`. The default is ``fun.bounds``.
    name : str, optional
        The label in the table. The default is the function's name.
    version : str or int, optional
        To be stored, a function of yours needs a name and a version. Change the version when the
        code, or anything that it reads apart from ``args``, changes.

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
    ) -> None:
        self._given_name = None if name is None else str(name)
        self.name = _default_name(fun) if name is None else str(name)
        self.version = None if version is None else str(version)
        self.fun = fun
        self.bounds = getattr(fun, "bounds", None) if bounds is None else bounds
        if self.bounds is None:
            raise ValueError(f"problem {self.name!r} needs bounds: pass sf.Problem(fun, bounds)")
        self.space = Space(self.bounds)
        self.args = args if isinstance(args, tuple) else (args,)
        self.vectorized = bool(vectorized)

    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        return minimize(
            self.fun,
            self.bounds,
            args=self.args,
            vectorized=self.vectorized,
            rng=seed,
            **run_arguments(variant, budget, n_jobs),
        )

    def _open(self, n_jobs: int | None) -> AbstractContextManager[swarm.Objective] | None:
        has_user_data = getattr(self.fun, "user_data", None) is not None
        if (
            has_user_data
            or self.vectorized
            or (n_jobs is None and may_write(self.fun, self.args))
            or not self.space.is_numeric
        ):
            return None
        return open_objective(self.fun, self.space, self.args, False, None)

    def _identity(self) -> dict[str, Any]:
        owner = f"sf.Problem for {self.name!r}"
        if type(self.fun).__module__ == TestFunction.__module__:
            function: Any = repr(self.fun)
        else:
            require_version(self.version, owner, self.name)
            if self._given_name is None:
                raise ValueError(f"to be stored, {owner} needs a name= that no other function has")
            bound = [self.fun.args, self.fun.keywords] if isinstance(self.fun, partial) else []
            function = [self._given_name, _default_name(self.fun), bound]
        space = self.space
        bounds = [space.table, space.names, space._dimensions]
        return {
            "function": describe(function, self.version, owner),
            "version": self.version,
            "bounds": describe(bounds, self.version, owner),
            "args": describe(self.args, self.version, owner),
            "vectorized": self.vectorized,
        }


def _default_name(fun: Any) -> str:
    if isinstance(fun, TestFunction):
        return repr(fun).replace(", instance=1,", ",").replace(", rotated=False", "")
    if isinstance(fun, partial):
        return _default_name(fun.func)
    return getattr(fun, "__name__", type(fun).__name__)


def as_problem(label: str | None, entry: Any) -> BaseProblem:
    if type(entry).__module__.partition(".")[0] == "ioh":
        from ._ioh import IohProblem

        entry = IohProblem(entry)
    elif isinstance(entry, tuple) and len(entry) == 2:
        entry = Problem(*entry)
    elif callable(entry):
        entry = Problem(entry)
    if not isinstance(entry, BaseProblem):
        raise ValueError(
            "a problem must be a test function, an ioh problem, a (fun, bounds) pair, "
            f"sf.Problem or sf.SearchProblem, got {entry!r}"
        )
    if label is not None:
        entry = copy.copy(entry)
        entry.name, entry._given_name = label, entry._given_name or label
    return entry
