"""The objective that a solver with its own loop is given. It counts, and ends the run."""

import copy
import math
import time
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

import numpy as np
from scipy.optimize import NonlinearConstraint, OptimizeResult

from .._blas import single_threaded_blas
from .._core import swarm
from ..optimize import Space, Subset, point_values
from ._budget import Budget
from ._methods import Variant

# Solvers ask for the objective and the constraints at one point apart, up to a population later.
_REMEMBERED_POINTS = 4096
# A solver that goes round among remembered points must still come to an end.
_MOST_CALLS_PER_EVALUATION = 50


class Spent(BaseException):
    """Not an Exception, so that it passes a solver's own handlers."""


class Meter:
    """The solver moves in a box where a log variable is its logarithm and others are rounded."""

    def __init__(
        self,
        fun: Callable,
        space: Space,
        budget: Budget,
        args: tuple = (),
        vectorized: bool = False,
        constraints: Sequence = (),
        tolerance: float = 0.0,
    ) -> None:
        if any(isinstance(each, Subset) for each in space._dimensions):
            raise ValueError("a solver that owns its loop cannot search a Subset")
        self._fun, self._args, self._vectorized = fun, args, vectorized
        self._space, self._budget = space, budget
        self._constraints, self._tolerance = constraints, tolerance
        kind, self._lo, self._hi, self._step = space.table.T
        self._logs = np.flatnonzero(kind == swarm.LOGARITHMIC)
        self._whole = np.flatnonzero(~np.isin(kind, [swarm.PLAIN, swarm.REAL, swarm.LOGARITHMIC]))
        # The last value of an Integer with a step may lie below its upper end.
        self._hi = self._hi.copy()
        self._hi[self._whole] -= (self._hi - self._lo)[self._whole] % self._step[self._whole]
        self._box = np.column_stack([self._lo, self._hi])
        self._box[self._logs] = np.log(self._box[self._logs])
        self._box[self._whole] += np.outer(self._step[self._whole], [-0.499, 0.499])
        self._at = lru_cache(_REMEMBERED_POINTS if constraints else 0)(self._evaluate)
        self._deadline = time.perf_counter() + (
            math.inf if budget.max_time is None else budget.max_time
        )
        self._calls_left = _MOST_CALLS_PER_EVALUATION * budget.max_evals * (1 + len(constraints))
        self._done = False
        self._was_ended = False  # Whether `Spent` was raised.
        self.nfev = 0
        self._best_rank = math.inf, math.inf
        self._best: dict[str, Any] = {}
        self._curve: list[tuple[int, float]] = []

    def __call__(self, x: Any) -> float:
        return self._ask(x)[0]

    def run(self, variant: Variant, seed: int) -> OptimizeResult:
        options = copy.deepcopy(variant.options)
        if self._constraints:
            options["constraints"] = self._metered_constraints()
        try:
            # On the small matrices of a solver, BLAS's threads cost far more than they gain.
            with single_threaded_blas:
                variant.method(self, self._box.copy(), self._budget.max_evals, seed, **options)
        except Spent, Exception:
            # A compiled solver may pass `Spent` on as an error of its own.
            if not self._was_ended:
                raise
        return self._result()

    def _metered_constraints(self) -> list[NonlinearConstraint]:
        return [
            NonlinearConstraint(partial(self._constraint_at, k), each.lower, each.upper)
            for k, each in enumerate(self._constraints)
        ]

    def _constraint_at(self, k: int, x: Any) -> np.ndarray:
        return self._ask(x)[1][k].copy()

    def _ask(self, x: Any) -> tuple[float, list[np.ndarray]]:
        x = np.asarray(x, float)
        if x.shape != self._lo.shape:
            raise ValueError(f"fun takes one point of {len(self._lo)} numbers, got {x.shape}")
        self._calls_left -= 1
        self._was_ended = self._done or self._calls_left < 0
        if self._was_ended:
            raise Spent
        return self._at(x.tobytes())

    def _decoded(self, x: bytes) -> np.ndarray:
        row = np.frombuffer(x).copy()
        if self._logs.size:
            row[self._logs] = np.exp(row[self._logs])
        # A point outside the box is scored at the box, so that no solver wins by leaving it.
        row = np.fmin(np.fmax(row, self._lo), self._hi)
        if self._whole.size:
            lo, step = self._lo[self._whole], self._step[self._whole]
            row[self._whole] = lo + step * np.rint((row[self._whole] - lo) / step)
        return row

    def _call(self, fun: Callable, row: np.ndarray, args: tuple) -> Any:
        if self._vectorized:
            return np.squeeze(fun(self._space.batch(row[np.newaxis].copy()), *args))
        return fun(self._space.point(row.copy()), *args)

    def _evaluate(self, x: bytes) -> tuple[float, list[np.ndarray]]:
        row = self._decoded(x)
        value = float(point_values(self._call(self._fun, row, self._args))[0])
        values, maxcv = [], 0.0
        for each in self._constraints:
            if each.matrix is None:
                found = np.ravel(self._call(each.fun, row, each.args))
            else:
                found = each.matrix @ row
            values.append(found.astype(float))
            with np.errstate(invalid="ignore"):
                excess = np.fmax(each.lower - found, found - each.upper).max(initial=0)
            maxcv = max(maxcv, math.inf if math.isnan(excess) else float(excess))
        self._record(row, value, maxcv)
        return value, values

    def _record(self, row: np.ndarray, value: float, maxcv: float) -> None:
        self.nfev += 1
        feasible = maxcv <= self._tolerance
        rank = (0 if feasible else maxcv, value) if math.isfinite(value) else (math.inf, math.inf)
        if rank < self._best_rank or not self._best:
            self._best_rank = rank
            self._best = {"x": self._space.point(row), "fun": value, "maxcv": maxcv}
            self._curve.append((self.nfev, rank[1] if feasible else math.inf))
        target = self._budget.target
        self._done = (
            self.nfev >= self._budget.max_evals
            or time.perf_counter() > self._deadline
            or (target is not None and self._curve[-1][1] <= target)
        )

    def _result(self) -> OptimizeResult:
        if not self.nfev:
            raise ValueError("the solver returned without calling fun")
        curve = dict([*self._curve, (self.nfev, self._curve[-1][1])])
        return OptimizeResult(
            nfev=self.nfev,
            history=np.array([*curve.values()]),
            history_nfev=np.array([*curve]),
            **self._best,
        )
