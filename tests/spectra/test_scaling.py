import numpy as np
from numpy.testing import assert_allclose
from sklearn.preprocessing import StandardScaler

import swarmfit as sf
from tests.simulated import blobs


def test_standardize_is_standard_scaler():
    X = blobs(50, 5)[0] * [1, 1e-9, 1e9, 0, 1] + [0, 0, 0, 0.1, 1e8]
    ours, oracle = sf.Standardize().fit(X[:30]), StandardScaler().fit(X[:30])
    assert_allclose(ours.transform(X), oracle.transform(X), atol=1e-6)
    assert_allclose(np.r_[ours.mean_, ours.scale_], np.r_[oracle.mean_, oracle.scale_])
