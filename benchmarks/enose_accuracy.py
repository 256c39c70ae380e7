"""The recipes on public recordings of electronic noses, scored on recordings they never saw."""

import time
from functools import partial

import numpy as np
from sklearn.model_selection import LeaveOneGroupOut, StratifiedGroupKFold, StratifiedKFold

import swarmfit as sf

from .accuracy import SHUFFLED, tuned_svc
from .harness import Quality, load_data

TARGETS = {"abc-rnn": 0.93, "auto": 0.96}


def shuffled(data):
    return StratifiedKFold(3, **SHUFFLED).split(data["X"], data["y"]), None


def by_day(data):
    groups = data["groups"]
    return StratifiedGroupKFold(3, **SHUFFLED).split(data["X"], data["y"], groups), groups


def by_place(data):
    return LeaveOneGroupOut().split(data["X"], groups=data["groups"]), data["groups"]


def published(data):
    return [(data["split"] == 0, data["split"] == 1)], None


def predict_by(recipe, X, y, groups, new):
    if recipe != "peer":
        return sf.recipe(recipe).fit(X, y, groups).predict(new)
    flatten = sf.Flatten(min(16, X.shape[1])).fit(X)
    return tuned_svc(flatten.transform(X), y, flatten.transform(new))


def accuracy_rows(name, splits, recipe, target=None):
    data = load_data(name)
    X, y = data["X"], data["y"]
    folds, groups = splits(data)
    right, seconds = np.full(len(y), np.nan), []
    for train, test in folds:
        start = time.perf_counter()
        together = None if groups is None else groups[train]
        right[test] = predict_by(recipe, X[train], y[train], together, X[test]) == y[test]
        seconds.append(time.perf_counter() - start)
    rows = [Quality(np.nanmean(right), target, label="accuracy")]
    if "batch" in data:
        for batch, label in enumerate(("offline", "online")):
            rows.append(Quality(np.nanmean(right[data["batch"] == batch]), label=f"{label} only"))
    if recipe != "peer":
        rows.append(Quality(max(seconds), at_most=60, label="seconds a fit"))
    return rows


def rows():
    for name, how, splits, targets in (
        ("gas_mixtures", "3-fold", shuffled, TARGETS),
        ("gas_mixtures", "days kept apart", by_day, {}),
        ("smellnet", "published split", published, {}),
        ("ai_nose", "3-fold", shuffled, {}),
        ("ai_nose", "places kept apart", by_place, {}),
    ):
        for recipe in (*TARGETS, "peer"):
            model = "SVC on a grid" if recipe == "peer" else recipe
            build = partial(accuracy_rows, name, splits, recipe, targets.get(recipe))
            yield f"{name}, {how}: {model}", build
