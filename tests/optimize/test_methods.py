"""Each method against its equations, and as an ask/tell object."""

import itertools
import pickle

import numpy as np
import pytest

import swarmfit as sf
from tests.reference.swarms import Swarm

CLASSES = [sf.ABC, sf.PSO, sf.GWO, sf.NGO, sf.JSO, sf.CMAES]


@pytest.mark.kernel
@pytest.mark.parametrize("dim", [3, 8, 19])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("pso", {}),
        ("pso", {"topology": "global", "w": 0.9, "w_end": 0.4, "c1": 1.48, "c2": 1.85}),
        ("gwo", {}),
        ("ngo", {}),
        ("abc", {}),
        ("abc", {"limit": 2}),
    ],
)
def test_every_point_follows_the_equations(logged, name, options, dim):
    ours, reference = (logged(lambda x: np.sum((x - 1.5) ** 2) - dim) for _ in range(2))
    bounds = [(-2 - j / 10, 3 + j / 10) for j in range(dim)]
    sf.minimize(ours, bounds, method=name, population=9, max_iter=8, rng=5, options=options)
    getattr(Swarm(reference, bounds, 9, seed=5), name)(8, **options)
    np.testing.assert_allclose(ours.points, reference.points, atol=1e-10)


@pytest.mark.parametrize("name", ["abc", "pso", "gwo", "ngo"])
def test_defaults_beat_random_search_on_a_small_budget(name):
    f = sf.functions.Sphere(4)

    def median(method):
        runs = [sf.minimize(f, f.bounds, method=method, max_evals=300, rng=s) for s in range(25)]
        return np.median([run.fun for run in runs])

    assert median(name) < median("random") / 3


def advance(optimizer, f, steps):
    for _ in range(steps):
        optimizer.tell(f(optimizer.ask()))
    return optimizer


@pytest.mark.parametrize("kind", CLASSES)
@pytest.mark.parametrize("mid_step", [False, True])
def test_pickling_changes_nothing(kind, mid_step):
    f = sf.functions.Rastrigin(5)
    whole = advance(kind(f.bounds, rng=1), f, 100)
    part = advance(kind(f.bounds, rng=1), f, 40)
    if mid_step:
        part.ask()
    resumed = advance(pickle.loads(pickle.dumps(part)), f, 60)
    np.testing.assert_equal(dict(resumed.result), dict(whole.result))


@pytest.mark.parametrize("kind", CLASSES)
def test_ask_and_tell_equal_minimize(kind):
    f = sf.functions.Levy(6)
    optimizer = kind(f.bounds, max_evals=777, rng=2)
    while not optimizer.done:
        advance(optimizer, f, 1)
    result = sf.minimize(f, f.bounds, method=kind, max_evals=777, rng=2)
    np.testing.assert_equal(dict(optimizer.result), dict(result))
    np.testing.assert_array_equal(f(result.population), result.population_values)
    assert advance(optimizer, f, 3).result.nfev > 777


def test_tell_is_checked_and_can_be_repeated():
    optimizer = sf.PSO([(0, 1)], population=6)
    assert not optimizer.result.success
    with pytest.raises(RuntimeError, match="must follow ask"):
        optimizer.tell([1.0])
    np.testing.assert_array_equal(optimizer.ask(), optimizer.ask())
    with pytest.raises(ValueError, match=r"shape \(6,\)"):
        optimizer.tell([1.0])
    optimizer.tell(range(6))
    assert optimizer.result.fun == 0


def test_the_grid_is_nested_loops(logged):
    log = logged(lambda p: p["a"] + p["c"])
    space = {"a": sf.Integer(3, 22, step=2), "b": sf.Choice([None, "x"]), "c": sf.Integer(-4, 4)}
    result = sf.minimize(log, space, method="grid")
    expected = list(itertools.product(range(3, 23, 2), [None, "x"], range(-4, 5)))
    assert [tuple(point.values()) for point in log.points] == expected
    assert (result.nfev, result.fun) == (180, -1)
    assert "every point" in result.message
    assert sf.minimize(log, space, method="grid", max_evals=7).nfev == 7
    with pytest.raises(ValueError, match="position 1 is real"):
        sf.minimize(log, [sf.Integer(0, 1), sf.Real(0, 1)], method="grid")


def test_a_method_of_ones_own_keeps_to_the_box_and_budget(logged):
    class Climber:
        def __init__(self, bounds, rng, spread):
            self.best, self.random, self.spread = bounds.mean(1), np.random.default_rng(rng), spread

        def ask(self):
            self.points = self.random.normal(self.best, self.spread, (10, len(self.best)))
            return self.points

        def tell(self, values):
            assert len(values) == 10
            self.best = self.points[values.argmin()]

    log = logged()
    result = sf.minimize(
        log, [(0, 1)] * 2, method=Climber, max_evals=205, x0=[0, 0], options={"spread": 0.3}, rng=0
    )
    assert result.nfev == len(log.points) == 205
    assert log.points[0].tolist() == [0, 0]
    assert result.x.tolist() == [1, 1]
