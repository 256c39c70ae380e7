import itertools

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, sparse
from scipy.optimize import LinearConstraint, NonlinearConstraint

import swarmfit as sf

BOX = [(-3, 3)] * 2
METHODS = ["auto", "bfgs", "cmaes", "jso", "pso", "abc", "gwo", "ngo"]


def bowl(x):
    return (x[0] - 2) ** 2 + (x[1] - 1) ** 2


def disc(x):
    return x[0] ** 2 + x[1] ** 2


IN_DISC = NonlinearConstraint(disc, -np.inf, 1)
NEAREST = np.array([2, 1]) / np.sqrt(5)


@pytest.mark.parametrize("method", [*METHODS, "random"])
def test_every_method_keeps_to_an_inequality(method):
    result = sf.minimize(bowl, BOX, method=method, constraints=IN_DISC, rng=0)
    assert result.success
    assert result.maxcv == max(disc(result.x) - 1, 0) <= 1e-8
    assert result.fun == bowl(result.x) == pytest.approx(bowl(NEAREST), abs=0.06)


@pytest.mark.parametrize("method", ["auto", "bfgs", "cmaes", "jso", "pso"])
def test_an_equality_is_met_near_its_best_point(method):
    on_circle = NonlinearConstraint(disc, 1, 1)
    result = sf.minimize(bowl, BOX, method=method, constraints=on_circle, rng=0)
    assert result.success
    assert abs(disc(result.x) - 1) <= 1e-8
    assert result.fun == pytest.approx(bowl(NEAREST), abs=1e-7 if method == "auto" else 1e-2)


@pytest.mark.parametrize("method", ["abc", "gwo", "ngo"])
def test_the_coarser_swarms_meet_an_equality_to_a_tolerance(method):
    line = LinearConstraint([1, 1], 1, 1)
    result = sf.minimize(
        bowl, BOX, method=method, constraints=line, constraint_tolerance=1e-3, rng=0
    )
    assert result.success
    assert abs(result.x.sum() - 1) <= 1e-3
    assert result.fun == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("kind", sf.designs.DESIGNS)
def test_the_designs_reach_their_best_known_cost(kind):
    design = kind()
    for seed in range(3):
        result = sf.minimize(
            design, design.bounds, constraints=design.constraints, max_evals=3000, rng=seed
        )
        assert max(design.excess(result.x)) <= 1e-8
        assert result.fun == pytest.approx(design.best_known, rel=1e-7)


@given(st.integers(1, 12), st.integers(1, 20), st.integers(0, 2**31))
def test_linear_programmes_agree_with_scipy(dim, rows, seed):
    random = np.random.default_rng(seed)
    cost, A, inner = random.normal(size=dim), random.normal(size=(rows, dim)), random.random(dim)
    scales = 10.0 ** random.integers(-3, 4, rows)
    is_equality = np.arange(rows) < dim // 3
    upper = A @ inner + random.random(rows) * ~is_equality
    lower = np.where(is_equality, upper, -np.inf)
    constraint = LinearConstraint(A * scales[:, None], lower * scales, upper * scales)
    best = optimize.milp(cost, constraints=LinearConstraint(A, lower, upper), bounds=(0, 1))
    result = sf.minimize(
        lambda x: cost @ x, [(0, 1)] * dim, constraints=constraint, max_evals=150 * dim, rng=0
    )
    assert result.success
    assert result.fun == pytest.approx(best.fun, abs=1e-3)


def test_a_portfolio_of_fifty_shares_agrees_with_slsqp():
    random = np.random.default_rng(0)
    risk = np.cov(random.normal(size=(50, 80)))
    whole = LinearConstraint(sparse.csr_array(np.ones((1, 50))), 1, 1)
    problem = {"fun": lambda x: x @ risk @ x, "bounds": [(0, 1)] * 50, "constraints": whole}
    best = optimize.minimize(**problem, x0=np.full(50, 0.02), method="SLSQP", tol=1e-14)
    assert sf.minimize(**problem, max_evals=5000, rng=0).fun == pytest.approx(best.fun, rel=1e-6)


def both(x):
    return disc(x), x[0] - x[1]


LIMITS = ([-np.inf, 0], [1, 0])


@pytest.mark.parametrize(
    "constraints",
    [
        NonlinearConstraint(both, *LIMITS),
        NonlinearConstraint(lambda x: np.array(both(x)), *LIMITS),
        NonlinearConstraint(lambda x: [[each] for each in both(x)], *LIMITS),
        NonlinearConstraint(lambda x: [disc(x) - 1, x[0] - x[1], x[1] - x[0]], -np.inf, 0),
        [IN_DISC, LinearConstraint([1, -1], 0, 0)],
        (
            {"type": "ineq", "fun": lambda x, r: r - disc(x), "args": (1,)},
            {"type": "eq", "fun": lambda x: x[0] - x[1]},
        ),
    ],
)
def test_every_form_of_constraint(constraints):
    result = sf.minimize(bowl, BOX, constraints=constraints, max_evals=300, rng=0)
    np.testing.assert_allclose(result.x, np.sqrt(0.5), atol=1e-6)


@pytest.mark.parametrize("wrap", [tuple, np.array])
def test_compiled_functions_give_the_same_run(wrap):
    inner = numba.njit(disc)
    if wrap is tuple:
        compiled = numba.njit(lambda x: (inner(x), x[0] - x[1]))
    else:
        compiled = numba.njit(lambda x: np.array([inner(x), x[0] - x[1]]))
    fun = numba.njit(bowl)
    runs = [
        sf.minimize(f, BOX, constraints=NonlinearConstraint(g, *LIMITS), max_evals=500, rng=0)
        for f, g in [(fun, compiled), (lambda x: fun(x), lambda x: compiled(x))]
    ]
    np.testing.assert_equal(*map(dict, runs))
    with pytest.raises(ValueError, match="constraints must return 3 real numbers"):
        sf.minimize(fun, BOX, constraints=NonlinearConstraint(compiled, 0, [1, 1, 1]))


def test_vectorized_functions_and_workers():
    rows = NonlinearConstraint(lambda X: np.transpose(both(X.T)), -np.inf, 1)
    whole = sf.minimize(lambda X: bowl(X.T), BOX, constraints=rows, vectorized=True, rng=0)
    each = NonlinearConstraint(both, -np.inf, 1)
    mapped = sf.minimize(bowl, BOX, constraints=each, workers=map, rng=0)
    np.testing.assert_allclose([whole.x, mapped.x], [NEAREST] * 2, atol=1e-3)


def test_maximize_with_names_integers_and_choices():
    weights = {"steel": 3, "wood": 2}
    space = {"n": sf.Integer(0, 9), "kind": sf.Choice(list(weights)), "t": (0, 1)}
    light = NonlinearConstraint(lambda p: p["n"] * weights[p["kind"]] + p["t"], 0, 10.5)
    result = sf.maximize(lambda p: p["n"] + p["t"] / 4, space, constraints=light, rng=0)
    assert result.x == {"n": 5, "kind": "wood", "t": pytest.approx(0.5)}


def test_a_knapsack_agrees_with_enumeration():
    value, weight = np.random.default_rng(0).random((2, 10))
    masks = np.array(list(itertools.product([0, 1], repeat=10)))
    fits = LinearConstraint(weight, ub=2)
    result = sf.maximize(lambda x: value @ x, [sf.Integer(0, 1)] * 10, constraints=fits, rng=0)
    assert result.fun == pytest.approx((masks @ value)[masks @ weight <= 2].max())


@pytest.mark.parametrize("method", METHODS)
def test_a_box_with_no_feasible_point(method):
    far = NonlinearConstraint(lambda x: x[0], 5, np.inf)
    result = sf.minimize(
        bowl, BOX, method=method, constraints=far, target=1e9, max_evals=2000, rng=0
    )
    assert not result.success
    assert result.nfev == 2000
    assert result.maxcv == pytest.approx(2, abs=1e-3)
    assert "No point met the constraints" in result.message
    assert np.isinf(result.history).all()


@pytest.mark.parametrize("method", METHODS)
def test_nan_meets_no_constraint(method):
    holed = NonlinearConstraint(lambda x: np.nan if x[0] > 1 else x[0], -np.inf, 2)
    result = sf.minimize(bowl, BOX, method=method, constraints=holed, rng=0)
    assert result.success
    assert 0.99 < result.x[0] <= 1
    never = NonlinearConstraint(lambda x: np.nan, -np.inf, 0)
    result = sf.minimize(bowl, BOX, method=method, constraints=never, max_evals=200, rng=0)
    assert (result.success, result.maxcv) == (False, np.inf)


def test_one_evaluation_calls_each_function_once_in_turn():
    calls = []
    limits = NonlinearConstraint(lambda x: calls.append(("g", *x)) or both(x), *LIMITS)
    result = sf.minimize(
        lambda x: calls.append(("f", *x)) or bowl(x), BOX, constraints=limits, max_evals=77, rng=0
    )
    assert len(calls) == 2 * result.nfev == 154
    assert [("g", *call[1:]) for call in calls[::2]] == calls[1::2]


def test_no_constraints_leave_the_run_as_it_was():
    free = NonlinearConstraint(disc, -np.inf, np.inf)
    runs = [sf.minimize(bowl, BOX, constraints=c, max_evals=99, rng=0) for c in ((), None, free)]
    assert runs[0].maxcv == 0
    for run in runs[1:]:
        np.testing.assert_equal(dict(run), dict(runs[0]))


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        (disc, r"constraints must be a scipy.*NonlinearConstraint\(g"),
        ([IN_DISC, NonlinearConstraint(disc, 2, 1)], r"between lb and ub of constraints\[1\]"),
        (NonlinearConstraint(disc, np.nan, 1), "between lb and ub"),
        (NonlinearConstraint(both, [0, 0], [1, 1, 1]), "of one length"),
        (NonlinearConstraint(both, 0, [1, 1, 1]), "must return 3 real numbers"),
        (NonlinearConstraint(lambda x: None, 0, 1), "constraints must return real numbers"),
        (NonlinearConstraint(disc, 0, 1, keep_feasible=True), "keep_feasible"),
        (LinearConstraint([1, 1, 1], 0, 1), "a column for each of the 2 variables"),
        ({"type": "eq"}, "fun of constraints must be callable"),
    ],
)
def test_bad_constraints_are_named(constraints, message):
    with pytest.raises((ValueError, TypeError), match=message):
        sf.minimize(bowl, BOX, constraints=constraints)


def test_a_vectorized_constraint_with_its_axes_swapped_is_refused():
    swapped = NonlinearConstraint(lambda X: np.array(both(X.T)), -np.inf, 1)
    with pytest.raises(ValueError, match="a row for each of the 7 points"):
        sf.minimize(lambda X: bowl(X.T), BOX, constraints=swapped, vectorized=True)
