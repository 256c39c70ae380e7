import pickle

import numpy as np
import pytest

import swarmfit as sf
from tests.reference.functions import FORMULAS

pytestmark = pytest.mark.kernel


@pytest.mark.parametrize("name", FORMULAS)
@pytest.mark.parametrize(("instance", "rotated"), [(0, False), (1, False), (2, True)])
def test_values_follow_the_textbook(name, instance, rotated):
    make = getattr(sf.functions, name)
    for dim in (2, 3, 4, 7, 8, 9, 30):
        f = make(dim, instance, rotated)
        points = np.random.default_rng(dim).uniform(*f.bounds.T, (11, dim))
        z = (points - f.optimum) @ (f.rotation if rotated else np.eye(dim)) + make(dim, 0).optimum
        np.testing.assert_allclose(f(points), [FORMULAS[name](row) for row in z], rtol=1e-10)
        np.testing.assert_array_equal(f(points), [f(point) for point in points])
        assert abs(f(f.optimum)) < 1e-10
        assert (abs(f.optimum) < f.bounds[:, 1]).all()


def test_instances_differ_and_survive_pickling():
    f = sf.functions.Ackley(40, rotated=True)
    np.testing.assert_allclose(f.rotation @ f.rotation.T, np.eye(40), atol=1e-14)
    assert f.optimum.all()
    assert (f.optimum != sf.functions.Ackley(40, instance=2).optimum).all()
    assert pickle.loads(pickle.dumps(f))(np.ones(40)) == f(np.ones(40))


def test_bad_sizes_are_refused():
    with pytest.raises(ValueError, match="at least 2 for Rosenbrock, got 1"):
        sf.functions.Rosenbrock(1)
    with pytest.raises(ValueError, match="3 coordinates, got 2"):
        sf.functions.Sphere(3)([1, 2])
    with pytest.raises(ValueError, match="3 coordinates, got 2"):
        sf.minimize(sf.functions.Sphere(3), [(0, 1)] * 2)
    with pytest.raises(MemoryError):
        sf.functions.Sphere(3_000_000, rotated=True)


def test_ackley_keeps_its_digits_near_the_optimum():
    x = np.geomspace(1e-100, 3, 300)
    expected = -20 * np.expm1(-0.2 * x) - np.e * np.expm1(-2 * np.sin(np.pi * x) ** 2)
    np.testing.assert_allclose(sf.functions.Ackley(1, 0)(x[:, None]), expected, rtol=1e-14)
