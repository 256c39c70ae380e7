"""On simulated recordings: `Rocket`, and searches over Pipelines, per candidate."""

from functools import partial

import numpy as np
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.simulated import curves

from ._breadth_steps import same_moments
from .harness import Peer, Speed, close

MODEL = {"kelmclassifier__C": [1, 10, 100, 1000], "kelmclassifier__gamma_factor": [0.1, 0.3, 1, 3]}
# No two candidates share their scaling, which is the least that a cache can give.
FRONT = {"blockaverage__size": [4, 6, 10, 15], "removebaseline__steps": [1, 2, 3, 4]}


def search_row(count, space, ragged):
    X, y = curves(count, 300, 8)
    if ragged:
        X = [x[: 300 - i % 50] for i, x in enumerate(X)]
    front = sf.BlockAverage(5), sf.RemoveBaseline(), sf.ScaleSensors(), sf.Flatten(16)
    model = make_pipeline(*front, sf.KELMClassifier(n_jobs=1))

    def scores(search):
        results = search.fit(X, y).cv_results_
        points = ([each[name] for name in space] for each in results["params"])
        return [score for _, score in sorted(zip(points, results["mean_test_score"], strict=True))]

    ours = sf.SwarmSearchCV(model, space, method="grid", refit=False, n_jobs=1)
    theirs = GridSearchCV(model, space, refit=False)
    return Speed(
        ours=partial(scores, ours),
        peers=[Peer("GridSearchCV", partial(scores, theirs), target=5)],
        check=close(rtol=1e-9),
        per=16,
    )


def rocket_row(*shape):
    X = sf.ScaleSensors().fit_transform(curves(*shape)[0]).astype(np.float32)
    by_sensor = np.ascontiguousarray(X.transpose(0, 2, 1))

    def minirocket():
        from aeon.transformations.collection.convolution_based import MiniRocket

        return MiniRocket(random_state=0).fit_transform(by_sensor)

    return Speed(
        ours=lambda: sf.Rocket().fit_transform(X),
        peers=[Peer("aeon's MiniRocket", minirocket, target=2)],
        check=same_moments,
    )


def rows():
    for shape in ((300, 32, 9), (300, 512, 9), (2000, 30, 16)):
        yield "Rocket, {} x {} x {}".format(*shape), partial(rocket_row, *shape)
    for count, ragged in ((60, False), (200, True)):
        for name, space in (("KELM", MODEL), ("the first steps", FRONT)):
            shape = f"{count} x 300 x 8{', ragged' * ragged}"
            yield f"search of {name}, {shape}", partial(search_row, count, space, ragged)
