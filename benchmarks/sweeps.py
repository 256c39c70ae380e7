"""Whole sweeps: against pygmo in a process pool, one thread, the bare runs, and on Dask."""

import itertools
import multiprocessing
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial

import numpy as np

import swarmfit as sf
from swarmfit._core.batch import Batch
from swarmfit.optimize import Space

from ._optimizer_peers import run_pygmo
from .harness import Peer, Quality, Speed, Threads, cores, median_times

METHODS = ["pso", "gwo", "abc"]
FUNCTIONS = ["Rastrigin", "Ackley", "Griewank", "Rosenbrock"]
DIM, SEEDS, EVALUATIONS = 30, 30, 50_000
POPULATION = 50
MANY_METHODS, MANY_SEEDS, MANY_EVALUATIONS = ["pso", "gwo", "abc", "ngo"], 6_250, 1_000


def problems():
    return [getattr(sf.functions, name)(DIM) for name in FUNCTIONS]


def study(n_jobs=2, seeds=SEEDS, **arguments):
    methods = [(method, {"population": POPULATION}) for method in METHODS]
    return sf.sweep(problems(), methods, seeds, max_evals=EVALUATIONS, n_jobs=n_jobs, **arguments)


def pygmo_run(task):
    import pygmo

    name, method, seed = task
    return run_pygmo(method, getattr(pygmo, name.lower())(DIM), POPULATION, EVALUATIONS, seed)


class AgainstPool:
    """The pool is started, and pygmo imported in it, before the timing."""

    def lines(self, name, seconds):
        import pygmo  # noqa: F401

        def same_budget(ours, theirs):
            np.testing.assert_allclose(ours["nfev"], [nfev for *_, nfev in theirs], rtol=2e-3)

        tasks = list(itertools.product(FUNCTIONS, METHODS, range(SEEDS)))
        with cores(2), ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            peer = Peer("pygmo, two processes", lambda: list(pool.map(pygmo_run, tasks)), 8)
            yield from Speed(study, [peer], same_budget).lines(name, seconds)


def many_stored():
    with tempfile.TemporaryDirectory() as folder:
        return sf.sweep(
            problems(),
            MANY_METHODS,
            MANY_SEEDS,
            max_evals=MANY_EVALUATIONS,
            n_jobs=2,
            store=f"{folder}/runs.db",
        )


def many_bare():
    """The core's batch alone: no row reaches Python."""
    batch = Batch()
    for problem, method in itertools.product(problems(), MANY_METHODS):
        table, seeds = Space(problem.bounds).table, range(MANY_SEEDS)
        batch.add(
            problem._native, 0, table, method, {}, None, MANY_EVALUATIONS, None, None, 2, seeds
        )
    batch.work(2)


def peak_megabytes():
    code = f"import {__name__} as m; m.many_stored(); print(open('/proc/self/status').read())"
    status = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    return int(status.split(b"VmHWM:")[1].split()[0]) * 1024 / 1e6


def store_cost(seconds=1.0):
    with cores(2):
        stored, bare = median_times([many_stored, many_bare], seconds)
        peak = peak_megabytes()
    return [
        Quality(stored, label="seconds", peer="the bare runs", peer_value=bare),
        Quality(stored / bare, at_most=1.5, label="time over the bare runs'"),
        Quality(peak, at_most=500, label="peak MB"),
    ]


@contextmanager
def two_workers():
    from dask.distributed import Client, LocalCluster

    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        yield client


def timed(run):
    start = time.perf_counter()
    return run(), time.perf_counter() - start


def on_dask(seconds=60):
    """Each side runs once, with as many seeds as two threads make in ``seconds``."""
    with cores(2):
        seeds = round(5 * SEEDS * seconds / timed(partial(study, seeds=5 * SEEDS))[1])
        local, local_seconds = timed(partial(study, seeds=seeds))
        with two_workers() as client:
            study(1, 2, executor=client)
            remote, remote_seconds = timed(partial(study, 1, seeds, executor=client))
    np.testing.assert_array_equal(remote["fun"], local["fun"])
    return [
        Quality(remote_seconds, label="seconds", peer="two threads", peer_value=local_seconds),
        Quality(remote_seconds / local_seconds, at_most=1.15, label="time over two threads'"),
    ]


def rows():
    yield "360 runs of 50,000 evaluations, two cores", AgainstPool
    yield (
        "the same sweep, two threads",
        lambda: Threads(lambda n_jobs: study(n_jobs)["fun"].to_numpy(), target=1.85),
    )
    yield "100,000 stored runs of 1,000 evaluations", store_cost
    yield "Dask, two workers, a sweep of a minute", on_dask
