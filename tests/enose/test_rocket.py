from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import swarmfit as sf

PATTERNS = list(combinations(range(9), 3))


def logs(lengths, sensors):
    """Whole numbers, whose sums are exact in float32."""
    rng = np.random.default_rng(0)
    return [rng.integers(-99, 99, (length, sensors)).astype(float) for length in lengths]


def outputs(state, k, x):
    dilation, sensors = int(state["dilations"][0, k]), state["sensors"][k].astype(int)
    taps = np.zeros(8 * dilation + 1)
    taps[::dilation] = [2 if i in PATTERNS[k % 84] else -1 for i in range(9)]
    return np.correlate(np.pad(x[:, sensors[sensors >= 0]].sum(axis=1), 4 * dilation), taps)


def shares(state, k, x):
    found, margin = outputs(state, k, x), 4 * int(state["dilations"][0, k])
    if (k + k // 84) % 2 and len(x) > 2 * margin:
        found = found[margin:-margin]
    return (found[:, None] > state["biases"][k]).mean(axis=0)


@pytest.mark.kernel
@settings(max_examples=8)
@given(st.lists(st.integers(1, 90), min_size=1, max_size=19), st.integers(1, 12))
def test_features_follow_the_equations(lengths, sensors):
    rocket = sf.Rocket(90).fit(logs([70, 50, 60], sensors))
    X = logs(lengths, sensors)
    expected = [np.ravel([shares(rocket.state_, k, x) for k in range(90)]) for x in X]
    assert_allclose(rocket.transform(X), expected, rtol=1e-6)


@pytest.mark.kernel
def test_biases_are_quantiles_of_one_training_recording():
    X = logs([70, 5, 41], 3)
    state = sf.Rocket(100).fit(X).state_
    levels = (np.arange(1, 801) * (3 - 5**0.5) / 2 % 1).reshape(100, 8)
    matches = [
        [np.allclose(biases, np.quantile(outputs(state, k, x), levels[k]), atol=1e-3) for x in X]
        for k, biases in enumerate(state["biases"])
    ]
    assert np.any(matches, axis=1).all()
    assert np.any(matches, axis=0).all()


def test_kernels_span_the_median_length_and_all_sensors():
    state = sf.Rocket().fit(logs([20, 100, 900], 12)).state_
    assert set(state["dilations"].ravel()) == set(range(1, 13))
    assert set(state["sensors"].ravel()) == set(range(-1, 12))
    assert all(len(set(row[row >= 0])) == (row >= 0).sum() for row in state["sensors"])


def test_the_seed_decides():
    X = logs([30] * 40, 3)
    one, again, other = (sf.Rocket(50, random_state=seed).fit_transform(X) for seed in (1, 1, 2))
    assert_array_equal(one, again)
    assert not np.array_equal(one, other)


def test_a_linear_model_finds_a_shape_anywhere():
    rng = np.random.default_rng(0)
    X, y = rng.normal(0, 0.3, (80, 60, 2)), np.arange(80) % 2
    for x, label, start in zip(X, y, rng.integers(50, size=80), strict=True):
        x[start : start + 10, 1] += np.linspace(-2, 2, 10) * (2 * label - 1)
    model = make_pipeline(sf.Rocket(252), sf.Standardize(), RidgeClassifier())
    assert model.fit(X[:40], y[:40]).score(X[40:], y[40:]) > 0.9


def test_a_search_in_the_core_matches_scikit_learn():
    X = logs(range(20, 44), 2)
    y = [x[:, 0].std() for x in X]
    model, space = make_pipeline(sf.Rocket(), sf.KELMRegressor()), {"rocket__n_kernels": [9, 30]}
    ours = sf.SwarmSearchCV(model, space, method="grid", cv=[np.split(np.arange(24), [16])]).fit(
        X, y
    )
    assert ours.native_
    assert_allclose(ours.best_score_, GridSearchCV(model, space, cv=ours.cv).fit(X, y).best_score_)


@pytest.mark.parametrize(
    ("name", "value"), [("sensors", 2), ("sensors", -1), ("dilations", np.nan)]
)
def test_damaged_numbers_are_an_error(name, value):
    X = logs([12], 2)
    rocket = sf.Rocket(3).fit(X)
    rocket.state_[name] = np.full_like(rocket.state_[name], value)
    with pytest.raises(ValueError, match=name):
        rocket.transform(X)


def test_limits_are_named():
    with pytest.raises(ValueError, match="n_kernels must be at most"):
        sf.Rocket(10**9).fit(logs([9], 1))
    with pytest.raises(ValueError, match="recording 0 is too large for float32"):
        sf.Rocket().fit(np.full((1, 9, 1), 3e38))
