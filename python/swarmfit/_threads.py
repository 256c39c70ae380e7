"""How many threads the core may use."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ._core import default_threads, usable_cpus

_inherited: ContextVar[int | None] = ContextVar("n_jobs", default=None)


def thread_count(n_jobs: int | None) -> int:
    """Resolve ``n_jobs``: negative values count back from all CPUs, as in joblib."""
    if n_jobs is None:
        n_jobs = _inherited.get()
    if n_jobs is None:
        return default_threads()
    if not hasattr(n_jobs, "__index__") or n_jobs == 0:
        raise ValueError(f"n_jobs must be None or a non-zero integer, got {n_jobs!r}")
    count = operator.index(n_jobs)
    return min(count, 1024) if count > 0 else max(1, usable_cpus() + 1 + count)


@contextmanager
def inherited_n_jobs(n_jobs: int | None) -> Iterator[None]:
    """Give ``n_jobs`` to the estimators used inside that set none of their own."""
    token = _inherited.set(thread_count(n_jobs))
    try:
        yield
    finally:
        _inherited.reset(token)
