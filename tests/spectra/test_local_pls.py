import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cross_decomposition import PLSRegression

import swarmfit as sf


def curved(rows, seed=0):
    rng = np.random.default_rng(seed)
    hidden = rng.normal(size=(rows, 3))
    X = hidden @ rng.normal(size=(3, 25)) + 0.05 * rng.normal(size=(rows, 25)) + 4
    return X, hidden[:, 0] ** 2 + hidden[:, 1]


def nested_predictions(X, y, weights, query, components):
    """Weighted NIPALS: a prediction for each count of components."""
    mean, level = np.average(X, axis=0, weights=weights), np.average(y, weights=weights)
    X, y, query = X - mean, y - level, query - mean
    for _ in range(components):
        direction = X.T @ (weights * y)
        scores, own = X @ direction, query @ direction
        regress = weights * scores / (weights @ scores**2)
        level += own * (regress @ y)
        X, query = X - np.outer(scores, regress @ X), query - own * (regress @ X)
        yield level


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(1, 9), st.integers(15, 100))
def test_it_follows_the_equations(components, neighbours):
    X, y = curved(85)
    X, y, new = X[:80], y[:80], X[80:]
    pls = PLSRegression(components, scale=False).fit(X, y)
    scores, expected = pls.transform(X), []
    for query, place in zip(new, pls.transform(new), strict=True):
        distances = np.linalg.norm((scores - place) / scores.std(axis=0), axis=1)
        near = np.argsort(distances)[:neighbours]
        weights = (1 - (distances[near] / (1.1 * distances[near].max())) ** 3) ** 3
        each = list(nested_predictions(X[near], y[near], weights, query, components))
        expected.append(np.mean(each[(components - 1) // 4 :]))
    model = sf.LocalPLSRegressor(components, n_neighbors=neighbours).fit(X, y)
    assert_allclose(model.predict(new), expected, atol=1e-7)


def test_it_follows_a_curve_that_pls_cannot():
    X, y = curved(1200)
    local, plain = sf.LocalPLSRegressor(3, n_neighbors=40), sf.PLSRegressor(3)
    assert local.fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) > 0.8
    assert plain.fit(X[:1000], y[:1000]).score(X[1000:], y[1000:]) < 0.5


def test_threads_change_no_bit_for_several_targets():
    X, y = curved(300)
    one, three = (sf.LocalPLSRegressor(n_jobs=n).fit(X, np.c_[y, 2 * y]).predict(X) for n in (1, 3))
    assert_array_equal(one, three)
    assert_allclose(one[:, 1], 2 * one[:, 0], atol=1e-9)


def test_identical_rows_give_their_mean():
    model = sf.LocalPLSRegressor().fit(np.ones((4, 3)), [1.0, 2, 3, 6])
    assert_allclose(model.predict([[1, 1, 1], [0, 5, 2]]), 3)


def test_one_neighbour_is_refused():
    with pytest.raises(ValueError, match="n_neighbors"):
        sf.LocalPLSRegressor(n_neighbors=1).fit(*curved(9))
