import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import swarmfit as sf
from swarmfit.one_class import limit_of
from tests.simulated import powders


@parametrize_with_checks([sf.SIMCA()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_the_distance_weighs_the_t2_and_q_of_a_pca():
    X, new = powders(50), powders(9, 0.01, seed=1)
    model, pca = sf.SIMCA(3).fit(X), PCA(3, svd_solver="full").fit(X)
    t2 = (pca.transform(new) ** 2 / pca.explained_variance_).sum(axis=1)
    q = ((new - pca.inverse_transform(pca.transform(new))) ** 2).sum(axis=1)
    distances = np.sqrt(np.c_[t2, q] @ model.state_["weights"][0])
    assert_allclose(model.decision_function(new), 1 - distances, atol=1e-6)
    assert_array_equal(model.predict(new), np.where(distances > 1, -1, 1))


@pytest.mark.parametrize("alpha", [0.05, 0.2])
@pytest.mark.parametrize("components", ["auto", 3])
def test_about_alpha_of_genuine_samples_are_rejected(components, alpha):
    models = [sf.SIMCA(components, alpha).fit(powders(80, seed=seed)) for seed in range(6)]
    rejected = np.mean([model.predict(powders(500, seed=99)) == -1 for model in models])
    assert 0.4 * alpha < rejected < 1.3 * alpha
    assert (models[0].predict(powders(50, 0.03, seed=98)) == -1).all()


def test_replicate_scans_do_not_narrow_the_class():
    scans = np.repeat(powders(16), 4, axis=0) + np.random.default_rng(1).normal(0, 1e-5, (64, 60))
    new = powders(200, seed=2)
    assert np.mean(sf.SIMCA().fit(scans).predict(new) == 1) < 0.5
    assert np.mean(sf.SIMCA().fit(scans, groups=np.arange(64) // 4).predict(new) == 1) > 0.9
    assert np.mean(sf.recipe("simca").fit(scans).predict(new) == 1) > 0.9


def test_a_stranger_among_the_training_rows_is_named_and_not_learned():
    X, new = powders(60), powders(20, 0.2, seed=1)
    X[7] = powders(1, 0.3, seed=2)
    model = sf.SIMCA().fit(X)
    assert model.outliers_.tolist() == [7]
    assert (model.predict(new) == -1).all()
    assert (sf.SIMCA(keep_outliers=True).fit(X).predict(new) == 1).any()


@pytest.mark.parametrize("X", [np.ones((9, 5)), np.c_[np.arange(9.0)], np.outer(range(9), [1, 2])])
def test_rows_without_noise_accept_themselves_and_nothing_far(X):
    model = sf.SIMCA().fit(X)
    assert model.predict([X[4], X[4] + 99]).tolist() == [1, -1]


@pytest.mark.parametrize(
    ("labels", "genuine"), [(["oregano", "olive"], "Oregano"), ([1, -1], None), ([3, 2], "3")]
)
def test_the_recipe_learns_only_the_genuine_class(labels, genuine):
    X = np.vstack([powders(30), powders(30, 0.1, seed=1)])
    model = sf.recipe("simca", genuine=genuine).fit(X, np.repeat(labels, 30))
    assert_array_equal(model.score_samples(X), sf.recipe("simca").fit(X[:30]).score_samples(X))
    assert (model.predict(X[30:]) == -1).all()


@pytest.mark.parametrize("model", [sf.recipe("simca"), make_pipeline(sf.SNV(), sf.SIMCA())])
def test_a_deployed_model_calls_unknown_what_it_rejects(model, tmp_path):
    X = pd.DataFrame(powders(40)).add_prefix("nm")
    new = pd.DataFrame(np.vstack([powders(9, seed=1), powders(9, 0.1)]), columns=X.columns)
    sf.save(model.fit(X), tmp_path / "model", sf.Dataset(X))
    found = sf.load_deployed(tmp_path / "model").identify(
        sf.Dataset(new, feature_names=tuple(X.columns))
    )
    assert [each.label for each in found] == model.predict(new).tolist()
    assert [each.unknown for each in found] == (model.predict(new) == -1).tolist()
    assert_allclose([each.distance for each in found], -model.score_samples(new))
    assert found[-1].reason == "not genuine"


@pytest.mark.parametrize(
    ("settings", "y", "message"),
    [
        ({}, list("ab") * 10, "2 classes, 'a', 'b': give --genuine"),
        ({"genuine": "mint"}, ["mints"] * 20, "did you mean 'mints'"),
        ({"genuine": "a"}, None, "no labels"),
        ({"genuine": "a"}, ["a"] * 3 + ["b"] * 17, "at least 4 genuine samples, got 3"),
        ({"alpha": 5}, None, "alpha must be a number above 0"),
        ({"n_components": 18}, None, "allows at most 17"),
        ({"n_components": "all"}, None, "n_components must be an integer"),
    ],
)
def test_bad_input(settings, y, message):
    with pytest.raises(ValueError, match=message):
        sf.recipe("simca", **settings).fit(powders(20), y)


@pytest.mark.parametrize("count", [10, 20, 30, 60])
def test_one_gross_outlier_does_not_move_a_limit_far(count):
    distances = np.sqrt(np.random.default_rng(0).chisquare(8, (200, count)))
    limits = np.array([limit_of(own, count, 0.01) for own in distances])
    assert np.mean(stats.chi2.sf(limits**2, 8)) == pytest.approx(0.01, abs=0.007)
    distances[:, 0] = 100
    assert np.median([limit_of(own, count, 0.01) for own in distances] / limits) < 1.25
