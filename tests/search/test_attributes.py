import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_iris
from sklearn.kernel_ridge import KernelRidge
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score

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


@pytest.mark.parametrize("scoring", [None, "neg_median_absolute_error"])
def test_scores_and_ranking_match_scikit_learn_and_pandas(scoring):
    X = np.random.default_rng(0).normal(size=(60, 5))
    y, subsets = X[:, 0] + X[:, 2] ** 2, [[0], [1], [2], [0, 1], [0, 2], [1, 3], [0, 1, 2]]
    model = sf.KELMRegressor(10, 0.3)
    study = sf.attribute_study(X, y, model, subsets=subsets, cv=KFold(3), scoring=scoring)
    peer = KernelRidge(alpha=0.1, kernel="rbf", gamma=0.3)
    scores = np.array([cross_val_score(peer, X[:, s], y, cv=3, scoring=scoring) for s in subsets])
    assert_allclose(study.subsets[["score", "std"]].T, [scores.mean(axis=1), scores.std(axis=1)])
    rows = pd.DataFrame({"column": subsets, "size": map(len, subsets), "gain": scores.mean(axis=1)})
    rows["gain"] -= rows.groupby("size")["gain"].transform("mean")
    gains = rows.explode("column").groupby(["column", "size"])["gain"].mean()
    expected = gains.groupby("column").mean().sort_values(ascending=False)
    assert list(study.ranking.index) == [*expected.index, 4]
    assert_allclose(study.ranking, [*expected, np.nan])


def test_a_failed_fit_raises_its_own_error():
    with pytest.raises(ValueError, match="C must be"):
        sf.attribute_study(*load_iris(return_X_y=True), sf.KELMClassifier(C=-1))


def test_groups_keep_replicates_from_vouching_for_each_other():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2)).repeat(3, axis=0), rng.integers(2, size=60).repeat(3)
    assert sf.attribute_study(X, y).subsets["score"].max() < 0.7
    X += rng.normal(0, 1e-6, X.shape)
    assert sf.attribute_study(X, y, groups=np.arange(180) // 3).subsets["score"].max() < 0.7


@pytest.mark.parametrize("subsets", ["all", "some", [], [[]], [[99]], [1, 2]])
def test_bad_subsets_are_refused(subsets):
    with pytest.raises(ValueError, match="subsets"):
        sf.attribute_study(np.eye(50), np.arange(50) % 2, subsets=subsets)
