"""Sending runs to an executor or a Dask cluster, in fixed chunks."""

import math
import pickle
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

import cloudpickle

from .. import __version__
from .._progress import INTERVAL
from .._threads import thread_count
from ._budget import Budget
from ._methods import REVISIONS
from ._problems import BaseProblem
from ._rows import Row, failed_row
from ._running import Group, Work, run_here

# Enough for the workers to finish together, and few enough to hide the cost of a task.
_CHUNKS_PER_WORKER = 16
# Rows reach the store when their chunk ends, so a chunk is at most this many evaluations.
_CHUNK_EVALUATIONS = 25_000_000


class _Chunk(NamedTuple):
    problem: BaseProblem
    versions: dict[str, str]
    budget: Budget
    groups: list[Group]


def _require_versions(here: dict[str, Any], wanted: dict[str, Any]) -> None:
    for name, version in here.items():
        if version != wanted.get(name, version):
            raise RuntimeError(f"a worker has {name} {version}, but the sweep uses {wanted[name]}")


def _own_versions() -> dict[str, str]:
    return {"swarmfit": __version__, "the revisions of methods": str(REVISIONS)}


def _library_versions(problem: BaseProblem, groups: list[Group]) -> dict[str, str]:
    found = problem._versions()
    for group in groups:
        found |= group.variant.versions()
    return found


def _run_chunk(versions: dict, problem: Any, budget: Budget, groups: Any, n_jobs: int) -> list[Row]:
    """A worker's task."""
    _require_versions(_own_versions(), versions)
    if isinstance(problem, bytes):
        problem, groups = pickle.loads(problem), pickle.loads(groups)
    _require_versions(_library_versions(problem, groups), versions)
    rows: list[Row] = []
    for _ in run_here([(problem, budget, groups)], n_jobs, rows):
        pass
    return rows


def _pickled(value: Any, name: str) -> bytes:
    try:
        return cloudpickle.dumps(value)
    except (TypeError, ValueError, pickle.PicklingError) as error:
        raise ValueError(f"{name} cannot be sent to another process: {error}") from error


def _split(groups: list[Group], size: int) -> Iterator[list[Group]]:
    """The same runs, in lists of at most ``size``."""
    chunk: list[Group] = []
    room = size
    for group in groups:
        start = 0
        while seeds := group.seeds[start : start + room]:
            chunk.append(group._replace(seeds=seeds))
            start, room = start + len(seeds), room - len(seeds)
            if not room:
                yield chunk
                chunk, room = [], size
    if chunk:
        yield chunk


class _Workers:
    def __init__(self, executor: Any, n_jobs: int) -> None:
        self._client = executor if hasattr(executor, "get_executor") else None
        self._executor = executor.get_executor(pure=False) if self._client else executor
        self._shares_memory = isinstance(executor, ThreadPoolExecutor)
        self._n_jobs = n_jobs

    def chunks(self, work: Work) -> list[_Chunk]:
        if self._client:
            workers = max(2, sum(self._client.nthreads().values()))
        else:
            workers = getattr(self._executor, "_max_workers", None) or thread_count(-1)
        runs = sum(len(group.seeds) for *_, groups in work for group in groups)
        share = math.ceil(runs / (_CHUNKS_PER_WORKER * workers))
        chunks = []
        for problem, budget, groups in work:
            versions = _own_versions() | _library_versions(problem, groups)
            size = min(share, _CHUNK_EVALUATIONS // budget.max_evals) or 1
            chunks += [_Chunk(problem, versions, budget, part) for part in _split(groups, size)]
        return chunks

    def _shipped(self, problem: BaseProblem) -> Any:
        """Itself for threads; otherwise pickled, or a Dask future of that."""
        if self._shares_memory:
            return problem
        payload = _pickled(problem, f"problem {problem.name!r}")
        if self._client is None:
            return payload
        # Unlike scattered data, the result of a task outlives the workers that hold it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, payload, pure=False)

    def run(
        self, chunks: list[_Chunk], rows: list[Row]
    ) -> Generator[None, None, list[tuple[_Chunk, BaseException]]]:
        """Append the chunks' runs to ``rows``. Returns those that Dask blames for a dead worker."""
        # Each round ships its own problems, since Dask may blame a shipment for a dead worker too.
        problems = {id(chunk.problem): chunk.problem for chunk in chunks}
        shipped = {key: self._shipped(problem) for key, problem in problems.items()}
        sent: dict[Future, _Chunk] = {}
        ended: SimpleQueue[Future] = SimpleQueue()
        blamed = []
        try:
            for chunk in chunks:
                groups = chunk.groups if self._shares_memory else _pickled(chunk.groups, "a method")
                problem = shipped[id(chunk.problem)]
                future = self._executor.submit(
                    _run_chunk, chunk.versions, problem, chunk.budget, groups, self._n_jobs
                )
                sent[future] = chunk
                future.add_done_callback(ended.put)
            while sent:
                with suppress(Empty):
                    chunk = sent.pop(future := ended.get(timeout=INTERVAL))
                    error = future.exception()
                    if error is not None and type(error).__name__ == "KilledWorker":
                        blamed.append((chunk, error))
                    else:
                        rows.extend(future.result())
                yield
        finally:
            for future in sent:
                if not future.cancel() and future.done() and future.exception() is None:
                    rows.extend(future.result())
        return blamed


def check_executor(executor: Any) -> None:
    if not (executor is None or hasattr(executor, "submit")):
        raise ValueError(
            "executor must be a concurrent.futures executor or a dask.distributed.Client, "
            f"got {executor!r}"
        )


def run_on(executor: Any, work: Work, n_jobs: int | None, rows: list[Row]) -> Generator[None]:
    """As `run_here`, on the executor's workers."""
    workers = _Workers(executor, 1 if n_jobs is None else n_jobs)
    try:
        blamed = yield from workers.run(workers.chunks(work), rows)
        # Dask blames every chunk that a dying worker holds. So their runs go again as tasks of
        # their own, and those that are blamed once more go alone.
        singles = [c._replace(groups=part) for c, _ in blamed for part in _split(c.groups, 1)]
        for suspect, _ in (yield from workers.run(singles, rows)):
            for chunk, error in (yield from workers.run([suspect], rows)):
                cell, _, seeds = chunk.groups[0]
                rows.append(failed_row(cell, seeds[0], error, math.nan))
    except Exception as error:
        lost = {"ClosedClientError", "CommClosedError"}
        if not (isinstance(error, CancelledError) or type(error).__name__ in lost):
            raise
        raise ConnectionError(
            "the executor dropped the sweep's runs, as Dask does when its scheduler dies. To "
            "resume, start it again and repeat the sweep with the same store; without a store, "
            "finished runs are not kept"
        ) from error
