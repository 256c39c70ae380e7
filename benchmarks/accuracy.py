"""The recipes on public data, scored on a published split or the outer folds of a 3-fold one."""

import time
from functools import cache, partial

import numpy as np
from scipy.stats import gmean
from sklearn import datasets
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    StratifiedGroupKFold,
    StratifiedKFold,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf

from ._tuned_peers import SHUFFLED, kernel_ridge_blend, tuned_pls, tuned_pls_lda
from .harness import Peer, Quality, Speed, Threads, data_folder, load_data

LABELLED_SPECTRA = {
    "chickpea": 0.96,
    "tablets": 0.92,
    "mayonnaise": None,
    "milk_powder": None,
    "strawberry": None,
    "meat": None,
    "coffee_origin": None,
}
# Each target, with the RMSEP of `auto` at commit f38e621, where a swarm tuned every pipeline.
CALIBRATIONS = {
    "corn": {"moisture": 0.00677, "oil": 0.02383, "protein": 0.07343, "starch": 0.1112},
    "gasoline": {"octane": 0.2531},
    "tablets": {"active substance": 0.2871},
    "wheat_kernels": {"protein": 0.3927},
    "tablet_assay": {"assay": 4.355},
    "soil": {"nitrogen": 0.6033, "carbon": 0.4548, "CEC": 3.467},
}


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
    return compare(data["X"].astype(float), data["y"], data.get("groups"), tuned_pls_lda)


def spectra_rows(name, target):
    ours, theirs, seconds = on_spectra(name)
    accuracy = Quality(ours, target, label="accuracy", peer="tuned PLS + LDA", peer_value=theirs)
    return [accuracy, Quality(seconds, at_most=60, label="seconds a fit")] if target else accuracy


def error_ratio_row():
    ours, theirs, _ = np.mean([on_spectra(name) for name in LABELLED_SPECTRA], axis=0)
    return Quality((1 - ours) / (1 - theirs), at_most=0.6)


def rmsep_row(name, X, y, splits, groups=None, spectra=True, recipe="auto"):
    ours, theirs = [], []
    for train, test in splits:
        train, test = train[~np.isnan(y[train])], test[~np.isnan(y[test])]
        own = None if groups is None else groups[train]
        model = sf.recipe(recipe, targets="numbers").fit(X[train], y[train], own)
        ours += list(model.predict(X[test]) - y[test])
        theirs += list(tuned_pls(X[train], y[train], X[test], own, spectra) - y[test])
    a, b = np.sqrt(np.mean(np.square([ours, theirs]), axis=1))
    label = f"RMSEP of {name}"
    return Quality(a, at_most=float(f"{b:.4g}"), label=label, peer="tuned PLS", peer_value=b)


@cache
def calibration_rows(name, recipe="auto"):
    """On the published split, where there is one."""
    data = load_data(name)
    X, groups = data["X"].astype(float), data.get("groups")
    Y = data.get("active", data["y"]).astype(float).reshape(len(X), -1)
    if "split" in data:
        splits = [[np.flatnonzero(data["split"] == part) for part in (0, 1)]]
    else:
        splitter = KFold(3, **SHUFFLED) if groups is None else GroupKFold(3)
        splits = list(splitter.split(X, groups=groups))
    targets = zip(CALIBRATIONS[name], Y.T, strict=True)
    return [rmsep_row(target, X, y, splits, groups, recipe=recipe) for target, y in targets]


def against_earlier_rows():
    rows = [row for name in CALIBRATIONS for row in calibration_rows(name)]
    ours, theirs = np.transpose([(row.value, row.peer_value) for row in rows])
    ratios = ours / [value for targets in CALIBRATIONS.values() for value in targets.values()]
    return [
        Quality(gmean(ours / theirs), label="over tuned PLS's, geometric mean"),
        Quality(gmean(ratios), at_most=0.95, label="over the swarm-tuned blend's, geometric mean"),
        Quality(ratios.max(), at_most=1.1, label="over the swarm-tuned blend's, largest"),
    ]


def calibration(name, count):
    """That many rows with their first target, and 20 more to predict."""
    data = load_data(name)
    X, y = data["X"].astype(float), data["y"].reshape(len(data["y"]), -1)[:, 0].astype(float)
    if name == "chickpea":
        # No public calibration here has so many rows, so the cultivar's number stands in.
        y += np.random.default_rng(0).normal(0, 0.1, len(y))
    rows = np.random.default_rng(0).permutation(np.flatnonzero(~np.isnan(y)))
    return X[rows[:count]], y[rows[:count]], X[rows[count : count + 20]]


def fit_and_predict(X, y, new, n_jobs=1):
    return sf.recipe("auto", targets="numbers", n_jobs=n_jobs).fit(X, y).predict(new)


def speed_row(name, count):
    data = calibration(name, count)
    peer = Peer("NumPy kernel ridge", partial(kernel_ridge_blend, *data), 2 if count >= 800 else 1)
    return Speed(
        partial(fit_and_predict, *data), [peer], lambda a, b: np.corrcoef(a, b)[0, 1] > 0.8
    )


def threads_row():
    return Threads(partial(fit_and_predict, *calibration("chickpea", 900)), target=1.8)


def table_row(name):
    ours, theirs, _ = compare(*getattr(datasets, f"load_{name}")(return_X_y=True), None, tuned_svc)
    return Quality(ours, label="accuracy", peer="SVC on a grid", peer_value=theirs)


def coffee_row():
    data = sf.read_table(data_folder() / "raw/csv/coffee_classification.csv", "Coffee Type")
    ours, theirs, _ = compare(data.X, data.y, None, tuned_pls_lda)
    return Quality(ours, label="accuracy", peer="tuned PLS + LDA", peer_value=theirs)


def diabetes_row():
    X, y = datasets.load_diabetes(return_X_y=True)
    return rmsep_row("progression", X, y, KFold(3, **SHUFFLED).split(X), spectra=False)


def rows():
    for name, target in LABELLED_SPECTRA.items():
        yield f"spectra: {name}", partial(spectra_rows, name, target)
    yield "spectra: mean errors over those of tuned PLS + LDA", error_ratio_row
    for name in CALIBRATIONS:
        yield f"numbers: {name}", partial(calibration_rows, name)
    yield "numbers: RMSEP of all", against_earlier_rows
    yield "others: coffee types", coffee_row
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield f"others: {name}", partial(table_row, name)
    yield "others: diabetes", diabetes_row
    for name, count in (("tablet_assay", 150), ("wheat_kernels", 400), ("chickpea", 900)):
        yield f"speed: fit on {count} rows of {name}", partial(speed_row, name, count)
    yield "speed: fit on two threads", threads_row
