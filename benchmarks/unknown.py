"""What a saved model says of new samples: which are unknown, and how its intervals cover."""

from functools import cache, partial

import numpy as np
from sklearn import datasets
from sklearn.dummy import DummyClassifier

import swarmfit as sf
from swarmfit.evaluation import hold_out

from .accuracy import LABELLED_SPECTRA
from .harness import Peer, Quality, Speed, load_data

SPECTRA = [*LABELLED_SPECTRA, "corn", "gasoline", "wheat_kernels"]
NUMERIC = ["corn", "gasoline", "wheat_kernels", "tablet_assay", "soil"]


def shares(data, split, **strangers):
    """The share that is unknown, of the held-out rows and of each function of them."""
    X, (train, test) = data["X"].astype(float), split
    groups = data["groups"][train] if "groups" in data else None
    known = sf.Dataset(X[train], data["y"][train], groups=groups)
    # A foreign model gets the default preprocessing; the rows of `auto` are below.
    deployed = sf.Deployed.of(DummyClassifier().fit(np.zeros((1, X.shape[-1])), [0]), known)

    def share(samples):
        return np.mean([found.unknown for found in deployed.identify(sf.Dataset(samples))])

    return [Quality(share(X[test]), at_most=0.05, label="new")] + [
        Quality(share(make(X[test])), at_least=0.95, label=name) for name, make in strangers.items()
    ]


def foreign_spectra(name, own):
    """Ten of each other set, stretched to this one's width, level and spread."""
    grid = np.linspace(0, 1, own.shape[1])
    others = [row for other in SPECTRA if other != name for row in load_data(other)["X"][:10]]
    stretched = [np.interp(grid, np.linspace(0, 1, len(row)), row) for row in others]
    return sf.SNV().transform(stretched) * own.std(axis=1).mean() + own.mean()


def clean_air(X):
    """Simulated: each recording's first reading, held, with noise like its own."""
    noise = np.median(np.abs(np.diff(X, axis=1)), axis=1, keepdims=True)
    return X[:, :1] + noise * np.random.default_rng(0).normal(size=X.shape)


def spectra_rows(name):
    data = load_data(name)
    split = hold_out(data["y"], data.get("groups"))
    return shares(data, split, foreign=partial(foreign_spectra, name))


def nose_rows(name, per_class=None):
    data = load_data(name)
    train, test = hold_out(data["y"])
    if per_class:
        labels = data["y"][train]
        shuffle = np.random.default_rng(0).permutation
        train = np.concatenate([shuffle(train[labels == c])[:per_class] for c in np.unique(labels)])
    air = np.zeros_like if data["X"].ndim == 2 else clean_air
    return shares(data, (train, test), air=air)


def later_rows(name):
    data = load_data(name)
    if "split" in data:
        return shares(data, [np.flatnonzero(data["split"] == side) for side in (0, 1)])
    return shares(data, hold_out(data["y"], data["groups"]))


def background_rows():
    data = load_data("ai_nose")
    is_air = data["classes"][data["y"]] == "background"
    smells = np.flatnonzero(~is_air)
    split = [smells[part] for part in hold_out(data["y"][smells])]
    return shares(data, split, background=lambda _: data["X"][is_air])


def table_rows(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    return shares({"X": X, "y": y}, hold_out(y))


@cache
def with_auto(name):
    """`auto` on three quarters of the rows, and the rest. Of `soil`, the first target."""
    data = load_data(name)
    X, y = data["X"].astype(float), data["y"]
    if name == "soil":
        X, y = X[np.isfinite(y[:, 0])], y[np.isfinite(y[:, 0]), 0]
    train, test = hold_out(y)
    model = sf.recipe("auto").fit(X[train], y[train])
    return sf.Deployed.of(model, sf.Dataset(X[train], y[train])), X[test], y[test]


def flagged(deployed, X):
    return np.array([found.unknown for found in deployed.identify(sf.Dataset(X))])


def covered(name):
    deployed, X, y = with_auto(name)
    low, high = np.swapaxes([(f.low, f.high) for f in deployed.identify(sf.Dataset(X))], 0, 1)
    return ((low <= y) & (y <= high)).ravel()


def auto_rows(name):
    deployed, X, _ = with_auto(name)
    shifted = np.hstack([X[:, :1], X[:, :-1]])
    return [
        Quality(flagged(deployed, X).mean(), at_most=0.05, label="new"),
        Quality(flagged(deployed, shifted).mean(), at_least=0.9, label="shifted by one point"),
        Quality(covered(name).mean(), label="within the interval"),
    ]


def coverage_rows():
    share = np.mean([covered(name).mean() for name in NUMERIC])
    return [
        Quality(share, at_least=0.92, label="least"),
        Quality(share, at_most=0.98, label="most"),
    ]


def degraded_rows():
    deployed, X, _ = with_auto("wheat_kernels")
    noisy = X + np.random.default_rng(0).normal(0, 0.001, X.shape)
    return [
        Quality(flagged(deployed, noisy).mean(), at_least=0.9, label="noise of 0.001"),
        Quality(flagged(deployed, X.round(3)).mean(), at_least=0.9, label="3 decimals"),
    ]


def cost_row(name, count):
    deployed, X, _ = with_auto(name)
    X = X[:count]
    return Speed(
        ours=lambda: deployed.known.distances(X)[0],
        peers=[Peer("auto's predict", lambda: deployed.model.predict(X), target=0.5)],
        check=lambda ours, theirs: len(ours) == len(theirs),
    )


def rows():
    for name in SPECTRA:
        yield f"spectra: {name}", partial(spectra_rows, name)
    for name in ("gas_mixtures", "smellnet", "ai_nose", "gas_drift"):
        yield f"noses: {name}", partial(nose_rows, name)
    for name, when in {
        "gas_mixtures": "other days",
        "smellnet": "published split",
        "ai_nose": "another place",
    }.items():
        yield f"noses: {name}, {when}", partial(later_rows, name)
    yield "noses: gas_mixtures, 3 recordings a class", partial(nose_rows, "gas_mixtures", 3)
    yield "noses: ai_nose without its background class", background_rows
    for name in ("iris", "wine", "breast_cancer", "digits"):
        yield f"others: {name}", partial(table_rows, name)
    for name in NUMERIC:
        yield f"auto: {name}", partial(auto_rows, name)
    yield "auto: wheat_kernels, degraded", degraded_rows
    yield "auto: mean coverage of the 95% intervals", coverage_rows
    for name in ("wheat_kernels", "tablet_assay"):
        for count in (1, 100):
            yield f"auto: checking {count} of {name}", partial(cost_row, name, count)
