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
