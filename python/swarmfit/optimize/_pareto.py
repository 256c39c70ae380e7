"""Several objectives at once: ``pareto`` and ``hypervolume``."""

import math
from typing import Any

import numpy as np
from scipy.optimize import OptimizeResult

from .. import _core
from .._arguments import whole_number
from ._constraints import TOLERANCE, check_constraints, open_problem, problem_threads
from ._objectives import objective_batch
from ._run import Settings, check_settings, message_of, start_run
from ._space import Space
from ._values import value_count

METHODS = ("auto", "nsga2")


def pareto(
    fun: Any,
    bounds: Any,
    *,
    max_evals: int,
    args: Any = (),
    method: str = "auto",
    constraints: Any = (),
    constraint_tolerance: float = TOLERANCE,
    population: int | None = None,
    max_points: int = 1000,
    max_time: float | None = None,
    x0: Any = None,
    rng: Any = None,
    vectorized: bool = False,
    workers: Any = None,
    n_jobs: int | None = None,
) -> OptimizeResult:
    """Find the best trade-offs between two or more objectives, all to be minimised.

    Parameters
    ----------
    fun : callable
        ``fun(x, *args)`` returns a number for each objective; negate one to maximise it. Their
        units do not matter. A point with NaN or an infinity among them is left out.
    bounds : sequence, dict, Subset or scipy.optimize.Bounds
        As for `minimize`.
    max_evals : int
        The most evaluations. If no variable is real, no point is scored twice, and the run may
        finish early.
    args : tuple, default=()
        Further arguments of ``fun``.
    method : {"auto", "nsga2"}, default="auto"
        "auto" uses several kinds of move, each as often as it advances the front. "nsga2" is the
        usual baseline.
    constraints, constraint_tolerance
        As for `minimize`.
    population : int, optional
        The members that breed: 100 for "nsga2", while that of "auto" grows during the run.
    max_points : int, default=1000
        The most points in the result. Beyond it, those that add least to the front are dropped.
    max_time, x0, rng, workers, n_jobs
        As for `minimize`.
    vectorized : bool, default=False
        Whether ``fun`` takes an (n, dim) array, or a dict of columns, and returns an
        (n, objectives) array.

    Returns
    -------
    scipy.optimize.OptimizeResult
        ``x`` holds the feasible points that no other evaluated point beats in every objective, and
        ``fun`` a row of objectives for each, in order of the first. If none is feasible,
        ``success`` is False and they hold the nearest miss; if none is finite, they are empty. Also
        ``maxcv``, ``nfev``, ``nit`` and ``message``. After Ctrl-C, the `KeyboardInterrupt` carries
        the result so far as ``result``.

    Examples
    --------
    >>> import swarmfit as sf
    >>> result = sf.pareto(lambda x: (x - [0, 2]) ** 2, [sf.Integer(-9, 9)], max_evals=50)
    >>> result.x.ravel(), result.fun.tolist()
    (array([0, 1, 2]), [[0.0, 4.0], [1.0, 1.0], [4.0, 0.0]])
    """
    if not callable(fun):
        raise TypeError(f"fun must be callable, got {fun!r}")
    if method not in METHODS:
        raise ValueError(f"method must be one of {METHODS}, got {method!r}")
    space = bounds if isinstance(bounds, Space) else Space(bounds)
    args = args if isinstance(args, tuple) else (args,)
    constraints = check_constraints(constraints, space)
    threads = problem_threads(fun, args, constraints, n_jobs)
    max_points = whole_number("max_points", max_points, least=1)
    settings = check_settings(
        space,
        options=None,
        population=population
        if population is None
        else whole_number("population", population, least=4),
        max_evals=whole_number("max_evals", max_evals, least=1),
        max_iter=None,
        max_time=max_time,
        x0=x0,
        rng=rng,
        maximize=False,
    )
    start = settings.start or _random_point(space, settings)
    first, count = _first_values(fun, space, args, vectorized, start)
    counted = [each.counted(space, vectorized) for each in constraints]
    limits = counted, constraint_tolerance, count
    with open_problem(fun, space, args, vectorized, workers, *limits) as (objective, outputs):
        run = _core.pareto.Run(
            space.table,
            method,
            outputs,
            settings.population,
            settings.max_evals,
            settings.max_time,
            start,
            settings.seed,
            objective_batch(vectorized, workers),
            max_points,
        )
        try:
            # The first batch is the first point alone, whose objectives are known already.
            with open_problem(lambda _: first, space, (), vectorized, None, *limits) as (known, _):
                run.advance(known, 1, 0)
            run.advance(objective, threads, math.inf)
        except KeyboardInterrupt as interrupt:
            interrupt.result = _result_of(run, space, "interrupt")  # type: ignore[attr-defined]
            raise
    return _result_of(run, space)


def _random_point(space: Space, settings: Settings) -> list[float]:
    return start_run(space, "random", settings._replace(population=None)).ask()[0].tolist()


def _first_values(
    fun: Any, space: Space, args: tuple, vectorized: bool, start: list[float]
) -> tuple[Any, int]:
    """What ``fun`` returns for the first point, and how many objectives that is."""
    rows = np.array([start[: len(space.table)]])
    values = fun(space.batch(rows) if vectorized else space.point(rows[0]), *args)
    count = value_count(values, "a vectorized fun", 1) if vectorized else value_count(values, "fun")
    if count < 2:
        raise ValueError("fun must return two or more objectives, got one; for that, use minimize")
    return values, count


def _result_of(run: _core.pareto.Run, space: Space, stop: str | None = None) -> OptimizeResult:
    points, values, violation, feasible, nfev, nit, reason = run.outcome()
    return OptimizeResult(
        x=space.points(points),
        fun=values,
        nfev=nfev,
        nit=nit,
        maxcv=violation,
        success=feasible and stop != "interrupt",
        message=message_of(stop or reason, len(values) > 0, feasible, violation),
    )


def hypervolume(values: Any, reference: Any) -> float:
    """The volume that some points dominate, up to a reference point. More is better.

    It is exact, and the time grows steeply with the number of objectives.

    Parameters
    ----------
    values : array_like of shape (points, objectives)
        Objectives to be minimised, such as ``fun`` of a `pareto` result. A row that is not finite,
        or not below the reference in every objective, adds nothing.
    reference : array_like of shape (objectives,)
        The worst value of interest in each objective.

    Examples
    --------
    >>> from swarmfit.optimize import hypervolume
    >>> hypervolume([[1, 2], [2, 1]], reference=[3, 3])
    3.0
    """
    return _core.pareto.hypervolume(np.asarray(values, float), np.asarray(reference, float))
