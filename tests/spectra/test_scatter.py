import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import zscore

import swarmfit as sf
from tests.simulated import spectra

pytestmark = pytest.mark.kernel


@given(width=st.integers(2, 150), ddof=st.integers(0, 1), level=st.sampled_from([0, 1e8]))
def test_snv_is_a_z_score_along_rows(width, ddof, level):
    X = (spectra(7, width)[0] * 64).round() + np.arange(width)
    assert_allclose(sf.SNV(ddof).transform(X + level), zscore(X, axis=1, ddof=ddof), atol=1e-6)


@pytest.mark.parametrize("level", [0, 0.1, 0.7, -3e9])
@pytest.mark.parametrize("width", [3, 601, 100_001])
def test_a_flat_spectrum_becomes_zeros(level, width):
    assert_array_equal(sf.SNV().transform(np.full((1, width), level)), 0)


def test_a_faint_spectrum_is_not_flat():
    X = spectra(3, 50)[0]
    assert_allclose(sf.SNV().transform(X * 1e-20), sf.SNV().transform(X), atol=1e-12)


@given(width=st.integers(5, 150))
def test_msc_undoes_a_regression_on_the_training_mean(width):
    X = spectra(12, width)[0]
    slope, offset = np.polyfit(X[:7].mean(axis=0), X[7:].T, 1)[..., None]
    assert_allclose(sf.MSC().fit(X[:7]).transform(X[7:]), (X[7:] - offset) / slope, atol=1e-9)


def test_msc_matches_chemotools():
    peer = pytest.importorskip("chemotools.scatter").MultiplicativeScatterCorrection()
    X = spectra(20, 301)[0]
    assert_allclose(sf.MSC().fit_transform(X), peer.fit_transform(X), atol=1e-10)


@pytest.mark.parametrize("level", [0, 0.1, 0.7, -3e9])
@pytest.mark.parametrize("width", [3, 601])
def test_msc_with_a_flat_spectrum_or_reference(level, width):
    X, flat = spectra(9, width)[0], np.full((2, width), level)
    assert_allclose(sf.MSC().fit(X).transform(flat), X.mean())
    assert_allclose(
        sf.MSC().fit(flat).transform(X), X - X.mean(axis=1)[:, None] + level, atol=1e-12
    )
