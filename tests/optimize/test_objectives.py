"""Every way to pass an objective gives the same run, and none hides a failure."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest
from numba import types
from scipy import LowLevelCallable

import swarmfit as sf

BOX = [(-5, 5)] * 2
DOUBLES = types.CPointer(types.float64)


def run(fun, bounds=BOX, **settings):
    return sf.minimize(fun, bounds, max_evals=300, rng=0, **settings)


def distance(x, centre=1.0):
    return abs(x[0] - centre) + abs(x[1] - centre)


def assert_same_run(result, centre=1.0, **settings):
    np.testing.assert_equal(dict(result), dict(run(lambda x: distance(x, centre), **settings)))


def test_python_objectives_agree():
    assert_same_run(run(distance, args=(2.0,)), 2.0)
    assert_same_run(run(lambda X: distance(X.T), vectorized=True), population=8)
    assert_same_run(run(lambda x: np.array([distance(x)])))
    with ThreadPoolExecutor(2) as pool:
        assert_same_run(run(distance, args=(2.0,), workers=pool.map), 2.0, population=8)
    assert_same_run(run(lambda x: abs(x - 1).sum(), workers=2), population=8)


def test_a_vectorized_function_of_a_dict_gets_columns():
    space = {"a": sf.Integer(0, 5), "b": sf.Choice(["x", "y"])}
    assert run(lambda p: p["a"] + (p["b"] == "x"), space, vectorized=True).x == {"a": 0, "b": "y"}


def test_torch_tensors_are_values():
    torch = pytest.importorskip("torch")
    centre = torch.ones((), dtype=torch.float64, requires_grad=True)
    assert_same_run(
        run(lambda X: distance(torch.from_numpy(X).T, centre), vectorized=True), population=8
    )
    assert_same_run(run(lambda x: distance(torch.from_numpy(x), centre)))


def test_an_objective_may_overwrite_its_point():
    def overwrite(x):
        x -= 1
        return abs(x[0]) + abs(x[1])

    assert_same_run(run(overwrite))
    assert_same_run(run(numba.njit(overwrite)))


def test_jitted_functions_take_arguments_and_integers():
    @numba.njit
    def counted(x, centre, calls):
        calls[0] += 1
        return abs(x[0] - centre) + abs(x[1] - centre)

    for centre in (2.0, 3.0):
        calls = np.zeros(1, int)
        assert_same_run(run(counted, args=(centre, calls), n_jobs=1), centre)
        assert calls[0] == 300
    lookup = numba.njit(lambda x, table: table[x[0]])
    assert run(lookup, [sf.Integer(0, 2)], args=(np.array([3.0, 1.0, 2.0]),)).x == [1]


def test_a_jitted_function_may_use_an_argument_as_work_space():
    @numba.njit
    def total(x, work):
        for k in range(len(work)):
            work[k] = np.sin(k * x[0]) + x[1]
        return (work * work).sum()

    work, bounds = np.zeros(20_000), [(0.1, 1), (-1, 1)]
    result = sf.minimize(total, bounds, args=(work,), max_evals=1000, rng=0)
    assert result.population_values.tolist() == [total(x, work) for x in result.population]
    runs = sf.sweep(sf.Problem(total, bounds, args=(work,)), "pso", 4, max_evals=100)
    assert runs["fun"].tolist() == [total(x.copy(), work) for x in runs["x"]]


def test_c_functions_agree():
    @numba.cfunc(types.float64(types.intc, DOUBLES))
    def c_distance(n, x):
        return abs(x[0] - 1) + abs(x[n - 1] - 1)

    @numba.cfunc(types.float64(types.intc, DOUBLES, types.voidptr))
    def with_data(n, x, data):
        centre = numba.carray(data, 1, np.float64)[0]
        return abs(x[0] - centre) + abs(x[1] - centre)

    centre = np.array([2.0])
    assert_same_run(run(c_distance))
    assert_same_run(run(LowLevelCallable(c_distance.ctypes)))
    assert_same_run(run(LowLevelCallable(with_data.ctypes, centre.ctypes._as_parameter_)), 2.0)
    with pytest.raises(ValueError, match="signature"):
        run(numba.cfunc("float64(float64)")(lambda x: x))


@pytest.mark.parametrize("error", [KeyError, StopIteration])
def test_a_python_exception_comes_through(error):
    def fail(x):
        raise error("mine")

    with pytest.raises(error, match="mine"):
        run(fail)


def test_a_numba_exception_comes_through():
    @numba.njit
    def fail(x):
        if x[0] > 0:
            raise KeyError("mine")
        return 1.0

    with pytest.raises(KeyError, match="mine"):
        run(fail, n_jobs=2)
    with pytest.raises(ZeroDivisionError):
        run(numba.cfunc(types.float64(types.intc, DOUBLES))(lambda n, x: x[0] / (n - 2)))
    with pytest.raises(ValueError, match="one real number"):
        run(numba.njit(lambda x: x))


@pytest.mark.parametrize("value", [None, "1", [1.0, 2.0], np.ones((2, 2)), 1j])
def test_a_wrong_value_names_the_expected_shape(value):
    with pytest.raises(ValueError, match=r"shape \(\)"):
        run(lambda x: value)
    with pytest.raises(ValueError, match=r"shape \(7,\)"):
        run(lambda X: value, vectorized=True, population=7)
