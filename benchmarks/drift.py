"""Online drift compensation on the gas sensor array drift set."""

from functools import partial

import numpy as np
from scipy.spatial.distance import pdist

import swarmfit as sf
from tests.reference.odhs import OnSVC

from .harness import Peer, Quality, Speed, close, load_data


def stream():
    data = load_data("gas_drift")
    return data["X"], data["y"], data["batch"]


def accuracy_rows(model, shuffle, target=None, **protocol):
    seeds = range(5 if shuffle else 1)
    runs = [
        sf.replay_drift(
            model.set_params(random_state=s), *stream(), shuffle=shuffle, random_state=s, **protocol
        )
        for s in seeds
    ]
    ours, blind, fixed = (
        np.mean([r.accuracy[name] for r in runs], axis=0) for name in runs[0].accuracy
    )
    versus = partial(Quality, peer="random queries")
    least = max(target, round(blind.mean(), 4)) if target and shuffle else target
    return [
        versus(ours.mean(), least, label="batches 2-10", peer_value=blind.mean()),
        versus(ours[5:].mean(), label="batches 7-10", peer_value=blind[5:].mean()),
        *([] if shuffle else [Quality(fixed.mean(), label="no adaptation")]),
        *([] if shuffle else [Quality(runs[0].labels["model"], at_most=522, label="labels")]),
    ]


def on_svc(X, y, batch):
    first = np.flatnonzero(batch == 1)
    start = np.transpose([first[y[first] == label][:10] for label in np.unique(y)]).ravel()
    Z = (X - X[start].mean(axis=0)) / X[start].std(axis=0)
    model = OnSVC(1000, 0.02 / np.median(pdist(Z[start], "sqeuclidean"))).fit(Z[start], y[start])
    hits = []
    for number in range(2, 11):
        rows = np.flatnonzero(batch == number)
        pools = np.split(rows, range(30, len(rows), 30))
        hits.append(np.mean(np.concatenate([model.step(Z[p], y[p])[0] for p in pools]) == y[rows]))
    return np.mean(hits)


def speed_row():
    """The two calibrate differently and so ask about other rows: their accuracies agree loosely."""
    data = stream()
    replay = partial(sf.replay_drift, sf.ODHSClassifier(), *data, warm_up=0, baselines=False)
    peer = Peer("the same loop on SVC", partial(on_svc, *data), 15)
    return Speed(lambda: replay().mean["model"], [peer], close(atol=0.04))


def rows():
    yield "recipe, file order", partial(accuracy_rows, sf.recipe("odhs"), False, 0.95)
    yield "recipe, shuffled", partial(accuracy_rows, sf.recipe("odhs"), True, 0.97)
    stop = {"warm_enough": 0.95}
    yield (
        "recipe, published warm-up, file order",
        partial(accuracy_rows, sf.recipe("odhs"), False, 0.95, **stop),
    )
    yield (
        "recipe, published warm-up, shuffled",
        partial(accuracy_rows, sf.recipe("odhs"), True, 0.97, **stop),
    )
    yield "as published, file order", partial(accuracy_rows, sf.ODHSClassifier(), False, **stop)
    yield "as published, shuffled", partial(accuracy_rows, sf.ODHSClassifier(), True, **stop)
    yield "the whole stream, SVM members", speed_row
