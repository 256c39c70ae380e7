"""What every estimator owes its users."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

import swarmfit as sf
from tests.simulated import spectra
from tests.steps import native_steps

STEPS = [*native_steps(recordings=False), sf.SVMClassifier(probability=True)]
TUNED_CLASSES = sf.recipe("ngo-kelm", preprocess="standardize", max_evals=20, targets="classes")
SEARCHES = [
    sf.SwarmSelector(sf.KELMClassifier(), cv=2, max_evals=10),
    sf.SwarmSelector(sf.PLSRegressor(), max_evals=10),
    sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1, 10]}, cv=2, method="grid"),
    sf.SwarmSearchCV(sf.KELMRegressor(), {"C": [1, 10]}, cv=2, method="grid"),
    TUNED_CLASSES,
    sf.recipe("ngo-kelm", preprocess="standardize", max_evals=20, targets="numbers"),
]
each_step = pytest.mark.parametrize("step", STEPS, ids=repr)


def output(step, X):
    methods = ("transform", "predict_proba", "predict")
    return getattr(step, next(name for name in methods if hasattr(step, name)))(X)


def unlike_repeats(estimator):
    """Where a weight of 2 is not a second copy. test_weights.py compares the rest of these fits."""
    reason = {
        sf.SVMClassifier: 'as in SVC, gamma="scale" is not weighted and the solver stops at tol',
        sf.KELMClassifier: "the temperature is fitted with whole rows left out",
        sf.GRNNRegressor: "the spread is tuned with whole rows left out",
    }.get(type(estimator))
    return {"check_sample_weight_equivalence_on_dense_data": reason} if reason else {}


def expected_failures(estimator):
    if estimator is TUNED_CLASSES:
        reason = "it may choose a C above 1e9, where the order of a sum shows beyond 1e-7"
        return {"check_methods_subset_invariance": reason}
    return unlike_repeats(estimator)


@parametrize_with_checks(STEPS + SEARCHES, expected_failed_checks=expected_failures)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_a_tuned_kelm_answers_a_row_alone_as_it_does_among_others():
    X = 3 * np.random.default_rng(0).uniform(size=(60, 3))
    model = clone(TUNED_CLASSES).fit(X, X[:, 0].astype(int))
    alone = np.vstack([model.decision_function(row[None]) for row in X])
    np.testing.assert_allclose(alone, model.decision_function(X), atol=1e-4)
    np.testing.assert_array_equal(alone.argmax(axis=1), model.predict(X))


def read_only(X):
    X = X.copy()
    X.flags.writeable = False
    return X


LAYOUTS = {
    "float32": lambda X: X.astype(np.float32),
    "integers": lambda X: X.astype(np.int16),
    "big-endian": lambda X: X.astype(">f8"),
    "fortran": np.asfortranarray,
    "strided": lambda X: np.repeat(X, 2, axis=1)[:, ::2],
    "reversed": lambda X: X[::-1].copy()[::-1],
    "read-only": read_only,
    "frame": lambda X: pd.DataFrame(X).add_prefix("nm"),
    "lists": np.ndarray.tolist,
}


@each_step
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_gives_what_a_contiguous_copy_gives(step, layout):
    X, y = spectra(30, 21)
    X = (50 * X + 100).round()
    given = LAYOUTS[layout](X)
    result = output(clone(step).fit(given, y), given)
    rounding = 1e-4 if layout == "float32" and hasattr(step, "spread") else 0
    # A projection sums a table that is stored by columns in another order.
    if layout in ("fortran", "frame") and hasattr(step, "n_components"):
        rounding = 1e-11
    assert_allclose(result, output(clone(step).fit(X, y), X), rtol=0, atol=rounding)
    assert_array_equal(np.asarray(given), X)


@each_step
@pytest.mark.kernel
def test_a_row_alone_or_in_a_batch(step):
    X, y = spectra(300, 37)
    step = clone(step).fit(X + 1, y)
    alone = np.concatenate([output(step, row[None] + 1) for row in X[::29]])
    assert_allclose(alone, output(step, X + 1)[::29], atol=1e-10)


@each_step
def test_any_thread_count_gives_the_same_bits(step):
    X, y = spectra(700, 90)
    one, *others = (
        output(clone(step).set_params(n_jobs=n).fit(X + 1, y), X + 1) for n in (1, 2, 7)
    )
    for other in others:
        assert_array_equal(other, one)


@each_step
@pytest.mark.parametrize(("bad", "word"), [(np.nan, "NaN"), (-np.inf, "inf"), (1e200, "limit")])
def test_a_bad_value_is_located(step, bad, word):
    X, y = spectra(900, 30)
    X += 1
    fitted = clone(step).fit(X[:40], y[:40])
    X[801, 4] = bad
    with pytest.raises(ValueError, match=f"{word}.* row 801, column 4"):
        clone(step).fit(X, y)
    with pytest.raises(ValueError, match=f"{word}.* row 801, column 4"):
        output(fitted, X)


@each_step
def test_other_columns_are_refused(step):
    X, y = spectra(30, 20)
    frame = pd.DataFrame(X + 1).add_prefix("nm")
    with pytest.raises(ValueError, match="19 features"):
        output(clone(step).fit(X + 1, y), X[:, 1:])
    with pytest.raises(ValueError, match="same order"):
        output(clone(step).fit(frame, y), frame.iloc[:, ::-1])


# Arrays that only describe a fit, and axes that have an entry for each column of the output.
DESCRIPTIVE = {"rmsecv", "runs_survived", "steps", "support_rows", "C", "spread"}
DESCRIPTIVE |= {"leave_one_out_error", "loadings", "weights", "y_loadings", "score_squares"}
DESCRIPTIVE |= {"n_samples"}
UNUSED = {(sf.PLS, name, axis) for name in ("coef", "y_mean") for axis in (0, 1)}
UNUSED |= {(sf.PLSClassifier, "rotations", 0), (sf.PLSRegressor, "rotations", 0)}
OUTPUT_AXES = {("selected", 1), ("components", 0), ("rotations", 0)}


@each_step
def test_damaged_state_is_an_error(step):
    X, y = spectra(30, 20)
    fitted = clone(step).fit(X + 1, y)
    whole = output(fitted, X + 1)
    for name, array in dict(fitted.state_).items():
        fitted.state_[name] = array.ravel()
        with pytest.raises(ValueError, match=f"{name} must have 2 dimensions"):
            output(fitted, X + 1)
        for axis in (0, 1):
            fitted.state_[name] = np.delete(array, -1, axis)
            if name in DESCRIPTIVE or (type(step), name, axis) in UNUSED:
                assert_array_equal(output(fitted, X + 1), whole)
            elif (name, axis) in OUTPUT_AXES:
                assert_allclose(output(fitted, X + 1), whole[:, :-1], atol=1e-12)
            else:
                with pytest.raises(ValueError, match=r"fitted array|but X has"):
                    output(fitted, X + 1)
        fitted.state_[name] = array


def test_wavelength_headings_are_compared_too():
    X, y = spectra(30, 20)
    frame = pd.DataFrame(X, columns=np.linspace(900, 1700, 20))
    model = sf.PLSClassifier().fit(frame, y)
    assert_array_equal(model.predict(frame.rename(columns=round)), model.predict(X))
    with pytest.raises(ValueError, match="column 0 of X is headed 1700, but it was 900"):
        model.predict(frame.iloc[:, ::-1])


def test_targets_held_as_objects():
    X, y = spectra(30, 20)
    assert sf.KELMClassifier().fit(X, y.astype(object)).classes_.tolist() == [0, 1, 2]
    assert sf.PLS().fit(X, X[:, 0].astype(object)).coef_.shape == (1, 20)
    with pytest.raises(ValueError, match="missing value at row 1"):
        sf.KELMClassifier().fit(X[:3], pd.array(["a", pd.NA, "b"]))


def test_a_failed_fit_leaves_no_stale_model():
    X, y = spectra(30, 20)
    model = sf.KELMClassifier().fit(X, y)
    with pytest.raises(ValueError, match="inconsistent"):
        model.fit(X, y[1:])
    with pytest.raises(NotFittedError):
        model.predict(X)
