import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy.spatial.distance import cdist

import swarmfit as sf
from tests.simulated import spectra


def by_definition(X, n):
    squares = cdist(X, X, "sqeuclidean")
    np.fill_diagonal(squares, -1)
    chosen = list(np.unravel_index(squares.argmax(), squares.shape))
    while len(chosen) < n:
        chosen.append(squares[chosen].min(axis=0).argmax())
    return chosen[:n]


@pytest.mark.kernel
@pytest.mark.parametrize("n_jobs", [1, 3])
@pytest.mark.parametrize("shape", [(300, 401), (700, 3), (65, 40)])
def test_it_follows_the_definition(shape, n_jobs):
    for X in spectra(*shape)[0] + 1e4, np.random.default_rng(0).normal(size=shape):
        assert sf.kennard_stone(X, 60, n_jobs=n_jobs).tolist() == by_definition(X, 60)


@given(arrays(int, array_shapes(min_dims=2, max_dims=2, max_side=70), elements=st.integers(0, 3)))
def test_ties_go_to_the_earlier_row_and_copies_are_chosen_once(X):
    assert sf.kennard_stone(X, len(X)).tolist() == by_definition(X, len(X))


def test_many_rows_need_no_table_of_distances():
    X = np.random.default_rng(0).permutation(200_001)[:, None]
    assert sorted(X[sf.kennard_stone(X, 5), 0]) == list(range(0, 200_001, 50_000))


@pytest.mark.parametrize(
    ("X", "n", "message"),
    [
        (np.eye(3), 4, "from 1 to the 3 rows of X, got 4"),
        (np.eye(3), 0, "at least 1"),
        (np.eye(3), 0.5, "must be an integer"),
        ([[1, 2], [3, np.nan]], 1, "NaN at row 1, column 1"),
        ([1, 2, 3], 1, "2D array"),
    ],
)
def test_bad_input(X, n, message):
    with pytest.raises(ValueError, match=message):
        sf.kennard_stone(X, n)
