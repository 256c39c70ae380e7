"""Models inside a real process: interrupts, forks and other threads."""

import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import swarmfit as sf
from tests.interrupts import interrupted_after, needs_fork
from tests.simulated import blobs


def threaded_fit(seed=0):
    X, y = blobs(600, 20, seed=seed)
    return sf.KELMClassifier(n_jobs=3).fit(X, y).decision_function(X)


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_ctrl_c_ends_a_large_fit(n_jobs):
    X, y = blobs(12_000, 8)
    model = sf.KELMClassifier(n_jobs=n_jobs)
    with interrupted_after(0.3):
        model.fit(X, y)


def test_an_interrupted_search_keeps_its_best():
    X, y = blobs(200, 8)
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1, 99)}, method="random")
    with interrupted_after(0.5):
        search.set_params(max_evals=10**7, population=4).fit(X, y)
    assert search.best_score_ == search.cv_results_["mean_test_score"].max()
    assert 1 <= search.best_params_["C"] <= 99


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_can_use_threads():
    expected = threaded_fit()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_array_equal(pool.apply_async(threaded_fit).get(300), expected)
    assert_array_equal(threaded_fit(), expected)


def test_fits_from_several_threads_restore_blas():
    expected = [threaded_fit(seed) for seed in range(8)]
    with threadpool_limits(2, "blas"), ThreadPoolExecutor(4) as executor:
        before = threadpool_info()
        assert_array_equal(list(executor.map(threaded_fit, range(8))), expected)
        assert threadpool_info() == before
    assert np.float64(1e-300) * 1e-10 > 0


def test_a_fit_in_a_worker_thread_holds_blas_after_one_in_the_main_thread():
    """In a new process, since threadpool_limits would clear the state that once broke this."""
    code = """
import multiprocessing, os, threading
from concurrent.futures import ThreadPoolExecutor
from threadpoolctl import threadpool_info
from swarmfit._blas import single_threaded_blas
from tests.test_process import threaded_fit

def counts():
    return {each["num_threads"] for each in threadpool_info() if each["user_api"] == "blas"}

def hold():
    with single_threaded_blas:
        inside.set()
        leave.wait()
        return counts(), threaded_fit()

before, expected = counts(), threaded_fit()
inside, leave = threading.Event(), threading.Event()
with ThreadPoolExecutor(1) as executor:
    with single_threaded_blas:
        overlapping = executor.submit(hold)
        inside.wait()
    leave.set()
    overlapping.result()
    assert counts() == before
    held, values = executor.submit(hold).result()
    assert held == {1} and (values == expected).all()
    busy = [executor.submit(threaded_fit) for _ in range(20)]
    start = "fork" if hasattr(os, "fork") else "spawn"
    with multiprocessing.get_context(start).Pool(1) as pool:
        assert (pool.apply_async(threaded_fit).get(300) == expected).all()
assert counts() == before
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    folder = Path(__file__).parents[1]
    subprocess.run(
        [sys.executable, "-c", code], cwd=folder, env=environment, check=True, timeout=600
    )


@pytest.mark.parametrize(
    ("groups", "files", "cpus", "memory"),
    [
        ("0::/", {"cpu.max": "max 100000", "memory.max": "max"}, np.inf, np.inf),
        ("0::/", {"cpu.max": "250000 100000", "memory.max": "900"}, 2.5, 900),
        (
            "0::/slurm/job_7/step_0",
            {
                "slurm/cpu.max": "800000 100000",
                "slurm/job_7/cpu.max": "300000 100000",
                "slurm/job_7/memory.max": "5000",
                "slurm/job_7/memory.stat": "anon 1000\nfile 3000\nanon_thp 5",
                "slurm/job_7/step_0/memory.max": "max",
                "slurm/job_8/memory.max": "10",
            },
            3,
            4000,
        ),
        (
            "5:cpuset:/other\n4:memory:/slurm/job_7\n2:cpu,cpuacct:/unseen/job_7",
            {
                "memory/slurm/job_7/memory.limit_in_bytes": "5000",
                "memory/slurm/job_7/memory.stat": "rss 7\ntotal_rss 500",
                "cpu/other/cpu.cfs_quota_us": "1",
                "cpu/other/cpu.cfs_period_us": "100000",
                "cpu/cpu.cfs_quota_us": "400000",
                "cpu/cpu.cfs_period_us": "100000",
            },
            4,
            4500,
        ),
    ],
)
def test_the_limits_of_nested_control_groups(tmp_path, groups, files, cpus, memory):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert sf._core.cgroup_cpus(str(tmp_path)) == cpus
    assert sf._core.cgroup_memory(str(tmp_path)) == memory


def test_show_config(capsys):
    sf.show_config()
    assert sf._core.simd_level() in capsys.readouterr().out
