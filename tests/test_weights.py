"""``sample_weight`` in plain fits, against scikit-learn, ikpls and the equations."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf

RNG = np.random.default_rng(0)
X, NEW = RNG.normal(size=(90, 11)) + 3, RNG.normal(size=(20, 11)) + 3
Y = X[:, :2] ** 2 + RNG.normal(size=(90, 2))
LABELS = np.digitize(X[:, 0] + X[:, 1] + RNG.normal(size=90), [5.2, 6.8])
COUNTS = RNG.integers(0, 4, 90)
WEIGHTS = COUNTS * RNG.uniform(0.2, 3, 90)
POSITIVE = WEIGHTS + 0.05

WEIGHTED = [sf.KELMClassifier(), sf.KELMRegressor(), sf.PLS(3), sf.PLSRegressor(3)]
WEIGHTED += [sf.PLSClassifier(3), sf.SVMClassifier(), sf.SVMClassifier(probability=True)]
WEIGHTED += [sf.GRNNClassifier(), sf.GRNNRegressor(), sf.Standardize()]
each_model = pytest.mark.parametrize("model", WEIGHTED, ids=repr)


def target_for(model):
    return LABELS if is_classifier(model) else Y


def output(model, methods=("transform", "predict_proba", "decision_function", "predict")):
    return getattr(model, next(name for name in methods if hasattr(model, name)))(NEW)


def test_kelm_is_weighted_kernel_ridge():
    ridge = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.05)
    model = sf.KELMRegressor(10, 0.05).fit(X, Y, WEIGHTS)
    assert_allclose(model.predict(NEW), ridge.fit(X, Y, WEIGHTS).predict(NEW), atol=1e-9)
    model = sf.KELMClassifier(10, 0.05, class_weight={1: 3}).fit(X, LABELS, WEIGHTS)
    ridge.fit(X, 2 * np.eye(3)[LABELS] - 1, WEIGHTS * np.where(LABELS == 1, 3, 1))
    assert_allclose(model.decision_function(NEW), ridge.predict(NEW), atol=1e-9)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_svm_matches_svc(kernel, class_weight):
    settings = {"kernel": kernel, "tol": 1e-9, "class_weight": class_weight}
    ours = sf.SVMClassifier(**settings).fit(X, LABELS, POSITIVE)
    theirs = SVC(**settings).fit(X, LABELS, POSITIVE)
    assert_allclose(ours.decision_function(NEW), theirs.decision_function(NEW), atol=1e-3)


def test_support_vectors_keep_their_row_numbers():
    kept = np.flatnonzero(WEIGHTS)
    alone = sf.SVMClassifier().fit(X[kept], LABELS[kept], WEIGHTS[kept])
    assert_array_equal(sf.SVMClassifier().fit(X, LABELS, WEIGHTS).support_, kept[alone.support_])


@pytest.mark.parametrize("y", [Y, Y[:, :1], np.eye(3)[LABELS]])
def test_pls_matches_ikpls(y):
    peer = pytest.importorskip("ikpls.numpy").PLS(scale_X=False, scale_Y=False)
    peer.fit(X, y, 4, WEIGHTS)
    expected = peer.predict(NEW, 4)
    assert_allclose(sf.PLSRegressor(4).fit(X, y, WEIGHTS).predict(NEW), expected, atol=1e-8)
    assert_allclose(sf.PLS(4).fit(X, y, WEIGHTS).predict(NEW), expected, atol=1e-8)
    if y.shape[1] == 3:
        model = sf.PLSClassifier(4).fit(X, LABELS, WEIGHTS)
        assert_allclose(model.decision_function(NEW), expected, atol=1e-8)


def test_standardize_matches_standard_scaler():
    assert_allclose(
        sf.Standardize().fit_transform(X, sample_weight=WEIGHTS),
        StandardScaler().fit_transform(X, sample_weight=WEIGHTS),
        atol=1e-12,
    )


def kernel_means(queries, y, spread, leave_out=False):
    shares = POSITIVE * 2 ** (-((queries[:, None] - X) ** 2).sum(axis=2) / spread**2)
    if leave_out:
        np.fill_diagonal(shares, 0)
    return shares @ y / shares.sum(axis=1, keepdims=True)


@pytest.mark.kernel
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("model", [sf.GRNNRegressor(), sf.GRNNClassifier()], ids=repr)
def test_grnn_follows_its_equation(model, dtype):
    model = clone(model).fit(X.astype(dtype), target_for(model), POSITIVE)
    y = np.eye(3)[LABELS] if is_classifier(model) else Y
    rounding = 1e-4 if dtype is np.float32 else 1e-10
    assert_allclose(output(model), kernel_means(NEW, y, model.spread_), atol=rounding)
    errors = ((kernel_means(X, y, model.spread_, True) - y) ** 2).mean(axis=1)
    assert_allclose(model.leave_one_out_error_, np.average(errors, weights=POSITIVE), rounding)


def test_grnn_weighs_copies_at_any_spread():
    model = sf.GRNNRegressor(1e-9).fit([[0.0], [0.0], [5.0]], [0, 4, 100], [3, 1, 1e6])
    assert_allclose(model.predict([[1.0], [-1e30]]), 1)


@each_model
def test_a_weight_of_zero_leaves_the_row_out(model):
    y, kept = target_for(model), WEIGHTS > 0
    wild = np.where(kept[:, None], X, 1e9)
    expected = output(clone(model).fit(X[kept], y[kept], WEIGHTS[kept]))
    assert_array_equal(output(clone(model).fit(wild, y, WEIGHTS)), expected)


@each_model
def test_weights_of_one_change_nothing(model):
    y = target_for(model)
    assert_allclose(output(clone(model).fit(X, y, 1)), output(clone(model).fit(X, y)), atol=1e-9)


@pytest.mark.parametrize(
    "model",
    [*WEIGHTED[:5], sf.GRNNClassifier(2), sf.SVMClassifier(gamma=0.1, tol=1e-10), sf.Standardize()],
    ids=repr,
)
def test_whole_weights_are_repeats(model):
    y, methods = target_for(model), ("decision_function", "predict_proba", "predict", "transform")
    repeated = clone(model).fit(X.repeat(COUNTS, 0), y.repeat(COUNTS, 0))
    weighted = clone(model).fit(X, y, COUNTS)
    assert_allclose(output(weighted, methods), output(repeated, methods), atol=1e-7)


def test_a_class_without_weight_is_unknown():
    model = sf.KELMClassifier().fit(X, np.array(list("abc"))[LABELS], LABELS != 1)
    assert model.classes_.tolist() == ["a", "c"]


@each_model
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (np.r_[np.ones(89), -1], "-1.0 at row 89"),
        (np.r_[1, np.nan, np.ones(88)], "nan at row 1"),
        (np.r_[np.inf, np.ones(89)], "inf at row 0"),
        ([1, None] * 45, "missing value at row 1"),
        (np.zeros(90), "zero for every row"),
        (np.ones(89), "each of the 90 rows"),
        ([], "each of the 90 rows"),
        (np.ones((90, 2)), "each of the 90 rows"),
        (["heavy"] * 90, "real numbers"),
    ],
)
def test_bad_weights_are_refused(model, weights, message):
    with pytest.raises(ValueError, match=f"sample_weight.*{message}"):
        clone(model).fit(X, target_for(model), weights)


@each_model
def test_a_weighted_model_survives_its_file(model, tmp_path):
    model = clone(model).fit(X, target_for(model), WEIGHTS)
    sf.save(model, tmp_path / "model")
    assert_array_equal(output(sf.load(tmp_path / "model")), output(model))


@pytest.mark.parametrize("spread", [[[1, 2], [3, 4]], np.ones((2, 2), np.float32)])
def test_a_setting_can_be_a_matrix(spread):
    with pytest.raises(ValueError, match=r"spread must be .*, got a matrix"):
        sf.GRNNRegressor(spread).fit(X, Y)
