import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.integrate import trapezoid
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import StandardScaler

import swarmfit as sf
from tests.steps import native_steps

LENGTHS = st.lists(st.integers(3, 40), min_size=1, max_size=5)
STEPS = [*native_steps(recordings=True), sf.ScaleSensors("standard"), sf.Flatten(4)]
STEPS += [sf.TimeWindow(1, 5)]
each_step = pytest.mark.parametrize("step", STEPS, ids=repr)


def logs(lengths):
    rng = np.random.default_rng(0)
    return [rng.uniform(1, 9, (length, 3)) for length in lengths]


def assert_same(result, expected):
    assert isinstance(result, np.ndarray) == (len(set(map(len, expected))) == 1)
    for ours, theirs in zip(result, expected, strict=True):
        assert_allclose(ours, theirs, atol=1e-12)


@pytest.mark.kernel
@given(LENGTHS, st.integers(1, 50))
def test_blocks_of_one_size(lengths, size):
    X = logs(lengths)
    expected = [[x[i : i + size].mean(axis=0) for i in range(0, len(x), size)] for x in X]
    assert_same(sf.BlockAverage(size).transform(X), expected)


@pytest.mark.kernel
@given(LENGTHS, st.integers(1, 50))
def test_a_number_of_steps(lengths, steps):
    def block(x, k):
        start = k * len(x) // steps
        return x[start : max(start + 1, (k + 1) * len(x) // steps)].mean(axis=0)

    X = logs(lengths)
    expected = np.array([[block(x, k) for k in range(steps)] for x in X])
    assert_same(sf.BlockAverage(steps=steps).transform(X), expected)
    assert_same(sf.Flatten(steps).fit_transform(X), expected.reshape(len(X), -1))


@given(LENGTHS, st.integers(1, 3))
def test_baselines_and_windows(lengths, n):
    X = logs(lengths)
    assert_same(sf.RemoveBaseline(steps=n).transform(X), [x - x[:n].mean(axis=0) for x in X])
    assert_same(sf.RemoveBaseline("ratio", n).transform(X), [x / x[:n].mean(axis=0) for x in X])
    logarithms = [np.log(x / x[:n].mean(axis=0)) for x in X]
    assert_same(sf.RemoveBaseline("log-ratio", n).transform(X), logarithms)
    assert_same(sf.TimeWindow(n - 1, 9).transform(X), [x[n - 1 : 9] for x in X])


def test_a_floor_lets_a_log_ratio_take_dropouts():
    found = sf.RemoveBaseline("log-ratio", floor=0.5).transform([[[2, 0], [-1, 4]]])
    assert_allclose(found, np.log([[[1, 1], [0.25, 8]]]))


def test_selected_sensors():
    X = logs([4, 9])
    assert_same(sf.SelectSensors([2, 0]).transform(X), [x[:, [2, 0]] for x in X])


def test_the_five_features():
    X = logs([60, 30])
    expected = [
        np.r_[x[:n].mean(0), x[-n:].mean(0), x[-1], trapezoid(x.T), np.diff(x.T).mean(axis=1)]
        for x, n in zip(X, (20, 10), strict=True)
    ]
    assert_same(sf.ResponseFeatures().transform(X), expected)
    assert sf.ResponseFeatures().transform([[[3]]]).tolist() == [[3, 3, 3, 0, 0]]


def test_standard_scaling_matches_scikit_learn():
    X = logs([9, 20, 5])
    oracle = StandardScaler().fit(np.vstack(X[:2]))
    assert_same(sf.ScaleSensors("standard").fit(X[:2]).transform(X), list(map(oracle.transform, X)))


@pytest.mark.parametrize("kind", ["robust", "standard"])
def test_a_sensor_constant_to_rounding_stays_silent(kind):
    X = sf.BlockAverage(7).transform([np.full((17, 1), 0.7), np.full((38, 1), 0.7)])
    assert not sf.ScaleSensors(kind).fit(X).transform(np.full((1, 4, 1), 99)).any()


@pytest.mark.parametrize("every", [3, 500])
def test_overflow_codes_leave_real_readings_apart(every):
    X = np.array(logs([100] * 10))
    clean = sf.ScaleSensors().fit(X)
    is_code = np.arange(1000).reshape(10, 100) % every == 0
    X[is_code, 0] = 2**32 - 1
    assert sf.ScaleSensors().fit_transform(X)[~is_code, 0].std() > 0.01
    assert sf.ScaleSensors("standard").fit_transform(X)[~is_code, 0].std() < 1e-7
    assert np.abs(clean.transform(X)).max() == 10


@each_step
def test_any_form_of_input_and_a_recording_alone(step):
    X = np.array(logs([8] * 4)).round()
    kept = X.copy()
    fitted = pickle.loads(pickle.dumps(clone(step).fit(X)))
    expected = fitted.transform(X)
    for form in (list(X), X.tolist(), X.astype(np.float32), X.astype(int), np.asfortranarray(X)):
        assert_allclose(clone(step).fit_transform(form), expected, atol=1e-12)
    assert_allclose(fitted.transform(X[2:3])[0], expected[2])
    assert_array_equal(X, kept)
    assert not np.shares_memory(X, expected)
    with pytest.raises(ValueError, match=r"2 sensors, but .* fitted on 3"):
        fitted.transform(X[..., :2])


def test_tensors():
    torch = pytest.importorskip("torch")
    X = logs([4, 7])
    tensors = [torch.tensor(x, requires_grad=True) for x in X]
    assert_same(sf.Flatten().fit_transform(tensors), sf.Flatten().fit_transform(X))


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (sf.BlockAverage(), "either size or steps"),
        (sf.BlockAverage(0), "size must be an integer of at least 1"),
        (sf.RemoveBaseline("ratio"), "sensor 2 of recording 1 has a baseline of 0"),
        (sf.RemoveBaseline("log-ratio"), "recording 1 has 0 at step 0, sensor 2"),
        (sf.RemoveBaseline("log"), "kind must be"),
        (sf.RemoveBaseline(steps=5), "recording 1 has 4 steps"),
        (sf.SelectSensors([0, 3]), "no sensor 3: X has 3"),
        (sf.SelectSensors([-1]), "whole numbers from 0 up"),
        (sf.SelectSensors([]), "at least one"),
        (sf.TimeWindow(4), "recording 1 has 4 steps"),
        (sf.TimeWindow(2, 2), "stop must be an integer of at least 3"),
        (sf.ScaleSensors("minmax"), "kind must be"),
    ],
)
def test_what_cannot_be_done_is_named(step, message):
    X = logs([9, 4])
    X[1][0, 2] = 0
    with pytest.raises(ValueError, match=message):
        step.fit_transform(X)


@pytest.mark.parametrize("step", [sf.ScaleSensors(), sf.Flatten()], ids=repr)
def test_steps_that_learn_need_a_fit(step):
    with pytest.raises(NotFittedError):
        step.transform(logs([4]))


@pytest.mark.kernel
@pytest.mark.parametrize("sensors", [1, 7, 31, 40])
def test_robust_scaling_follows_its_formula(sensors):
    X = np.random.default_rng(0).standard_cauchy((3, 101, sensors)).round(1)
    rows = X.reshape(-1, sensors)
    offsets = rows - np.quantile(rows, 0.5, axis=0, method="lower")
    spread = [1.4826 * np.quantile(d[d > 0], 0.5, method="lower") for d in np.abs(offsets.T)]
    expected = StandardScaler().fit_transform(np.arcsinh(offsets / spread)).clip(-10, 10)
    assert_allclose(sf.ScaleSensors().fit_transform(X), expected.reshape(X.shape), atol=1e-12)


@each_step
@pytest.mark.parametrize("method", ["fit", "fit_transform"])
def test_a_hole_in_one_of_many_recordings_is_named(step, method):
    X = logs([50] * 2000)
    X[1700][49, 2] = np.inf
    with pytest.raises(ValueError, match="inf in recording 1700, at step 49, sensor 2"):
        getattr(clone(step), method)(X)


@given(st.integers(1, 9000), st.sampled_from([2, 5, 10**9]), st.booleans(), st.integers(0, 99))
def test_median_and_spread_with_any_ties_and_order(count, levels, ordered, seed):
    values = np.random.default_rng(seed).integers(levels, size=count).astype(float)
    step = sf.ScaleSensors().fit((np.sort(values) if ordered else values).reshape(1, -1, 1))
    median = np.quantile(values, 0.5, method="lower")
    distances = np.abs(values[values != median] - median)
    spread = 1.4826 * np.quantile(distances, 0.5, method="lower") if distances.size else 1
    assert (step.median_.tolist(), step.spread_.tolist()) == ([median], [spread])


def test_fitted_attributes():
    X = logs([4, 9, 6, 20])
    assert (sf.Flatten().fit(X).steps_, sf.Flatten(3).fit(X).steps_) == (7, 3)
    step, oracle = sf.ScaleSensors("standard").fit(X), StandardScaler().fit(np.vstack(X))
    assert_allclose([step.mean_, 1 / step.gain_], [oracle.mean_, oracle.scale_])
    assert not hasattr(step, "median_")
    assert not hasattr(sf.ScaleSensors(), "mean_")
    assert not hasattr(sf.Flatten(), "steps_")


@each_step
def test_damaged_state_is_an_error(step):
    X = logs([8, 9])
    fitted = clone(step).fit(X)
    for name, array in dict(fitted.state_).items():
        for damaged in (array[:-1], array[:, :-1], array.ravel()):
            fitted.state_[name] = damaged
            with pytest.raises(ValueError, match=name):
                fitted.transform(X)
        fitted.state_[name] = array
