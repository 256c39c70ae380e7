import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.model_selection import StratifiedKFold

import swarmfit as sf
from tests.reference.grnn import weighted_means


def test_the_ten_subsets_of_iris_score_as_the_equation_does():
    X, y = load_iris(return_X_y=True)
    folds = list(StratifiedKFold(5).split(X, y))
    study = sf.attribute_study(X, y, sf.GRNNClassifier(1), cv=folds)
    assert len(set(study.subsets["attributes"])) == 10
    for columns, score, _ in study.subsets.itertuples(index=False):
        Z = X[:, columns]
        hits = [
            weighted_means(Z[a], np.eye(3)[y[a]], 1, Z[b]).argmax(axis=1) == y[b] for a, b in folds
        ]
        assert_allclose(score, np.mean(hits))
    assert set(study.ranking.index[:2]) == {2, 3}


@pytest.mark.parametrize(
    ("subsets", "count"), [("contiguous", 10), ("all", 15), ([[0], [1], (0, 2), [1, 2]], 4)]
)
def test_the_column_that_carries_a_number_ranks_first(subsets, count):
    X = np.random.default_rng(0).normal(size=(120, 4))
    study = sf.attribute_study(X, np.sin(X[:, 0]), subsets=subsets, cv=3)
    assert len(study.subsets) == count
    assert study.ranking.index[0] == 0


def test_groups_keep_replicates_from_vouching_for_each_other():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)).repeat(3, axis=0), rng.integers(2, size=60).repeat(3)
    assert sf.attribute_study(X, y, groups=np.arange(180) // 3).subsets["score"].max() < 0.7


@pytest.mark.parametrize("subsets", ["all", "some", [], [[]], [[99]], [1, 2]])
def test_bad_subsets_are_refused(subsets):
    with pytest.raises(ValueError, match="subsets"):
        sf.attribute_study(np.eye(50), np.arange(50) % 2, subsets=subsets)
