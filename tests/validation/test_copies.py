import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

from swarmfit.validation._copies import with_copies_grouped
from tests.simulated import curves

rng = np.random.default_rng(0)


@pytest.mark.parametrize(
    "X",
    [
        rng.normal(size=(60, 1)),
        rng.normal(size=(60, 5)).round(1),
        rng.integers(1024, size=(60, 4)),
        rng.integers(2, size=(60, 40)),
        np.c_[np.arange(60) % 3, rng.normal(size=60)],
        curves(60, 5, 2)[0],
    ],
)
def test_repeated_samples_share_a_group(X):
    original = np.tile(np.arange(60), 3)
    groups, copies = with_copies_grouped(X[original], None)
    assert (groups.tolist(), copies) == (original.tolist(), 120)


@pytest.mark.parametrize(
    "X",
    [
        rng.integers(2, size=(500, 3)),
        rng.integers(1, 6, size=(300, 4)),
        rng.normal(size=(300, 1)).round(1),
        rng.normal(size=(300, 2)).round(1),
        load_iris().data[:, 2:],
        pd.DataFrame({"tea": rng.choice(["green", "black"], 50), "cups": rng.integers(3, size=50)}),
        np.ones((9, 4)),
    ],
)
def test_rows_that_are_equal_by_chance_stay_apart(X):
    assert with_copies_grouped(X, None) == (None, 0)


def test_copies_join_the_given_groups_that_hold_them():
    X = rng.normal(size=(4, 3))[[0, 1, 1, 2, 3, 3]]
    assert with_copies_grouped(X, list("aabbcc"))[0].tolist() == [0, 0, 0, 0, 1, 1]
    assert with_copies_grouped(X, list("abbcdd")) == (list("abbcdd"), 0)
