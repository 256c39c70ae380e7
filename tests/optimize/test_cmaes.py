"""CMA-ES against a NumPy version of the textbook's equations, and against its invariances."""

import numpy as np
import pytest
from scipy.stats import ortho_group

import swarmfit as sf
from tests.reference.cmaes import evaluations_needed


def ellipsoid(dim, condition, rotated=False):
    axes = ortho_group.rvs(dim, random_state=0) if rotated else np.eye(dim)
    weights = np.geomspace(1, condition, dim)
    return lambda x: ((x - 1) @ axes) ** 2 @ weights


def needed(f, dim, target=1e-9, **settings):
    """The median number of evaluations to reach the target."""
    settings |= {"method": "cmaes", "target": target, "vectorized": True}
    runs = [sf.minimize(f, [(-5, 5)] * dim, rng=seed, **settings) for seed in range(5)]
    assert all(run.fun <= target for run in runs)
    return np.median([run.nfev for run in runs])


@pytest.mark.kernel
@pytest.mark.parametrize(("dim", "condition"), [(2, 1), (5, 1e6), (10, 1), (10, 1e6), (19, 1e3)])
def test_it_converges_at_the_rate_of_the_equations(dim, condition):
    f = ellipsoid(dim, condition, rotated=True)
    expected = np.median([evaluations_needed(f, dim, 1e-9, seed) for seed in range(3)])
    assert 0.6 < needed(f, dim) / expected < 1.3


def test_each_digit_costs_the_same():
    f = ellipsoid(10, 1)
    first, second, third = (needed(f, 10, target) for target in (1e-4, 1e-12, 1e-20))
    assert third - second == pytest.approx(second - first, rel=0.25)


def test_a_rotation_costs_nothing():
    along, across = (needed(ellipsoid(8, 1e6, rotated), 8) for rotated in (False, True))
    assert across == pytest.approx(along, rel=0.25)


@pytest.mark.kernel
def test_a_diagonal_covariance_learns_scales_sooner():
    f = ellipsoid(30, 1e6)
    full, diagonal = (needed(f, 30, options={"covariance": c}) for c in ("full", "diagonal"))
    assert diagonal < full / 2


def test_only_the_order_of_the_values_steers_it(logged):
    f = ellipsoid(4, 100)
    logs = logged(f), logged(lambda x: np.log(f(x)))
    for log in logs:
        sf.minimize(log, [(-5, 5)] * 4, method="cmaes", max_evals=400, rng=0)
    np.testing.assert_array_equal(logs[0].points, logs[1].points)


def test_the_first_population_is_the_textbooks():
    for dim in (2, 10, 100):
        optimizer = sf.CMAES([(0, 1)] * dim, rng=0)
        optimizer.tell(optimizer.ask().sum(axis=1))
        assert len(optimizer.ask()) == 4 + int(3 * np.log(dim))
    with pytest.raises(ValueError, match="at least 4"):
        sf.CMAES([(0, 1)], population=3)


def test_restarts_with_larger_populations_solve_rastrigin():
    f = sf.functions.Rastrigin(5, rotated=True)
    runs = [sf.minimize(f, f.bounds, method="cmaes", max_evals=200_000, rng=s) for s in range(5)]
    assert np.median([run.fun for run in runs]) < 1e-8
    assert np.diff(runs[0].history_nfev).max() >= 8 * 8


def test_an_optimum_on_walls_is_found():
    centre = np.array([7, -9, 1, 2, 5])
    result = sf.minimize(lambda x: ((x - centre) ** 2).sum(), [(-5, 5)] * 5, method="cmaes", rng=0)
    np.testing.assert_allclose(result.x, centre.clip(-5, 5), atol=1e-6)
