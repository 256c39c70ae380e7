import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from swarmfit.evaluation import hold_out

class_sizes = st.lists(st.integers(2, 30), min_size=2, max_size=6)


@given(class_sizes, st.integers(0, 100))
def test_every_class_gives_its_share(sizes, seed):
    y = np.random.default_rng(seed).permutation(np.repeat(range(len(sizes)), sizes))
    train, test = hold_out(y, random_state=seed)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert set(y[train]) == set(y)
    np.testing.assert_allclose(
        np.bincount(y[test], minlength=len(sizes)), np.divide(sizes, 4), atol=0.75
    )


@given(class_sizes, st.integers(0, 100))
def test_groups_stay_together(sizes, seed):
    y = np.repeat(range(len(sizes)), sizes).repeat(3)
    groups = np.arange(len(y)) // 3
    train, test = hold_out(y, groups, random_state=seed)
    assert sorted([*train, *test]) == list(range(len(y)))
    assert len(test) > 0
    assert not set(groups[train]) & set(groups[test])
    assert set(y[train]) == set(y)


@pytest.mark.parametrize("groups", [None, np.arange(80) // 2])
def test_the_seed_fixes_the_split(groups):
    y = np.repeat(["a", "b"], 40)
    first, again, other = (hold_out(y, groups, random_state=s)[1].tolist() for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize(
    ("y", "settings", "message"),
    [
        (["a", "a", "b"], {}, "class 'b' has only one row"),
        ([0, 0, 1, 1], {"groups": [1, 2, 3, 3]}, "class 1 has only one group"),
        ([0, 0, 1, 1], {"groups": [1, 2]}, "groups has shape"),
        ([0, 0, 1, 1], {"fraction": 1}, "fraction .* got 1"),
        ([1, 1, 1], {}, "at least two classes"),
        (["1", "n/a"], {"targets": "numbers"}, "not numbers.*n/a"),
        ([np.nan, np.nan], {}, "no value in any row"),
        ([[1, 2], [1, 2]], {"targets": "classes"}, "one label a row"),
    ],
)
def test_impossible_splits_name_the_cause(y, settings, message):
    with pytest.raises(ValueError, match=message):
        hold_out(y, **settings)


def test_numbers_are_held_out_across_their_range():
    y = np.random.default_rng(0).permutation(80) / 7
    test = hold_out(y)[1]
    assert np.histogram(y[test], 5, (0, 80 / 7 - 1e-3))[0].tolist() == [4] * 5
