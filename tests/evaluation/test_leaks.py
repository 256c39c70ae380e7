import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.evaluation import evaluate

rng = np.random.default_rng(0)
GROUPS = np.tile(np.arange(60), 3)
COPIES, LABELS = rng.normal(size=(60, 8))[GROUPS], rng.integers(2, size=60)[GROUPS]
REPLICATES = COPIES + rng.normal(0, 1e-3, COPIES.shape)


@pytest.mark.parametrize("outer_folds", [None, 4])
def test_repeated_noise_scores_no_better_than_chance(outer_folds):
    model = sf.GRNNClassifier(spread=0.1)
    result = evaluate(model, COPIES, LABELS, outer_folds=outer_folds)
    assert result.scores.accuracy < 0.75
    assert (result.n_copies, result.n_test_groups) == (120, result.n_test // 3)
    leaking = evaluate(model, COPIES, LABELS, outer_folds=outer_folds, group_copies=False)
    assert leaking.scores.accuracy > 0.9


def test_a_class_that_is_one_row_repeated_is_explained():
    rows = np.arange(20) % 2
    with pytest.raises(ValueError, match=r"only one group.*18 rows are exact copies"):
        evaluate(sf.KELMClassifier(), COPIES[rows], rows)


def test_groups_reach_a_recipe_at_the_end_of_a_pipeline():
    model = make_pipeline(sf.Standardize(), make_pipeline(sf.recipe("grnn")))
    assert evaluate(model, REPLICATES, LABELS, GROUPS).model[-1][-1].best_score_ < 0.8
    assert evaluate(model, REPLICATES, REPLICATES[:, 0], GROUPS).scores.r2 > 0


def test_groups_reach_the_splitter_of_a_grid_search():
    search = GridSearchCV(sf.GRNNClassifier(), {"spread": [0.1]}, cv=GroupKFold(3))
    assert evaluate(search, REPLICATES, LABELS, GROUPS).model.best_score_ < 0.8
    assert evaluate(search.set_params(cv=KFold(3)), COPIES, LABELS).n_copies == 120


def test_a_group_in_another_letter_case_is_in_both_sets():
    names = np.char.add("j", GROUPS.astype(str))
    with pytest.raises(ValueError, match="'J0', are among both"):
        evaluate(sf.KELMClassifier(), COPIES, LABELS, names, test=(COPIES[:1], [0], ["J0"]))
