"""Models inside a real process: interrupts, forks and other threads."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import swarmfit as sf
from tests.interrupts import interrupted_after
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


def test_show_config(capsys):
    sf.show_config()
    assert sf._core.simd_level() in capsys.readouterr().out
