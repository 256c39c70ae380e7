from contextlib import suppress

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, NonlinearConstraint, differential_evolution

import swarmfit as sf
from swarmfit.sweeps._rivals import _SCIPY

ACKLEY = sf.functions.Ackley(3)


@pytest.mark.parametrize(
    "name", [*(f"scipy.{name}" for name in _SCIPY), "minionpy.LSHADE", "minionpy.ARRDE"]
)
def test_a_rival_spends_exactly_the_budget(name, tmp_path):
    pytest.importorskip(name.partition(".")[0])
    values = []
    problem = sf.Problem(lambda x: values.append(ACKLEY(x)) or values[-1], ACKLEY.bounds)
    row = sf.sweep(problem, name, [3], max_evals=123, curve_points=200).iloc[0]
    assert (row.method, row.error, row.nfev, len(values)) == (name, None, 123, 123)
    assert row.fun == min(values) == ACKLEY(row.x)
    np.testing.assert_array_equal(row.curve_fun, np.minimum.accumulate(values)[row.curve_nfev - 1])
    again = sf.sweep(ACKLEY, name, [3], max_evals=123, store=tmp_path / "runs.db")
    assert again["fun"][0] == row.fun


def test_a_row_is_the_solvers_own_run():
    def evolve(fun, bounds, max_evals, seed, popsize):
        return differential_evolution(
            fun, bounds, seed=seed, popsize=popsize, maxiter=9, polish=False
        )

    row = sf.sweep(ACKLEY, sf.Solver(evolve, {"popsize": 4}), [5], max_evals=1000).iloc[0]
    alone = evolve(ACKLEY, ACKLEY.bounds, None, 5, 4)
    assert (row.method, row.fun, row.nfev) == ("evolve(popsize=4)", alone.fun, alone.nfev)


def test_a_solver_cannot_leave_the_space_or_the_budget():
    def greedy(fun, bounds, max_evals, seed):
        while True:
            with suppress(Exception):
                fun([-99, 4.2, np.log(10)])

    bounds = {"a": (0, 1), "n": sf.Integer(1, 9, step=2), "c": sf.Real(1, 100, log=True)}
    row = sf.sweep((lambda x: x["a"], bounds), sf.Solver(greedy), 1, max_evals=7).iloc[0]
    assert (row.nfev, row.x) == (7, {"a": 0, "n": 5, "c": pytest.approx(10)})


def test_a_rival_gets_the_constraints_and_pays_once_a_point():
    points = set()
    problem = sf.Problem(
        lambda x: points.add(x.tobytes()) or x @ x,
        [(-5, 5)] * 3,
        constraints=[LinearConstraint([1, 1, 0], 2, 2), NonlinearConstraint(lambda x: x[2], 1, 9)],
        optimum=3,
    )
    runs = sf.sweep(problem, ["scipy.SLSQP", "scipy.Powell"], 1, max_evals=500, target=1e-6)
    assert runs["fun"][0] == pytest.approx(3)
    assert runs["nfev"][0] == len(points) < 100
    assert list(runs["feasible"]) == [True, False]
    assert "scipy.Powell takes no constraints" in runs["error"][1]


def test_a_solver_gets_no_integer_beyond_its_upper_end():
    problem = sf.Problem(lambda x: -x[0], [sf.Integer(0, 11, step=4)])
    runs = sf.sweep(problem, "scipy.differential_evolution", 1, max_evals=200)
    assert runs["fun"].tolist() == [-8]
