"""Sending runs to an executor or a Dask cluster, in chunks."""

import math
import pickle
import threading
import time
import uuid
import warnings
from collections import OrderedDict, deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

import cloudpickle

from .. import __version__
from .._threads import thread_count
from ._problems import BaseProblem, Budget
from ._rows import Row, failed_row
from ._running import Group, Work, run_here

# Long enough to hide the cost of a task, and short enough to lose little with a worker.
_CHUNK_SECONDS = 1.0
# A problem this small travels with each chunk.
_SMALL_BYTES = 16_384
# Problems are sent one after another, so a worker needs only the latest few.
_KEPT_PROBLEMS = 4

_kept: OrderedDict[str, BaseProblem] = OrderedDict()
_kept_lock = threading.Lock()


def _run_chunk(
    version: str, token: str, payload: Any, groups: Any, budget: Budget, n_jobs: int
) -> tuple[list[Row], float] | None:
    """A worker's task: the rows that it made and their time, or None if it lacks the problem."""
    if version != __version__:
        raise RuntimeError(f"a worker has swarmfit {__version__}, but the sweep uses {version}")
    problem = payload
    if not isinstance(payload, BaseProblem):
        with _kept_lock:
            if token not in _kept:
                if payload is None:
                    return None
                _kept[token] = pickle.loads(payload)
                if len(_kept) > _KEPT_PROBLEMS:
                    _kept.popitem(last=False)
            _kept.move_to_end(token)
            problem = _kept[token]
        groups = pickle.loads(groups)
    start = time.perf_counter()
    rows: list[Row] = []
    # The chunk's size was a guess. What would take far too long is left for other workers.
    deque(run_here([(problem, groups)], budget, n_jobs, rows, 3 * _CHUNK_SECONDS), maxlen=0)
    return rows, time.perf_counter() - start


class _Workers:
    """A `concurrent.futures` executor. A worker is sent a large problem when it asks for it."""

    def __init__(self, executor: Any) -> None:
        self.executor = executor
        self.shares_memory = isinstance(executor, ThreadPoolExecutor)

    def count(self) -> int:
        return getattr(self.executor, "_max_workers", None) or thread_count(-1)

    def ship(self, payload: bytes) -> Any:
        """What stands for a large problem in each of its chunks."""
        return None


class _DaskWorkers(_Workers):
    def __init__(self, client: Any) -> None:
        super().__init__(client.get_executor(pure=False))
        self._client = client
        self._count, self._counted_at = 1, -math.inf

    def count(self) -> int:
        if time.monotonic() > self._counted_at + 2:  # Clusters grow and shrink.
            self._count = max(1, sum(self._client.nthreads().values()))
            self._counted_at = time.monotonic()
        return self._count

    def ship(self, payload: bytes) -> Any:
        # Unlike scattered data, the result of a task outlives the workers that hold it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, payload, pure=False)


class _Queue:
    """The runs of one problem that no worker has yet."""

    def __init__(self, problem: BaseProblem, groups: list[Group], workers: _Workers) -> None:
        self.groups = deque(groups)
        self.token = uuid.uuid4().hex
        self.problem = problem
        self.payload: Any = problem
        self.handle: Any = problem
        self.requests = 0  # Workers that have asked for the payload.
        self._workers = workers

    def pack(self) -> None:
        if self.payload is self.problem and not self._workers.shares_memory:
            self.payload = _pickled(self.problem, f"problem {self.problem.name!r}")
            is_small = len(self.payload) <= _SMALL_BYTES
            self.handle = self.payload if is_small else self._workers.ship(self.payload)

    def take(self, count: int) -> list[Group]:
        chunk = []
        while self.groups and count:
            group = self.groups.popleft()
            if len(group.seeds) > count:
                self.groups.appendleft(group._replace(seeds=group.seeds[count:]))
            chunk.append(group._replace(seeds=group.seeds[:count]))
            count -= len(chunk[-1].seeds)
        return chunk


def _pickled(value: Any, name: str) -> bytes:
    try:
        return cloudpickle.dumps(value)
    except (TypeError, ValueError, pickle.PicklingError) as error:
        raise ValueError(f"{name} cannot be sent to another process: {error}") from error


def _size(groups: Any) -> int:
    return sum(len(group.seeds) for group in groups)


class _Dispatcher:
    def __init__(self, workers: _Workers, work: Work, budget: Budget, n_jobs: int) -> None:
        self._workers = workers
        self._settings = budget, n_jobs
        self._queues = deque(_Queue(problem, groups, workers) for problem, groups in work)
        self._waiting = sum(_size(groups) for _, groups in work)
        self._chunk_runs = 1.0
        # Dask blames every chunk that a dying worker holds, so their runs are tried one by one.
        self._suspects: deque[tuple[_Queue, list[Group]]] = deque()
        self._on_trial: Future | None = None
        self.sent: dict[Future, tuple[_Queue, list[Group]]] = {}

    def fill(self) -> None:
        """Give each worker a chunk to make, and more to go on with."""
        if self._suspects and not self.sent:
            self._on_trial = self._send(*self._suspects.popleft())
        if self._suspects or self._on_trial in self.sent:
            return
        slots = 2 * self._workers.count() + 1
        while self._queues and len(self.sent) < slots:
            queue = self._queues[0]
            queue.pack()
            # Chunks shrink towards the end, so that the workers finish together.
            chunk = queue.take(math.ceil(min(self._chunk_runs, self._waiting / slots)))
            if not queue.groups:
                self._queues.popleft()
            self._waiting -= _size(chunk)
            self._send(queue, chunk)

    def _send(self, queue: _Queue, chunk: list[Group]) -> Future:
        payload = queue.payload if queue.requests else queue.handle
        queue.requests = max(0, queue.requests - 1)
        groups = chunk if self._workers.shares_memory else _pickled(chunk, "a method")
        future = self._workers.executor.submit(
            _run_chunk, __version__, queue.token, payload, groups, *self._settings
        )
        self.sent[future] = queue, chunk
        return future

    def receive(self, future: Future) -> list[Row]:
        queue, chunk = self.sent.pop(future)
        error = future.exception()
        rows: list[Row] = []
        if error is not None and type(error).__name__ == "KilledWorker":
            if future is self._on_trial:
                return [failed_row(chunk[0].cell, chunk[0].seeds[0], error, math.nan)]
            for group in chunk:
                self._suspects += [(queue, [group._replace(seeds=[seed])]) for seed in group.seeds]
            return []
        if (result := future.result()) is None:
            queue.requests = 1
        else:
            rows, seconds = result
            self._chunk_runs = _CHUNK_SECONDS * len(rows) / max(seconds, 1e-4)
        if len(rows) < _size(chunk):
            self._put_back(queue, chunk, {row[:2] for row in rows})
        return rows

    def _put_back(self, queue: _Queue, chunk: list[Group], made: set[tuple]) -> None:
        if not queue.groups:
            self._queues.appendleft(queue)
        for cell, variant, seeds in reversed(chunk):
            if left := [seed for seed in seeds if (cell, seed) not in made]:
                queue.groups.appendleft(Group(cell, variant, left))
                self._waiting += len(left)


def check_executor(executor: Any) -> None:
    if not (executor is None or hasattr(executor, "submit")):
        raise ValueError(
            "executor must be a concurrent.futures executor or a dask.distributed.Client, "
            f"got {executor!r}"
        )


def run_on(
    executor: Any, work: Work, budget: Budget, n_jobs: int | None, rows: list[Row]
) -> Generator[None]:
    """As `run_here`, on the executor's workers."""
    workers = _DaskWorkers(executor) if hasattr(executor, "get_executor") else _Workers(executor)
    dispatcher = _Dispatcher(workers, work, budget, 1 if n_jobs is None else n_jobs)
    try:
        dispatcher.fill()
        while dispatcher.sent:
            done = wait(dispatcher.sent, _CHUNK_SECONDS, FIRST_COMPLETED).done
            # Results go first, so that they are kept if another chunk raises.
            for future in sorted(done, key=lambda each: each.cancelled() or bool(each.exception())):
                rows.extend(dispatcher.receive(future))
            dispatcher.fill()
            yield
    finally:
        for future in dispatcher.sent:
            future.cancel()
