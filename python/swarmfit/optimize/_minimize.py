"""``minimize`` and ``maximize``."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from .._core import swarm
from .._progress import INTERVAL, progress_bar
from ._ask_tell import name_or_class
from ._constraints import TOLERANCE, check_constraints, open_problem, problem_threads
from ._objectives import objective_batch
from ._own_method import start_own_run
from ._run import check_settings, result_of, start_run
from ._space import Space

_DOC = """Find the {best} value of a function on a box.

    Parameters
    ----------
    fun : callable
        ``fun(x, *args)`` returns a number; NaN and infinities rank worst. The core calls a test
        function, a numba ``@njit`` or ``@cfunc`` function or a `scipy.LowLevelCallable` without
        the GIL.
    bounds : sequence, dict, Subset or scipy.optimize.Bounds
        A ``(lo, hi)`` pair, `Real`, `Integer` or `Choice` per variable. With a dict of them,
        ``x`` is a dict. For a `Subset`, alone or in the dict, ``fun`` gets a boolean mask.
    args : tuple, default=()
        Further arguments of ``fun``.
    method : str or class, default="auto"
        "auto" shares the budget among several kinds of search, by what they find. The others are
        "cmaes", "jso" (differential evolution), "bfgs" (quasi-Newton, for smooth functions), the
        swarms "pso", "abc", "gwo" and "ngo", "random" and "grid". A class needs ``ask()`` and
        ``tell(values)``.
    constraints : NonlinearConstraint, LinearConstraint or a list of them, default=()
        SciPy's, with ``lb == ub`` for an equality. Their functions get ``x`` as ``fun`` does,
        without ``args``. A point that meets them beats any that does not.
    constraint_tolerance : float, default=1e-8
        By how much a point may miss each constraint and still meet it.
    population : int, optional
        A swarm's members: by default from 5 to 50, growing with the budget. For "cmaes" and "jso"
        it is the first population, and for "bfgs" the points from whose best it starts. For
        "auto" it is the batch to fill, in place of what ``vectorized`` and ``workers`` imply.
    max_evals : int, optional
        The most evaluations. Without ``max_iter`` the default is 10,000 per variable, or the
        whole grid. If no variable is real, "auto" scores no point twice, and may finish early.
    max_iter : int, optional
        The most iterations after the first population.
    max_time : float, optional
        Stop after the batch in which this many seconds have passed.
    target : float, optional
        Stop after the batch that reaches this value.
    x0 : array_like or dict, optional
        A point to evaluate first, or several: the rows of an array, or a list of dicts.
    rng : int or numpy.random.Generator, optional
        One seed gives one result, at any thread count.
    vectorized : bool, default=False
        Whether ``fun`` takes an (n, dim) array, or a dict of columns, and returns n values.
        "auto", "bfgs" and "jso" then fill batches of 8, which can change the points they visit.
    workers : int or map-like, optional
        A number of processes, or a function such as ``executor.map``, for a slow ``fun``.
        Batches are filled as for ``vectorized``; above 8 processes, to the next multiple of 8.
    n_jobs : int, optional
        Threads for objectives that run without the GIL. The default is every usable CPU, or one
        if ``fun`` could write to its ``args`` or user data.
    callback : callable, optional
        Gets the result so far after the first population and after each iteration. It stops
        the run by returning True or raising `StopIteration`.
    progress : bool, default=False
        Show a bar if stderr is a terminal.
    options : dict, optional
        The settings of the method that is named. "pso": ``w``, ``w_end``, ``c1``, ``c2``,
        ``max_speed``, ``topology``. "abc": ``limit``. "cmaes": ``covariance``.

    Returns
    -------
    scipy.optimize.OptimizeResult
        ``x`` and ``fun`` are the best point and its value; ``success`` says that the value is
        finite and the constraints are met, ``maxcv`` is their largest violation, and ``message``
        says why the run stopped. ``history`` is the best value after each
        iteration, at the evaluation counts ``history_nfev``. Also ``nfev``, ``nit``,
        ``population`` and ``population_values``; a member may miss the constraints, even if its
        value is finite. After Ctrl-C, the `KeyboardInterrupt` carries the result so far as
        ``result``.

    Examples
    --------
    >>> import swarmfit as sf
    >>> result = sf.{name}(lambda x: {sign}((x - 1) ** 2).sum(), [(-5, 5)] * 3, rng=0)
    >>> result.x.round(3)
    array([1., 1., 1.])
    """


def _drive(
    run: swarm.Run,
    objective: swarm.Objective,
    space: Space,
    threads: int,
    callback: Callable | None,
    progress: bool,
) -> OptimizeResult:
    if callback is None and not progress:
        run.advance(objective, threads, math.inf)
        return result_of(run, space)
    with progress_bar("Searching", progress) as update:
        pause_after = 0 if callback is not None else INTERVAL if update else math.inf
        while not run.done:
            run.advance(objective, threads, pause_after)
            if update:
                update(run.progress, f"{run.evaluations:,} evaluations, best {run.best_value:.6g}")
            if callback is not None and _asks_to_stop(callback, result_of(run, space)):
                return result_of(run, space, None if run.done else "callback")
    return result_of(run, space)


def _asks_to_stop(callback: Callable, result: OptimizeResult) -> bool:
    try:
        answer = callback(result)
    except StopIteration:
        return True
    # Not any true value: a callback that only logs may return what its write() returned.
    return answer is True or answer is np.True_


def _define(
    name: str, *, maximize: bool, batch: int | None = None
) -> Callable[..., OptimizeResult]:
    def optimize(
        fun: Any,
        bounds: Any,
        *,
        args: Any = (),
        method: Any = "auto",
        constraints: Any = (),
        constraint_tolerance: float = TOLERANCE,
        population: int | None = None,
        max_evals: int | None = None,
        max_iter: int | None = None,
        max_time: float | None = None,
        target: float | None = None,
        x0: Any = None,
        rng: Any = None,
        vectorized: bool = False,
        workers: Any = None,
        n_jobs: int | None = None,
        callback: Callable[[OptimizeResult], Any] | None = None,
        progress: bool = False,
        options: Mapping[str, Any] | None = None,
    ) -> OptimizeResult:
        if not (callback is None or callable(callback)):
            raise TypeError(f"callback must be callable, got {callback!r}")
        # SciPy lets scalar Bounds take their size from x0.
        if hasattr(bounds, "lb") and np.size(bounds.lb) == np.size(bounds.ub) == 1:
            bounds = np.tile(np.r_[bounds.lb, bounds.ub], (np.atleast_1d(x0).shape[-1], 1))
        space = bounds if isinstance(bounds, Space) else Space(bounds)
        args = args if isinstance(args, tuple) else (args,)
        constraints = check_constraints(constraints, space)
        threads = problem_threads(fun, args, constraints, n_jobs)
        settings = check_settings(
            space,
            options=options,
            population=population,
            max_evals=max_evals,
            max_iter=max_iter,
            max_time=max_time,
            target=target,
            x0=x0,
            rng=rng,
            maximize=maximize,
        )
        method = name_or_class(method)
        # The objective comes first, so that compiling it does not count against max_time.
        with open_problem(
            fun, space, args, vectorized, workers, constraints, constraint_tolerance
        ) as (objective, outputs):
            settings = settings._replace(
                batch=batch or objective_batch(vectorized, workers), outputs=outputs
            )
            if isinstance(method, str):
                run = start_run(space, method, settings)
            else:
                run = start_own_run(space, method, settings)
            try:
                return _drive(run, objective, space, threads, callback, progress)
            except KeyboardInterrupt as interrupt:
                interrupt.result = result_of(run, space, "interrupt")  # type: ignore[attr-defined]
                raise

    optimize.__name__ = optimize.__qualname__ = name
    optimize.__doc__ = _DOC.format(
        name=name, best="highest" if maximize else "lowest", sign="-" if maximize else ""
    )
    return optimize


def minimizer(batch: int) -> Callable[..., OptimizeResult]:
    """`minimize` for a caller that knows how many points its objective scores at once."""
    return _define("minimize", maximize=False, batch=batch)


minimize = _define("minimize", maximize=False)
maximize = _define("maximize", maximize=True)
