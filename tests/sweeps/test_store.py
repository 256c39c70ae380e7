import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import f1_score, make_scorer
from sklearn.model_selection import KFold

import swarmfit as sf
from swarmfit.sweeps import _methods, _store, _sweep
from tests.interrupts import send

SPHERE = sf.functions.Sphere(3)
BOX = [(-5, 5)] * 3
FORMAT_1 = Path(__file__).with_name("format_1.db")
X, Y = load_iris(return_X_y=True)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "runs.db"


def distance(x, centre=0.0):
    return np.abs(x - centre).sum()


def own(fun=distance, bounds=BOX, **changes):
    return sf.Problem(fun, bounds, **{"name": "own", "version": 1} | changes)


def search(X=X, y=Y, hi=10, gamma=1.0, **settings):
    model = sf.KELMClassifier(gamma=gamma)
    return sf.SearchProblem(sf.SwarmSearchCV(model, {"C": sf.Real(1, hi)}, **settings), X, y)


def assert_same_runs(left, right):
    pd.testing.assert_frame_equal(
        left.drop(columns="seconds"), right.drop(columns="seconds"), check_exact=True
    )


def test_only_missing_runs_are_made(store):
    def problems():
        return [SPHERE, own(), search(cv=KFold(3, shuffle=True, random_state=0))]

    first = sf.sweep(problems(), "pso", [3, 1], max_evals=20, store=store)
    more = sf.sweep(problems(), ["abc", "pso"], 4, max_evals=20, store=store)
    assert_same_runs(more, sf.sweep(problems(), ["abc", "pso"], 4, max_evals=20))
    assert set(first["seconds"]) <= set(more["seconds"])
    again = sf.sweep(problems(), "pso", [3, 1], max_evals=20, store=store)
    pd.testing.assert_frame_equal(again, first, check_exact=True)
    assert len(sf.read_sweep(store)) == 24


def test_no_change_is_answered_from_old_rows(store, monkeypatch):
    nudged = X.copy()
    nudged[70, 2] += 1e-9
    problems = [
        *(SPHERE, sf.functions.Sphere(3, 2), sf.functions.Sphere(3, rotated=True), (SPHERE, BOX)),
        *(own(), own(version=2), own(name="other"), own(args=1.0), own(args=np.ones(3))),
        *(own(bounds=BOX[:2]), own(partial(distance, centre=1)), own(partial(distance, centre=2))),
        *(search(), search(nudged), search(y=Y[::-1]), search(hi=11), search(gamma=2.0)),
        *(search(pd.DataFrame(X)), search(pd.DataFrame(nudged)), search(cv=3)),
        *(search(cv=KFold(3, shuffle=True, random_state=seed)) for seed in (0, 1)),
        *(search(scoring=make_scorer(f1_score, average=how)) for how in ("macro", "micro")),
    ]
    calls = [{"problems": {"label": problem}} for problem in problems] + [
        {"methods": {"pso": ("pso", {"w": 0.5})}},
        {"methods": {"pso": ("pso", {"population": 6})}},
        {"max_evals": 6},
        {"max_time": 9},
        {"curve_points": 2},
        {"target": 0.5},
    ]
    base = {"problems": SPHERE, "methods": "pso", "seeds": 1, "max_evals": 5, "store": store}
    for change in calls * 2:
        assert sf.sweep(**base | change)["error"][0] is None
    assert len(sf.read_sweep(store)) == len(calls)
    monkeypatch.setattr(_sweep, "__version__", "99")
    sf.sweep(**base)
    assert len(sf.read_sweep(store)) == len(calls) + 1


@pytest.mark.parametrize(
    ("problem", "method", "message"),
    [
        (own(version=None), "pso", "give sf.Problem for 'own' a version="),
        (own(name=None), "pso", "needs a name="),
        (search(scoring=lambda *_: 0), "pso", "give sf.SearchProblem .* a version="),
        (SPHERE, type("Mine", (), {}), "give sf.Method for 'Mine' a version="),
    ],
)
def test_stored_code_needs_a_version(store, problem, method, message):
    with pytest.raises(ValueError, match=message):
        sf.sweep(problem, method, 1, max_evals=5, store=store)


def test_a_failed_run_is_tried_again(store):
    values = []
    problem = own(lambda x: values[0])
    assert "IndexError" in sf.sweep(problem, "pso", 1, max_evals=5, store=store)["error"][0]
    values.append(np.nan)
    for _ in range(2):
        row = sf.sweep(problem, "pso", 1, max_evals=5, store=store).iloc[0]
        assert (row.error, row.nfev, np.isnan(row.fun)) == (None, 5, True)


LONG = "sf.sweep(sf.functions.Ackley(20), 'pso', {}, max_evals=20_000, n_jobs=1, store={!r})"


def start(seeds, store):
    code = "import signal, swarmfit as sf; signal.signal(2, signal.default_int_handler); "
    command = [sys.executable, "-c", code + LONG.format(seeds, str(store))]
    return subprocess.Popen(command, stderr=subprocess.DEVNULL)


def count_runs(store):
    with suppress(FileNotFoundError, ValueError):
        return len(sf.read_sweep(store))
    return 0


@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_a_stopped_sweep_is_resumed(store, how):
    with start(100_000, store) as process:
        while not count_runs(store) and process.poll() is None:
            time.sleep(0.02)
        send(process, how)
    before = sf.read_sweep(store)
    assert 0 < len(before) < 100_000
    seeds = range(len(before) - 5, len(before) + 5)
    sweep = partial(sf.sweep, sf.functions.Ackley(20), "pso", seeds, max_evals=20_000)
    after = sweep(store=store)
    assert list(after["seconds"][:5]) == list(before["seconds"][-5:])
    assert_same_runs(after, sweep())


def test_two_processes_share_a_store(store):
    with start(1000, store) as one, start(1000, store) as other:
        assert (one.wait(), other.wait()) == (0, 0)
    assert list(sf.read_sweep(store)["seed"]) == list(range(1000))
    with closing(sqlite3.connect(store)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_a_full_disk_is_reported_and_loses_nothing(store, monkeypatch):
    sweep = partial(sf.sweep, SPHERE, "pso", max_evals=100)
    sweep(3, store=store)

    def connect_to_full_disk(*arguments, connect=sqlite3.connect, **keywords):
        database = connect(*arguments, **keywords)
        database.execute("PRAGMA max_page_count = 1")
        return database

    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", connect_to_full_disk)
        with pytest.raises(OSError, match=r"disk is full.*runs\.db"):
            sweep(500, store=store)
    assert count_runs(store) >= 3
    assert_same_runs(sweep(500, store=store), sweep(500))


@pytest.mark.parametrize("kind", ["text", "foreign", "newer"])
def test_another_file_is_refused_and_left_alone(store, kind):
    if kind == "text":
        store.write_text("problem,method\n" * 50)
    else:
        if kind == "newer":
            sf.sweep(SPHERE, "pso", 1, max_evals=5, store=store)
        with closing(sqlite3.connect(store)) as database:
            database.executescript(f"CREATE TABLE t (a); PRAGMA user_version = {_store.FORMAT + 1}")
    content = store.read_bytes()
    with pytest.raises(ValueError, match="upgrade" if kind == "newer" else "not a .*sweep store"):
        sf.sweep(SPHERE, "pso", 1, max_evals=5, store=store)
    assert store.read_bytes() == content


def test_a_store_of_format_1_is_read_and_extended(store, monkeypatch):
    shutil.copy(FORMAT_1, store)
    old = sf.read_sweep(store)
    assert store.read_bytes() == FORMAT_1.read_bytes()
    assert list(old["problem"]) == ["Sphere(3)"] * 2 + ["own"] * 2 + ["KELMClassifier"] * 2
    np.testing.assert_allclose(SPHERE(np.stack(old["x"][:2])), old["fun"][:2])
    assert [curve[-1] for curve in old["curve_fun"]] == list(old["fun"])
    assert [curve[-1] for curve in old["curve_nfev"]] == [20] * 6
    assert 1 <= old["x"][5]["C"] <= 10
    assert old["score"][5] > 0.9

    monkeypatch.setattr(_sweep, "__version__", "0.1.0")
    monkeypatch.delitem(_methods.REVISIONS, "pso")  # As for a method that has not changed since.
    new = sf.sweep([SPHERE, own()], "pso", 3, max_evals=20, store=store)
    assert list(new.query("seed < 2")["seconds"]) == list(old["seconds"][:4])
    assert count_runs(store) == 8
    migrated = sf.read_sweep(store).query("seed < 2").reset_index(drop=True)
    pd.testing.assert_frame_equal(migrated.drop(columns="optimum"), old, check_exact=True)


def test_runs_of_an_earlier_pso_are_kept_apart(store, monkeypatch):
    shutil.copy(FORMAT_1, store)
    monkeypatch.setattr(_sweep, "__version__", "0.1.0")
    sweep = partial(sf.sweep, SPHERE, "pso", max_evals=20)
    sweep([7], store=store)
    with pytest.raises(ValueError, match=r"'pso' on 'Sphere\(3\)' come from 2 settings"):
        sf.compare(sf.read_sweep(store))
    assert_same_runs(sweep(2, store=store), sweep(2))
    assert count_runs(store) == 9


@pytest.mark.parametrize(
    ("method", "revision", "value"),
    [
        ("pso", 2, 4322.215775),
        ("gwo", 2, 4646.251074),
        ("ngo", 2, 4279.599684),
        ("abc", 1, 4294.433642),
        ("random", 1, 4521.812005),
        ("cmaes", 1, 4279.599684),
        ("jso", 1, 4690.464942),
    ],
)
def test_a_method_whose_runs_change_gets_a_new_revision(method, revision, value):
    found = sf.minimize(SPHERE, BOX, method=method, max_evals=60, rng=0).fun
    assert (_methods.REVISIONS.get(method, 1), found) == (revision, pytest.approx(value, rel=1e-6))


class Fit:
    def __init__(self, data):
        self.parts, self.calls = {"data": data}, 0

    def __call__(self, x):
        self.calls += 1
        return distance(x, self.parts["data"])


@pytest.mark.parametrize(
    "holding", [Fit, lambda data: Fit(data).__call__, lambda data: lambda x: distance(x, data)]
)
def test_the_arrays_that_a_function_holds_are_in_its_key(store, holding):
    sweep = partial(sf.sweep, methods="pso", seeds=2, max_evals=20)
    problems = {"a": own(holding(np.zeros(3))), "b": own(holding(np.ones(3)))}
    first = sweep(problems, store=store)
    assert_same_runs(first, sweep(problems))
    pd.testing.assert_frame_equal(sweep(problems, store=store), first)


def test_two_cells_with_one_key_are_refused(store):
    with pytest.raises(ValueError, match="cannot tell 'pso' on 'a' from 'pso' on 'b'"):
        sf.sweep({"a": own(Fit(1.0)), "b": own(Fit(2.0))}, "pso", 1, max_evals=5, store=store)
