"""Files and commands."""

import io
import json
import pickle
import re
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from functools import cache, partial
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import dump_svmlight_file, load_svmlight_file
from sklearn.svm import SVC

import swarmfit as sf
from tests.simulated import blobs, curves, drifting, spectra, write_jcamp

from ._breadth_case import Case, mostly_equal


@cache
def _scratch():
    return tempfile.TemporaryDirectory()


def folder():
    return Path(tempfile.mkdtemp(dir=_scratch().name))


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
    X, y = blobs(rows, 37)
    dump_svmlight_file((X + 60).round(5), y, str(path := folder() / "batch1.dat"), zero_based=False)
    return lambda: sf.read_stream(path).X, lambda: load_svmlight_file(path)[0].toarray()


def read_spectra(count):
    from nirs4all_formats import open_records

    home = folder()
    for i, x in enumerate(spectra(count, 1001)[0]):
        write_jcamp(home / f"{i:04}.jdx", 900 + np.arange(1001), x.round(5))

    def values(path):
        (signal,) = open_records(path)[0]["signals"].values()
        return signal["values"]

    return lambda: sf.read_spectra(home).X, lambda: np.array([*map(values, sorted(home.iterdir()))])


def read_sweep(seeds):
    path = folder() / "runs.db"
    sf.sweep(sf.functions.Sphere(7), ["pso", "gwo"], seeds, max_evals=300, store=path)

    def with_pandas():
        with closing(sqlite3.connect(path)) as store:
            runs = pd.read_sql("SELECT * FROM runs JOIN cells ON cell = id", store)
        for name, kind in (("x", "<f8"), ("curve_nfev", "<i8"), ("curve_fun", "<f8")):
            runs[name] = [np.frombuffer(cell, kind) for cell in runs[name].tolist()]
        return np.sort(runs["fun"])

    return lambda: np.sort(sf.read_sweep(path)["fun"]), with_pandas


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


FIT_SCRIPT = """
import json, sys, pandas as pd
from scipy.stats import loguniform
from sklearn.model_selection import RandomizedSearchCV, train_test_split
from sklearn.svm import SVC
table = pd.read_csv(sys.argv[1])
y, X = table.pop("kind").to_numpy(), table.to_numpy()
X = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, keepdims=True)
X, new, y, truth = train_test_split(X, y, stratify=y, random_state=0)
space = {"C": loguniform(1, 1e4), "gamma": loguniform(1e-3, 1)}
search = RandomizedSearchCV(SVC(), space, n_iter=40, random_state=0).fit(X, y)
print(json.dumps({"accuracy": search.score(new, truth)}))
"""


DRIFT_SCRIPT = """
import json, sys, numpy as np
from sklearn.datasets import load_svmlight_file
from benchmarks.drift import on_svc
X, y = zip(*(load_svmlight_file(f"{sys.argv[1]}/batch{k}.dat") for k in range(1, 11)))
batch = np.repeat(range(1, 11), list(map(len, y)))
accuracy = on_svc(np.vstack([x.toarray() for x in X]), np.concatenate(y), batch)
print(json.dumps({"mean_accuracy": accuracy}))
"""


STUDY = """
max_evals = 2000
random = false
unshifted = false
problem = [{ function = ["Rastrigin", "Ackley", "Griewank", "Rosenbrock"], dim = 7 }]
method = [
    { name = "pso", options = { population = 20 } },
    { name = "gwo", options = { population = 20 } },
    { name = "abc", options = { population = 20 } },
]
"""


SWEEP_SCRIPT = """
import itertools, json, sys, numpy as np, pygmo
from scipy import stats
from benchmarks._optimizer_peers import run_pygmo
seeds = range(int(sys.argv[1]))
problems = pygmo.rastrigin, pygmo.ackley, pygmo.griewank, pygmo.rosenbrock
cells = itertools.product(problems, ("pso", "gwo", "abc"), seeds)
found = [run_pygmo(method, problem(7), 20, 2000, seed) for problem, method, seed in cells]
medians = np.median(np.reshape([fun for _, fun, _ in found], (4, 3, -1)), axis=2).T
p = [stats.wilcoxon(*pair).pvalue for pair in itertools.combinations(medians, 2)]
runs = [{"x": x.tolist(), "fun": fun, "nfev": nfev} for x, fun, nfev in found]
print(json.dumps({"runs": runs, "p": p, "friedman": stats.friedmanchisquare(*medians).pvalue}))
"""


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def predict_command(rows):
    path = table_file(125, 300 + rows)
    heading, *lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join([heading, *lines[:300]]))
    data = sf.read_table(path, "kind")
    path.write_text("".join([heading, *lines[300:]]))
    sf.save(sf.SVMClassifier().fit(data.X, data.y), ours := path.with_suffix(".swarmfit"), data)
    (theirs := path.with_suffix(".pickle")).write_bytes(pickle.dumps(SVC().fit(data.X, data.y)))
    return (
        partial(python, "-m", "swarmfit", "predict", ours, path, "--csv"),
        partial(python, "-c", PREDICT_SCRIPT, theirs, path),
    )


def fit_command(rows):
    """Each side tries 40 settings of a kernel model on 5 folds, and holds out a quarter."""
    path = table_file(37, rows + 200)
    options = ["--target", "kind", "--recipe", "ngo-kelm", "--max-evals", "40", "--json"]
    return (
        partial(python, "-m", "swarmfit", "fit", path, *options),
        partial(python, "-c", FIT_SCRIPT, path),
    )


def drift_command(rows):
    """The command also replays its two baselines, which the peer does not."""
    X, y, batch = drifting(rows + 600, 13)
    home = folder()
    for k in range(10):
        path = str(home / f"batch{k + 1}.dat")
        dump_svmlight_file(X[batch == k].round(5), y[batch == k], path, zero_based=False)
    return (
        partial(python, "-m", "swarmfit", "drift", home, "--paper", "--json"),
        partial(python, "-c", DRIFT_SCRIPT, home),
    )


def sweep_command(seeds):
    """Three swarms on four functions, with rank tests."""
    import_module("pygmo")  # without it the row is skipped
    (path := folder() / "study.toml").write_text(STUDY)
    return (
        partial(python, "-m", "swarmfit", "sweep", path, "--seeds", str(seeds), "--json"),
        partial(python, "-c", SWEEP_SCRIPT, str(seeds)),
    )


def same_mean_accuracy(*outputs):
    return np.isclose(*(json.loads(text)["mean_accuracy"] for text in outputs), atol=0.15)


def same_budget(*outputs):
    spent = ([run["nfev"] for run in json.loads(text)["runs"]] for text in outputs)
    return np.allclose(*spent, rtol=0.1)


def same_accuracy(*outputs):
    return np.isclose(
        *(float(re.search(rb'"accuracy": ([\d.]+)', text)[1]) for text in outputs), atol=0.2
    )


def same_predictions(*outputs):
    """swarmfit names no class for the few rows that it finds unknown."""
    ours, theirs = (pd.read_csv(io.BytesIO(text)).iloc[:, 1] for text in outputs)
    named = ours.notna()
    return named.mean() > 0.8 and mostly_equal(ours[named], theirs[named])


def cases():
    for width, usual in ((3, 10_000), (5000, 30)):
        name = f"file read_table, {width} columns"
        yield Case(name, "pandas", usual, partial(read_table, width))
    yield Case("file read_recordings, 300 steps x 7", "pandas", 20, read_recordings)
    yield Case("file read_stream, 37 columns", "scikit-learn", 1000, read_stream)
    yield Case("file read_spectra, 1001 points", "nirs4all-formats", 20, read_spectra)
    yield Case("file read_sweep", "pandas", 300, read_sweep)
    yield Case("file save and load, 333 columns", "pickle", 200, save_and_load)
    yield Case("command predict", "pandas, SVC", 1000, predict_command, same_predictions, rounds=2)
    yield Case("command fit", "pandas, SVC", 40, fit_command, same_accuracy, rounds=2)
    yield Case("command drift", "SVC", 300, drift_command, same_mean_accuracy, rounds=2)
    yield Case("command sweep", "pygmo, SciPy", 20, sweep_command, same_budget, rounds=2)
