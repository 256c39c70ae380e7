import multiprocessing
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import dask
import ioh
import numpy as np
import pandas as pd
import pytest
from dask.distributed import Client, LocalCluster
from sklearn.datasets import load_wine

import swarmfit as sf

BOX = [(-5, 5)] * 2


def mixed_sweep(**arguments):
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1, 100)}, cv=2)
    problems = {
        "native": sf.functions.Ackley(4),
        "ioh": ioh.get_problem(8, 1, 3),
        "python": (lambda x: x @ x, BOX),
        "failing": (lambda x: 1 / 0, BOX),
        "wine": sf.SearchProblem(search, *load_wine(return_X_y=True)),
    }
    return sf.sweep(problems, ["abc", ("pso", {"w": [0.3, 0.6]})], 5, max_evals=12, **arguments)


def assert_same_runs(left, right):
    columns = left.columns.drop("seconds")
    pd.testing.assert_frame_equal(left[columns], right[columns], check_exact=True)


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        yield pool


def local_cluster(n_workers):
    return LocalCluster(
        n_workers=n_workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        # Without a dashboard the scheduler still serves HTTP, by default on a fixed port.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


@pytest.fixture(scope="module")
def client():
    with (
        dask.config.set({"distributed.scheduler.allowed-failures": 1}),
        local_cluster(n_workers=2) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.fixture
def threads():
    with ThreadPoolExecutor(2) as pool:
        yield pool


@pytest.mark.parametrize("kind", ["threads", "processes", "client"])
def test_an_executor_gives_the_same_rows(kind, request):
    assert_same_runs(mixed_sweep(executor=request.getfixturevalue(kind)), mixed_sweep())


def test_runs_go_in_a_few_chunks(processes, monkeypatch):
    tasks, submit = [], processes.submit
    monkeypatch.setattr(processes, "submit", lambda *task: tasks.append(task) or submit(*task))
    runs = sf.sweep((lambda x: x @ x, BOX), ["pso", "abc"], 1001, max_evals=5, executor=processes)
    assert list(runs["seed"]) == list(range(1001)) * 2
    assert len(tasks) == 32


def test_a_worker_with_another_library_is_refused(processes, monkeypatch, tmp_path):
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1, 100)}, cv=2)
    wine = sf.SearchProblem(search, *load_wine(return_X_y=True))
    monkeypatch.setattr("sklearn.__version__", "0.1")
    monkeypatch.setattr("swarmfit.sweeps._ioh.version", lambda name: "0.1")
    for problem, name in (wine, "scikit-learn"), (ioh.get_problem(1, 1, 2), "ioh"):
        with pytest.raises(RuntimeError, match=f"a worker has {name} .* the sweep uses 0.1"):
            sf.sweep(problem, "pso", 1, max_evals=5, executor=processes, store=tmp_path / "db")
    assert sf.read_sweep(tmp_path / "db").empty


def test_a_lost_scheduler_says_how_to_resume(tmp_path):
    file = str(tmp_path / "scheduler.json")
    command = [sys.executable, "-m", "distributed.cli.dask_scheduler", "--scheduler-file", file]
    command += ["--host=127.0.0.1", "--port=0", "--no-dashboard", "--dashboard-address=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as scheduler:
        try:
            with Client(scheduler_file=file, timeout=5, set_as_default=False) as client:
                threading.Timer(0.5, scheduler.kill).start()
                with pytest.raises(ConnectionError, match="repeat the sweep with the same store"):
                    sf.sweep(sf.functions.Sphere(2), "pso", 4, max_evals=5, executor=client)
        finally:
            scheduler.kill()


def test_dask_is_sent_large_data_once(client, monkeypatch):
    sizes, submit = [], client.submit

    def counting(task, *arguments, **keywords):
        sizes.append(sum(len(each) for each in arguments if isinstance(each, bytes)))
        return submit(task, *arguments, **keywords)

    monkeypatch.setattr(client, "submit", counting)
    problem = sf.Problem(lambda x, data: x @ x, BOX, args=np.zeros(100_000))
    assert len(sf.sweep(problem, "pso", 500, max_evals=5, executor=client)) == 500
    assert sum(size > 800_000 for size in sizes) == 1


def test_a_problem_that_cannot_be_sent_is_named(processes):
    problem = sf.Problem(lambda x, lock: 0, BOX, name="locked", args=threading.Lock())
    with pytest.raises(ValueError, match="problem 'locked' cannot be sent"):
        sf.sweep(problem, "pso", 1, max_evals=5, executor=processes)


def test_runs_go_again_if_dask_blames_the_task_that_carries_their_problem(client, monkeypatch):
    def blamed(_):
        raise type("KilledWorker", (Exception,), {})

    submit, accidents = client.submit, [blamed]

    def unlucky(task, *args, **options):
        return submit(accidents.pop() if task is bytes and accidents else task, *args, **options)

    monkeypatch.setattr(client, "submit", unlucky)
    runs = sf.sweep(sf.functions.Sphere(2), "pso", 2, max_evals=5, executor=client)
    assert not accidents
    assert list(runs["error"]) == [None, None]


def test_a_killed_worker_loses_and_doubles_no_run(client, tmp_path):
    def fun(x, data, fatal, fuse):
        if (x == fatal).all() and os.path.exists(fuse):
            os.remove(fuse)
            os._exit(1)
        return x @ x

    fuse, store = tmp_path / "fuse", tmp_path / "runs.db"
    fatal = sf.PSO(BOX, max_evals=30, rng=40).ask()[0]
    problem = sf.Problem(fun, BOX, name="f", version=1, args=(np.zeros(9000), fatal, str(fuse)))
    sweep = partial(sf.sweep, problem, "pso", 100, max_evals=30)
    expected = sweep()
    fuse.touch()
    assert_same_runs(sweep(executor=client, store=store), expected)
    assert not fuse.exists()
    assert list(sf.read_sweep(store)["seed"]) == list(range(100))


def test_a_run_that_kills_every_worker_becomes_a_failed_row(client):
    # Dask does not always replace a dead worker, and a sweep waits for one as long as it takes.
    (spares := threading.Timer(90, client.cluster.scale, [8])).start()
    problems = [
        (lambda x: time.sleep(1) or os._exit(1), BOX),
        *map(sf.functions.Sphere, range(1, 6)),
    ]
    errors = sf.sweep(problems, "pso", 1, max_evals=5, executor=client)["error"]
    spares.cancel()
    assert "KilledWorker" in errors[0]
    assert list(errors[1:]) == [None] * 5
