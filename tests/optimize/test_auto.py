"""The default method on awkward problems. Its schedule is free: only outcomes are asserted."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import swarmfit as sf

SEEDS = range(5)


def sphere(x):
    return ((x - 1) ** 2).sum(axis=-1)


def best_values(f, bounds, seeds=SEEDS, **keywords):
    return np.array([sf.minimize(f, bounds, rng=seed, **keywords).fun for seed in seeds])


def test_it_is_the_default():
    for optimize in (sf.minimize, sf.maximize):
        plain = optimize(sphere, [(-5, 5)] * 2, max_evals=200, rng=0)
        named = optimize(sphere, [(-5, 5)] * 2, max_evals=200, rng=0, method="auto")
        np.testing.assert_equal(dict(plain), dict(named))


@pytest.mark.parametrize("optimize", [sf.minimize, sf.maximize])
@pytest.mark.parametrize(
    ("options", "owner"),
    [({"w": 0.5}, "pso"), ({"limit": 9}, "abc"), ({"covariance": "full"}, "cmaes")],
)
def test_another_methods_option_names_that_method(optimize, options, owner):
    with pytest.raises(ValueError, match=f'has no option .* pass method="{owner}"$'):
        optimize(sphere, [(0, 1)], options=options)


@pytest.mark.parametrize("dim", [2, 5])
def test_an_optimum_near_a_wall_is_not_mistaken_for_the_wall(dim):
    assert best_values(sphere, [(0, 1000)] * dim, range(20), target=1e-12).max() <= 1e-12


def test_an_optimum_on_a_wall_is_exact():
    assert (best_values(sphere, [(2, 1000)] * 3, max_evals=1000) == 3).all()


def test_it_fits_nists_mgh10():
    """Meyer's thermistor data, with the certified values of NIST's reference data sets."""
    x = np.arange(50, 130, 5)
    y = [34780, 28610, 23650, 19630, 16370, 13720, 11540, 9744]
    y += [8261, 7030, 6005, 5147, 4427, 3820, 3307, 2872]

    def squares(b):
        with np.errstate(over="ignore", invalid="ignore"):
            return ((b[0] * np.exp(b[1] / (x + b[2])) - y) ** 2).sum()

    certified = 87.945855171
    assert squares([5.6096364710e-03, 6.1813463463e03, 3.4522363462e02]) == pytest.approx(certified)
    bounds, target = [(0, 1), (0, 1e5), (0, 1e4)], certified * 1.0001
    assert (best_values(squares, bounds, range(10), target=target) <= target).sum() >= 8


@pytest.mark.parametrize("name", ["Ellipsoid", "Rosenbrock", "Ackley", "Levy"])
def test_it_solves_rotated_functions(name):
    f = getattr(sf.functions, name)(10, rotated=True)
    assert np.median(best_values(f, f.bounds, target=1e-8)) <= 1e-8


def test_integers_choices_and_reals_together():
    def cost(p):
        extra = {"a": 3, "b": 0, "c": 1, None: 2}[p["kind"]]
        return (p["n"] - 37) ** 2 + (p["x"] - p["n"] / 100) ** 2 + np.log(p["C"] / 50) ** 2 + extra

    space = {
        "n": sf.Integer(0, 100),
        "x": (0, 1),
        "C": sf.Real(1e-3, 1e6, log=True),
        "kind": sf.Choice(["a", "b", "c", None]),
    }
    assert best_values(cost, space, max_evals=5000, target=1e-8).max() <= 1e-8


def test_many_integers():
    assert best_values(sphere, [sf.Integer(-50, 50)] * 20, max_evals=20_000, target=0).max() == 0


def test_plateaus():
    assert best_values(lambda x: sphere(np.round(x)), [(-20, 20)] * 8, target=0).max() == 0


def test_noise():
    noise = np.random.default_rng(0)
    runs = [
        sf.minimize(
            lambda x: sphere(x) + noise.normal(0, 0.1), [(-5, 5)] * 5, max_evals=5000, rng=s
        )
        for s in SEEDS
    ]
    assert np.median([sphere(run.x) for run in runs]) < 0.15


def test_a_box_that_is_mostly_nan():
    def f(x):
        return sphere(x) if (x > 0.5).all() else np.nan

    assert best_values(f, [(-5, 5)] * 5, target=1e-10).max() <= 1e-10


def test_variables_of_very_different_scales():
    scales = np.geomspace(1e-9, 1e9, 6)
    bounds = np.outer(scales, [-5, 5])
    assert best_values(lambda x: sphere(x / scales), bounds, max_evals=1000).max() < 1e-10


def test_one_variable_with_many_minima():
    f = sf.functions.Rastrigin(1)
    assert best_values(f, f.bounds, max_evals=2000).max() < 1e-8


def test_ten_thousand_variables():
    f = sf.functions.Sphere(10_000)
    result = sf.minimize(f, f.bounds, max_evals=60_000, rng=0)
    assert result.fun < result.history[0] / 100


@pytest.mark.parametrize("dim", [1, 2, 4])
def test_twenty_evaluations_beat_random_search(dim):
    f = sf.functions.Sphere(dim)
    ours, control = (
        best_values(f, f.bounds, range(25), max_evals=20, method=m) for m in ("auto", "random")
    )
    assert np.median(ours) < np.median(control) / 2


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    counts=st.lists(st.integers(2, 6), min_size=1, max_size=4),
    budget=st.integers(1, 1500),
    batch=st.none() | st.integers(1, 20),
    starts=st.integers(0, 3),
    flat=st.booleans(),
)
def test_no_discrete_point_is_scored_twice(logged, counts, budget, batch, starts, flat):
    log, total = logged(lambda x: 0 if flat else sphere(x)), np.prod(counts)
    bounds = [sf.Integer(0, count - 1) for count in counts]
    x0 = [[0] * len(counts)] * starts or None
    result = sf.minimize(log, bounds, max_evals=budget, population=batch, x0=x0, rng=0)
    assert len(set(map(tuple, log.points))) == len(log.points) == result.nfev == min(budget, total)
    assert (result.message == "Evaluated every point of the space.") == (budget >= total)


def test_a_small_space_is_exhausted_without_a_budget(logged):
    log = logged(lambda p: p["n"])
    result = sf.minimize(log, {"n": sf.Integer(1, 9, 2), "kind": sf.Choice(list("abc"))}, rng=0)
    seen = sorted(tuple(point.values()) for point in log.points)
    assert seen == list(itertools.product(range(1, 10, 2), "abc"))
    assert (result.fun, result.success) == (1, True)
