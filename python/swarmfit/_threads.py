"""How many threads the core may use."""

import operator
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_inherited: ContextVar[int | None] = ContextVar("n_jobs", default=None)


def _usable_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def thread_count(n_jobs: int | None) -> int:
    """Resolve ``n_jobs``: negative values count back from all CPUs, as in joblib."""
    if n_jobs is None:
        n_jobs = _inherited.get()
    if n_jobs is None:
        # joblib and Dask set this in their workers.
        cap = os.environ.get("OMP_NUM_THREADS", "").partition(",")[0]
        return min(_usable_cpus(), int(cap)) if cap.isdecimal() and int(cap) else _usable_cpus()
    if not hasattr(n_jobs, "__index__") or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, got {n_jobs!r}")
    count = operator.index(n_jobs)
    return min(count, 1024) if count > 0 else max(1, _usable_cpus() + 1 + count)


@contextmanager
def inherited_n_jobs(n_jobs: int | None) -> Iterator[None]:
    """Give ``n_jobs`` to the estimators used inside that set none of their own."""
    token = _inherited.set(thread_count(n_jobs))
    try:
        yield
    finally:
        _inherited.reset(token)
