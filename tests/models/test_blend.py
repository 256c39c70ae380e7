import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

import swarmfit as sf
from tests.simulated import blobs


def test_classes_blend_kelm_outputs_with_probabilities():
    X, y = blobs(50, 4)
    kelm, logistic = sf.KELMClassifier().fit(X, y), LogisticRegression().fit(X, y)
    blend = sf.BlendClassifier([("k", kelm), ("l", logistic)], [3, 1], 0.5).fit(X, y)
    mean = 0.75 * (1 + kelm.decision_function(X)) / 2 + 0.25 * logistic.predict_proba(X)
    assert_allclose(blend.predict_proba(X), softmax(mean / 0.5, axis=1))


def test_each_target_has_its_own_weights():
    X, _ = blobs(50, 4)
    Y = np.sin(X[:, :2])
    members = [("p", sf.PLSRegressor().fit(X, Y)), ("k", sf.KELMRegressor().fit(X, Y))]
    expected = np.c_[members[0][1].predict(X)[:, 0], members[1][1].predict(X)[:, 1]]
    assert_allclose(sf.BlendRegressor(members, np.eye(2)).fit(X, Y).predict(X), expected)
    with pytest.raises(ValueError, match="each of the 2 members"):
        sf.BlendRegressor(members, [1]).fit(X, Y)
