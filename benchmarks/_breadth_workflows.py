"""Optimisers, searches, files and commands."""

import io
import pickle
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf
from tests.simulated import blobs, curves, drifting, spectra

from ._breadth_case import Case, mostly_equal
from ._optimizer_peers import PygmoProblem, run_pygmo
from .drift import on_svc


@cache
def _scratch():
    return tempfile.TemporaryDirectory()


def folder():
    return Path(tempfile.mkdtemp(dir=_scratch().name))


def minimize(method, dim, native, evaluations):
    import pygmo

    f = sf.functions.Ackley(dim, instance=0) if native else lambda x: x @ x
    bounds = [(-15, 30)] * dim
    problem = pygmo.ackley(dim) if native else PygmoProblem(f, bounds)
    ours = partial(sf.minimize, f, bounds, method=method, population=13, max_evals=evaluations)
    return lambda: ours(rng=0).nfev, lambda: run_pygmo(method, problem, 13, evaluations)[2]


def sweep(seeds):
    import pygmo

    f, method = sf.functions.Griewank(7), [("pso", {"population": 20})]
    return (
        lambda: sf.sweep([f], method, seeds, max_evals=1000)["nfev"],
        lambda: [run_pygmo("pso", pygmo.griewank(7), 20, 1000, s)[2] for s in range(seeds)],
    )


def search(classes, rows):
    X, y = blobs(rows + 10, 37, classes or 5, separation=0.4)
    grid = {"gamma": [0.003, 0.01, 0.03]}
    if classes:
        ours, theirs, scoring = sf.SVMClassifier(), SVC(break_ties=True), "accuracy"
    else:
        ours, theirs, scoring = sf.KELMRegressor(1), KernelRidge(kernel="rbf"), "r2"
    ours, theirs = make_pipeline(sf.Standardize(), ours), make_pipeline(StandardScaler(), theirs)
    settings = {"cv": KFold(3), "scoring": scoring}

    def space(pipeline):
        return {f"{pipeline.steps[-1][0]}__{name}": values for name, values in grid.items()}

    ours = sf.SwarmSearchCV(ours, space(ours), method="grid", **settings)
    theirs = GridSearchCV(theirs, space(theirs), **settings)
    return lambda: ours.fit(X, y).best_score_, lambda: theirs.fit(X, y).best_score_


def replay(rows):
    stream = drifting(rows + 600, 13)
    ours = partial(sf.replay_drift, sf.ODHSClassifier(), *stream, warm_up=0, baselines=False)
    return lambda: ours().mean["model"], partial(on_svc, *stream[:2], stream[2] + 1)


def table_file(width, rows):
    X, y = spectra(rows, width)
    table = pd.DataFrame(X.round(5), columns=900 + 2 * np.arange(width))
    table.assign(kind=np.array(["a", "b", "c"])[y]).to_csv(path := folder() / "t.csv", index=False)
    return path


def read_table(width, rows):
    path = table_file(width, rows)
    return (
        lambda: sf.read_table(path, "kind").X,
        lambda: pd.read_csv(path).drop(columns="kind").to_numpy(),
    )


def read_recordings(count):
    home = folder()
    for i, x in enumerate(curves(count, 300, 7)[0]):
        (kind := home / "ab"[i % 2]).mkdir(exist_ok=True)
        table = pd.DataFrame(x.round(2)).add_prefix("MQ")
        table.to_csv(kind / f"{i:04}.csv", index=False)
    return (
        lambda: sf.read_recordings(home).X,
        lambda: np.array([pd.read_csv(path).to_numpy() for path in sorted(home.glob("*/*"))]),
    )


def read_stream(rows):
    from sklearn.datasets import dump_svmlight_file, load_svmlight_file

    X, y = blobs(rows, 37)
    dump_svmlight_file((X + 60).round(5), y, str(path := folder() / "batch1.dat"), zero_based=False)
    return lambda: sf.read_stream(path).X, lambda: load_svmlight_file(path)[0].toarray()


def save_and_load(rows):
    X, y = blobs(rows, 333)
    model, path = sf.KELMRegressor().fit(X, y), folder() / "model.swarmfit"

    def ours():
        sf.save(model, path)
        return sf.load(path).predict(X[:1])

    def pickled():
        path.with_suffix(".pickle").write_bytes(pickle.dumps(model))
        return pickle.loads(path.with_suffix(".pickle").read_bytes()).predict(X[:1])

    return ours, pickled


PREDICT_SCRIPT = """
import pickle, sys, pandas as pd
model = pickle.load(open(sys.argv[1], "rb"))
X = pd.read_csv(sys.argv[2]).drop(columns="kind").to_numpy()
pd.Series(model.predict(X), name="prediction").to_csv(sys.stdout)
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def predict_command(rows):
    path, data = table_file(125, rows), sf.read_table(table_file(125, 300), "kind")
    sf.save(sf.SVMClassifier().fit(data.X, data.y), ours := path.with_suffix(".swarmfit"), data)
    (theirs := path.with_suffix(".pickle")).write_bytes(pickle.dumps(SVC().fit(data.X, data.y)))
    return (
        partial(python, "-m", "swarmfit", "predict", ours, path, "--csv"),
        partial(python, "-c", PREDICT_SCRIPT, theirs, path),
    )


def same_predictions(*outputs):
    return mostly_equal(*(pd.read_csv(io.BytesIO(text)).iloc[:, 1] for text in outputs))


def cases():
    same_budget = partial(np.allclose, rtol=0.1)
    for method, dim, native in (("pso", 2, True), ("gwo", 333, True), ("abc", 7, False)):
        name = f"workflow minimize, {method}, {dim}-D, {'Ackley' if native else 'Python function'}"
        yield Case(name, "pygmo", 2000, partial(minimize, method, dim, native), same_budget)
    yield Case("workflow sweep, 7-D", "pygmo", 30, sweep, same_budget)
    for name, classes in (("KELM", 0), ("SVM, 2 classes", 2)):
        name, check = f"workflow SwarmSearchCV, {name}", partial(np.isclose, atol=0.02)
        yield Case(name, "GridSearchCV", 100, partial(search, classes), check)
    yield Case("workflow replay_drift", "SVC", 100, replay, partial(np.isclose, atol=0.15))
    for width, usual in ((3, 10_000), (5000, 30)):
        name = f"workflow read_table, {width} columns"
        yield Case(name, "pandas", usual, partial(read_table, width))
    yield Case("workflow read_recordings, 300 steps x 7", "pandas", 20, read_recordings)
    yield Case("workflow read_stream, 37 columns", "scikit-learn", 1000, read_stream)
    yield Case("workflow save and load, 333 columns", "pickle", 200, save_and_load)
    yield Case("command predict", "pandas, SVC", 1000, predict_command, same_predictions)
