import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swarmfit._input import holds_classes
from swarmfit.validation import make_folds

labels = st.lists(st.integers(0, 4), min_size=6, max_size=60).map(
    lambda y: np.unique(y, return_inverse=True)[1]
)


@given(y=labels, count=st.integers(2, 6))
def test_each_class_is_spread_evenly(y, count):
    folds = make_folds(y, True, None, count, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    counts = np.array([np.bincount(y[test], minlength=5) for _, test in folds])
    assert np.ptp(counts, axis=0).max() <= 1


@given(y=labels, count=st.integers(2, 6), size=st.integers(1, 3))
def test_groups_stay_whole(y, count, size):
    groups = np.arange(len(y)) // size
    for train, test in make_folds(y, True, groups, count, 0):
        assert len(test) > 0
        assert len(train) + len(test) == len(y)
        assert not set(groups[train]) & set(groups[test])


def test_numbers_are_spread_over_their_range():
    y = np.arange(100.0) ** 2
    for _, test in make_folds(y, False, None, 5, 0):
        assert np.bincount(test // 10).tolist() == [2] * 10


@pytest.mark.parametrize(
    ("y", "classes"),
    [
        (["a", "b"], True),
        ([True, False], True),
        ([1.0, 2.0, 2.0], True),
        (np.arange(300) % 50, True),
        ([1.5, 2.0, 2.0], False),
        (np.arange(30), False),
        (np.eye(3), False),
    ],
)
def test_the_kind_of_target(y, classes):
    assert holds_classes(y) == classes
    assert holds_classes(y, "classes")
