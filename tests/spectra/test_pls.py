import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression
from sklearn.model_selection import KFold

import swarmfit as sf
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import blobs, spectra

pytestmark = pytest.mark.kernel


def nipals(components):
    return PLSRegression(components, scale=False, tol=1e-26, max_iter=100_000)


@given(rows=st.integers(12, 90), width=st.integers(6, 150), targets=st.integers(1, 5))
def test_pls_is_nipals(rows, width, targets):
    rng = np.random.default_rng(rows)
    X = 5 + rng.normal(size=(rows + 5, width))
    Y = X[:rows] @ rng.normal(size=(width, targets)) + rng.normal(size=(rows, targets))
    ours, oracle = sf.PLS(5).fit(X[:rows], Y), nipals(5).fit(X[:rows], Y)
    signs = np.sign((ours.x_weights_ * oracle.x_weights_).sum(axis=0))
    for name in ("x_weights_", "x_loadings_", "x_rotations_", "y_loadings_"):
        assert_allclose(getattr(ours, name) * signs, getattr(oracle, name), atol=1e-7)
    assert_allclose(ours.transform(X) * signs, oracle.transform(X), atol=1e-7)
    assert_allclose(ours.predict(X), oracle.predict(X), atol=1e-7)
    assert_allclose(X @ ours.coef_.T + ours.intercept_, oracle.predict(X), atol=1e-7)
    assert_array_equal(sf.PLSRegressor(5).fit(X[:rows], Y).predict(X), ours.predict(X))


def test_many_components_on_spectra_match_ikpls():
    ikpls = pytest.importorskip("ikpls.numpy")
    X, y = spectra(2500, 300, noise=1e-4)
    oracle = ikpls.PLS(scale_X=False, scale_Y=False)
    oracle.fit(X, np.eye(3)[y], 30)
    ours = sf.PLSClassifier(30).fit(X, y).decision_function(X)
    assert_allclose(ours, oracle.predict(X, n_components=30), atol=1e-6)


@pytest.mark.parametrize(
    ("rows", "width", "targets"), [(60, 600, 9), (5000, 150, 50), (90, 20, 30)]
)
def test_each_weight_is_the_first_singular_vector_of_what_is_left(rows, width, targets):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(rows, width))
    Y = X @ rng.normal(size=(width, targets)) * 0.9 ** np.arange(targets)
    rest = X - X.mean(axis=0)
    for weight in sf.PLSRegressor(15).fit(X + 100, Y).x_weights_.T:
        expected = np.linalg.svd(rest.T @ Y, full_matrices=False)[0][:, 0]
        assert_allclose(weight * np.sign(weight @ expected), expected, atol=1e-9)
        scores = rest @ expected
        rest -= np.outer(scores, scores @ rest) / (scores @ scores)


def test_diagnostics():
    X, y = spectra(40, 60)
    ours, oracle = sf.PLS(4).fit(X, y * 1.0), nipals(4).fit(X, y)
    T, W, q = oracle.x_scores_, oracle.x_weights_, oracle.y_loadings_[0]
    explained = (T**2).sum(axis=0) * q**2
    assert_allclose(ours.vip_, np.sqrt(60 * (W**2 @ explained) / explained.sum()))
    assert_allclose(ours.hotelling_t2(X), (T**2 / T.var(axis=0, ddof=1)).sum(axis=1))
    assert_allclose(ours.q_residuals(X), ((X - oracle.inverse_transform(T)) ** 2).sum(axis=1))


def test_labels_become_indicator_columns():
    X, y = spectra(40, 60)
    names, expected = np.array(["a", "b", "c"]), sf.PLS(4).fit(X, np.eye(3)[y])
    assert_allclose(sf.PLS(4).fit_transform(X, y), expected.transform(X))
    assert_array_equal(sf.PLS(4).fit(X, names[y]).predict(X), names[expected.predict(X).argmax(1)])
    with pytest.raises(ValueError, match="40 different integers in 40 rows"):
        sf.PLS().fit(X, np.arange(40))
    assert sf.PLS(targets="numbers").fit(X, np.arange(40)).coef_.shape == (1, 60)


@pytest.mark.parametrize("level", [0, 1e6])
def test_components_are_capped_at_the_rank(level):
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(30, 3))
    X, y = level + factors @ rng.normal(size=(3, 200)), rng.normal(size=30)
    model = sf.PLS(10).fit(X, y)
    assert model.n_components_ == 3
    design = np.c_[factors, np.ones(30)]
    assert_allclose(model.predict(X), design @ np.linalg.lstsq(design, y)[0], atol=1e-8)
    search = sf.SwarmSearchCV(sf.PLSRegressor(), {"n_components": [3, 10]}, method="grid")
    assert_native_matches_plain_fits(search, X, y)


def test_nothing_to_explain_predicts_the_mean():
    X, y = blobs(9, 4)
    assert_allclose(sf.PLSRegressor().fit(np.full((9, 4), 0.1), y).predict(X), 1)
    assert_allclose(sf.PLSRegressor().fit(X, np.full(9, 0.7)).predict(X), 0.7)


@pytest.mark.parametrize("width", [20, 900])
@pytest.mark.parametrize("model", [sf.PLSRegressor(), sf.PLSClassifier()], ids=repr)
def test_one_fit_serves_every_count_in_a_search(model, width):
    X, y = spectra(50, width)
    y[3] = 9
    search = sf.SwarmSearchCV(model, {"n_components": sf.Integer(1, 22, 3)}, cv=KFold(5))
    assert_native_matches_plain_fits(search.set_params(method="grid"), X, y, atol=1e-6)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_every_tile_of_a_projection_is_computed_and_checked(dtype, order):
    X, y = blobs(1100, 67)
    X[:, 3] = 5
    for count, rows in zip(range(1, 15), [8, 9, 15, 23, 24, 31, 1100] * 2, strict=True):
        model, new = sf.PLS(count).fit(X[:50], y[:50]), np.array(X[:rows], dtype, order=order)
        expected = (new - X[:50].mean(axis=0)) @ model.x_rotations_
        assert_allclose(model.transform(new), expected, atol=1e-12)
        rest = new - X[:50].mean(axis=0) - expected @ model.x_loadings_.T
        assert_allclose(model.q_residuals(new), (rest**2).sum(axis=1))
        # No component gives the constant column any weight.
        for bad in [np.nan, -np.inf] + [-1e151] * (dtype is np.float64):
            new[-1, 3] = bad
            with pytest.raises(ValueError, match=f"at row {rows - 1}, column 3"):
                model.transform(new)


@pytest.mark.parametrize("columns", [1, 3])
def test_values_whose_squares_have_no_reciprocal_are_refused(columns):
    X = np.random.default_rng(0).random((9, columns)) * 1e-158
    with pytest.raises(ValueError, match="X is too small"):
        sf.PLSRegressor(1).fit(X, np.arange(9.0))
