import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from swarmfit.search.folds import stratified_folds

labels = st.lists(st.integers(0, 4), min_size=6, max_size=60).map(
    lambda y: np.unique(y, return_inverse=True)[1]
)


@given(y=labels, count=st.integers(2, 6))
def test_each_class_is_spread_evenly(y, count):
    folds = stratified_folds(y, None, count, 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    counts = np.array([np.bincount(y[test], minlength=5) for _, test in folds])
    assert np.ptp(counts, axis=0).max() <= 1


@given(y=labels, count=st.integers(2, 6), size=st.integers(1, 3))
def test_groups_stay_whole(y, count, size):
    groups = np.arange(len(y)) // size
    for train, test in stratified_folds(y, groups, count, 0):
        assert len(test) > 0
        assert len(train) + len(test) == len(y)
        assert not set(groups[train]) & set(groups[test])
