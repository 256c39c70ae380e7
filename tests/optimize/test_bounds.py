"""The walls of the box, and bounds in a mistaken form."""

import numpy as np
import pytest
from scipy.optimize import Bounds

import swarmfit as sf


def ends_of_pso(centre, max_evals):
    def bowl(X):
        return ((X - centre) ** 2).sum(axis=1)

    settings = {"method": "pso", "max_evals": max_evals, "vectorized": True}
    box = [(0, 1000)] * len(centre)
    return np.array([sf.minimize(bowl, box, rng=seed, **settings).x for seed in range(20)])


@pytest.mark.parametrize("centre", [1, 999])
@pytest.mark.parametrize(
    ("dim", "max_evals", "error"), [(2, None, 1e-9), (5, None, 1e-9), (2, 500, 0.3), (5, 2000, 0.3)]
)
def test_pso_finds_an_optimum_close_to_a_wall(centre, dim, max_evals, error):
    np.testing.assert_allclose(ends_of_pso([centre] * dim, max_evals), centre, rtol=0, atol=error)


@pytest.mark.parametrize(
    ("centre", "max_evals"),
    [([-1, -1], 500), ([0, 1000], None), ([-1] * 5, 2000), ([-1, 300], None)],
)
def test_pso_finds_an_optimum_on_a_wall_exactly(centre, max_evals):
    best = np.clip(centre, 0, 1000)
    errors = ends_of_pso(centre, max_evals) - best
    assert not errors[:, best % 1000 == 0].any()
    assert abs(errors).max() < 1e-6


@pytest.mark.parametrize(
    "bounds",
    [
        ([-8, -8], [8, 8]),
        np.array([[-8.0, -8.0], [8.0, 8.0]]),
        (np.zeros(3), np.ones(3)),
        ([0], [1]),
        [(2, 2)] * 3,
    ],
)
def test_lower_and_upper_arrays_are_refused_with_the_right_form(bounds):
    for start in (lambda: sf.minimize(sum, bounds), lambda: sf.PSO(bounds)):
        with pytest.raises(ValueError, match=r"pair per variable.*zip\(lower, upper\)"):
            start()
    with pytest.raises(ValueError, match="pair per variable"):
        sf.Problem(sum, iter(bounds))


@pytest.mark.parametrize(
    ("bounds", "point"),
    [
        ([sf.Real(1, 1), sf.Integer(3, 3), (2, 2)], [1, 3, 2]),
        ({"a": (1, 1), "b": sf.Choice(["x"])}, {"a": 1, "b": "x"}),
        (Bounds([1, 2], [1, 2]), [1, 2]),
    ],
)
def test_forms_that_cannot_be_mistaken_may_fix_every_variable(bounds, point):
    np.testing.assert_equal(sf.minimize(lambda x: 0, bounds, method="pso", max_evals=9).x, point)
