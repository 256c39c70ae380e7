"""What holds for every method: budgets, the best point, bounds and bad input."""

import io
import pickle
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import Bounds

import swarmfit as sf

BOX = [(-5, 5)] * 3
ends = st.floats(-1e100, 1e100)


@given(
    bounds=st.lists(st.tuples(ends, ends).map(sorted), min_size=1, max_size=10).filter(
        lambda pairs: any(lo < hi for lo, hi in pairs)
    ),
    budget=st.integers(1, 300),
    population=st.none() | st.integers(4, 40),
    seed=st.integers(0, 2**70),
)
def test_the_result_agrees_with_the_log(logged, method, bounds, budget, population, seed):
    log = logged()
    result = sf.minimize(
        log, bounds, method=method, population=population, max_evals=budget, rng=seed
    )
    assert result.fun == log.fun(result.x) == min(log.values)
    assert result.nfev == len(log.values) == budget
    assert "max_evals" in result.message
    assert len(result.history) == result.nit + 1
    np.testing.assert_equal(
        result.history, np.minimum.accumulate(log.values)[result.history_nfev - 1]
    )
    np.testing.assert_equal(log.points, np.clip(log.points, *np.transpose(bounds)))


def test_an_unstable_swarm_stays_in_the_box(logged):
    log = logged()
    sf.minimize(
        log, Bounds([10, 3], [20, 3]), method="pso", options={"w": 2}, max_evals=5000, rng=0
    )
    assert all(10 <= a <= 20 and b == 3 for a, b in log.points)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_values_that_are_not_finite_rank_worst(method, bad):
    half = sf.minimize(
        lambda x: bad if x[0] < 0 else x @ x, BOX, method=method, max_evals=2000, rng=0
    )
    assert half.success
    assert 0 <= half.fun < 2
    nowhere = sf.minimize(lambda x: bad, BOX, method=method, max_evals=500)
    assert not nowhere.success
    assert "finite" in nowhere.message


def test_maximize_mirrors_minimize(logged, method):
    low, high = logged(lambda x: x @ x), logged(lambda x: -(x @ x))
    a = sf.minimize(low, BOX, method=method, max_evals=900, target=0.5, rng=3)
    b = sf.maximize(high, BOX, method=method, max_evals=900, target=-0.5, rng=3)
    np.testing.assert_equal(low.points, high.points)
    np.testing.assert_equal([a.fun, a.history], [-b.fun, -b.history])


def test_each_stop_is_named(logged):
    result = sf.minimize(logged(), BOX, method="pso", population=30, max_iter=4)
    assert (result.nit, result.nfev, result.message) == (4, 150, "Reached max_iter.")
    assert "target" in sf.minimize(logged(), BOX, target=1e-3, rng=0).message
    assert "max_time" in sf.minimize(logged(), BOX, max_evals=1e15, max_time=0.01).message
    result = sf.minimize(logged(), BOX, callback=lambda so_far: so_far.nit == 2)
    assert (result.nit, result.message) == (2, "Stopped by the callback.")


def test_a_long_history_is_thinned():
    f = sf.functions.Sphere(2)
    result = sf.minimize(f, f.bounds, method="random", population=1, max_evals=100_003, rng=0)
    assert len(result.history) <= 2**14 + 1
    assert (result.history[-1], result.history_nfev[-1]) == (result.fun, 100_003)
    assert len(set(np.diff(result.history_nfev[:-1]))) == 1


def test_everyone_sees_decoded_values(logged, method):
    space = {
        "C": sf.Real(1e-3, 1e3, log=True),
        "n": sf.Integer(3, 10, 2),
        "k": sf.Choice([None, [1]]),
    }
    assert pickle.loads(pickle.dumps(space)) == space
    log, seen = logged(lambda p: p["C"] + p["n"]), []
    result = sf.minimize(log, space, method=method, max_evals=200, callback=seen.append, rng=0)
    for point in [*log.points, result.x, *result.population, *(each.x for each in seen)]:
        assert 1e-3 <= point["C"] <= 1e3
        assert type(point["n"]) is int
        assert point["n"] in (3, 5, 7, 9)
        assert point["k"] in (None, [1])


def test_ends_are_as_likely_as_the_middle(logged):
    log = logged(lambda x: 0)
    bounds = [sf.Integer(1, 7, 2), sf.Choice(list("abcd")), sf.Real(1, 1e4, log=True)]
    sf.minimize(log, bounds, method="random", max_evals=8000, rng=0)
    integers, choices, reals = np.transpose(log.points)
    for column in (integers, choices, np.log10(reals.astype(float)).astype(int)):
        np.testing.assert_allclose(list(Counter(column).values()), [2000] * 4, rtol=0.08)


def test_x0_is_scored_as_given(method):
    x0 = {"a": 0.123, "b": 0.7, "n": 5, "k": None}
    space = {
        "a": sf.Real(1e-9, 9, log=True),
        "b": (0, 1),
        "n": sf.Integer(1, 9, 2),
        "k": sf.Choice([1, None]),
    }
    result = sf.minimize(lambda p: p != x0, space, x0=x0, method=method, max_evals=100)
    assert (result.x, result.fun) == (x0, 0)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bounds": [(0, 1), (2, 1)]}, r"bounds\[1\] must have lo <= hi, got \(2.0, 1.0\)"),
        ({"bounds": {"a": (0, np.inf)}}, r"bounds\['a'\] must be finite"),
        ({"bounds": [(np.nan, 1)]}, r"bounds\[0\] must be a number, got nan"),
        ({"bounds": [(0, None)]}, r"bounds\[0\] must be a number, got None"),
        ({"bounds": (0, 1)}, r"bounds\[0\] must be a \(lo, hi\) pair"),
        ({"bounds": []}, "at least one dimension"),
        ({"x0": [0, 6, 0]}, r"x0\[1\] = 6 is outside"),
        ({"x0": [0]}, "x0 must have 3 values"),
        ({"bounds": [sf.Integer(1, 9, 2)], "x0": [2]}, r"x0\[0\] = 2 is outside"),
        ({"method": "de"}, "method must be one of 'abc', .* got 'de'"),
        ({"method": "gwo", "population": 2}, "population must be at least 3"),
        ({"max_evals": 0}, "max_evals must be at least 1, got 0"),
        ({"max_iter": 1.5}, "max_iter must be an integer"),
        ({"options": {"inertia": 1}}, "'auto' has no option 'inertia'; it has none$"),
        ({"method": "pso", "options": {"inertia": 1}}, "no option 'inertia'; it has 'w'"),
        ({"method": "pso", "options": {"topology": "star"}}, "one of 'ring', 'global', got 'star'"),
        ({"method": "pso", "options": {"c1": -1}}, "'c1' must be a number from 0 to 100, got -1"),
        ({"rng": -1}, "rng must be .* got -1"),
        ({"workers": 0}, "workers must be .* got 0"),
    ],
)
def test_bad_input_is_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.minimize(sum, **{"bounds": BOX, **settings})


@pytest.mark.parametrize(
    ("kind", "arguments"),
    [
        (sf.Real, (0, 1, True)),
        (sf.Real, (2, 1)),
        (sf.Integer, (0, 1.5)),
        (sf.Integer, (0, 5, 0)),
        (sf.Choice, ([],)),
        (sf.Choice, ("abc",)),
    ],
)
def test_bad_dimensions_are_refused(kind, arguments):
    with pytest.raises(ValueError, match=kind.__name__):
        kind(*arguments)


def test_a_population_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError):
        sf.minimize(sum, BOX, population=10**13)


@pytest.mark.parametrize("terminal", [False, True])
def test_the_bar_shows_only_on_a_terminal(monkeypatch, terminal):
    screen = io.StringIO()
    screen.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", screen)
    monkeypatch.setenv("TERM", "xterm")
    sf.minimize(sum, BOX, max_evals=100, progress=True)
    assert ("Searching" in screen.getvalue()) == terminal
