import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import Ridge
from sklearn.metrics import log_loss
from sklearn.model_selection import KFold, cross_val_score

import swarmfit as sf

pytestmark = pytest.mark.kernel


def table(rows, width=8, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, width))
    return X, np.sin(X[:, :3]) + 0.3 * rng.normal(size=(rows, 3))


def nystroem_ridge(model, X, T, weights, new):
    landmarks = model.state_["support"] + model.state_.get("center", 0)
    assert all(np.isclose(X, row).all(axis=1).any() for row in landmarks)
    features = Nystroem(
        model.kernel, gamma=model.gamma_, degree=3, coef0=1, n_components=len(landmarks)
    ).fit(landmarks)
    ridge = Ridge(1 / model.C, fit_intercept=False).fit(features.transform(X), T, weights)
    return ridge.predict(features.transform(new))


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(1, 300), st.integers(1, 1800), st.sampled_from(["rbf", "linear", "poly"]))
def test_the_regressor_is_nystroem_and_ridge(landmarks, more, kernel):
    X, Y = table(landmarks + more)
    weights, new = np.random.default_rng(1).uniform(0.1, 3, len(X)), table(20, seed=2)[0]
    model = sf.KELMRegressor(10, 0.1, kernel=kernel, landmarks=landmarks).fit(X, Y, weights)
    assert len(model.state_["support"]) <= landmarks
    assert_allclose(model.predict(new), nystroem_ridge(model, X, Y, weights, new), atol=1e-6)


def test_the_classifier_is_too_with_both_kinds_of_weight():
    X, Y = table(500)
    y, weights = Y.argmax(axis=1), np.linspace(0.5, 2, 500)
    model = sf.KELMClassifier(landmarks=70, class_weight={0: 4}).fit(X, y, weights)
    expected = nystroem_ridge(model, X, 2 * np.eye(3)[y] - 1, weights * np.where(y, 1, 4), X)
    assert len(model.state_["support"]) == 70
    assert_allclose(model.decision_function(X), expected, atol=1e-8)


def test_enough_landmarks_are_the_exact_model():
    X, Y = table(60)
    exact = sf.KELMRegressor().fit(X, Y).predict(X)
    assert_array_equal(sf.KELMRegressor(landmarks=60).fit(X, Y).predict(X), exact)


def test_a_wide_kernel_with_a_tiny_ridge_keeps_its_digits():
    X, Y = table(900, width=3)
    exact = sf.KELMRegressor(1e9, 1e-3).fit(X, Y + 50).predict(X)
    reduced = sf.KELMRegressor(1e9, 1e-3, landmarks=300).fit(X, Y + 50).predict(X)
    assert_allclose(reduced, exact, atol=0.01)


def test_a_class_of_one_row_gets_a_landmark():
    X, Y = table(1000)
    y = Y.argmax(axis=1)
    X[517], y[517] = 9, 3
    assert sf.KELMClassifier(landmarks=10).fit(X, y).predict(X[517:518]) == [3]


def test_probabilities_are_calibrated_though_the_fit_is_overfitted():
    X, Y = table(4000)
    y = Y.argmax(axis=1)
    model = sf.KELMClassifier(1e4, landmarks=300).fit(X[:600], y[:600])
    scores, temperature = model.decision_function(X[600:]), model.state_["temperature"].item()
    others = [sf._core.steps.softmax(scores, temperature * k) for k in (0.5, 0.7, 1.4, 2)]
    best = min(log_loss(y[600:], each) for each in others)
    assert log_loss(y[600:], model.predict_proba(X[600:])) < 1.02 * best


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_identical_rows_give_finite_answers(kernel):
    model = sf.KELMClassifier(kernel=kernel, landmarks=5).fit(np.zeros((20, 2)), [0, 1] * 10)
    assert_allclose(model.predict_proba([[0, 0]]), 0.5)


def test_threads_and_files_change_no_bit(tmp_path):
    X, Y = table(2000)
    one, three = (
        sf.KELMClassifier(landmarks=500, n_jobs=n).fit(X, Y.argmax(axis=1)) for n in (1, 3)
    )
    sf.save(three, tmp_path / "model")
    assert_array_equal(sf.load(tmp_path / "model").predict_proba(X), one.predict_proba(X))


def test_a_search_scores_as_plain_fits_do():
    X, Y = table(200)
    model, space = sf.KELMRegressor(gamma=0.1), {"landmarks": sf.Choice([20, 90, 180, None])}
    search = sf.SwarmSearchCV(model, space, method="grid", cv=KFold(4)).fit(X, Y[:, 0])
    expected = [
        cross_val_score(clone(model).set_params(**each), X, Y[:, 0], cv=KFold(4)).mean()
        for each in search.cv_results_["params"]
    ]
    assert search.native_
    assert_allclose(search.cv_results_["mean_test_score"], expected)


@pytest.mark.parametrize("landmarks", [0, -1, 2.5, "many"])
def test_bad_landmarks_are_refused(landmarks):
    with pytest.raises(ValueError, match="landmarks"):
        sf.KELMRegressor(landmarks=landmarks).fit(*table(10))


def test_a_million_rows_need_landmarks():
    X = np.linspace(0, 3, 1_000_000)[:, None]
    with pytest.raises(MemoryError, match="set landmarks"):
        sf.KELMRegressor().fit(X, X[:, 0])
    model = sf.KELMRegressor(landmarks=20).fit(X, np.sin(X[:, 0]))
    assert_allclose(model.predict([[1.0]]), np.sin(1), atol=1e-4)
