"""`Subset` as bounds and in a dict, with every method."""

import pickle
from itertools import combinations
from math import comb

import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.optimize import LinearConstraint

import swarmfit as sf

SWARMS = ["pso", "abc", "gwo", "ngo"]
METHODS = ["auto", *SWARMS, "random", "jso", "cmaes", "bfgs", "grid"]
WANTED = np.random.default_rng(0).random(30) < 0.4


def distance(mask):
    return (mask != WANTED).sum(axis=-1)


def recorded(fun, bounds, **settings):
    seen = []
    result = sf.minimize(lambda x: seen.append(x) or fun(x), bounds, rng=0, **settings)
    return result, seen


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("size", "sizes"), [(None, range(31)), (4, [4]), ((3, 6), range(3, 7))])
def test_masks_have_their_size_and_never_repeat(method, size, sizes):
    result, seen = recorded(distance, sf.Subset(30, size), method=method, max_evals=600)
    assert all(mask.dtype == bool and mask.sum() in sizes for mask in [*seen, result.x])
    assert len({mask.tobytes() for mask in seen}) == len(seen) == 600
    assert result.fun == distance(result.x) == min(map(distance, seen))


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.data(), st.integers(1, 8), st.sampled_from(METHODS), st.booleans())
def test_a_small_space_is_scored_once_and_whole(data, n, method, vectorized):
    fewest = data.draw(st.integers(0, n))
    most = data.draw(st.integers(fewest, n))
    weights = np.random.default_rng(n).normal(size=n)
    bounds = sf.Subset(n, (fewest, most))
    result, seen = recorded(lambda m: m @ weights, bounds, method=method, vectorized=vectorized)
    expected = [each for k in range(fewest, most + 1) for each in combinations(range(n), k)]
    assert sorted(tuple(np.flatnonzero(m)) for m in np.vstack(seen)) == sorted(expected)
    assert result.message == "Evaluated every point of the space."


def test_few_of_many_items_run_out():
    assert sf.minimize(np.argmax, sf.Subset(100, 2), rng=0).nfev == comb(100, 2)


@pytest.mark.parametrize("method", ["auto", *SWARMS])
def test_methods_find_a_mask_that_chance_would_not(method):
    assert sf.minimize(distance, sf.Subset(30), method=method, max_evals=3000, rng=0).fun == 0


@pytest.mark.parametrize("vectorized", [False, True])
def test_the_default_leaves_local_optima(vectorized):
    pairs = np.random.default_rng(1).normal(size=(16, 16))

    def energy(mask):
        return np.einsum("...i,ij,...j", 2.0 * mask - 1, pairs, 2.0 * mask - 1)

    best = energy(np.arange(2**16)[:, None] >> np.arange(16) & 1).min()
    result = sf.minimize(energy, sf.Subset(16), max_evals=3000, vectorized=vectorized, rng=0)
    assert result.fun == pytest.approx(best)


@pytest.mark.parametrize("vectorized", [False, True])
def test_in_a_dict_with_other_dimensions(vectorized):
    bounds = {"k": sf.Integer(1, 9), "a": sf.Subset(30), "r": (-1, 1), "b": sf.Subset(4, 1)}

    def fun(x):
        return distance(x["a"]) + (x["k"] - 3) ** 2 + (x["r"] - 0.3) ** 2 - x["b"][..., 2]

    best = sf.minimize(fun, bounds, max_evals=8000, vectorized=vectorized, rng=0).x
    assert_array_equal(best["a"], WANTED)
    assert (best["k"], best["b"].tolist()) == (3, [False, False, True, False])
    assert best["r"] == pytest.approx(0.3, abs=1e-3)


@pytest.mark.parametrize("method", ["auto", *SWARMS])
def test_x0_comes_first(method):
    starts = np.array([~WANTED, WANTED])
    assert_array_equal(
        recorded(distance, sf.Subset(30), method=method, x0=starts, max_evals=50)[1][:2], starts
    )
    start = {"mask": WANTED, "k": 2}
    bounds = {"mask": sf.Subset(30), "k": sf.Integer(0, 5)}
    first = recorded(lambda x: x["k"], bounds, method=method, x0=start, max_evals=50)[1][0]
    assert (first["mask"].tolist(), first["k"]) == (WANTED.tolist(), 2)


def test_numba_gets_a_mask_and_sweeps_agree():
    values = np.arange(30.0) - 10
    compiled = numba.njit(lambda mask: values[mask].sum())
    bounds = sf.Subset(30, 5)
    plain = sf.minimize(lambda mask: values[mask].sum(), bounds, max_evals=60, rng=0)
    assert_array_equal(sf.minimize(compiled, bounds, max_evals=60, rng=0).x, plain.x)
    for row in sf.sweep(
        sf.Problem(compiled, bounds), ["auto", "pso"], 2, max_evals=60
    ).itertuples():
        alone = sf.minimize(compiled, bounds, method=row.method, max_evals=60, rng=row.seed)
        assert_array_equal(row.x, alone.x)


@pytest.mark.parametrize("method", ["auto", *SWARMS])
def test_a_knapsack_with_its_weight_as_a_constraint(method):
    weights, values = np.random.default_rng(0).uniform(1, 9, (2, 14))
    every = np.arange(2**14)[:, None] >> np.arange(14) & 1
    best = (every @ values)[every @ weights <= 20].max()
    result = sf.maximize(
        lambda mask: values[mask].sum(),
        sf.Subset(14),
        constraints=LinearConstraint(weights, ub=20),
        method=method,
        max_evals=2000,
        rng=0,
    )
    assert weights[result.x].sum() <= 20
    assert result.fun == pytest.approx(best, rel=1e-12 if method == "auto" else 0.05)


def test_a_stored_sweep_tells_sizes_apart(tmp_path):
    for size in (2, 3, 2):
        problem = sf.Problem(np.sum, sf.Subset(6, size), name="count", version=1)
        runs = sf.sweep(problem, ["auto"], 1, max_evals=9, store=tmp_path / "runs.db")
        assert runs["fun"].tolist() == [size]


@pytest.mark.parametrize("kind", [sf.PSO, sf.ABC, sf.GWO, sf.NGO])
def test_ask_and_tell_survive_a_pickle(kind):
    optimizer = kind(sf.Subset(30, (2, 20)), max_evals=400, rng=0)
    asked = []
    while not optimizer.done:
        asked.extend(masks := optimizer.ask())
        optimizer = pickle.loads(pickle.dumps(optimizer))
        optimizer.tell(distance(masks))
    bounds = sf.Subset(30, (2, 20))
    assert_array_equal(asked, recorded(distance, bounds, method=kind, max_evals=400)[1])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: sf.Subset(0), "Subset's n"),
        (lambda: sf.Subset(10**9), "at most 1,000,000"),
        (lambda: sf.Subset(5, 6), "from 0 to 5"),
        (lambda: sf.Subset(5, (3, 2)), "from 0 to 5"),
        (lambda: sf.Subset(5, 0.5), "Subset's size"),
        (lambda: sf.minimize(np.sum, [sf.Subset(3), (0, 1)]), "in a dict"),
        (lambda: sf.minimize(np.sum, sf.Subset(3), x0=[0, 1, 2]), "mask of 3 booleans"),
        (lambda: sf.minimize(np.sum, sf.Subset(3, 1), x0=[1, 1, 0]), "x0 chooses 2"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
