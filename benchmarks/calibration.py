"""The recipes pls and simca, Resample and Kennard-Stone selection."""

from functools import partial

import numpy as np
from scipy.interpolate import CubicHermiteSpline
from scipy.sparse import csr_array
from scipy.stats import gmean
from sklearn.metrics import euclidean_distances

import swarmfit as sf
from swarmfit.evaluation import evaluate_authentication

from ._tuned_peers import tuned_pls, tuned_pls_lda
from .accuracy import CALIBRATIONS, LABELLED_SPECTRA, calibration_rows, compare
from .harness import Peer, Quality, Speed, close, load_data


def rmsep_rows():
    found = [(name, row) for name in CALIBRATIONS for row in calibration_rows(name, "pls")]
    each = [
        Quality(row.value, label=f"{name}, {row.label}", peer=row.peer, peer_value=row.peer_value)
        for name, row in found
    ]
    ratio = gmean([row.value / row.peer_value for row in each])
    return [*each, Quality(ratio, at_most=1.03, label="over tuned PLS's, geometric mean")]


def classes_row(name):
    data = load_data(name)
    X = data["X"].astype(float)
    ours, theirs, _ = compare(X, data["y"], data.get("groups"), tuned_pls_lda, "pls")
    return Quality(ours, label="accuracy", peer="tuned PLS + LDA", peer_value=theirs)


def speed_row(name):
    """The first target of the published training rows, or of two rows in three."""
    data = load_data(name)
    X = data["X"].astype(float)
    y = data.get("active", data["y"]).astype(float).reshape(len(X), -1)[:, 0]
    train = (data["split"] == 0 if "split" in data else np.arange(len(X)) % 3 > 0) & ~np.isnan(y)
    rows, values, new = X[train], y[train], X[~train]
    groups = data["groups"][train] if "groups" in data else None
    model = sf.recipe("pls", targets="numbers", n_jobs=1)
    return Speed(
        lambda: model.fit(rows, values, groups).predict(new),
        [Peer("ikpls, tuned", partial(tuned_pls, rows, values, new, groups), target=5)],
        lambda ours, theirs: np.corrcoef(ours, theirs)[0, 1] > 0.8,
    )


def oregano_rows(model):
    data = load_data("oregano")
    train = data["split"] == 0
    verdicts, kinds = model.fit(data["X"][train]).predict(data["X"][~train]), data["kind"][~train]
    return [
        Quality(np.sum(verdicts[kinds == "nontarget"] == -1), 46, label="of 49 others rejected"),
        Quality(np.sum(verdicts[kinds == "target"] == 1), 7, label="of 8 genuine accepted"),
    ]


def each_class_rows(name):
    """Each class in turn is the genuine one."""
    data = load_data(name)
    samples = sf.Dataset(data["X"], data["y"], groups=data.get("groups"))
    found = [
        evaluate_authentication(sf.recipe("simca", genuine=label), samples)
        for label in np.unique(data["y"])
    ]
    return [
        Quality(np.mean([each.sensitivity["share"] for each in found]), label="genuine accepted"),
        Quality(np.mean([each.specificity["share"] for each in found]), label="others rejected"),
    ]


def kennard_stone_by_table(X, n):
    squares = euclidean_distances(X, squared=True)
    chosen = [int(squares.max(axis=1).argmax())]
    nearest = squares[chosen[0]].copy()
    while len(chosen) < n:
        chosen.append(int(nearest.argmax()))
        np.minimum(nearest, squares[chosen[-1]], out=nearest)
    return chosen


def kennard_stone_row(name, n):
    X = load_data(name)["X"].astype(float)
    X = X / X.std(axis=0) if name == "gas_drift" else X
    return Speed(
        partial(sf.kennard_stone, X, n, n_jobs=1),
        [Peer("scikit-learn's distances", partial(kennard_stone_by_table, X, n), target=2)],
        lambda ours, theirs: set(ours) == set(theirs),
    )


def resample_row(count):
    X = np.random.default_rng(0).random((count, 700))
    axis, new_axis, unit = np.linspace(1100, 2498, 700), np.linspace(1101, 2497, 600), np.eye(700)
    slopes = np.gradient(unit, axis, axis=0)
    weights = csr_array(CubicHermiteSpline(axis, unit, slopes)(new_axis).round(14).T)
    return Speed(
        partial(sf.Resample(axis, new_axis, n_jobs=1).transform, X),
        [Peer("SciPy, a sparse matrix", lambda: X @ weights, target=2)],
        close(atol=1e-9),
    )


def rows():
    yield "pls: numbers", rmsep_rows
    for name in LABELLED_SPECTRA:
        yield f"pls: classes of {name}", partial(classes_row, name)
    for name in CALIBRATIONS:
        yield f"speed: pls on {name}", partial(speed_row, name)
    yield "simca: oregano", partial(oregano_rows, sf.recipe("simca"))
    yield "simca: oregano, without preprocessing", partial(oregano_rows, sf.SIMCA())
    for name in LABELLED_SPECTRA:
        yield f"simca: each class of {name}", partial(each_class_rows, name)
    for name, n in (("corn", 10), ("soil", 100), ("gas_drift", 100)):
        yield f"speed: Kennard-Stone, {n} of {name}", partial(kennard_stone_row, name, n)
    for count in (1, 1000):
        yield f"speed: Resample, {count} x 700", partial(resample_row, count)
