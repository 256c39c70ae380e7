import ioh
import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import swarmfit as sf
from swarmfit._core.swarm import method_names
from tests.interrupts import interrupted_after

SPHERE = sf.functions.Sphere(3)
BOX = [(-5, 5)] * 3


@numba.njit
def bowl(x, centre):
    if centre > 100:
        raise ValueError("too far")
    return ((x - centre) ** 2).sum()


class Draws:
    def __init__(self, box, rng, size=7):
        self.box, self.rng, self.size = box, np.random.default_rng(rng), size

    def ask(self):
        return self.rng.uniform(*self.box.T, (self.size, len(self.box)))

    def tell(self, values):
        pass


def assert_is_run(row, alone):
    assert (row.fun, row.nfev, row.error) == (alone.fun, alone.nfev, None)
    np.testing.assert_equal(row.x, alone.x)
    np.testing.assert_array_equal(row.curve_fun, alone.history)
    np.testing.assert_array_equal(row.curve_nfev, alone.history_nfev)


@pytest.mark.parametrize("n_jobs", [1, 3])
@pytest.mark.parametrize(
    ("fun", "bounds", "args"),
    [
        (sf.functions.Rastrigin(3, rotated=True), BOX, ()),
        (SPHERE, [sf.Real(1, 100, log=True)] * 3, ()),
        (bowl, BOX, (1.5,)),
        (bowl, [sf.Integer(-9, 9)] * 2, (1.5,)),
        (bowl.py_func, BOX, (1.5,)),
        (lambda x: x["a"] + len(x["b"]), {"a": (0, 1), "b": sf.Choice(["xx", "y"])}, ()),
    ],
)
def test_a_row_is_the_run_made_alone(fun, bounds, args, n_jobs):
    methods = {name: name for name in method_names() if name != "grid"} | {"own": Draws}
    problem = sf.Problem(fun, bounds, args=args)
    runs = sf.sweep(problem, methods, [9, 2], max_evals=301, curve_points=301, n_jobs=n_jobs)
    assert list(runs["seed"]) == [9, 2] * len(methods)
    for row in runs.itertuples():
        arguments = {"method": methods[row.method], "rng": row.seed, "max_evals": 301}
        assert_is_run(row, sf.minimize(fun, bounds, args=args, **arguments))


@pytest.mark.parametrize("fun", [SPHERE, lambda points: SPHERE(points)])
def test_a_vectorized_row_has_the_batches_of_the_run_made_alone(fun):
    row = sf.sweep(
        sf.Problem(fun, BOX, vectorized=True), "auto", 1, max_evals=301, curve_points=301
    ).iloc[0]
    assert_is_run(row, sf.minimize(fun, BOX, vectorized=True, max_evals=301, rng=0))


def test_a_grid_has_a_label_and_a_run_for_each_combination():
    grid = ("pso", {"w": [0.4, 0.7], "population": np.array([6, 9])})
    runs = sf.sweep(SPHERE, [grid, (Draws, {"size": 3})], 1, max_evals=90).set_index("method")
    assert list(runs.index[3:]) == ["pso(w=0.7, population=9)", "Draws(size=3)"]
    alone = sf.minimize(
        SPHERE, SPHERE.bounds, method="pso", max_evals=90, rng=0, population=9, options={"w": 0.4}
    )
    assert_is_run(runs.loc["pso(w=0.4, population=9)"], alone)


@given(st.integers(1, 3000), st.integers(2, 40), st.booleans())
def test_a_curve_is_a_bounded_part_of_the_history(budget, points, native):
    fun = SPHERE if native else lambda x: SPHERE(x)
    row = sf.sweep((fun, BOX), "abc", 1, max_evals=budget, curve_points=points).iloc[0]
    alone = sf.minimize(SPHERE, BOX, method="abc", max_evals=budget, rng=0)
    assert len(row.curve_fun) == min(points, len(alone.history))
    kept = np.isin(alone.history_nfev, row.curve_nfev)
    assert kept[0] & kept[-1]
    np.testing.assert_array_equal(row.curve_fun, alone.history[kept])


def test_a_failed_run_is_a_row_and_the_rest_go_on():
    problems = {
        "python": (lambda x: 1 / 0, BOX),
        "numba": sf.Problem(bowl, BOX, args=101.0),
        "size": (SPHERE, BOX[:2]),
        "sound": SPHERE,
    }
    runs = sf.sweep(problems, "pso", 2, max_evals=50)
    errors = runs.set_index(["seed", "problem"])["error"][1]
    assert errors["python"] == "ZeroDivisionError: division by zero"
    assert errors["numba"] == "ValueError: too far"
    assert "3 coordinates, got 2" in errors["size"]
    assert list(runs["fun"].isna()) == list(runs["error"].notna()) == [True] * 6 + [False] * 2


@pytest.mark.parametrize("suite", ["BBOB", "SBOX", "PBO"])
def test_each_run_gets_a_fresh_ioh_problem(suite):
    problem = ioh.get_problem(2, 3, 5, ioh.ProblemClass[suite])
    runs = sf.sweep(problem, "auto", 2, max_evals=100, curve_points=100)
    assert problem.state.evaluations == 0
    if suite == "PBO":
        alone = sf.maximize(problem, [sf.Integer(0, 1)] * 5, max_evals=100, rng=1)
        assert runs["score"][1] == -runs["fun"][1] == alone.fun
    else:
        assert_is_run(runs.iloc[1], sf.minimize(problem, problem.bounds, max_evals=100, rng=1))


def test_a_search_row_is_the_search_made_alone():
    X, y = load_iris(return_X_y=True)
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1e-3, 1e4, log=True)})
    runs = sf.sweep([sf.SearchProblem(search, X, y), SPHERE], "gwo", [4], max_evals=25)
    assert not hasattr(search, "best_score_")
    search.set_params(method="gwo", max_evals=25, random_state=4).fit(X, y)
    row = runs.iloc[0]
    assert row.score == -row.fun == search.best_score_
    assert (row.x, row.nfev, row.curve_nfev[-1]) == (search.best_params_, 25, 25)
    assert np.isnan(runs["score"][1])


def test_budgets_per_variable():
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1, 9), "gamma": sf.Real(1, 9)})
    problems = [
        SPHERE,
        ioh.get_problem(1, 1, 5),
        sf.SearchProblem(search, *load_iris(return_X_y=True)),
    ]
    assert list(sf.sweep(problems, "pso", 1, evals_per_dim=7)["nfev"]) == [21, 35, 14]


def test_a_target_is_measured_from_the_optimum():
    bbob = ioh.get_problem(1, 1, 3)
    problems = [SPHERE, bbob, (lambda x: x @ x - 1, BOX)]
    runs = sf.sweep(problems, "pso", 1, max_evals=5000, target=1e-2, curve_points=5000)
    np.testing.assert_array_equal(runs["optimum"], [0, bbob.optimum.y, np.nan])
    assert (runs["nfev"] < 5000).all()
    cases = (SPHERE, SPHERE.bounds, 0), (bbob, BOX, bbob.optimum.y), (*problems[2], 0)
    for row, (fun, box, least) in zip(runs.itertuples(), cases, strict=True):
        alone = sf.minimize(fun, box, method="pso", max_evals=5000, target=least + 1e-2, rng=0)
        assert_is_run(row, alone)


def test_max_time_stops_each_run():
    assert (sf.sweep(SPHERE, "pso", 2, max_evals=10**12, max_time=0.01)["nfev"] < 10**9).all()


def test_an_interrupt_ends_a_long_native_run():
    sf.sweep(SPHERE, "pso", 1, max_evals=5)
    with interrupted_after(0.2) as caught:
        sf.sweep(SPHERE, "pso", 4, max_evals=10**13)
    assert caught.value.result.empty


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"problems": []}, "problems must not be empty"),
        ({"problems": [SPHERE, SPHERE]}, r"distinct, got 'Sphere\(3\)' 2 times"),
        ({"problems": abs}, "'abs' needs bounds"),
        ({"problems": "Sphere"}, "a problem must be .* got 'Sphere'"),
        ({"methods": "psoo"}, "psoo"),
        ({"methods": ("pso", {"ww": [1]})}, r"method 'pso\(ww=1\)'.*ww"),
        ({"methods": ("pso", {"w": []})}, "'w' of 'pso' has no values"),
        ({"seeds": [1, 1]}, "seeds must be distinct"),
        ({"seeds": [-1]}, "each seed must be at least 0"),
        ({"seeds": 10**12}, "at most 10,000,000 runs"),
        ({"max_evals": 0}, "max_evals must be at least 1"),
        ({"evals_per_dim": 5}, "either max_evals or evals_per_dim"),
        ({"methods": "scipy.SLSPQ"}, "did you mean 'SLSQP'"),
        ({"executor": 2}, "executor must be"),
    ],
)
def test_bad_arguments_are_named(change, message):
    arguments = {"problems": SPHERE, "methods": "pso", "seeds": 1, "max_evals": 10}
    with pytest.raises(ValueError, match=message):
        sf.sweep(**arguments | change)
