import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.datasets import load_wine
from sklearn.model_selection import cross_val_predict

import swarmfit as sf
from swarmfit import _core
from swarmfit.validation import make_folds
from tests.simulated import spectra


def mixtures(rows, width=120, noise=0.002, seed=0):
    """Simulated spectra of three substances, and their amounts with an error of 0.01."""
    random = np.random.default_rng(seed)
    bands = np.exp(-(((np.linspace(0, 1, width) - np.c_[[0.4, 0.5, 0.6]]) / 0.15) ** 2))
    amounts = random.uniform(0.2, 1, (rows, 3))
    X = amounts @ bands + random.normal(0, noise, (rows, width))
    return X, amounts + random.normal(0, 0.01, amounts.shape)


@pytest.mark.kernel
@given(rows=st.integers(14, 60), width=st.integers(6, 90), targets=st.integers(1, 3))
def test_every_count_of_components_is_that_of_plain_fits(rows, width, targets):
    random = np.random.default_rng(rows)
    X, Y = random.normal(5, 1, (rows, width)), random.normal(size=(rows, targets))
    starts = np.linspace(0, rows, 8).astype(int)
    found = _core.spectra.pls_by_components(X, Y, starts, 6, 2).reshape(rows, 6, targets)
    for test in np.split(np.arange(rows), starts[1:-1])[::3]:
        for count in (1, 4, 6):
            model = sf.PLSRegressor(count).fit(np.delete(X, test, 0), np.delete(Y, test, 0))
            assert_allclose(found[test, count - 1], model.predict(X[test]), atol=1e-6)


def test_the_curve_and_the_residuals_are_scikit_learn_s():
    X, Y = mixtures(60)
    y, groups = Y[:, 1], np.arange(60) // 2
    model = sf.recipe("pls", preprocess="snv", max_components=6).fit(X, y, groups)
    folds, rows = make_folds(y, False, groups, 10, 0), sf.SNV().transform(X)
    residuals = y - [
        cross_val_predict(PLSRegression(count, scale=False), rows, y, cv=folds)
        for count in range(1, 7)
    ]
    assert_allclose(model.rmsecv_by_components_[:, 0], np.sqrt((residuals**2).mean(axis=1)))
    count = model.best_params_["n_components"]
    assert_allclose(model.residuals_[:, 0], residuals[count - 1], atol=1e-9)
    plain = PLSRegression(count, scale=False).fit(rows, y)
    assert_allclose(model.predict(X), plain.predict(rows))


@pytest.mark.parametrize("seed", range(4))
def test_three_substances_take_three_components(seed):
    X, Y = mixtures(80, seed=seed)
    model = sf.recipe("pls").fit(X, Y[:, 1])
    assert model.best_estimator_[-1].n_components_ == 3
    assert model.rmsecv_[0] == pytest.approx(0.01, rel=0.3)


def test_scatter_is_corrected():
    X, Y = mixtures(80)
    random = np.random.default_rng(1)
    scattered = X * random.uniform(0.5, 2, (80, 1)) + random.normal(size=(80, 1))
    model = sf.recipe("pls").fit(scattered, Y[:, 0] / Y.sum(axis=1))
    assert "SNV" in model.best_params_["preprocessing"]


def test_each_target_has_its_own_model_and_a_file_keeps_the_curves(tmp_path):
    X, Y = mixtures(40)
    Y = Y[:, :2] * [1, 1e4]
    Y[15:, 0] = np.nan
    sf.save(sf.recipe("pls").fit(X, Y), tmp_path / "model")
    model = sf.load(tmp_path / "model")
    for k, curve in enumerate(model.rmsecv_by_components_.T):
        alone = sf.recipe("pls").fit(X, Y[:, k])
        assert_allclose(model.predict(X)[:, k], alone.predict(X))
        assert_array_equal(curve[~np.isnan(curve)], alone.rmsecv_by_components_[:, 0])


def test_classes_at_any_thread_count():
    X, y = spectra(160, 90, contrast=0.3)
    frame, labels = pd.DataFrame(X).add_prefix("nm"), np.array(["tea", "rum", "oil"])[y]
    one, two = (sf.recipe("pls", n_jobs=n).fit(frame[:80], labels[:80]) for n in (1, 2))
    assert isinstance(one.best_estimator_[-1], sf.PLSClassifier)
    assert one.score(frame[80:], labels[80:]) > 0.85
    assert np.mean(one.held_out_classes_ == labels[:80]) == one.best_score_
    assert_array_equal(one.rmsecv_by_components_, two.rmsecv_by_components_)


def test_other_tables_become_z_scores():
    model = sf.recipe("pls").fit(*load_wine(return_X_y=True))
    assert model.best_params_["preprocessing"] == "standardize"
    assert model.best_score_ > 0.95


@pytest.mark.parametrize("shape", [(2, 30), (3, 1), (9, 2)])
def test_tiny_and_constant_tables(shape):
    y = np.arange(shape[0]) + 0.5
    assert_allclose(sf.recipe("pls").fit(np.ones(shape), y).predict(np.ones(shape)), y.mean())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"max_components": 0}, "max_components must be at least 1"),
        ({"preprocess": "sg"}, "preprocess must be one of"),
        ({"cv": 1}, "number of folds"),
    ],
)
def test_bad_settings(settings, message):
    X, Y = mixtures(20)
    with pytest.raises(ValueError, match=message):
        sf.recipe("pls", **settings).fit(X, Y[:, 0])
