"""Searches in which one decomposition of each kernel serves every C."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.model_selection import KFold, LeaveOneOut, ShuffleSplit, cross_val_score
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.search import ParameterSpace
from swarmfit.search._every_c import shared_kernels
from tests.simulated import spectra

from .checks import assert_native_matches_plain_fits, split_scores

X, LABELS = spectra(75, 30, noise=0.1)
NUMBERS = X[:, :2] ** 2 + 5
CS = np.logspace(-1, 5, 12).tolist()
MSE = "neg_mean_squared_error"


def kernels_shared(model, space, cv=5, proposals=None, prefix=""):
    splits = list((KFold(cv) if isinstance(cv, int) else cv).split(X))
    step = model[-1] if prefix else model
    return shared_kernels(ParameterSpace(model, space), splits, proposals, step, prefix)


@pytest.mark.kernel
@pytest.mark.parametrize(
    ("model", "others"),
    [
        (sf.KELMRegressor(), {"gamma": [0.1, "median"]}),
        (sf.KELMRegressor(gamma=0.1), {"kernel": ["linear", "poly"]}),
        (sf.KELMRegressor(gamma=0.1), {"landmarks": [20, None]}),
        (sf.KELMClassifier(), {"class_weight": [None, {0: 9}]}),
    ],
)
def test_scores_equal_plain_fits(model, others):
    space, classifies = {"C": CS, **others}, isinstance(model, sf.KELMClassifier)
    cv = ShuffleSplit(2, test_size=20, random_state=0)
    assert kernels_shared(model, space, cv) == 2
    search = sf.SwarmSearchCV(model, space, method="grid", cv=cv)
    search.set_params(scoring=None if classifies else MSE)
    assert_native_matches_plain_fits(search, X, LABELS if classifies else NUMBERS)


def test_each_table_before_the_model_has_kernels_of_its_own():
    model = make_pipeline(sf.PLS(), sf.KELMRegressor())
    space = {"pls__n_components": sf.Integer(2, 3), "kelmregressor__C": CS}
    assert kernels_shared(model, space, 2, prefix="kelmregressor__") == 2
    search = sf.SwarmSearchCV(model, space, method="grid", cv=KFold(2), scoring=MSE)
    assert_native_matches_plain_fits(search, X, NUMBERS)


def test_weights_count_as_in_a_plain_fit():
    weights, model = np.arange(75) % 4 * 1.5, sf.KELMRegressor()
    search = sf.SwarmSearchCV(model, {"C": CS}, method="grid", cv=KFold(3), scoring=MSE)
    scores = split_scores(search.fit(X, NUMBERS, sample_weight=weights))
    for parameters, own in zip(search.cv_results_["params"], scores, strict=True):
        alone = clone(search).set_params(space={"C": [parameters["C"]]})
        assert_allclose(own, split_scores(alone.fit(X, NUMBERS, sample_weight=weights))[0])


def test_a_nearly_singular_kernel_loses_no_more_than_its_rounding():
    model, cs = sf.KELMRegressor(gamma="median", gamma_factor=1e-5), np.logspace(6, 11, 12).tolist()
    search = sf.SwarmSearchCV(model, {"C": cs}, method="grid", cv=KFold(3), scoring=MSE)
    results = search.fit(X, NUMBERS).cv_results_
    plain = [
        cross_val_score(model.set_params(**each), X, NUMBERS, cv=3, scoring=MSE).mean()
        for each in results["params"]
    ]
    assert_allclose(results["mean_test_score"], plain, rtol=1e-3)


def test_the_bits_ignore_the_thread_count():
    space = {"C": sf.Real(1, 1e9, log=True), "gamma": [0.01, 0.1, 1]}
    search = sf.SwarmSearchCV(sf.KELMRegressor(), space, max_evals=90, random_state=0)
    one, three = (split_scores(search.set_params(n_jobs=n).fit(X, NUMBERS)) for n in (1, 3))
    assert_array_equal(one, three)


def test_only_searches_with_many_cs_a_kernel_decompose():
    model, c = sf.KELMClassifier(), sf.Real(1, 1e9, log=True)
    assert kernels_shared(model, {"C": c}, proposals=300) == 1
    assert kernels_shared(model, {"C": c, "degree": sf.Integer(1, 9, step=2)}, proposals=300) == 5
    assert not kernels_shared(model, {"C": c, "gamma": sf.Real(1, 2)}, proposals=300)
    assert not kernels_shared(model, {"C": c}, proposals=5)
    assert not kernels_shared(model, {"C": CS[:4]})
    assert kernels_shared(model, {"C": CS}) == 1
    assert not kernels_shared(sf.KELMClassifier(gamma=1), {"C": CS})
    assert not kernels_shared(sf.KELMClassifier(gamma=1), {"C": CS * 9}, LeaveOneOut())
    assert not kernels_shared(sf.SVMClassifier(), {"C": c}, proposals=300)
