"""Each kind of ``fun`` as an objective of the core."""

import ctypes
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from numbers import Number
from typing import Any

import numpy as np
from scipy import LowLevelCallable

from .._core import swarm
from .._threads import thread_count
from ..functions import TestFunction
from ._run import Settings, start_run
from ._space import Space
from ._values import batch_values, point_values, value_count

_C_SIGNATURES = ("double (int, double *)", "double (int, double *, void *)")
# The batch for an objective that scores several points at once, but does not say how many.
USUAL_BATCH = 8


def open_objective(
    fun: Any,
    space: Space,
    args: tuple,
    vectorized: bool,
    workers: Any,
    count: int = 1,
    name: str = "fun",
) -> AbstractContextManager[swarm.Objective]:
    """The fastest objective that can call ``fun`` for ``count`` values, within a ``with`` block."""
    convert = partial(point_values, count=count, name=name)
    if _is_native(fun):
        if count != 1:
            raise ValueError(f"{name} must return {count} numbers, but {fun!r} gives one")
        if args or vectorized or workers is not None:
            raise ValueError(f"args, vectorized and workers do not apply to the native {fun!r}")
        if isinstance(fun, swarm.Objective):
            return nullcontext(fun)
        if not space.is_numeric:
            raise ValueError("a C function needs bounds that are not a dict and have no Choice")
        if isinstance(fun, LowLevelCallable):
            return nullcontext(_c_objective(fun))
        from ._numba import open_cfunc

        return open_cfunc(fun)
    if not callable(fun):
        raise TypeError(f"fun must be callable, got {fun!r}")
    if workers is not None:
        if vectorized:
            raise ValueError("workers calls fun point by point, so it excludes vectorized=True")
        return _open_workers(partial(_call, fun, args) if args else fun, space, workers, convert)
    if space.is_numeric:
        if type(fun).__call__ is TestFunction.__call__ and not args and count == 1:
            return nullcontext(fun._native)
        if _is_numba(fun, "CPUDispatcher") and fun.targetoptions.get("nopython") and not vectorized:
            from ._numba import open_jitted

            return open_jitted(fun, space, args, convert)
    if vectorized:
        return nullcontext(
            swarm.PythonObjective(partial(_score_batch, fun, args, space, count, name))
        )
    rows_are_points = space.is_numeric and space.dtype is np.float64
    to_points = None if rows_are_points else space.points
    return nullcontext(swarm.PointwiseObjective(fun, args, to_points, convert))


def output_count(fun: Any, space: Space, args: tuple, vectorized: bool, name: str = "fun") -> int:
    """How many values ``fun`` has for a point, which it takes one call to learn."""
    if _is_native(fun):
        return 1
    # Seven points, since an answer with its axes swapped shows unless it has as many values.
    settings = Settings({}, 7, None, None, None, None, [], maximize=False, seed=0)
    rows = start_run(space, "random", settings).ask()
    if vectorized:
        return value_count(fun(space.batch(rows), *args), f"a vectorized {name}", len(rows))
    return value_count(fun(space.point(rows[0]), *args), name)


def _is_native(fun: Any) -> bool:
    return isinstance(fun, swarm.Objective | LowLevelCallable) or _is_numba(fun, "CFunc")


def objective_batch(vectorized: bool, workers: Any) -> int:
    """How many points are scored in the time of one, threads aside: they must change no bit."""
    if vectorized or callable(workers):
        return USUAL_BATCH
    if workers is None or workers == 1:
        return 1
    from joblib import effective_n_jobs

    return math.ceil(effective_n_jobs(workers) / USUAL_BATCH) * USUAL_BATCH


def objective_threads(fun: Any, args: tuple, n_jobs: int | None) -> int:
    """Data that compiled code may write to is shared between threads only on request."""
    return 1 if n_jobs is None and may_write(fun, args) else thread_count(n_jobs)


def may_write(fun: Any, args: tuple) -> bool:
    if isinstance(fun, LowLevelCallable):
        return fun.user_data is not None
    return bool(args) and _is_numba(fun, "CPUDispatcher") and not _is_constant(args)


def _is_constant(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    return (
        value is None
        or isinstance(value, Number | np.bool_ | str)
        or _is_numba(value, "CPUDispatcher")
    )


def _is_numba(fun: Any, kind: str) -> bool:
    return "numba" in sys.modules and type(fun).__name__ == kind


def _c_objective(fun: LowLevelCallable) -> swarm.Objective:
    # On Windows, ctypes calls an int a long.
    if fun.signature.replace(f"({ctypes.c_int.__name__[2:]},", "(int,") not in _C_SIGNATURES:
        raise ValueError(
            f"fun must have one of the signatures {_C_SIGNATURES}, got {fun.signature!r}"
        )
    exclusive = False
    if "numba" in sys.modules:
        from ._numba import uses_workqueue

        # A bare address may be that of a parallel cfunc.
        exclusive = uses_workqueue()
    return swarm.CompiledObjective(tuple.__getitem__(fun, 0), exclusive)


def _score_batch(
    fun: Callable, args: tuple, space: Space, count: int, name: str, rows: np.ndarray
) -> np.ndarray:
    values = fun(space.batch(rows), *args)
    return batch_values(values, len(rows), f"a vectorized {name} must return", count)


def _call(fun: Callable, args: tuple, point: Any) -> Any:
    return fun(point, *args)


@contextmanager
def _open_workers(
    fun: Callable, space: Space, workers: Any, convert: Callable
) -> Iterator[swarm.Objective]:
    with _open_map(workers) as mapper:

        def score(rows: np.ndarray) -> np.ndarray:
            values = list(mapper(fun, space.points(rows)))
            if len(values) != len(rows):
                raise ValueError(f"workers returned {len(values)} values for {len(rows)} points")
            return np.array([convert(value) for value in values])

        yield swarm.PythonObjective(score)


@contextmanager
def _open_map(workers: Any) -> Iterator[Callable]:
    if callable(workers):
        yield workers
    elif not hasattr(workers, "__index__") or workers == 0:
        raise ValueError(f"workers must be a map-like or a non-zero integer, got {workers!r}")
    elif workers == 1:
        yield map
    else:
        # Unlike multiprocessing, joblib sends lambdas, and notices a worker that dies.
        from joblib import Parallel, delayed

        with Parallel(n_jobs=workers) as parallel:
            yield lambda fun, points: parallel(delayed(fun)(x) for x in points)
