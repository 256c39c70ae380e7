"""Batches, threads, several starts and saved states, for the methods that restart."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarmfit as sf
from swarmfit.optimize import Space
from swarmfit.optimize._objectives import objective_batch
from swarmfit.optimize._run import Settings, result_of, start_run

RESTARTING = ["auto", "cmaes", "bfgs"]
SPACES = {
    "real": [(-5, 5)] * 3,
    "mixed": [(-5, 5), sf.Integer(-9, 9), sf.Real(0.1, 9, log=True)],
    "discrete": [sf.Integer(-20, 20)] * 3,
}
on_each_space = pytest.mark.parametrize("bounds", SPACES.values(), ids=SPACES)


def bumpy(x):
    x = np.asarray(x, float)
    return ((x - 1) ** 2 + 9 * np.abs(x % 2 - 1)).sum(axis=-1)


def new_run(space, name, budget, batch):
    return start_run(space, name, Settings({}, None, budget, None, None, None, [], False, 7, batch))


@pytest.mark.parametrize(
    ("workers", "batch"), [(None, 1), (1, 1), (2, 8), (8, 8), (9, 16), (64, 64), (map, 8)]
)
def test_the_batch_follows_the_workers(workers, batch):
    assert objective_batch(False, workers) == batch


def test_negative_workers_count_back_from_the_cpus(monkeypatch):
    monkeypatch.setattr("joblib._parallel_backends.cpu_count", lambda: 17)
    assert [objective_batch(False, workers) for workers in (-1, -2)] == [24, 16]


@on_each_space
@pytest.mark.parametrize(("population", "batch"), [(None, 8), (32, 32)])
def test_auto_fills_its_batches(bounds, population, batch):
    sizes = []

    def f(points):
        sizes.append(len(points))
        return bumpy(points)

    sf.minimize(f, bounds, vectorized=True, population=population, max_evals=5000, rng=0)
    # The differences for a gradient are as many as they are.
    assert np.median(np.repeat(sizes, sizes)) >= batch
    assert np.mean(sizes) >= 0.4 * batch
    assert sizes[0] >= batch


def test_workers_and_vectorized_visit_the_same_points(method):
    ways = [{"vectorized": True}, {"workers": map}, {"workers": 1}, {}]
    vectorized, mapped, one_worker, plain = (
        dict(sf.minimize(bumpy, SPACES["real"], method=method, max_evals=600, rng=0, **way))
        for way in ways
    )
    np.testing.assert_equal(vectorized, mapped)
    np.testing.assert_equal(one_worker, plain)


@pytest.mark.parametrize("name", RESTARTING)
@pytest.mark.parametrize("dim", [5, 150])
def test_threads_change_no_bit(name, dim):
    f = sf.functions.Rastrigin(dim, rotated=True)
    one, several = (
        dict(sf.minimize(f, f.bounds, method=name, max_evals=8000, rng=0, n_jobs=n)) for n in (1, 3)
    )
    np.testing.assert_equal(one, several)


@on_each_space
def test_several_starts_are_scored_first(logged, method, bounds):
    log, x0 = logged(bumpy), [[4, 3, 2], [1, 1, 1], [-2, 0, 5]]
    result = sf.minimize(log, bounds, method=method, x0=x0, max_evals=50, rng=0)
    np.testing.assert_array_equal(log.points[:3], x0)
    assert (result.fun, result.nfev) == (0, 50)


@on_each_space
@pytest.mark.parametrize("name", RESTARTING)
@pytest.mark.parametrize("batch", [1, 8])
def test_a_run_can_be_saved_before_and_after_any_ask(bounds, name, batch):
    space, budget = Space(bounds), 3000

    def restored(run):
        fresh = new_run(space, name, budget, batch)
        fresh.restore(run.save())
        return fresh

    run = new_run(space, name, budget, batch)
    while not run.done:
        values = bumpy(run.ask())
        run = restored(run)
        run.tell(values[:, None])
        run = restored(run)
    whole = sf.minimize(bumpy, bounds, method=name, max_evals=budget, vectorized=batch > 1, rng=7)
    np.testing.assert_equal(dict(result_of(run, space)), dict(whole))


@pytest.mark.parametrize("name", RESTARTING)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    dim=st.integers(1, 12),
    budget=st.integers(1, 1500),
    batch=st.sampled_from([1, 8, 24]),
    values=st.lists(st.floats(), min_size=1, max_size=9),
)
def test_any_values_leave_the_points_in_the_box_and_budget(name, dim, budget, batch, values):
    run, told = new_run(Space([(-1, 3)] * dim), name, budget, batch), itertools.cycle(values)
    while not run.done:
        points = run.ask()
        assert ((points >= -1) & (points <= 3)).all()
        run.tell(np.array([[next(told)] for _ in points]))
    assert run.evaluations == budget
