"""Solvers of SciPy and minionpy by name, each started anew until the budget is spent."""

import importlib
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import numpy as np
from scipy import optimize

from .._names import find_name

_LOCAL = ["Nelder-Mead", "Powell", "L-BFGS-B", "TNC", "COBYLA", "COBYQA", "SLSQP", "trust-constr"]
_SCIPY = ["differential_evolution", "dual_annealing", "direct", *_LOCAL]
_TAKE_CONSTRAINTS = {"differential_evolution", "COBYLA", "COBYQA", "SLSQP", "trust-constr"}


@dataclass(frozen=True)
class Rival:
    package: str
    name: str

    def __str__(self) -> str:
        return f"{self.package}.{self.name}"

    def versions(self) -> dict[str, str]:
        return {self.package: version(self.package)}

    def __call__(
        self, fun: Any, bounds: np.ndarray, max_evals: int, rng: int, **options: Any
    ) -> None:
        if "constraints" in options and self.name not in _TAKE_CONSTRAINTS:
            raise ValueError(f"{self} takes no constraints")
        start = _scipy if self.package == "scipy" else _minionpy
        random, before = np.random.default_rng(rng), -1
        with warnings.catch_warnings():
            # Thousands of starts would each remark on their convergence.
            warnings.filterwarnings("ignore", module="scipy")
            warnings.filterwarnings("ignore", category=optimize.OptimizeWarning)
            while before < fun.nfev < max_evals:
                before = fun.nfev
                start(self.name, fun, bounds, max_evals - before, random, options)


def _scipy(
    name: str, fun: Callable, box: np.ndarray, evals: int, rng: np.random.Generator, options: dict
) -> None:
    bounds = optimize.Bounds(*box.T)
    if name == "differential_evolution":
        optimize.differential_evolution(fun, bounds, seed=rng, **{"maxiter": evals} | options)
    elif name == "dual_annealing":
        optimize.dual_annealing(fun, bounds, seed=rng, **{"maxfun": evals} | options)
    elif name == "direct":
        optimize.direct(fun, bounds, **{"maxfun": evals, "maxiter": evals} | options)
    else:
        own = dict(options)
        shared = {"constraints": own.pop("constraints", ()), "tol": own.pop("tol", None)}
        optimize.minimize(
            fun, rng.uniform(*box.T), method=name, bounds=bounds, options=own, **shared
        )


def _minionpy(
    name: str, fun: Callable, box: np.ndarray, evals: int, rng: np.random.Generator, options: dict
) -> None:
    import minionpy

    minionpy.Minimizer(
        lambda points: [fun(x) for x in points],
        list(map(tuple, box.tolist())),
        x0=[rng.uniform(*box.T).tolist()],
        algo=name,
        maxevals=evals,
        seed=int(rng.integers(2**31)),
        options=options or None,
    ).optimize()


def rival_named(name: str) -> Rival | None:
    """The solver with a name such as ``"scipy.SLSQP"``, or None for other kinds of name."""
    package, dot, solver = name.partition(".")
    if dot and package == "scipy":
        return Rival(package, _SCIPY[find_name(solver, _SCIPY, "SciPy solver")])
    if dot and package == "minionpy":
        try:
            minionpy = importlib.import_module(package)
        except ModuleNotFoundError:
            raise ValueError(f"{name} needs the package minionpy: pip install minionpy") from None
        try:
            minionpy.Minimizer(sum, [(0.0, 1.0)], x0=[[0.5]], algo=solver)
        except Exception as error:  # minionpy raises a bare Exception for an unknown name.
            raise ValueError(f"minionpy refuses the solver {solver!r}: {error}") from None
        return Rival(package, solver)
    return None
