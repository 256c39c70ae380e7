"""Searches over Pipelines that start from recordings."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV, ShuffleSplit
from sklearn.pipeline import Pipeline, make_pipeline

import swarmfit as sf
from tests.simulated import curves
from tests.steps import native_steps


def recordings(form="ragged"):
    X, y = curves(36, 40, 4, classes=3)
    target = y + X[:, 5:9, 1].mean(axis=1) / X.std()
    if form == "ragged":
        return [x[: 40 - 5 * i % 17] for i, x in enumerate(X)], y, target
    return X.astype(form), y, target


def assert_as_grid_search(model, space, X, y, cv=3):
    ours = sf.SwarmSearchCV(model, space, method="grid", cv=cv, n_jobs=2).fit(X, y)
    theirs = GridSearchCV(model, space, cv=cv, refit=False).fit(X, y).cv_results_
    assert ours.native_
    order = [theirs["params"].index(each) for each in ours.cv_results_["params"]]
    assert sorted(order) == list(range(len(theirs["params"])))
    for name in ("split0_test_score", "mean_test_score"):
        assert_allclose(ours.cv_results_[name], theirs[name][order], atol=1e-8)


@pytest.mark.parametrize("step", native_steps(recordings=True), ids=repr)
@pytest.mark.parametrize("form", ["ragged", "float32"])
def test_each_step_scores_as_in_grid_search(step, form):
    X, _, target = recordings(form)
    gives_table = np.ndim(clone(step).fit_transform(X, target)[0]) == 1
    model = make_pipeline(step, *[sf.Flatten(5)] * (not gives_table), sf.KELMRegressor())
    assert_as_grid_search(model, {"kelmregressor__C": [1, 100]}, X, target)


@pytest.mark.parametrize("cv", [3, ShuffleSplit(2, train_size=0.5, random_state=0)], ids=["k", "s"])
def test_searched_settings_and_choices_of_steps(cv):
    X, _, target = recordings()
    steps = {
        "average": sf.BlockAverage(2),
        "sensors": sf.ScaleSensors(),
        "baseline": sf.RemoveBaseline(),
        "table": sf.Flatten(),
        "snv": sf.SNV(),
        "pls": sf.PLSRegressor(),
    }
    space = {
        "average__size": [1, 3],
        "sensors": ["passthrough", sf.ScaleSensors(), sf.ScaleSensors("standard")],
        "table": [sf.Flatten(), sf.Flatten(3), sf.ResponseFeatures()],
        "pls__n_components": [1, 3],
    }
    assert_as_grid_search(Pipeline([*steps.items()]), space, X, target, cv)


def test_a_candidate_that_needs_longer_recordings_fails_alone():
    X, y, _ = recordings()
    model = make_pipeline(sf.TimeWindow(), sf.ResponseFeatures(), sf.KELMClassifier())
    search = sf.SwarmSearchCV(model, {"timewindow__start": [30, 2]}, method="grid")
    with pytest.warns(Warning, match="too few for a window that starts at step 30"):
        assert search.fit(X, y).best_params_ == {"timewindow__start": 2}


def test_what_does_not_fit_together_is_named():
    X, y, _ = recordings()

    def search(X, *front):
        model = make_pipeline(*front, sf.KELMClassifier())
        sf.SwarmSearchCV(model, {"kelmclassifier__C": [1, 2]}, method="grid").fit(X, y)

    with pytest.raises(ValueError, match="takes a table, but gets recordings"):
        search(X, sf.RemoveBaseline())
    with pytest.raises(ValueError, match="takes recordings, but gets a table"):
        search(X, sf.Flatten(), sf.Flatten())
    with pytest.raises(ValueError, match="takes recordings, but gets a table"):
        search(np.eye(36), sf.Flatten())
    X[20][3, 1] = np.nan
    with pytest.raises(ValueError, match="NaN in recording 20, at step 3, sensor 1"):
        search(X, sf.Flatten())


@pytest.mark.parametrize("front", [sf.RemoveBaseline(), sf.ScaleSensors()], ids=repr)
def test_sensors_are_selected_in_the_core(front):
    X, _, target = recordings()
    model = make_pipeline(front, sf.Flatten(4), sf.KELMRegressor())
    ours = sf.SwarmSelector(model, method="grid", size=(1, 2), cv=3).fit(X, target)
    theirs = clone(ours).set_params(scoring=lambda fit, X, y: fit.score(X, y)).fit(X, target)
    assert (ours.native_, theirs.native_) == (True, False)
    assert_array_equal(ours.support_, theirs.support_)
    assert ours.criterion_ == pytest.approx(theirs.criterion_)
