"""Making runs in this process."""

import math
import time
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from typing import NamedTuple

from .._core import batch as core
from .._core import swarm
from .._progress import INTERVAL
from .._threads import thread_count
from ._budget import Budget
from ._methods import Variant
from ._problems import BaseProblem
from ._rows import Row, failed_row, finished_row

# This much effort is over within milliseconds, too soon to be worth a thread that watches it.
_BRIEF = 2e6


class Group(NamedTuple):
    """Runs of one problem that differ only in their seed."""

    cell: int
    variant: Variant
    seeds: Sequence[int]


Work = list[tuple[BaseProblem, Budget, list[Group]]]


def run_here(work: Work, n_jobs: int | None, rows: list[Row]) -> Generator[None]:
    """Append runs to ``rows`` as they end, and yield now and then so that they can be taken.

    However this ends, ``rows`` gets every run that finished.
    """
    batch = core.Batch()
    in_core: dict[int, tuple[BaseProblem, Budget, Variant]] = {}
    alone: list[tuple[BaseProblem, Budget, Group]] = []
    failed: list[tuple[int, int]] = []
    effort = 0.0
    with ExitStack() as objectives:
        for problem, budget, groups in work:
            objective = _native_objective(problem, n_jobs, objectives)
            for group in groups:
                cell, variant, seeds = group
                if objective is None or not isinstance(variant.method, str):
                    alone.append((problem, budget, group))
                    continue
                in_core[cell] = problem, budget, variant
                batch.add(
                    objective,
                    cell,
                    problem.space.table,
                    variant.method,
                    variant.options,
                    variant.population,
                    budget.max_evals,
                    budget.max_time,
                    budget.target,
                    budget.curve_points,
                    seeds,
                )
                effort += len(seeds) * _effort(objective, problem, variant, budget)
        if effort > _BRIEF:
            yield from _watch(batch, thread_count(n_jobs), rows, failed)
        elif in_core:
            batch.work(thread_count(n_jobs))
            _take(batch, rows, failed)
    # Compiled code can only say that it failed. The same run, made alone, says why.
    for cell, seed in failed:
        problem, budget, variant = in_core[cell]
        alone.append((problem, budget, Group(cell, variant, [seed])))
    for problem, budget, (cell, variant, seeds) in alone:
        for seed in seeds:
            rows.append(_run_alone(problem, cell, variant, seed, budget, n_jobs))
            yield


def _native_objective(
    problem: BaseProblem, n_jobs: int | None, objectives: ExitStack
) -> swarm.Objective | None:
    # If it does not compile, each run fails alone and reports that.
    with suppress(Exception):
        if opened := problem._open(n_jobs):
            objective = objectives.enter_context(opened)
            if isinstance(objective, swarm.TestFunction | swarm.CompiledObjective):
                return objective
    return None


def _effort(
    objective: swarm.Objective, problem: BaseProblem, variant: Variant, budget: Budget
) -> float:
    """About how many coordinates a run handles; unbounded where it calls the user's code."""
    if not isinstance(objective, swarm.TestFunction):
        return math.inf
    return (budget.max_evals + (variant.population or 0) + 100) * (len(problem.space.table) + 8)


def _take(batch: core.Batch, rows: list[Row], failed: list[tuple[int, int]]) -> None:
    finished, failures = batch.take()
    rows.extend(finished)
    failed.extend(failures)


def _watch(
    batch: core.Batch, threads: int, rows: list[Row], failed: list[tuple[int, int]]
) -> Iterator[None]:
    """The core works on other threads, so that it never waits while rows are stored."""
    with ThreadPoolExecutor(1) as background:
        try:
            working = background.submit(batch.work, threads)
            while wait([working], INTERVAL).not_done:
                _take(batch, rows, failed)
                yield
            working.result()
        finally:
            batch.cancel()
            _take(batch, rows, failed)


def _run_alone(
    problem: BaseProblem, cell: int, variant: Variant, seed: int, budget: Budget, n_jobs: int | None
) -> Row:
    start = time.perf_counter()
    try:
        result = problem._solve(variant, seed, budget, n_jobs)
        return finished_row(cell, seed, result, time.perf_counter() - start, budget.curve_points)
    except Exception as error:
        return failed_row(cell, seed, error, time.perf_counter() - start)
