"""`SwarmSelector` against scikit-learn's cross-validation of the same columns."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit._core.search import Trials
from swarmfit.evaluation import evaluate
from swarmfit.search._native import native_scorer
from swarmfit.search._space import NoParameters
from tests.simulated import curves, spectra

X, CLASSES = spectra(61, 40, contrast=0.3, noise=0.05)
NUMBERS = X[:, 3] - X[:, 28] + np.random.default_rng(0).normal(0, 0.05, len(X))
FOLDS = KFold(4, shuffle=True, random_state=0)
MSE = "neg_mean_squared_error"


@pytest.mark.kernel
@pytest.mark.parametrize("cv", [FOLDS, KFold(13), ShuffleSplit(3, random_state=0)], ids=str)
@pytest.mark.parametrize(
    ("model", "y"),
    [
        (sf.PLSRegressor(6), NUMBERS),
        (sf.PLSRegressor(30), NUMBERS),
        (sf.PLSRegressor(4), np.c_[NUMBERS, X[:, 12], CLASSES]),
        (sf.PLSClassifier(4), CLASSES),
        (sf.PLSClassifier(4), CLASSES > 0),
        (sf.KELMClassifier(), CLASSES),
        (sf.GRNNRegressor(), NUMBERS),
        (make_pipeline(sf.SNV(), sf.PLSRegressor(3)), NUMBERS),
        (make_pipeline(sf.Standardize(), sf.PLS(3), sf.SVMClassifier()), CLASSES),
        (Ridge(), NUMBERS),
    ],
)
def test_it_finds_the_best_intervals(model, y, cv):
    selector = sf.SwarmSelector(model, intervals=4, size=(1, 2), cv=cv).fit(X, y)
    chosen = [*combinations(range(4), 1), *combinations(range(4), 2)]
    masks = [np.isin(np.arange(40) // 10, each) for each in chosen]
    scores = {m.tobytes(): cross_val_score(model, X[:, m], y, cv=cv).mean() for m in masks}
    assert selector.criterion_ == pytest.approx(max(scores.values()), abs=1e-7)
    assert selector.criterion_ == pytest.approx(scores[selector.support_.tobytes()], abs=1e-7)
    assert (selector.n_evals_, selector.native_) == (10, not isinstance(model, Ridge))


@pytest.mark.parametrize("cv", [FOLDS, LeaveOneOut()], ids=str)
def test_pls_agrees_with_scikit_learns(cv):
    selector = sf.SwarmSelector(sf.PLSRegressor(5), size=20, cv=cv, scoring=MSE, max_evals=30)
    kept = selector.fit_transform(X + 1e4, NUMBERS)
    theirs = cross_val_score(PLSRegression(5, scale=False), kept, NUMBERS, cv=cv, scoring=MSE)
    assert selector.criterion_ == pytest.approx(theirs.mean(), rel=1e-7)


@pytest.mark.parametrize(
    "table", [np.tile(X[:, :3], 4), np.c_[X[:, :2], np.full((61, 6), 0.1)], np.ones((61, 5)), X[:8]]
)
def test_pls_stops_where_the_rank_does(table):
    model, y = sf.PLSRegressor(10), NUMBERS[: len(table)]
    selector = sf.SwarmSelector(model, intervals=1, cv=FOLDS, scoring=MSE).fit(table, y)
    plain = cross_val_score(model, table, y, cv=FOLDS, scoring=MSE)
    assert selector.criterion_ == pytest.approx(plain.mean(), rel=1e-7)


@pytest.mark.kernel
@pytest.mark.parametrize(("noise", "outlier"), [(0.01, 1), (1e-7, 1), (0.01, 1e8)])
def test_every_subset_of_a_wide_table_scores_as_a_plain_fit(noise, outlier):
    table = spectra(45, 150, noise=noise)[0]
    table[:, 5] *= outlier
    y, model = table[:, 30] - table[:, 90] + NUMBERS[:45], sf.PLSRegressor(8)
    # Neighbours, which share work. The first lacks the outlying column.
    masks = 1 - np.eye(150)[5:13]
    masks[::3, 100:120] = 0
    scorer = native_scorer(NoParameters(model), y, list(FOLDS.split(table)), MSE)
    trials = Trials(scorer(table, range(150)), [])
    trials.evaluate(masks, 1)
    theirs = PLSRegression(8, scale=False)
    plain = [cross_val_score(theirs, table[:, m > 0], y, cv=FOLDS, scoring=MSE) for m in masks]
    assert_allclose(trials.scores, plain, rtol=1e-5)


@pytest.mark.parametrize("method", ["auto", "grid", "pso", "abc", "gwo", "ngo"])
def test_sensors_are_kept_whole_and_named(method):
    names = [f"{sensor} {kind}" for kind in ("peak", "slope") for sensor in "ABCDE"]
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(50, 10)), columns=names)
    sensors = [name[0] for name in names]
    selector = sf.SwarmSelector(sf.PLSRegressor(2), intervals=sensors, method=method)
    selector.set_output(transform="pandas").fit(frame, frame["B peak"] + frame["D slope"])
    pd.testing.assert_frame_equal(selector.transform(frame), frame.filter(regex="B|D"))


@pytest.mark.parametrize("ragged", [False, True])
def test_it_chooses_the_sensors_of_recordings(ragged, tmp_path):
    recordings, y = curves(40, 20, 4)
    recordings[..., [0, 3]] = np.random.default_rng(0).normal(500, 50, (40, 20, 2))
    if ragged:
        recordings = [each[: 18 + i % 3] for i, each in enumerate(recordings)]
    model = make_pipeline(sf.ResponseFeatures(), sf.Standardize(), sf.KELMClassifier())
    whole = make_pipeline(sf.SwarmSelector(model, size=2), model).fit(recordings, y)
    assert_array_equal(whole[0].transform(recordings)[7], recordings[7][:, 1:3])
    sf.save(whole, tmp_path / "model.swarmfit", sf.Dataset(recordings))
    loaded = sf.load(tmp_path / "model.swarmfit")
    assert_array_equal(loaded.predict(recordings), whole.predict(recordings))
    with pytest.raises(ValueError, match="3 features"):
        whole.predict([each[:, :3] for each in recordings])


@pytest.mark.parametrize("given", [False, True])
def test_copies_and_groups_stay_in_one_fold(given):
    rng = np.random.default_rng(0)
    samples = np.arange(40).repeat(3)
    table, y = rng.normal(size=(40, 12))[samples], rng.normal(size=40)[samples]
    table += given * rng.normal(0, 1e-3, table.shape)
    selector = sf.SwarmSelector(sf.KELMRegressor(C=1e4, gamma=1), intervals=2)
    assert selector.fit(table, y, samples if given else None).criterion_ < 0.3
    assert selector.set_params(cv=FOLDS).fit(table, y).criterion_ > 0.7


def test_outer_folds_see_through_a_selection_from_noise():
    rng = np.random.default_rng(0)
    noise, y = rng.normal(size=(60, 200)), np.arange(60) % 2
    selector = sf.SwarmSelector(sf.PLSClassifier(2), max_evals=800)
    assert selector.fit(noise, y).criterion_ > 0.9
    assert not hasattr(selector, "score")
    assert cross_val_score(make_pipeline(selector, sf.PLSClassifier(2)), noise, y).mean() < 0.7


def test_evaluate_passes_the_groups_of_each_outer_fold(monkeypatch):
    seen, fit = [], sf.SwarmSelector.fit

    def spy(self, X, y, groups=None):
        seen.append(len(groups))
        return fit(self, X, y, groups)

    monkeypatch.setattr(sf.SwarmSelector, "fit", spy)
    model = make_pipeline(sf.SwarmSelector(sf.PLSRegressor(3), intervals=4), sf.PLSRegressor(3))
    evaluate(model, X[:60], NUMBERS[:60], groups=np.arange(60) // 2, outer_folds=3)
    assert seen[:3] == [40, 40, 40]


def test_threads_change_nothing():
    one, two = (sf.SwarmSelector(sf.PLSRegressor(4), n_jobs=n).fit(X, NUMBERS) for n in (1, 2))
    assert_array_equal(one.support_, two.support_)
    assert one.criterion_ == two.criterion_


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"intervals": 41}, "only 40 feature"),
        ({"intervals": 0}, "intervals"),
        ({"intervals": [(0, 9), (10, 19)]}, "each of the 40 columns"),
        ({"size": 0}, "at least one column"),
        ({"intervals": 4, "size": 5}, "from 0 to 4"),
        ({"estimator": "pls"}, "fit method"),
        ({"estimator": sf.PLSRegressor(0)}, "n_components"),
    ],
)
def test_mistakes_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.SwarmSelector(**{"estimator": sf.PLSRegressor()} | settings).fit(X, NUMBERS)
