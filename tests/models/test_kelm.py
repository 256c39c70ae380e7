import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import minimize_scalar
from scipy.spatial.distance import cdist, pdist
from scipy.special import log_softmax, softmax
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.class_weight import compute_sample_weight

import swarmfit as sf
from tests.simulated import blobs

pytestmark = pytest.mark.kernel


def coded(y):
    return np.where(y[:, None] == np.unique(y), 1.0, -1.0)


@given(
    rows=st.integers(1, 330),
    features=st.integers(1, 40),
    targets=st.integers(1, 30),
    kernel=st.sampled_from(["rbf", "linear", "poly"]),
)
def test_regressor_is_kernel_ridge(rows, features, targets, kernel):
    rng = np.random.default_rng(rows)
    X, Y = rng.normal(size=(rows + 30, features)), rng.normal(size=(rows, targets))
    ours = sf.KELMRegressor(C=7, gamma=0.1, kernel=kernel).fit(X[:rows], Y)
    oracle = KernelRidge(alpha=1 / 7, gamma=0.1, kernel=kernel).fit(X[:rows], Y)
    assert_allclose(ours.predict(X), oracle.predict(X), atol=1e-8)


@pytest.mark.parametrize("rows", [20, 193, 700])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 5.0, 2: 0.1}])
def test_classifier_is_weighted_kernel_ridge(rows, class_weight):
    X, y = blobs(rows, 9)
    y[:5] = 0
    ours = sf.KELMClassifier(C=30, class_weight=class_weight).fit(X, y)
    oracle = KernelRidge(alpha=1 / 30, kernel="rbf", gamma=1 / (9 * X.var()))
    oracle.fit(X, coded(y), compute_sample_weight(class_weight, y))
    assert_allclose(ours.decision_function(X + 0.3), oracle.predict(X + 0.3), atol=1e-9)


@pytest.mark.parametrize(
    "settings", [{}, {"gamma": "median"}, {"gamma": 1, "center_targets": True}]
)
def test_centred_targets_follow_a_shift(settings):
    X, y = blobs(40, 3)
    model = sf.KELMRegressor(**settings)
    assert_allclose(model.fit(X, y + 1e3).predict(3 * X) - 1e3, model.fit(X, y).predict(3 * X))


def test_median_gamma():
    X, y = blobs(31, 4)
    model = sf.KELMClassifier(gamma="median", gamma_factor=3).fit(X, y)
    assert model.gamma_ == pytest.approx(3 / np.median(pdist(X, "sqeuclidean")))


def test_temperature_is_the_best_for_leave_one_out_outputs():
    X, y = blobs(60, 3)
    model = sf.KELMClassifier(C=5, gamma=0.3).fit(X, y)
    G = np.linalg.inv(np.exp(-0.3 * cdist(X, X, "sqeuclidean")) + np.eye(60) / 5)
    left_out = coded(y) - G @ coded(y) / np.diag(G)[:, None]
    smoothed = np.where(coded(y) > 0, 61 / 62, 0.5 / 62)
    best = minimize_scalar(lambda b: -(smoothed * log_softmax(b * left_out, axis=1)).sum()).x
    expected = softmax(best * model.decision_function(X), axis=1)
    assert_allclose(model.predict_proba(X), expected, atol=1e-5)


def test_probabilities_are_calibrated_on_many_rows():
    X, y = blobs(4000, 2, classes=4)
    model = sf.KELMClassifier(C=1).fit(X[:1200], y[:1200])
    confidence = model.predict_proba(X[1200:]).max(axis=1).mean()
    assert confidence == pytest.approx(model.score(X[1200:], y[1200:]), abs=0.06)


def test_probabilities_never_invert():
    y = np.repeat([0, 1], 9)
    for seed in range(200):
        X = np.random.default_rng(seed).normal(size=(18, 2)) + 8 * y[:, None]
        model = sf.KELMClassifier().fit(X, y)
        assert_array_equal(model.predict_proba(X).argmax(axis=1), y)
        far = np.r_[X * 9, X * 1e3]
        assert_array_equal(model.predict_proba(far).argmax(axis=1), model.predict(far))


@pytest.mark.parametrize("gamma", [0.5, "scale", "median"])
def test_a_large_offset_changes_nothing(gamma):
    X, y = blobs(50, 4)
    X = X.round()
    near = sf.KELMClassifier(gamma=gamma).fit(X, y).decision_function(X + 1)
    far = sf.KELMClassifier(gamma=gamma).fit(X + 1e8, y).decision_function(X + 1 + 1e8)
    assert_allclose(far, near, atol=1e-6)


def test_clusters_far_apart_keep_their_inner_distances():
    X, y = blobs(40, 2)
    alone = sf.KELMRegressor(gamma=0.5).fit(X, y).predict(X)
    together = sf.KELMRegressor(gamma=0.5).fit(np.r_[X, X + 1e8], np.r_[y, y]).predict(X + 1e8)
    assert_allclose(together, alone, atol=1e-5)


@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("C", [1e10, 1e30])
def test_duplicate_rows_with_a_huge_C(kernel, C):
    X, y = blobs(12, 20, separation=3)
    model = sf.KELMClassifier(C=C, kernel=kernel).fit(np.tile(1e3 * X, (9, 1)), np.tile(y, 9))
    assert np.isfinite(model.predict_proba(1e3 * X)).all()
    assert_array_equal(model.predict(1e3 * X), y)
    assert model.C_ <= C


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"C": 0}, "C must be a positive finite number, got 0"),
        ({"C": np.nan}, "C must be .* got nan"),
        ({"C": {}}, "C cannot be {}"),
        ({"gamma": "wide"}, "gamma must be a positive number, 'scale' or 'median', got 'wide'"),
        ({"kernel": "sigmoid"}, "kernel must be 'rbf', 'linear' or 'poly', got 'sigmoid'"),
        ({"degree": 1.5}, "degree must be an integer of at least 1, got 1.5"),
        ({"class_weight": {"0": 2}}, r"class_weight names \['0'\]"),
        ({"class_weight": {0: -1}}, "class_weight .* got -1"),
        ({"n_jobs": 0}, "n_jobs .* got 0"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.KELMClassifier(**settings).fit(*blobs(9, 2))


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="only one class"):
        sf.KELMClassifier().fit(np.eye(3), ["a"] * 3)


def test_a_size_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match=r"2000000 x .* GB"):
        sf.KELMRegressor().fit(np.zeros((2_000_000, 1)), np.zeros(2_000_000))


@pytest.mark.native_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_fit_holds_one_matrix():
    code = """
import numpy as np, swarmfit as sf
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) * 1024
X, model = np.random.default_rng(0).random((4000, 8)), sf.KELMClassifier(n_jobs=2)
before = peak()
model.fit(X, np.arange(4000) % 3)
print((peak() - before) / (8 * 4000**2))
"""
    assert float(subprocess.check_output([sys.executable, "-c", code])) < 1.3
