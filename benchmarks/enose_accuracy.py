"""The recipes on public recordings of electronic noses, scored on recordings they never saw."""

import time
from functools import partial

import numpy as np
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import LeaveOneGroupOut, StratifiedGroupKFold, StratifiedKFold
from sklearn.pipeline import make_pipeline

import swarmfit as sf

from .accuracy import SHUFFLED, tuned_svc
from .harness import Quality, load_data

SVC, HYDRA = "SVC on a grid", "MultiRocket-Hydra"


def shuffled(data):
    return StratifiedKFold(3, **SHUFFLED).split(data["X"], data["y"]), None


def by_day(data):
    groups = data["groups"]
    return StratifiedGroupKFold(3, **SHUFFLED).split(data["X"], data["y"], groups), groups


def by_place(data):
    return LeaveOneGroupOut().split(data["X"], groups=data["groups"]), data["groups"]


def from_one_board(data):
    return ((one, others) for others, one in by_place(data)[0]), None


def published(data):
    return [(data["split"] == 0, data["split"] == 1)], None


def multirocket_hydra(X, y, new):
    from aeon.classification.convolution_based import MultiRocketHydraClassifier

    def prepared(recordings):
        """At most 32 steps, and the 10 that it needs."""
        curves = sf.BlockAverage(steps=int(np.clip(X.shape[1], 10, 32))).transform(recordings)
        return np.ascontiguousarray(curves.transpose(0, 2, 1))

    return MultiRocketHydraClassifier(random_state=0).fit(prepared(X), y).predict(prepared(new))


def predict_by(model, X, y, groups, new):
    if model == HYDRA:
        return multirocket_hydra(X, y, new)
    if model == SVC:
        flatten = sf.Flatten(min(16, X.shape[1])).fit(X)
        return tuned_svc(flatten.transform(X), y, flatten.transform(new))
    recipe = sf.recipe(model, n_jobs=1)
    return (recipe.fit(X, y) if model == "odhs" else recipe.fit(X, y, groups)).predict(new)


def accuracy_rows(name, splits, model, target=None):
    data = load_data(name)
    X, y = data["X"], data["y"]
    folds, groups = splits(data)
    tested, right, seconds = [], [], []
    for train, test in folds:
        together = None if groups is None else groups[train]
        predict = partial(predict_by, model, X[train], y[train], together, X[test])
        if model == HYDRA and not seconds:
            predict()  # It compiles.
        start = time.process_time()
        right.append(predict() == y[test])
        seconds.append(time.process_time() - start)
        tested.append(np.arange(len(y))[test])
    right = np.concatenate(right)
    if "batch" in data:
        online = data["batch"][np.concatenate(tested)] == 1
        rows = [
            Quality(right[~online].mean(), target, label="offline"),
            Quality(right[online].mean(), label="online"),
        ]
    else:
        rows = [Quality(right.mean(), target, label="accuracy")]
    return [*rows, Quality(np.mean(seconds), label="seconds to fit and predict")]


def concentration_rows():
    data = load_data("gas_ppm")
    train, test = data["split"] == 0, data["split"] == 1
    X, y = data["X"], data["y"]
    ridge = make_pipeline(sf.Flatten(), sf.Standardize(), RidgeCV(np.logspace(-3, 3, 10)))
    models = (
        sf.recipe("auto").fit(X[train], y[train], data["groups"][train]),
        ridge.fit(X[train], y[train]),
    )
    ours, theirs = (np.sqrt(((each.predict(X[test]) - y[test]) ** 2).mean(0)) for each in models)
    return [
        Quality(ours[k], at_most=round(theirs[k], 2), label=f"RMSE of {gas}")
        for k, gas in enumerate(("CO", "ethylene"))
    ]


def rows():
    for name, how, splits, targets in (
        ("gas_mixtures", "3-fold", shuffled, {"abc-rnn": 0.93, "auto": 0.96}),
        ("gas_mixtures", "days kept apart", by_day, {"auto": 0.96}),
        ("smellnet", "published split", published, {"auto": 0.98, "odhs": 0.84}),
        ("twin_boards", "one board against four", from_one_board, {"auto": 0.89}),
        ("ai_nose", "3-fold", shuffled, {"odhs": 0.64}),
        ("ai_nose", "places kept apart", by_place, {}),
    ):
        for model in ("auto", "abc-rnn", "odhs", SVC, HYDRA):
            build = partial(accuracy_rows, name, splits, model, targets.get(model))
            yield f"{name}, {how}: {model}", build
    yield "gas_ppm, later blocks: auto, with RidgeCV as the target", concentration_rows
