"""``sweep``."""

import itertools
import numbers
import os
import time
from collections import Counter
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from typing import Any

import pandas as pd
from scipy.optimize import Bounds

from .. import __version__
from .._arguments import real_number, whole_number
from .._progress import progress_bar
from .._threads import thread_count
from ..optimize import Subset
from ._budget import Budget
from ._executors import check_executor, run_on
from ._kinds import as_problem
from ._methods import Variant, as_variants
from ._problems import BaseProblem
from ._rows import Cells, Row, Table
from ._running import Group, Work, run_here
from ._store import Store

_MOST_RUNS = 10_000_000
# Seconds between two commits, each of which waits for the disk.
_COMMIT_SECONDS = 0.2


def sweep(
    problems: Any,
    methods: Any,
    seeds: int | Iterable[int],
    *,
    max_evals: int | None = None,
    evals_per_dim: int | None = None,
    target: float | None = None,
    store: str | os.PathLike[str] | None = None,
    executor: Any = None,
    max_time: float | None = None,
    curve_points: int = 64,
    n_jobs: int | None = None,
    progress: bool = False,
) -> pd.DataFrame:
    """Run every method on every problem with every seed.

    Parameters
    ----------
    problems : problem, list, or dict from labels to problems
        Test functions, designs, ``ioh`` or ``pygmo`` problems, ``(fun, bounds)`` pairs, `Problem`
        or `SearchProblem`.
    methods : method, list, or dict from labels to methods
        Names, ask/tell classes, ``(method, options)`` pairs, `Method` or `Solver`. An option with
        a list of values makes a grid.
    seeds : int or iterable of int
        A count n means the seeds 0 to n - 1. Each is the ``rng`` of `minimize`.
    max_evals, evals_per_dim : int
        The budget of each run: in all, or for each variable of its problem. Give one of the two.
    target : float, optional
        A run stops once it is this close to its problem's optimum. Where the optimum is not known,
        this is the value to reach.
    store : str or path, optional
        An SQLite file that keeps runs as they finish. Only the runs that it lacks are made.
    executor : concurrent.futures.Executor or dask.distributed.Client, optional
        Makes the runs. It is left open.
    max_time : float, optional
        Seconds after which a run stops early.
    curve_points : int, default=64
        The most points kept of each convergence curve.
    n_jobs : int, optional
        Threads. The default is every usable CPU, or one for each task of an executor.
    progress : bool, default=False
        Show a bar if stderr is a terminal.

    Returns
    -------
    pandas.DataFrame
        One row a run, by problem, method and seed as given: ``problem``, ``method``, ``seed``,
        ``fun`` (lower is better), ``nfev``, ``seconds``, ``error``, ``x``, and the best value
        ``curve_fun`` after ``curve_nfev`` evaluations. A failed run has its message in ``error``
        and NaN in ``fun``. Problems that maximise add ``score``, which is minus ``fun``; those
        with a known least value add ``optimum``, and constraints add ``maxcv`` and ``feasible``.
        After Ctrl-C, the `KeyboardInterrupt` carries the rows so far as ``result``.

    Examples
    --------
    >>> import swarmfit as sf
    >>> problems = [sf.functions.Sphere(5), sf.functions.Ackley(5)]
    >>> runs = sf.sweep(problems, ["pso", "random"], 10, max_evals=2000)
    >>> runs.groupby(["problem", "method"])["fun"].median().unstack().idxmin(axis=1).to_dict()
    {'Ackley(5)': 'pso', 'Sphere(5)': 'pso'}
    """
    tasks = [as_problem(entry, label) for label, entry in _labelled(problems)]
    variants = [each for entry in _labelled(methods) for each in as_variants(*entry)]
    _check_distinct("problems", [task.name for task in tasks])
    _check_distinct("methods", [variant.label for variant in variants])
    seeds = _seed_list(seeds, len(tasks) * len(variants))
    if (max_evals is None) == (evals_per_dim is None):
        raise ValueError("give the budget as either max_evals or evals_per_dim")
    budgets = [
        _budget(task, max_evals, evals_per_dim, max_time, curve_points, target) for task in tasks
    ]
    thread_count(n_jobs)
    check_executor(executor)
    cells: Cells = {
        "problem": [task.name for task in tasks for _ in variants],
        "method": [variant.label for variant in variants] * len(tasks),
        "scored": [task.scored for task in tasks for _ in variants],
        "optimum": [task.optimum for task in tasks for _ in variants],
        "tolerance": [task.constraint_tolerance for task in tasks for _ in variants],
    }
    table = Table(cells)
    with ExitStack() as resources:
        kept = None
        if store is not None:
            identities = _identities(tasks, budgets, variants)
            kept = resources.enter_context(closing(Store(store, create=True)))
            kept.register(cells, identities)
        work = _missing(tasks, budgets, variants, seeds, kept, table)
        rows: list[Row] = []
        if executor is None:
            running = run_here(work, n_jobs, rows)
        else:
            running = run_on(executor, work, n_jobs, rows)
        try:
            _collect(running, rows, kept, table, len(tasks) * len(variants) * len(seeds), progress)
        except KeyboardInterrupt as interrupt:
            interrupt.result = table.frame(seeds)  # type: ignore[attr-defined]
            raise
    return table.frame(seeds)


def _labelled(given: Any) -> list[tuple[str | None, Any]]:
    if isinstance(given, Mapping):
        return [(str(label), entry) for label, entry in given.items()]
    is_one = isinstance(given, str) or callable(given) or not isinstance(given, Iterable)
    return [(None, entry) for entry in ([given] if is_one or _is_pair(given) else given)]


def _is_pair(given: Any) -> bool:
    """Whether a tuple is (fun, bounds) or (method, options), and not two problems or methods."""
    if not (isinstance(given, tuple) and len(given) == 2):
        return False
    return not isinstance(given[1], str | tuple) and isinstance(
        given[1], Iterable | Subset | Bounds
    )


def _check_distinct(name: str, labels: Sequence) -> None:
    if not labels:
        raise ValueError(f"{name} must not be empty")
    if len(set(labels)) < len(labels):
        label, count = Counter(labels).most_common(1)[0]
        advice = "" if name == "seeds" else "; name them in a dict"
        raise ValueError(f"{name} must be distinct, got {label!r} {count} times{advice}")


def _seed_list(seeds: Any, cells: int) -> list[int]:
    if isinstance(seeds, numbers.Real) or not isinstance(seeds, Iterable):
        seeds = range(whole_number("seeds", seeds, least=1))
    most = _MOST_RUNS // cells
    given = seeds if isinstance(seeds, range) else list(itertools.islice(seeds, most + 1))
    if len(given) > most:
        raise ValueError(
            f"a sweep holds at most {_MOST_RUNS:,} runs, which is {most:,} seeds here; "
            "split the seeds over several calls"
        )
    checked = [whole_number("each seed", seed, least=0) for seed in given]
    _check_distinct("seeds", checked)
    return checked


def _budget(
    problem: BaseProblem, evals: Any, per_dim: Any, seconds: Any, curve_points: Any, target: Any
) -> Budget:
    if per_dim is not None:
        evals = whole_number("evals_per_dim", per_dim, least=1) * problem.dim
    budget = Budget(
        whole_number("max_evals", evals, least=1),
        None if seconds is None else real_number("max_time", seconds, least=0),
        whole_number("curve_points", curve_points, least=2),
        None if target is None else real_number("target", target) + (problem.optimum or 0),
    )
    problem._check(budget)
    return budget


def _identities(
    problems: list[BaseProblem], budgets: list[Budget], variants: list[Variant]
) -> list[dict[str, Any]]:
    methods = [variant.identity() for variant in variants]
    described = (problem._identity() | problem._versions() for problem in problems)
    return [
        {"problem": problem, "method": method, "swarmfit": __version__, **budget.identity()}
        for problem, budget in zip(described, budgets, strict=True)
        for method in methods
    ]


def _missing(
    problems: list[BaseProblem],
    budgets: list[Budget],
    variants: list[Variant],
    seeds: list[int],
    store: Store | None,
    table: Table,
) -> Work:
    """The runs still to make. Those that the store has go to the table."""
    wanted, span = set(seeds), (min(seeds), max(seeds))
    work = []
    for position, problem in enumerate(problems):
        groups = []
        for cell, variant in enumerate(variants, position * len(variants)):
            found = [row for row in store.read(cell, *span) if row[1] in wanted] if store else []
            table.add(found)
            done = {row[1] for row in found}
            if left := [seed for seed in seeds if seed not in done] if done else seeds:
                groups.append(Group(cell, variant, left))
        if groups:
            work.append((problem, budgets[position], groups))
    return work


def _collect(
    running: Generator[None],
    rows: list[Row],
    store: Store | None,
    table: Table,
    total: int,
    progress: bool,
) -> None:
    """Move rows to the store and the table as they come, and also when the sweep is cut short."""

    def keep() -> None:
        if store:
            store.write(rows)
        finished = rows.copy()
        rows.clear()
        table.add(finished)

    due = time.perf_counter() + _COMMIT_SECONDS
    try:
        with closing(running), progress_bar("Sweeping", progress) as update:
            for _ in running:
                if time.perf_counter() >= due:
                    keep()
                    due = time.perf_counter() + _COMMIT_SECONDS
                    if update:
                        update(len(table) / total, f"{len(table):,} of {total:,} runs")
    finally:
        keep()
