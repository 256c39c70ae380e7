import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

import swarmfit as sf
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import blobs

pytestmark = pytest.mark.kernel


# Fixed cases: where every coefficient is at its bound, any bias in an interval is optimal, and
# rounding decides whether libsvm takes its middle or an end.
@pytest.mark.parametrize(
    ("rows", "width", "classes"), [(23, 9, 2), (101, 9, 3), (157, 2, 4), (400, 40, 5)]
)
@pytest.mark.parametrize("kernel", ["rbf", "linear", "poly"])
@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 3.0}], ids=str)
def test_decisions_are_those_of_libsvm(rows, width, classes, kernel, class_weight):
    X, y = blobs(rows + 20, width, classes, seed=rows, separation=0.5)
    y[:classes] = range(classes)
    settings = {"C": 0.7, "kernel": kernel, "class_weight": class_weight, "tol": 1e-4}
    ours, oracle = (m(**settings).fit(X[:rows], y[:rows]) for m in (sf.SVMClassifier, SVC))
    # libsvm keeps its kernel in float32, so a vote on a boundary may differ.
    close = np.isclose(ours.decision_function(X), oracle.decision_function(X), rtol=0.01, atol=3e-3)
    assert close.mean() > 0.99


@given(
    rows=st.integers(4, 200),
    width=st.sampled_from([2, 9, 40]),
    kernel=st.sampled_from(["rbf", "linear", "poly"]),
    weight=st.sampled_from([1.0, 3.0]),
)
def test_any_fit_meets_the_conditions_of_an_optimum(rows, width, kernel, weight):
    X, y = blobs(rows, width, 2, seed=rows, separation=0.5)
    y[:2] = 0, 1
    shape = {"gamma": 1 / width, "degree": 3, "coef0": 0}
    model = sf.SVMClassifier(0.7, kernel=kernel, class_weight={0: weight}, tol=1e-7, **shape)
    decisions, signs, sizes = model.fit(X, y).decision_function(X), 2 * y - 1, np.zeros(rows)
    sizes[model.state_["support_rows"][0].astype(int)] = np.abs(model.state_["dual_coef"][0])
    bounds = np.where(y, 0.7, 0.7 * weight)
    K = pairwise_kernels(X, metric=kernel, filter_params=True, **shape)
    assert np.ptp(decisions - K @ (signs * sizes)) < 1e-8
    assert (sizes <= bounds).all()
    assert sizes @ signs == pytest.approx(0, abs=1e-9)
    assert ((signs * decisions)[sizes < bounds] > 1 - 1e-6).all()
    assert ((signs * decisions)[sizes > 0] < 1 + 1e-6).all()


def test_support_vectors_are_those_of_libsvm():
    X, y = blobs(90, 4)
    assert_array_equal(
        sf.SVMClassifier(tol=1e-8).fit(X, y).support_, SVC(tol=1e-8).fit(X, y).support_
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_linear_weights_are_those_of_libsvm(classes):
    X, y = blobs(90, 4, classes)
    ours, oracle = (m(kernel="linear", tol=1e-5).fit(X, y) for m in (sf.SVMClassifier, SVC))
    assert_allclose(ours.coef_, oracle.coef_, atol=1e-3)


@pytest.mark.parametrize(("rows", "width", "C"), [(700, 3, 300), (2500, 2, 10), (600, 60, 10)])
def test_a_shrunk_problem_ends_at_the_optimum_of_the_whole(rows, width, C):
    X, y = blobs(rows, width, classes=2, separation=width**-0.5)
    model = sf.SVMClassifier(C, gamma=1 / width, tol=1e-6).fit(X, y)
    sizes = np.zeros(rows)
    sizes[model.state_["support_rows"][0].astype(int)] = np.abs(model.state_["dual_coef"][0])
    margins = (2 * y - 1) * model.decision_function(X)
    assert sizes.max() <= C
    assert sizes @ (2 * y - 1) == pytest.approx(0, abs=1e-8)
    assert margins[sizes < C].min() > 1 - 2e-6
    assert margins[sizes > 0].max() < 1 + 2e-6


@pytest.mark.parametrize(("rows", "width"), [(150, 30), (400, 30), (400, 70)])
def test_fifty_classes_vote_as_in_libsvm(rows, width):
    X, y = blobs(rows, width, classes=50)
    ours, oracle = (m(C=10, tol=1e-7).fit(X, y) for m in (sf.SVMClassifier, SVC))
    close = np.isclose(ours.decision_function(X + 0.1), oracle.decision_function(X + 0.1))
    assert close.mean() > 0.999


def test_more_rows_than_the_kernel_cache_holds():
    X, y = blobs(9000, 26, classes=2, separation=0.25)
    ours, oracle = sf.SVMClassifier().fit(X, y), SVC().fit(X, y)
    assert_allclose(ours.decision_function(X[:99]), oracle.decision_function(X[:99]), atol=0.01)


@pytest.mark.parametrize("kernel", ["rbf", "linear"])
def test_a_large_offset_changes_nothing(kernel):
    X, y = blobs(60, 30, classes=2)
    model = sf.SVMClassifier(kernel=kernel, tol=1e-9)
    near = model.fit(X.round(), y).decision_function(X)
    assert_allclose(model.fit(X.round() + 1e8, y).decision_function(X + 1e8), near, atol=1e-6)


def test_duplicate_rows_with_a_huge_C():
    X, y = blobs(20, 3)
    model = sf.SVMClassifier(1e10, probability=True).fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert_array_equal(model.predict(X), y)


def test_probabilities_never_invert():
    y = np.repeat([0, 1], 9)
    for seed in range(200):
        X = np.random.default_rng(seed).normal(size=(18, 2)) + 8 * y[:, None]
        model = sf.SVMClassifier(probability=True).fit(X, y)
        assert_array_equal(model.predict_proba(X).argmax(axis=1), y)
        assert_array_equal(model.predict_proba(9 * X).argmax(axis=1), model.predict(9 * X))


@pytest.mark.filterwarnings("ignore::FutureWarning")
@pytest.mark.parametrize("classes", [2, 6])
def test_probabilities_are_as_good_as_libsvm_s(classes):
    X, y = blobs(2300, 5, classes)
    ours = sf.SVMClassifier(probability=True).fit(X[:300], y[:300]).predict_proba(X[300:])
    oracle = SVC(probability=True, random_state=0).fit(X[:300], y[:300]).predict_proba(X[300:])
    assert_allclose(ours.sum(axis=1), 1)
    assert np.abs(ours - oracle).mean() < 0.02
    assert log_loss(y[300:], ours) < 1.05 * log_loss(y[300:], oracle)


def test_a_class_of_one_row_with_probabilities():
    X, y = blobs(20, 3)
    y[0] = 5
    assert_allclose(sf.SVMClassifier(probability=True).fit(X, y).predict_proba(X).sum(axis=1), 1)


def test_stopping_early_warns():
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        sf.SVMClassifier(max_iter=2).fit(*blobs(50, 2))


@pytest.mark.parametrize("width", [5, 60])
def test_a_search_matches_plain_fits(width):
    space = {"kernel": ["rbf", "linear", "poly"], "C": [0.1, 10], "probability": [False, True]}
    search = sf.SwarmSearchCV(sf.SVMClassifier(tol=1e-7), space, method="grid", loss_weight=1)
    assert_native_matches_plain_fits(search, *blobs(70, width, separation=0.4))
