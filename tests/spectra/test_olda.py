import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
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
