"""The recipes on public data, scored on the outer folds of a shuffled 3-fold split."""

import time
from functools import cache, partial

import numpy as np
from sklearn import datasets
from sklearn.cross_decomposition import PLSRegression
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, KFold, StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf

from .harness import Quality, data_folder, load_data

SHUFFLED = {"shuffle": True, "random_state": 0}
LABELLED_SPECTRA = {
    "chickpea": 0.96,
    "tablets": 0.92,
    "mayonnaise": None,
    "milk_powder": None,
    "strawberry": None,
    "meat": None,
    "coffee_origin": None,
}


def pls_lda(X, y, new):
    pls = PLSRegression(30, scale=False).fit(X, y[:, None] == np.unique(y))
    return LinearDiscriminantAnalysis().fit(pls.transform(X), y).predict(pls.transform(new))


def tuned_svc(X, y, new):
    grid = {"svc__C": np.logspace(-1, 3, 5), "svc__gamma": np.logspace(-2, 1, 4) / X.shape[1]}
    return GridSearchCV(make_pipeline(StandardScaler(), SVC()), grid).fit(X, y).predict(new)


def compare(X, y, groups, peer, recipe="auto"):
    """Our accuracy, the peer's, and our slowest fit in seconds."""
    splitter = (StratifiedKFold if groups is None else StratifiedGroupKFold)(3, **SHUFFLED)
    ours, theirs, seconds = [], [], []
    for train, test in splitter.split(X, y, groups):
        start = time.perf_counter()
        model = sf.recipe(recipe).fit(X[train], y[train], None if groups is None else groups[train])
        seconds.append(time.perf_counter() - start)
        ours.append(model.score(X[test], y[test]))
        theirs.append(np.mean(peer(X[train], y[train], X[test]) == y[test]))
    return np.mean(ours), np.mean(theirs), max(seconds)


@cache
def on_spectra(name):
    data = load_data(name)
    return compare(data["X"].astype(float), data["y"], data.get("groups"), pls_lda)


def spectra_rows(name, target):
    ours, theirs, seconds = on_spectra(name)
    accuracy = Quality(ours, target, label="accuracy", peer="PLS(30) + LDA", peer_value=theirs)
    return [accuracy, Quality(seconds, at_most=60, label="seconds a fit")] if target else accuracy


def error_ratio_row():
    ours, theirs, _ = np.mean([on_spectra(name) for name in LABELLED_SPECTRA], axis=0)
    return Quality((1 - ours) / (1 - theirs), at_most=0.5)


def numeric_rows(X, Y, names):
    ours, theirs = np.empty_like(Y), np.empty_like(Y)
    grid = {"n_components": range(1, min(30, X.shape[1], len(X) // 2) + 1)}
    inner = {"cv": KFold(5, **SHUFFLED), "scoring": "neg_mean_squared_error"}
    for train, test in KFold(3, **SHUFFLED).split(X):
        ours[test] = sf.recipe("auto", targets="numbers").fit(X[train], Y[train]).predict(X[test])
        for k in range(Y.shape[1]):
            pls = GridSearchCV(PLSRegression(scale=False), grid, **inner)
            theirs[test, k] = pls.fit(X[train], Y[train, k]).predict(X[test])
    errors = (np.sqrt(((predicted - Y) ** 2).mean(axis=0)) for predicted in (ours, theirs))
    return [
        Quality(a, at_most=float(f"{b:.4g}"), label=f"RMSEP of {name}", peer="PLS", peer_value=b)
        for name, a, b in zip(names, *errors, strict=True)
    ]


def public_numeric_rows(name, *targets):
    data = load_data(name)
    return numeric_rows(data["X"].astype(float), data["y"].reshape(len(data["y"]), -1), targets)


def table_row(name):
    ours, theirs, _ = compare(*getattr(datasets, f"load_{name}")(return_X_y=True), None, tuned_svc)
    return Quality(ours, label="accuracy", peer="SVC on a grid", peer_value=theirs)


def coffee_row():
    data = sf.read_table(data_folder() / "raw/csv/coffee_classification.csv", "Coffee Type")
    ours, theirs, _ = compare(data.X, data.y, None, pls_lda)
    return Quality(ours, label="accuracy", peer="PLS(30) + LDA", peer_value=theirs)


def diabetes_row():
    X, y = datasets.load_diabetes(return_X_y=True)
    return numeric_rows(X, y[:, None], ["progression"])


def rows():
    for name, target in LABELLED_SPECTRA.items():
        yield f"spectra: {name}", partial(spectra_rows, name, target)
    yield "spectra: mean errors over those of PLS(30) + LDA", error_ratio_row
    corn = ("moisture", "oil", "protein", "starch")
    yield "numbers: corn", partial(public_numeric_rows, "corn", *corn)
    yield "numbers: gasoline", partial(public_numeric_rows, "gasoline", "octane")
    yield "numbers: wheat_kernels", partial(public_numeric_rows, "wheat_kernels", "protein")
    yield "others: coffee types", coffee_row
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield f"others: {name}", partial(table_row, name)
    yield "others: diabetes", diabetes_row
