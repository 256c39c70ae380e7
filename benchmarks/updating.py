"""Models moved to another instrument, board or place, scored on samples that no update saw."""

import time
from functools import cache, partial

import numpy as np

import swarmfit as sf
from tests.simulated import curves, spectra

from .harness import Quality, load_data

STANDARDS, DRAWS = 10, 10


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


@cache
def first_use(recipe, dimensions):
    """It imports libraries, which no later fit waits for."""
    X, y = curves(30, 12, 3) if dimensions == 3 else spectra(30, 40)
    sf.Deployed.of(sf.recipe(recipe).fit(X, y), sf.Dataset(X, y))


def fitted(recipe, data):
    """The `Deployed`, and the seconds that its fit and description took."""

    def fit():
        model = sf.recipe(recipe, n_jobs=1)
        model.fit(data.X, data.y) if recipe == "odhs" else model.fit(data)
        return sf.Deployed.of(model, data)

    first_use(recipe, data.X.ndim)
    return timed(fit)


def unknown(deployed, X):
    return np.mean(np.greater(deployed.known.distances(X)[0], 1))


def transfer(recipe, first, second, y, splits, target):
    """The standards are training samples, chosen by Kennard-Stone and measured again."""
    before, after, covered, flagged, shares = [], [], [], [], []
    for train, test in splits:
        old, seconds = fitted(recipe, sf.Dataset(first[train], y[train]))
        chosen = train[sf.kennard_stone(first[train], STANDARDS)]
        new, spent = timed(partial(old.updated, sf.Dataset(second[chosen], y[chosen])))
        before += list(old.model.predict(second[test]) - y[test])
        after += list(errors := new.model.predict(second[test]) - y[test])
        covered += list(np.abs(errors) <= new.margins)
        flagged.append(unknown(new, second[test]))
        shares.append(spent / seconds)
    return [
        Quality(np.sqrt(np.mean(np.square(before))), label="RMSEP before"),
        Quality(np.sqrt(np.mean(np.square(after))), at_most=target, label="RMSEP after"),
        Quality(np.mean(covered), label="within the 95% interval"),
        Quality(np.mean(flagged), label="called unknown"),
        Quality(np.median(shares), at_most=1, label="time, as a share of the fit's"),
    ]


def corn(recipe, instrument, target):
    data = load_data("corn")
    y, rows = data["y"][:, data["targets"].tolist().index("protein")], np.arange(80)
    splits = [(rows[rows % 4 != k], rows[k::4]) for k in range(4)]
    return transfer(recipe, data["X"], data[f"X_{instrument}"], y, splits, target)


def tablets(recipe, target):
    data = load_data("tablet_assay")
    split = [np.flatnonzero(data["split"] == side) for side in (0, 1)]
    return transfer(recipe, data["X"], data["X_second"], data["y"], [split], target)


def noses(recipe, name, each, target):
    """A model of one board goes to each other board; one of two places goes to the third."""
    data, rng = load_data(name), np.random.default_rng(0)
    X, y, groups = data["X"], data["y"], data["groups"]
    places, by_board = np.unique(groups), name == "twin_boards"
    draws = 2 if by_board or each > 1 else DRAWS
    scores = []
    for place in places:
        train = (groups == place) == by_board
        old, seconds = fitted(
            recipe, sf.Dataset(X[train], y[train], groups=None if by_board else groups[train])
        )
        for there in np.repeat(np.unique(groups[~train]), draws):
            rows = np.flatnonzero(groups == there)
            chosen = np.concatenate(
                [rng.choice(rows[y[rows] == label], each, False) for label in np.unique(y[rows])]
            )
            test = np.setdiff1d(rows, chosen)
            new, spent = timed(partial(old.updated, sf.Dataset(X[chosen], y[chosen])))
            right = [np.mean(one.model.predict(X[test]) == y[test]) for one in (old, new)]
            scores.append([*right, unknown(new, X[test]), spent / seconds])
    before, after, flagged, share = np.mean(scores, axis=0)
    return [
        Quality(before, label="accuracy before"),
        Quality(after, target, label="accuracy after"),
        Quality(flagged, label="called unknown"),
        Quality(share, at_most=1, label="time, as a share of the fit's"),
    ]


def rows():
    for recipe in ("auto", "pls"):
        main = recipe == "auto"
        for instrument in ("mp5", "mp6"):
            target = 0.17 if main and instrument == "mp5" else None
            yield (
                f"corn protein, m5 to {instrument}: {recipe}",
                partial(corn, recipe, instrument, target),
            )
        yield (
            f"tablet_assay, second instrument: {recipe}",
            partial(tablets, recipe, 4.5 if main else None),
        )
    for name, target in (("twin_boards", 0.95), ("ai_nose", 0.62)):
        for recipe, each in (("auto", 1), ("auto", 3), ("odhs", 1)):
            goal = target if (recipe, each) == ("auto", 1) else None
            yield f"{name}, {each} a class: {recipe}", partial(noses, recipe, name, each, goal)
