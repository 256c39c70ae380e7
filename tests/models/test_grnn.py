import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import load_iris
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.interrupts import interrupted_after
from tests.reference.grnn import weighted_means
from tests.search.checks import assert_native_matches_plain_fits
from tests.simulated import blobs

kernel = pytest.mark.kernel
each_type = pytest.mark.parametrize("dtype", [np.float64, np.float32])
TOLERANCE = {np.float64: 1e-10, np.float32: 3e-4}


def waves(rows, features, targets=1, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, features))
    return X, np.sin(2 * X[:, :1] + np.arange(targets)) + 0.1 * rng.normal(size=(rows, targets))


@kernel
@each_type
@given(
    rows=st.integers(7, 230),
    features=st.sampled_from([1, 4, 9, 70]),
    outputs=st.integers(2, 7),
    queries=st.integers(1, 210),
    spread=st.sampled_from([0.3, 1.0, 50.0]),
    per_feature=st.booleans(),
)
def test_predictions_follow_the_equation(
    dtype, rows, features, outputs, queries, spread, per_feature
):
    X, Y = waves(rows, features, outputs)
    X, Q = X.astype(dtype), waves(queries, features, seed=1)[0].astype(dtype)
    spread = spread * np.linspace(1, 3, features) if per_feature else spread
    predicted = sf.GRNNRegressor(spread).fit(X, Y).predict(Q)
    assert_allclose(predicted, weighted_means(X, Y, spread, Q), atol=TOLERANCE[dtype])
    y = np.arange(rows) % outputs
    shares = sf.GRNNClassifier(spread).fit(X, y).predict_proba(Q)
    assert_allclose(shares, weighted_means(X, np.eye(outputs)[y], spread, Q), atol=TOLERANCE[dtype])


@kernel
@given(
    rows=st.integers(12, 310),
    features=st.sampled_from([1, 5, 40]),
    outputs=st.sampled_from([2, 3, 11]),
    count=st.sampled_from([1, 5, 35]),
)
def test_leave_one_out_follows_the_equation(rows, features, outputs, count):
    X, Y = waves(rows, features, outputs)
    y, spreads = np.arange(rows) % outputs, np.geomspace(0.01, 20, count)
    for model, given_y, T in [
        (sf.GRNNRegressor(), Y, Y),
        (sf.GRNNClassifier(), y, np.eye(outputs)[y]),
    ]:
        errors, predictions = model.leave_one_out(X, given_y, spreads)
        expected = np.array([weighted_means(X, T, spread) for spread in spreads[::4]])
        assert_allclose(predictions[::4], expected, atol=1e-8)
        assert_allclose(errors, ((predictions - T) ** 2).mean(axis=(1, 2)))


def test_leave_one_out_takes_a_spread_per_feature():
    X, Y = waves(50, 3)
    result = sf.GRNNRegressor().leave_one_out(X, Y[:, 0], [[0.2, 1, 5]])
    assert_allclose(result.predictions, [weighted_means(X, Y[:, 0], np.array([0.2, 1, 5]))])


@kernel
@each_type
@pytest.mark.parametrize("features", [2, 40])
@pytest.mark.parametrize("spread", ["auto", 2.0, "each"])
def test_a_large_level_changes_nothing(dtype, features, spread):
    # Near 1e8, neighbouring float32 numbers are 8 apart.
    unit = 8 if dtype is np.float32 else 1
    X, Y = waves(120, features)
    X = (X.round() * unit).astype(dtype)
    if spread != "auto":
        spread = unit * (np.linspace(1, 3, features) if spread == "each" else spread)
    near, far = (
        sf.GRNNRegressor(spread).fit(X[:90] + level, Y[:90] + level).predict(X[90:] + level) - level
        for level in (0, 1e8)
    )
    assert_allclose(far, near, atol=max(1e-7, TOLERANCE[dtype]))


@kernel
@each_type
def test_clusters_far_apart_keep_their_detail(dtype):
    X, Y = waves(60, 20)
    both = np.vstack([X, X + 1e8]).astype(dtype)
    predicted = sf.GRNNRegressor(3).fit(both, np.vstack([Y, -Y])).predict(X[:9] + 0.5)
    assert_allclose(predicted, weighted_means(X, Y, 3, X[:9] + 0.5), atol=TOLERANCE[dtype])


@kernel
@each_type
@pytest.mark.parametrize("spread", [1e-300, 0.001, 1])
def test_a_distant_query_gets_its_nearest_neighbour(dtype, spread):
    model = sf.GRNNRegressor(spread).fit(np.array([[0], [1]], dtype), [10, 20])
    far = np.array([[50], [1e4], [1e9], [1e30], [1e149]])
    assert_allclose(model.predict(np.vstack([far, -far])), [20] * 5 + [10] * 5, rtol=1e-12)
    if spread < 1:
        assert model.predict([[0.4]]) == 10


@each_type
@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_units_do_not_matter(dtype, unit):
    X, Y = waves(80, 3)
    scaled = sf.GRNNRegressor().fit((X * unit).astype(dtype), Y * unit)
    plain = sf.GRNNRegressor().fit(X, Y)
    assert_allclose(scaled.predict(X * unit) / unit, plain.predict(X), atol=TOLERANCE[dtype])


@pytest.mark.parametrize("spread", ["auto", "per_feature", 1e-300, 1e300])
def test_identical_rows_give_the_mean(spread):
    model = sf.GRNNRegressor(spread).fit(np.ones((4, 2)), [1, 2, 3, 6])
    assert_allclose(model.predict([[1, 1], [5, -1e20]]), 3)


def test_float32_stays_float32():
    X, Y = (array.astype(np.float32) for array in waves(30, 3))
    model = pickle.loads(pickle.dumps(sf.GRNNRegressor().fit(X, Y)))
    assert model.state_["support"].dtype == model.predict(X).dtype == np.float32
    assert sf.GRNNClassifier().fit(X, Y[:, 0] > 0).predict_proba(X).dtype == np.float32


@each_type
def test_probabilities_are_never_inverted(dtype):
    for seed in range(200):
        X = np.random.default_rng(seed).random((18, 2)).astype(dtype)
        y = np.arange(18) % 2
        X += 3 * y[:, None]
        model = sf.GRNNClassifier().fit(X, y)
        assert_array_equal(model.predict_proba(X).argmax(axis=1), y)
        assert_array_equal(model.predict(X), y)


@pytest.mark.parametrize(("rows", "features"), [(400, 1), (200, 4), (80, 300)])
def test_auto_is_as_good_as_a_dense_grid(rows, features):
    X, Y = waves(rows, features)
    model = sf.GRNNRegressor().fit(X, Y)
    dense = model.leave_one_out(X, Y, np.geomspace(1e-3, 1e3, 200)).errors
    assert model.leave_one_out_error_ <= 1.01 * dense.min()
    assert_allclose(
        model.leave_one_out_error_, np.mean((weighted_means(X, Y, model.spread_) - Y) ** 2)
    )


def test_a_swarm_switches_irrelevant_features_off():
    X, Y = waves(500, 5)
    units = np.array([1e-3, 1, 10, 1e3, 1])
    X *= units
    tuned = sf.GRNNRegressor("per_feature", random_state=0).fit(X[:250], Y[:250])
    assert (tuned.spread_ / units)[1:].min() > 5 * (tuned.spread_ / units)[0]
    common = make_pipeline(sf.Standardize(), sf.GRNNRegressor()).fit(X[:250], Y[:250])
    assert tuned.score(X[250:], Y[250:]) > 0.93 > common.score(X[250:], Y[250:])


def test_any_method_tunes_the_spreads(method):
    X, Y = waves(120, 3)
    start, tuned = (
        sf.GRNNRegressor("per_feature", method=method, max_evals=n, random_state=0).fit(X, Y)
        for n in (1, 300)
    )
    assert tuned.leave_one_out_error_ < 0.8 * start.leave_one_out_error_


def test_an_unknown_method_lists_the_known():
    with pytest.raises(ValueError, match=r"'auto', .*'gwo', 'jso', .* got 'grid'"):
        sf.GRNNRegressor(method="grid").fit(*waves(9, 2))


def test_tuning_gives_the_same_bits_on_any_thread_count():
    X, y = blobs(500, 4)
    results = [
        (
            *sf.GRNNClassifier(n_jobs=n).leave_one_out(X, y, np.geomspace(0.01, 3, 9)),
            sf.GRNNClassifier("per_feature", max_evals=60, random_state=1, n_jobs=n)
            .fit(X, y)
            .spread_,
        )
        for n in (1, 2, 7)
    ]
    np.testing.assert_equal(results[1:], [results[0]] * 2)


@each_type
@pytest.mark.parametrize("features", [4, 60])
def test_a_native_search_matches_plain_fits(dtype, features):
    X, Y = waves(130, features, 2)
    space = {"spread": [0.05, 1.0, 4.0, "auto", tuple(np.linspace(1, 2, features))]}
    for model, y in [
        (sf.GRNNRegressor(), Y),
        (sf.GRNNClassifier(), np.digitize(Y[:, 0], [-0.5, 0.5])),
    ]:
        search = sf.SwarmSearchCV(model, space, method="grid", cv=3)
        assert_native_matches_plain_fits(search, X.astype(dtype), y, atol=10 * TOLERANCE[dtype])


@pytest.mark.parametrize(
    ("spread", "message"),
    [
        (0, "positive"),
        (np.nan, "positive"),
        ("best", "'auto' or 'per_feature'"),
        ([1, -1, 1], "positive and finite, got -1"),
        ([1, 2], "2 values, but X has 3"),
        ([], "empty"),
    ],
)
def test_a_bad_spread_is_named(spread, message):
    with pytest.raises(ValueError, match=message):
        sf.GRNNRegressor(spread).fit(*waves(9, 3))


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("spread", [1.0, "auto", "per_feature"])
def test_ctrl_c_ends_long_work(spread, n_jobs):
    X, Y = waves(200_000, 4)
    with interrupted_after(0.15):
        sf.GRNNRegressor(spread, n_jobs=n_jobs).fit(X, Y).predict(X)


@pytest.mark.native_memory
@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_linear():
    code = """
import numpy as np, swarmfit as sf
peak = lambda: int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
X, model = np.random.default_rng(0).random((6000, 3)), sf.GRNNRegressor(n_jobs=2)
before = peak()
model.fit(X, X[:, 0]).predict(X)
print(peak() - before)
"""
    assert 1024 * int(subprocess.check_output([sys.executable, "-c", code])) < 6000**2 * 8 / 10


def test_iris():
    X, y = load_iris(return_X_y=True)
    assert sf.GRNNClassifier().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.93
