"""Files and commands."""

import io
import pickle
import re
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.svm import SVC

import swarmfit as sf
from tests.simulated import blobs, curves, spectra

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
    yield Case("file save and load, 333 columns", "pickle", 200, save_and_load)
    yield Case("command predict", "pandas, SVC", 1000, predict_command, same_predictions, rounds=2)
    yield Case("command fit", "pandas, SVC", 40, fit_command, same_accuracy, rounds=2)
