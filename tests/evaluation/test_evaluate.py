import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import swarmfit as sf
from swarmfit.evaluation import evaluate
from swarmfit.validation import make_folds
from tests.simulated import blobs, spectra

X, y = blobs(60, 4)
NEAREST = KNeighborsClassifier(1)


@pytest.mark.parametrize("table", [X, pd.DataFrame(X, index=range(60, 0, -1))])
def test_outer_folds_match_scikit_learn(table):
    result = evaluate(NEAREST, table, y, outer_folds=4, random_state=3)
    folds = make_folds(y, True, None, 4, 3)
    by_fold = cross_val_score(NEAREST, X, y, cv=folds)
    assert [fold.accuracy for fold in result.fold_scores] == pytest.approx(by_fold)
    assert result.spread("accuracy") == pytest.approx(by_fold.std(ddof=1))
    assert result.scores.accuracy == np.mean(cross_val_predict(NEAREST, X, y, cv=folds) == y)


def test_whole_numbers_are_not_rounded_for_a_regressor():
    predicted = cross_val_predict(Ridge(), X, y, cv=make_folds(y, False, None, 3, 0))
    rmsep = evaluate(Ridge(), X, y, outer_folds=3).scores.rmsep
    assert rmsep == pytest.approx(np.sqrt(np.mean((predicted - y) ** 2)))


def test_shuffled_labels_score_as_chance_through_cars():
    X, y = spectra(90, 200, noise=0.3)
    y = np.random.default_rng(1).permutation(y)
    result = evaluate(sf.recipe("cars-ngo-kelm", max_evals=40), X, y, outer_folds=3)
    low, high = result.scores.accuracy_interval
    assert low < 1 / 3 < high


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"test": (X + 1, y), "outer_folds": 3}, "not both"),
        ({"test": (X + 1, y + 3)}, "such as 3, have no training rows"),
        ({"test": (X + 1, y, np.full(60, "59"))}, "such as '59', are among both"),
        ({"outer_folds": 1}, "outer_folds"),
    ],
)
def test_unsound_tests_are_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        evaluate(NEAREST, X, y, np.arange(60), **settings)


def test_a_new_class_counts_as_errors_and_numbers_match_their_text():
    labels = np.where(y == 0, "other", y.astype(str))
    with pytest.warns(UserWarning, match="'other', have no training rows"):
        result = evaluate(NEAREST, X, y.astype(float), test=(X + 1e-9, labels))
    assert result.scores.accuracy == pytest.approx(2 / 3)


@pytest.mark.parametrize("shape", [(-1,), (1, -1)], ids=["table", "recordings"])
def test_test_rows_that_were_learned_are_not_scored(shape):
    rows = X.reshape(len(X), *shape)
    model = make_pipeline(FunctionTransformer(lambda X: X.reshape(len(X), -1)), NEAREST)
    test = rows[25:], np.r_[y[25:30], y[30:] + 1] % 3
    with pytest.warns(UserWarning, match="5 of 35 test rows repeat a training row, and are left"):
        result = evaluate(model, rows[:30], y[:30], test=test)
    assert (result.n_test, result.n_copies, result.true.tolist()) == (30, 5, test[1][5:].tolist())
    assert evaluate(model, rows[:30], y[:30], test=test, group_copies=False).n_test == 35
    with pytest.raises(ValueError, match=r"5 of 5 test rows repeat.*nothing new"):
        evaluate(model, rows, y, test=(rows[:5], y[:5]))


def test_test_rows_that_are_equal_by_chance_are_scored():
    coarse = np.random.default_rng(0).integers(3, size=(60, 2))
    assert evaluate(NEAREST, coarse[:40], y[:40], test=(coarse[40:], y[40:])).n_test == 20


@pytest.mark.parametrize("form", ["pandas", "lists"])
def test_a_dataset_of_frames_or_lists_is_taken_by_position(form):
    rng = np.random.default_rng(0)
    X, ids = rng.random((24, 3)), np.arange(24) // 2
    y = np.where(np.arange(24) == 5, np.nan, X.sum(axis=1))
    index = rng.permutation(24)
    if form == "pandas":
        data = sf.Dataset(pd.DataFrame(X, index), pd.Series(y, index), ids=pd.Series(ids, index))
    else:
        data = sf.Dataset(X.tolist(), y.tolist(), ids=ids.tolist())
    model = sf.recipe("ngo-kelm", max_evals=2, random_state=0)
    found, expected = (evaluate(model, each) for each in (data, sf.Dataset(X, y, ids=ids)))
    assert found.test_rows.tolist() == expected.test_rows.tolist()
    assert found.predicted == pytest.approx(expected.predicted)
