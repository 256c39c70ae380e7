import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, GroupKFold, KFold
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.evaluation import evaluate
from tests.simulated import spectra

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


@pytest.mark.parametrize("outer_folds", [None, 4])
def test_replicates_of_noise_score_no_better_than_chance(outer_folds):
    model = sf.GRNNClassifier(spread=0.1)
    result = evaluate(model, REPLICATES, LABELS, outer_folds=outer_folds)
    assert result.scores.accuracy < 0.75
    assert (result.n_replicates, result.n_test_groups) == (180, result.n_test // 3)
    leaking = evaluate(model, REPLICATES, LABELS, outer_folds=outer_folds, group_copies=False)
    assert (leaking.scores.accuracy > 0.9, leaking.n_replicates) == (True, 0)


def test_given_groups_are_not_searched_for_replicates():
    result = evaluate(sf.GRNNClassifier(), REPLICATES, LABELS, np.arange(180))
    assert (result.n_replicates, result.n_test_groups) == (0, result.n_test)


def test_more_outer_folds_than_found_samples_leave_each_sample_out():
    result = evaluate(sf.GRNNClassifier(spread=0.1), REPLICATES, LABELS, outer_folds=180)
    assert (len(result.fold_scores), result.n_test) == (60, 180)


@pytest.mark.parametrize("name", ["auto", "cars-ngo-kelm", "pso-pls-olda-svm", "grnn"])
@pytest.mark.parametrize("samples", [1, 2])
def test_a_class_of_very_few_samples_can_still_be_scored(name, samples):
    X = spectra(30, 30)[0].repeat(3, axis=0) + np.random.default_rng(0).normal(0, 1e-4, (90, 30))
    result = evaluate(sf.recipe(name, max_evals=10), X, np.arange(90) < 3 * samples)
    assert result.n_replicates == (87 if samples == 1 else 90)
    assert set(result.true) == {False, True}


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
