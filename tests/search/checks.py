import numpy as np
from numpy.testing import assert_allclose
from sklearn.base import clone
from sklearn.model_selection import cross_val_score


def split_scores(search):
    return np.transpose(
        [search.cv_results_[f"split{k}_test_score"] for k in range(search.n_splits_)]
    )


def assert_native_matches_plain_fits(search, X, y, groups=None, atol=1e-7):
    search.fit(X, y, groups=groups)
    assert search.native_
    for parameters, scores in zip(search.cv_results_["params"], split_scores(search), strict=True):
        model = clone(search.estimator).set_params(**clone(parameters, safe=False))
        plain = cross_val_score(model, X, y, groups=groups, cv=search.cv, scoring=search.scoring)
        assert_allclose(scores, plain, atol=atol, err_msg=str(parameters))
