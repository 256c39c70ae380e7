"""Threads, Ctrl-C, fork and imports."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

import swarmfit as sf
from tests.interrupts import interrupted_after, needs_fork

WIDE = sf.functions.Rastrigin(200, rotated=True)


@numba.njit
def slow(x):
    total = 0.0
    for i in range(1000):
        total += np.sin(i * x[0])
    return total


def run_script(code, folder):
    subprocess.run([sys.executable, "-c", code], cwd=folder, check=True, timeout=300)


@pytest.mark.kernel
@pytest.mark.parametrize("fun", [WIDE, slow])
def test_one_seed_gives_one_result_on_any_threads(method, fun):
    def run(n_jobs):
        settings = {"method": method, "population": 100, "max_evals": 500, "n_jobs": n_jobs}
        return dict(sf.minimize(fun, WIDE.bounds, rng=1, **settings))

    alone = run(1)
    with ThreadPoolExecutor(3) as pool:
        for result in pool.map(run, [2, 7, 2]):
            np.testing.assert_equal(result, alone)


def test_generators_seed_a_run_and_the_global_one_is_untouched():
    def first_value(rng):
        return sf.minimize(WIDE, WIDE.bounds, max_evals=1, rng=rng).fun

    before = np.random.get_state()  # noqa: NPY002
    assert first_value(np.random.default_rng(1)) == first_value(np.random.default_rng(1))
    assert first_value(None) != first_value(None)
    np.testing.assert_equal(np.random.get_state(), before)  # noqa: NPY002


@pytest.mark.parametrize("fun", [WIDE, slow, sum])
def test_ctrl_c_returns_promptly_with_the_best_so_far(fun):
    sf.minimize(fun, WIDE.bounds, max_evals=1)
    with interrupted_after(0.2) as caught:
        sf.minimize(fun, WIDE.bounds, max_evals=1e15, max_time=300, n_jobs=2)
    assert caught.value.result.fun == fun(caught.value.result.x)


@needs_fork
def test_threads_work_after_a_fork(tmp_path):
    code = """
import os, swarmfit as sf
f = sf.functions.Rastrigin(200, rotated=True)
run = lambda: sf.minimize(f, f.bounds, population=100, max_evals=500, rng=0, n_jobs=2).fun
first = run()
if os.fork() == 0:
    os._exit(run() != first)
assert os.wait()[1] == 0 and run() == first
"""
    run_script(code, tmp_path)


def test_a_run_leaves_the_process_as_it_was(tmp_path):
    code = """
import logging, os, sys, warnings, numpy as np, scipy.optimize
state = lambda: (list(warnings.filters), np.geterr(), logging.root.handlers[:], logging.root.level)
before = state()
import swarmfit as sf
sf.minimize(sum, [(0, 1)], max_evals=10)
assert state() == before and not os.listdir()
assert sys.float_info.min / 2 > 0
assert not {"sklearn", "pandas", "matplotlib", "numba", "torch", "rich"} & set(sys.modules)
"""
    run_script(code, tmp_path)
