"""Problems with constraints, subsets or several objectives."""

import numba
import numpy as np
import pandas as pd
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint

import swarmfit as sf
from swarmfit.optimize import hypervolume

BOX = [(-5, 5)] * 2


@pytest.mark.parametrize("design", [sf.designs.WeldedBeam(), sf.designs.SpeedReducer()], ids=repr)
def test_a_designs_row_is_the_run_made_alone(design, tmp_path):
    arguments = {"max_evals": 60, "store": tmp_path / "runs.db"}
    runs = sf.sweep(design, ["auto", "pso", "random"], 3, **arguments)
    for row in runs.itertuples():
        given = {"constraints": design.constraints, "method": row.method, "rng": row.seed}
        alone = sf.minimize(design, design.bounds, max_evals=60, **given)
        assert (row.fun, row.maxcv, row.feasible) == (alone.fun, alone.maxcv, alone.success)
    assert set(runs["optimum"]) == {design.best_known}
    stored = sf.read_sweep(arguments["store"]).drop(columns="settings")
    pd.testing.assert_frame_equal(stored, runs, check_exact=True)


def test_constraints_are_in_the_key_and_decide_what_is_feasible(tmp_path):
    def problem(least, **more):
        limit = LinearConstraint([1, 0], least, np.inf)
        return sf.Problem(sf.functions.Sphere(2), BOX, constraints=limit, **more)

    problems = {"a": problem(1), "b": problem(6), "c": problem(6, constraint_tolerance=2)}
    runs = sf.sweep(problems, "auto", 1, max_evals=300, store=tmp_path / "runs.db")
    assert list(runs["feasible"]) == [True, False, True]
    assert runs["maxcv"][1] == pytest.approx(1, abs=0.01)
    assert list(sf.compare(runs).summary["infeasible"]) == [0, 1, 0]


def test_constraints_in_code_are_stored_by_name(tmp_path):
    def stored(fun, name):
        limit = NonlinearConstraint(fun, 4, np.inf)
        problem = sf.Problem(sf.functions.Sphere(2), BOX, constraints=limit, name=name, version=1)
        return sf.sweep(problem, "auto", 1, max_evals=200, store=tmp_path / "runs.db")["x"][0]

    assert stored(lambda x: x[0], "right")[0] > 3.9
    assert stored(lambda x: -x[0], "left")[0] < -3.9


@pytest.mark.parametrize("method", ["auto", "scipy.SLSQP"])
def test_vectorized_constraints(method):
    limit = NonlinearConstraint(lambda X: X.prod(axis=1), 1, np.inf)
    problem = sf.Problem(lambda X: (X**2).sum(axis=1), BOX, vectorized=True, constraints=limit)
    assert sf.sweep(problem, method, 1, max_evals=900)["fun"][0] == pytest.approx(2, abs=1e-5)


@pytest.mark.parametrize("wrap", [numba.njit, lambda fun: fun])
def test_a_subsets_row_has_a_mask(wrap):
    fun = wrap(lambda mask: (mask * np.arange(8)).sum())
    runs = sf.sweep((fun, sf.Subset(8, size=2)), ["auto", "scipy.direct"], 1, max_evals=28)
    assert list(np.arange(8)[runs["x"][0]]) == [0, 1]
    assert "cannot search a Subset" in runs["error"][1]


def test_a_front_scores_its_hypervolume(tmp_path):
    def fun(x):
        return x @ x, (x - 1) @ (x - 1)

    problem = sf.Problem(fun, BOX, name="two", version=1, reference=[3, 3])
    runs = sf.sweep(problem, ["auto", "nsga2"], [4], max_evals=400, store=tmp_path / "runs.db")
    for row in runs.itertuples():
        alone = sf.pareto(fun, BOX, method=row.method, max_evals=400, rng=4)
        assert row.score == -row.fun == hypervolume(alone.fun, [3, 3]) > 7
        assert row.x == {"x": alone.x.tolist(), "fun": alone.fun.tolist()}


def test_pygmos_fronts_have_the_usual_reference():
    pygmo = pytest.importorskip("pygmo")
    runs = sf.sweep([pygmo.zdt(1, 3), pygmo.dtlz(2, 4, 3)], "auto", 1, max_evals=2000)
    # The volumes above the true fronts.
    np.testing.assert_allclose(runs["score"], [0.21 + 2 / 3, 1.1**3 - np.pi / 6], rtol=0.1)


def test_pygmos_constraints_are_met_as_its_rules_say():
    pygmo = pytest.importorskip("pygmo")
    runs = sf.sweep([pygmo.cec2006(6), pygmo.cec2006(11)], "auto", 1, max_evals=3000)
    np.testing.assert_allclose(runs["fun"], [-6961.8138756, 0.7499], rtol=1e-6)
    for row, number in zip(runs.itertuples(), (6, 11), strict=True):
        value, *limits = pygmo.problem(pygmo.cec2006(number)).fitness(row.x)
        assert (value, row.feasible) == (row.fun, True)
        assert max(limits) <= (1e-4 if number == 11 else 0) + 1e-8
