import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import FitFailedWarning
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import (
    GridSearchCV,
    GroupKFold,
    KFold,
    LeaveOneOut,
    RepeatedStratifiedKFold,
    ShuffleSplit,
    TimeSeriesSplit,
    cross_val_score,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

import swarmfit as sf
from swarmfit._core.search import metric_names
from tests.search.checks import assert_native_matches_plain_fits, split_scores
from tests.simulated import blobs

KELM_SPACE = {"C": sf.Real(0.1, 1e4, log=True), "gamma": sf.Real(1e-3, 1e3, log=True)}
X, y = blobs(61, 6, separation=0.7)
Y = np.c_[X[:, 0] ** 2 + y, np.sin(X[:, 1])]


@pytest.mark.kernel
@given(rows=st.integers(12, 450), folds=st.integers(2, 11), targets=st.integers(1, 26))
def test_shared_factorisation_is_kernel_ridge(rows, folds, targets):
    rng = np.random.default_rng(rows)
    X, Y = rng.normal(size=(rows, 5)), rng.normal(size=(rows, targets))
    common = {"cv": KFold(folds, shuffle=True, random_state=0), "scoring": "neg_mean_squared_error"}
    search = sf.SwarmSearchCV(sf.KELMRegressor(gamma=0.2), {"C": [20]}, method="grid", **common)
    oracle = cross_val_score(KernelRidge(alpha=0.05, kernel="rbf", gamma=0.2), X, Y, **common)
    assert_allclose(split_scores(search.fit(X, Y))[0], oracle, rtol=1e-9)


@pytest.mark.kernel
@pytest.mark.parametrize(
    "cv",
    [
        2,
        5,
        LeaveOneOut(),
        GroupKFold(4),
        ShuffleSplit(3, random_state=0),
        TimeSeriesSplit(3),
        RepeatedStratifiedKFold(n_splits=2, n_repeats=2, random_state=0),
        [(np.r_[0:30, 0:5], np.r_[30:61]), (np.arange(61) > 9, np.arange(61) <= 9)],
    ],
    ids=lambda cv: type(cv).__name__,
)
def test_any_splitter(cv):
    groups = np.arange(61) // 5 if isinstance(cv, GroupKFold) else None
    search = sf.SwarmSearchCV(sf.KELMClassifier(), KELM_SPACE, cv=cv, max_evals=5, random_state=0)
    assert_native_matches_plain_fits(search, X, y, groups)


@pytest.mark.parametrize("scoring", metric_names(True) + metric_names(False))
def test_native_scorers(scoring):
    classifies = scoring in metric_names(True)
    model = sf.KELMClassifier(gamma=0.2) if classifies else sf.KELMRegressor(gamma=0.2)
    search = sf.SwarmSearchCV(model, {"C": [1, 100]}, method="grid", scoring=scoring, cv=KFold(3))
    assert_native_matches_plain_fits(search, X, y if classifies else Y)


@pytest.mark.parametrize(
    ("model", "target", "extra"),
    [
        (sf.KELMClassifier(), y, {"m__class_weight": [None, "balanced", {0: 9.0}]}),
        (sf.KELMRegressor(), Y, {"m__center_targets": [False, True, "auto"]}),
    ],
)
def test_steps_and_settings_that_learn_per_fold(model, target, extra):
    space = {
        "pre": [
            "passthrough",
            sf.SNV(),
            sf.Standardize(),
            make_pipeline(sf.Standardize(), sf.SNV()),
        ],
        "pre__ddof": sf.Integer(0, 1),
        "m__gamma": [0.1, "scale", "median"],
        "m__kernel": ["rbf", "linear", "poly"],
        "m__C": sf.Real(0.1, 100, log=True),
        **extra,
    }
    pipeline = Pipeline([("pre", "passthrough"), ("m", model)])
    search = sf.SwarmSearchCV(pipeline, space, method="random", max_evals=40, cv=3, random_state=0)
    assert_native_matches_plain_fits(search, X, target)
    assert search.cv_results_["param_pre__ddof"].mask.any()
    clone(pipeline).set_params(**search.best_params_)


def test_a_fold_that_lacks_a_class():
    labels = np.where(np.arange(61) == 7, -1, y)
    search = sf.SwarmSearchCV(sf.KELMClassifier(), KELM_SPACE, cv=KFold(4), max_evals=9)
    assert_native_matches_plain_fits(search.set_params(random_state=1), X, labels)


def test_a_narrow_kernel_does_not_leak_held_out_labels():
    labels = np.random.default_rng(0).integers(3, size=61)
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"gamma": [10, 50, 1e6]}, method="grid")
    assert_native_matches_plain_fits(search, X, labels)
    assert search.best_score_ < 0.55


@pytest.mark.parametrize("model", [sf.KELMClassifier(), SVC()], ids=repr)
def test_grid_search_conventions(model):
    frame, names = pd.DataFrame(X).add_prefix("x"), pd.Series(np.array(list("abc"))[y])
    grid = {"C": [0.001, 0.1, 10]}
    ours = sf.SwarmSearchCV(model, grid, method="grid").fit(frame, names)
    theirs = GridSearchCV(model, grid).fit(frame, names)
    for key in set(theirs.cv_results_) - {"params"}:
        if not key.endswith("_time"):
            assert_allclose(ours.cv_results_[key], theirs.cv_results_[key])
    assert (ours.best_params_, ours.best_index_) == (theirs.best_params_, theirs.best_index_)
    assert ours.best_score_ == pytest.approx(theirs.best_score_)
    assert ours.score(frame, names) == theirs.score(frame, names)
    assert_array_equal(ours.feature_names_in_, frame.columns)
    assert_array_equal(pickle.loads(pickle.dumps(ours)).predict(frame), theirs.predict(frame))


class CountingKELM(sf.KELMClassifier):
    fits = 0

    def fit(self, X, y):
        CountingKELM.fits += 1
        return super().fit(X, y)


def test_a_repeated_point_is_not_refitted():
    CountingKELM.fits = 0
    space = {"C": [1, 10, 100], "degree": sf.Integer(1, 4)}
    search = sf.SwarmSearchCV(CountingKELM(), space, max_evals=500, cv=3, refit=False).fit(X, y)
    assert not search.native_
    assert search.n_evals_ == 500
    assert CountingKELM.fits == 3 * len(search.cv_results_["params"]) <= 3 * 12
    assert not hasattr(search, "predict")


def test_both_routes_and_any_thread_count_take_the_same_path(method):
    def run(model, n_jobs):
        search = sf.SwarmSearchCV(model, KELM_SPACE, method=method, max_evals=40, cv=3)
        return search.set_params(random_state=3, n_jobs=n_jobs).fit(X, y)

    first, *others = *(run(sf.KELMClassifier(), n) for n in (1, 2, 7)), run(CountingKELM(), 1)
    for other in others:
        assert other.cv_results_["params"] == first.cv_results_["params"]
        assert_array_equal(split_scores(other), split_scores(first))
    assert first.history_[-1] == pytest.approx(first.best_score_)


def test_foreign_steps_scorers_and_fit_parameters_take_the_generic_route():
    foreign = make_pipeline(StandardScaler(), sf.KELMClassifier())
    assert not sf.SwarmSearchCV(foreign, {"kelmclassifier__C": [1]}).fit(X, y).native_
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1]}, scoring="neg_log_loss").fit(X, y)
    expected = cross_val_score(sf.KELMClassifier(C=1), X, y, scoring="neg_log_loss")
    assert_allclose(split_scores(search)[0], expected)
    weighted = sf.SwarmSearchCV(LogisticRegression(), {"alpha": [1]})
    assert (weighted.fit(X, y, sample_weight=1e-9 + (y == 0)).predict(X) == 0).all()


def test_ties_go_to_the_smaller_loss():
    X, y = blobs(40, 4, separation=9)
    search = sf.SwarmSearchCV(sf.KELMClassifier(gamma=0.01), {"C": [0.1, 100]}, method="grid")
    assert search.fit(X, y).best_params_ == {"C": 0.1}
    assert search.set_params(loss_weight=1e-9).fit(X, y).best_params_ == {"C": 100}
    assert search.best_score_ == 1


def test_one_parameter_capped_by_another():
    space = {"degree": sf.Integer(1, 4), "C": sf.Integer(1, 3)}
    search = sf.SwarmSearchCV(sf.KELMClassifier(), space, method="grid", caps={"degree": "C"})
    tried = sorted((p["C"], p["degree"]) for p in search.fit(X, y).cv_results_["params"])
    assert tried == [(1, 1), (2, 1), (2, 2), (3, 1), (3, 2), (3, 3)]


def test_a_capped_value_stays_on_its_own_grid():
    space = {"degree": sf.Integer(1, 5, step=2), "C": sf.Integer(2, 4)}
    search = sf.SwarmSearchCV(sf.KELMClassifier(), space, method="grid", caps={"degree": "C"})
    assert set(search.fit(X, y).cv_results_["param_degree"]) == {1, 3}


def test_a_number_of_folds_keeps_groups_whole():
    groups = np.tile(np.arange(61), 3)
    labels = np.random.default_rng(0).integers(2, size=61)[groups]
    search = sf.SwarmSearchCV(sf.KELMClassifier(), {"gamma": [3]}, method="grid")
    assert search.fit(X[groups], labels, groups).best_score_ < 0.7
    with pytest.raises(ValueError, match=r"groups contains NaN .* at row 4"):
        search.fit(X[groups], labels, np.where(groups == 4, None, groups))


def test_a_failed_factorisation_scores_worst():
    search = sf.SwarmSearchCV(sf.KELMClassifier(gamma=0.1), {"C": [1e30, 1]}, method="grid")
    search.fit(np.tile(X, (3, 1)), np.tile(y, 3))
    assert np.isnan(search.cv_results_["mean_test_score"][0])
    assert search.cv_results_["rank_test_score"].tolist() == [2, 1]


@pytest.mark.parametrize("model", [sf.KELMClassifier(), CountingKELM()], ids=repr)
def test_failing_candidates(model):
    search = sf.SwarmSearchCV(model, {"C": [-1, 1]}, method="grid")
    with pytest.warns(FitFailedWarning, match="1 of 2 .* C must be a positive"):
        assert search.fit(X, y).best_params_ == {"C": 1}
    with pytest.raises(ValueError, match="C must be a positive"):
        search.set_params(error_score="raise").fit(X, y)
    with pytest.raises(ValueError, match=r"all 1 candidates failed.* got -1"):
        sf.SwarmSearchCV(model, {"C": [-1]}).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"space": {"gama": [1]}}, "'gama'.*did you mean 'gamma'"),
        ({"space": {"C": (1, 10)}}, "a range or two values"),
        ({"space": {"C": 3}}, r"space\['C'\] must be .* got 3"),
        ({"space": {}}, "space must be a dict"),
        ({"scoring": ["accuracy"]}, "refit must be one of"),
        ({"scoring": [len]}, "a list of names"),
        ({"scoring": 3}, "scoring must be a name"),
        ({"scoring": "acuracy"}, "acuracy"),
        ({"caps": {"C": "degree"}}, "caps names 'degree'"),
        ({"cv": [([0, 1, 2], [99])]}, "row 99, but X has 61"),
        ({"cv": [([0, 1, 2], [])]}, "no test rows"),
    ],
)
def test_bad_arguments_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.SwarmSearchCV(sf.KELMClassifier(), KELM_SPACE).set_params(**settings).fit(X, y)
