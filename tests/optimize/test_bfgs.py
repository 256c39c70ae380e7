"""The quasi-Newton method against SciPy's L-BFGS-B and exact solutions."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize

import swarmfit as sf


@pytest.mark.parametrize("dim", [2, 10, 30])
@pytest.mark.parametrize("highest", [2, 0.7], ids=["inside", "on walls"])
def test_it_keeps_up_with_scipy_on_rosenbrock(dim, highest):
    bounds, x0 = [(-2, highest)] * dim, np.zeros(dim)
    # At its default tolerance SciPy can stop far from the minimum.
    peer = optimize.minimize(optimize.rosen, x0, method="L-BFGS-B", bounds=bounds, tol=1e-12)
    ours = sf.minimize(optimize.rosen, bounds, method="bfgs", x0=x0, max_evals=2 * peer.nfev, rng=0)
    assert ours.fun <= peer.fun + 1e-7
    np.testing.assert_allclose(ours.x, peer.x, atol=5e-3)
    np.testing.assert_array_equal(ours.x == highest, peer.x == highest)


@pytest.mark.kernel
@settings(max_examples=25, deadline=None, derandomize=True)
@given(dim=st.integers(1, 20), seed=st.integers(0, 1000), vectorized=st.booleans())
def test_it_solves_least_squares_with_active_bounds(dim, seed, vectorized):
    random = np.random.default_rng(seed)
    A = random.normal(size=(dim + 5, dim))
    b = A @ random.uniform(-2, 2, dim)
    exact = optimize.lsq_linear(A, b, (-1, 1), method="bvls")
    result = sf.minimize(
        lambda x: ((x @ A.T - b) ** 2).sum(axis=-1) / 2,
        [(-1, 1)] * dim,
        method="bfgs",
        max_evals=400 * dim,
        vectorized=vectorized,
        rng=seed,
    )
    assert result.fun == pytest.approx(exact.cost, abs=1e-8)
    walls = exact.active_mask != 0
    np.testing.assert_array_equal(result.x[walls], exact.active_mask[walls])


def test_the_differences_are_one_batch():
    sizes = []

    def f(points):
        sizes.append(len(points))
        return optimize.rosen(points.T)

    sf.minimize(f, [(-2, 2)] * 30, method="bfgs", max_evals=1000, vectorized=True, rng=0)
    assert 30 in sizes
    assert min(sizes[1:-1]) >= 8


def test_it_descends_from_the_best_start_and_then_tries_elsewhere():
    def wells(x):
        return (x[0] ** 2 - 4) ** 2 + x[0]

    near = sf.minimize(wells, [(-3, 3)], method="bfgs", x0=[[-3], [2.1]], max_evals=12, rng=0)
    assert near.x == pytest.approx(1.968, abs=0.01)
    far = sf.minimize(wells, [(-3, 3)], method="bfgs", x0=[2.1], max_evals=1000, rng=0)
    assert far.x == pytest.approx(-2.031, abs=0.001)


def test_it_solves_a_thousand_variables():
    centre, weights = np.linspace(-6, 6, 1000), np.geomspace(1, 10, 1000)
    result = sf.minimize(
        lambda x: (x - centre) ** 2 @ weights,
        [(-5, 5)] * 1000,
        method="bfgs",
        max_evals=50_000,
        vectorized=True,
        rng=0,
    )
    np.testing.assert_allclose(result.x, centre.clip(-5, 5), atol=1e-3)
