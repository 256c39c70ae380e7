import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler, minmax_scale, normalize

import swarmfit as sf
from tests.simulated import blobs


def test_standardize_is_standard_scaler():
    X = blobs(50, 5)[0] * [1, 1e-9, 1e9, 0, 1] + [0, 0, 0, 0.1, 1e8]
    ours, oracle = sf.Standardize().fit(X[:30]), StandardScaler().fit(X[:30])
    assert_allclose(ours.transform(X), oracle.transform(X), atol=1e-6)
    assert_allclose(np.r_[ours.mean_, ours.scale_], np.r_[oracle.mean_, oracle.scale_])


@pytest.mark.kernel
@pytest.mark.parametrize("width", [2, 13, 601])
def test_normalize_matches_scikit_learn(width):
    X = np.random.default_rng(0).normal(size=(20, width))
    for kind in ("l2", "max"):
        assert_allclose(sf.Normalize(kind).transform(X), normalize(X, kind))
    assert_allclose(sf.Normalize("minmax").transform(X), minmax_scale(X, axis=1), atol=1e-12)


@pytest.mark.parametrize(("kind", "level"), [("l2", 0), ("max", 0), ("minmax", 0.7)])
def test_a_spectrum_with_no_size_becomes_zeros(kind, level):
    assert not sf.Normalize(kind).transform([[level, level, level * (1 + 1e-15)]]).any()


@pytest.mark.kernel
def test_absorbance_is_exact_to_rounding_near_1_and_at_both_ends_of_its_range():
    near = np.geomspace(1e-15, 0.5, 500)
    # The squares of the last ones add up to more than the limit of any one.
    R = np.r_[1 - near, 1, 1 + near, np.geomspace(5e-324, 1e149, 500), np.full(99, 9e149)]
    assert_allclose(sf.Absorbance().transform([R])[0], -np.log10(R), rtol=1e-15)


@pytest.mark.kernel
def test_absorbance():
    R = np.geomspace(1e-300, 50, 900 * 37).reshape(900, 37)
    assert_allclose(sf.Absorbance().transform(R), np.log10(1 / R), atol=1e-14, rtol=1e-14)
    R[801, 4] = 0
    with pytest.raises(ValueError, match=r"positive.* 0 at row 801, column 4"):
        sf.Absorbance().transform(R)
    assert_allclose(sf.Absorbance(floor=1e-3).transform(R)[801, 4], 3)
