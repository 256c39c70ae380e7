import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import eigh
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import swarmfit as sf
from tests.reference.spectra import foley_sammon
from tests.simulated import blobs

pytestmark = pytest.mark.kernel


@given(width=st.integers(1, 30), classes=st.integers(2, 6), count=st.integers(1, 6))
def test_each_vector_is_the_best_that_is_orthogonal_to_the_earlier(width, classes, count):
    X, y = blobs(90, width, classes, seed=width)
    X = X @ np.random.default_rng(0).normal(size=(width, width))
    ours = sf.OLDA(count, ridge=1e-15).fit(X, y).components_
    expected = foley_sammon(X, y, min(count, width))
    assert_allclose(np.abs(ours @ expected), np.eye(len(ours)), atol=1e-5)


@pytest.mark.parametrize(
    "X",
    [blobs(12, 300)[0], np.ones((12, 6)), np.eye(6)[np.arange(12) % 2], np.tile(np.eye(6), (2, 1))],
    ids=["wide", "constant", "no scatter within", "isotropic"],
)
def test_degenerate_scatter_still_gives_orthonormal_vectors(X):
    vectors = sf.OLDA(5).fit(X, np.arange(12) % 2).components_
    assert_allclose(vectors @ vectors.T, np.eye(5), atol=1e-10)


def test_signs_do_not_depend_on_row_order():
    X, y = blobs(60, 8, classes=2)
    assert_allclose(sf.OLDA(4).fit(X[::-1], y[::-1]).components_, sf.OLDA(4).fit(X, y).components_)


def test_lda_is_scikit_learn_s():
    X, y = blobs(80, 9, classes=4)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit_transform(X, y)
    assert_allclose(
        np.abs(sf.LDA().fit_transform(X, y)), np.abs(expected - expected.mean(0)), atol=1e-7
    )


def scatters(X, y, ridge):
    fitted = np.array([X[y == c].mean(axis=0) for c in range(y.max() + 1)])[y]
    between, within = fitted - X.mean(axis=0), X - fitted
    padding = ridge * len(X) * X.var(axis=0).mean() * np.eye(X.shape[1])
    return between.T @ between, within.T @ within + padding


@pytest.mark.parametrize(
    ("rows", "width", "classes"), [(900, 37, 50), (900, 70, 30), (700, 270, 4), (53, 301, 6)]
)
def test_lda_solves_the_generalised_eigenproblem(rows, width, classes):
    X, y = blobs(rows, width, classes)
    ours = sf.LDA(ridge=0.01).fit(X + 1000, y).components_
    expected = eigh(*scatters(X, y, 0.01))[1].T[::-1][: len(ours)] * np.sqrt(rows)
    assert len(ours) == min(width, classes - 1)
    assert_allclose(ours * np.sign((ours * expected).sum(axis=1))[:, None], expected, atol=1e-8)
    assert_allclose(sf.LDA(ridge=0.01).fit(X[::-1], y[::-1]).components_, ours, atol=1e-8)


def test_lda_resolves_weak_directions_beside_strong_ones():
    rng, y = np.random.default_rng(0), np.arange(400) % 8
    X = rng.normal(size=(400, 6)) + (rng.normal(size=(8, 6)) * [1e7, 1e5, 1e3, 1, 1, 1])[y]
    X = X @ np.linalg.qr(rng.normal(size=(6, 6)))[0]
    between, within = scatters(sf.LDA(ridge=1e-30).fit_transform(X, y), y, 0)
    sizes = np.sqrt(np.diag(between))
    assert_allclose(within / 400, np.eye(6), atol=1e-6)
    assert_allclose(between / np.outer(sizes, sizes), np.eye(6), atol=1e-6)
    assert (np.diff(sizes) < 0).all()


def test_lda_gives_more_variates_than_the_classes_separate():
    X, y = blobs(60, 9, classes=2)
    assert_allclose(scatters(sf.LDA(7).fit_transform(X, y), y, 0)[1] / 60, np.eye(7), atol=1e-8)
