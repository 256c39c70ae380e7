import itertools

import moocore
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.optimize import LinearConstraint, NonlinearConstraint

import swarmfit as sf
from swarmfit.optimize import hypervolume

BOX = [(0, 1)] * 6
both_methods = pytest.mark.parametrize("method", ["auto", "nsga2"])


def zdt1(x):
    g = 1 + 9 * x[..., 1:].mean(axis=-1)
    return np.stack([x[..., 0], g * (1 - np.sqrt(x[..., 0] / g))], axis=-1)


def sphere(x, count=3):
    """The front is the positive part of the unit sphere."""
    direction = x[..., :count] + 1e-9
    radius = 1 + ((x[..., count:] - 0.3) ** 2).sum(axis=-1, keepdims=True)
    return radius * direction / np.linalg.norm(direction, axis=-1, keepdims=True)


def recorded(fun):
    def call(x):
        call.points.append(x)
        call.values.append(fun(x))
        return call.values[-1]

    call.points, call.values = [], []
    return call


def front_of(values):
    return np.unique(moocore.filter_dominated(np.array(values, float)), axis=0)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(arrays(float, st.tuples(st.integers(1, 25), st.integers(2, 6)), elements=st.integers(0, 6)))
def test_hypervolume_with_ties_and_rows_beyond_the_reference(values):
    reference = np.full(values.shape[1], 5.0)
    assert hypervolume(values, reference) == moocore.hypervolume(values, ref=reference)


@pytest.mark.parametrize("count", [2, 3, 4, 5, 7])
def test_hypervolume_of_a_front(count):
    values = sphere(np.random.default_rng(0).random((60, count)), count)
    reference = 1 + np.arange(count) / 7
    expected = moocore.hypervolume(values, ref=reference)
    assert hypervolume(values, reference) == pytest.approx(expected, rel=1e-12)


def test_hypervolume_of_odd_input():
    assert hypervolume(np.empty((0, 4)), np.ones(4)) == 0
    assert hypervolume([[3.0], [1.0]], [4]) == 3
    assert hypervolume([[np.nan, 0], [-np.inf, 0], [np.inf, 0], [1, 1]], [2, 3]) == 2
    for values, reference, message in [
        ([[1, 2]], [3, 3, 3], "each of the 2 objectives, got 3"),
        ([[1, 2]], [3, np.inf], "reference must be finite"),
        ([1, 2], [3, 3], "values must have 2 dimensions"),
    ]:
        with pytest.raises(ValueError, match=message):
            hypervolume(values, reference)


@both_methods
@pytest.mark.parametrize("fun", [zdt1, sphere])
@pytest.mark.parametrize("budget", [1, 2, 7, 1501])
def test_the_result_is_every_non_dominated_point_of_the_budget(method, fun, budget):
    seen = recorded(fun)
    result = sf.pareto(seen, BOX, method=method, max_evals=budget, max_points=2000, rng=0)
    assert result.success
    assert result.nfev == len(seen.values) == budget
    assert np.min(seen.points) >= 0
    assert np.max(seen.points) <= 1
    np.testing.assert_array_equal(result.fun, front_of(seen.values))
    np.testing.assert_array_equal(result.fun, [fun(x) for x in result.x])


@pytest.mark.parametrize("fun", [zdt1, sphere])
def test_a_small_archive_keeps_the_ends_and_most_of_the_volume(fun):
    whole, few = (
        sf.pareto(fun, BOX, max_evals=3000, max_points=size, vectorized=True, rng=0).fun
        for size in (3000, 50)
    )
    assert len(few) == 50 < len(whole)
    np.testing.assert_array_equal(few.min(axis=0), whole.min(axis=0))
    reference = np.full(few.shape[1], 1.1)
    assert hypervolume(few, reference) > 0.88 * hypervolume(whole, reference)


@both_methods
def test_it_reaches_a_known_front(method):
    result = sf.pareto(zdt1, BOX, method=method, max_evals=8000, vectorized=True, rng=0)
    assert 2 / 3 - 0.004 < hypervolume(result.fun, [1, 1]) < 2 / 3


def test_the_default_beats_nsga2_on_many_objectives():
    options = {"args": 5, "max_evals": 4000, "max_points": 60, "vectorized": True, "rng": 0}
    auto, nsga2 = (
        hypervolume(sf.pareto(sphere, [(0, 1)] * 15, method=method, **options).fun, [1.1] * 5)
        for method in ("auto", "nsga2")
    )
    assert auto > 1.05 * nsga2


@both_methods
@pytest.mark.parametrize("fun", [zdt1, sphere])
def test_units_and_the_way_of_calling_change_no_point(method, fun):
    options = {"method": method, "max_evals": 900, "max_points": 20, "rng": 3}
    expected = sf.pareto(fun, BOX, **options).x
    units = 2.0 ** np.array([-200, 300, 7])[: len(fun(expected[0]))]
    for result in (
        sf.pareto(lambda x: fun(x) * units, BOX, **options),
        sf.pareto(fun, BOX, vectorized=True, **options),
        sf.pareto(fun, BOX, workers=map, **options),
    ):
        np.testing.assert_array_equal(result.x, expected)


def test_a_numba_function():
    numba = pytest.importorskip("numba")

    def fun(x, far):
        return x[0] * x[0] + x[1], (x[0] - far) * (x[0] - far) + x[1]

    plain, compiled = (
        sf.pareto(each, BOX[:2], args=0.5, max_evals=500, rng=0) for each in (fun, numba.njit(fun))
    )
    np.testing.assert_array_equal(plain.fun, compiled.fun)


@both_methods
def test_starting_points_come_first(method):
    starts, seen = np.random.default_rng(0).random((9, 6)), recorded(zdt1)
    sf.pareto(seen, BOX, method=method, x0=starts, population=4, max_evals=50, rng=0)
    np.testing.assert_array_equal(seen.points[:9], starts)


@both_methods
def test_constraints_cut_the_front(method):
    outside_circle = NonlinearConstraint(lambda x: x @ x, 1, np.inf)
    limits = [outside_circle, LinearConstraint([[1, 0]], lb=0.2)]
    result = sf.pareto(
        lambda x: x, [(0, 2)] * 2, method=method, constraints=limits, max_evals=5000, rng=0
    )
    radii = np.linalg.norm(result.x, axis=1)
    assert result.success
    assert result.maxcv <= 1e-8
    assert radii.min() >= 1 - 1e-8
    assert np.quantile(radii, 0.98) < 1.05  # An end may win by a hair in one objective alone.
    assert np.median(radii) < 1.01
    # Only the default repairs its children, which puts them on a straight edge exactly.
    assert -1e-8 <= result.x[0, 0] - 0.2 < (1e-8 if method == "auto" else 0.02)
    assert result.x[-1, 1] < 0.02


@both_methods
@pytest.mark.parametrize(
    ("equality", "volume"),
    [
        (LinearConstraint(np.ones(6), 1, 1), 1 / 2),
        (NonlinearConstraint(lambda x: x @ x, 1, 1), np.pi / 4),
    ],
)
def test_equalities_are_met_along_the_whole_front(method, equality, volume):
    result = sf.pareto(
        lambda x: -x[:2], BOX, method=method, constraints=equality, max_evals=20_000, rng=0
    )
    assert result.success
    assert result.maxcv <= 1e-8
    assert 0.97 * volume < hypervolume(result.fun, [0, 0]) < volume


@pytest.mark.parametrize("value", [lambda x: 1.0, lambda x: np.nan, lambda x: x[0] + 1])
def test_an_equality_that_cannot_be_met(value):
    result = sf.pareto(
        zdt1, BOX, constraints=NonlinearConstraint(value, 0, 0), max_evals=999, rng=0
    )
    assert (result.success, result.nfev) == (False, 999)


@both_methods
def test_with_no_feasible_point_the_nearest_miss_is_no_success(method):
    beyond = LinearConstraint(np.eye(6)[:1], lb=3)
    result = sf.pareto(zdt1, BOX, method=method, constraints=beyond, max_evals=2000, rng=0)
    assert not result.success
    assert (result.x.shape, result.maxcv) == ((1, 6), pytest.approx(2, abs=1e-3))
    assert "No point met the constraints" in result.message


@both_methods
@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf])
def test_points_that_are_not_finite_are_left_out(method, bad):
    options = {"method": method, "max_evals": 1000, "rng": 0}
    some = sf.pareto(lambda x: zdt1(x) if x[0] > 0.5 else (0, bad), BOX, **options)
    assert some.success
    assert some.x[:, 0].min() > 0.5
    none = sf.pareto(lambda x: (bad, 0), BOX, **options)
    assert (none.success, none.x.shape, none.fun.shape) == (False, (0, 6), (0, 2))
    assert "No point had a finite value" in none.message


@both_methods
@pytest.mark.parametrize(
    "fun", [lambda x: (1, 2, 3), lambda x: 1.7e308 * (2 * sphere(x) - 1).clip(-1, 1)]
)
def test_constant_and_huge_objectives(method, fun):
    result = sf.pareto(fun, BOX, method=method, max_evals=600, max_points=9, rng=0)
    assert 1 <= len(result.fun) <= 9
    np.testing.assert_array_equal(result.fun, front_of(result.fun))


@both_methods
def test_every_kind_of_dimension(method):
    def fun(p):
        waste = np.log10(p["rate"] / 0.01) ** 2 + (p["kind"] != "b") + (p["use"] != [1, 0, 1]).sum()
        return p["n"] + waste, 5 - p["n"] + waste

    bounds = {
        "n": sf.Integer(0, 5),
        "rate": sf.Real(1e-5, 1, log=True),
        "kind": sf.Choice(["a", "b", "c"]),
        "use": sf.Subset(3, size=2),
        "fixed": (2, 2),
    }
    result = sf.pareto(fun, bounds, method=method, max_evals=3000, rng=0)
    assert [(p["n"], p["kind"], p["fixed"]) for p in result.x] == [(n, "b", 2) for n in range(6)]
    np.testing.assert_allclose(result.fun.sum(axis=1), 5, atol=0.01)


@both_methods
@pytest.mark.parametrize("vectorized", [False, True])
def test_a_small_space_is_exhausted_without_repeats(method, vectorized):
    table = np.random.default_rng(0).random((7, 2))
    seen = recorded(lambda mask: mask @ table)
    result = sf.pareto(
        seen, sf.Subset(7, size=3), method=method, max_evals=99, vectorized=vectorized, rng=0
    )
    assert (
        result.nfev
        == len(np.vstack(seen.points))
        == len(np.unique(np.vstack(seen.points), axis=0))
        == 35
    )
    everything = [table[list(rows)].sum(axis=0) for rows in itertools.combinations(range(7), 3)]
    np.testing.assert_allclose(result.fun, front_of(everything))


def test_error_against_the_number_of_features():
    worth = np.r_[2.0 ** np.arange(6), np.zeros(24) - 0.1]
    result = sf.pareto(lambda m: (m.sum(), -worth[m].sum()), sf.Subset(30), max_evals=1500, rng=0)
    assert [np.flatnonzero(mask).tolist() for mask in result.x[-6:]] == [
        list(range(6 - size, 6)) for size in range(1, 7)
    ]


def test_an_interrupt_carries_the_front_so_far():
    calls = itertools.count()

    def fun(x):
        if next(calls) == 300:
            raise KeyboardInterrupt
        return zdt1(x)

    with pytest.raises(KeyboardInterrupt) as caught:
        sf.pareto(fun, BOX, max_evals=1000, rng=0)
    result = caught.value.result
    assert not result.success
    assert 250 < result.nfev <= 300
    np.testing.assert_array_equal(result.fun, zdt1(result.x))


@pytest.mark.parametrize(
    ("fun", "options", "message"),
    [
        (np.sum, {}, "two or more objectives, got one"),
        (lambda x: ("a", "b"), {}, "must return real numbers"),
        (lambda x: x[: 2 + (x[0] > 0.5)], {}, r"must return \d real numbers"),
        (lambda x: zdt1(x).T, {"vectorized": True}, "a row for each"),
        (lambda x: zdt1(x)[:1], {"vectorized": True}, "2 real numbers per point"),
        (zdt1, {"method": "pso"}, "method must be one of"),
        (zdt1, {"population": 3}, "population"),
        (zdt1, {"max_points": 0}, "max_points"),
        (zdt1, {"max_evals": None}, "max_evals"),
    ],
)
def test_bad_input_is_named(fun, options, message):
    with pytest.raises(ValueError, match=message):
        sf.pareto(fun, BOX, **{"max_evals": 200, "rng": 0} | options)


def test_minimize_is_not_offered_nsga2():
    with pytest.raises(ValueError, match="nsga2"):
        sf.minimize(np.sum, BOX, method="nsga2")
