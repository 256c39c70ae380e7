import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from swarmfit.evaluation import classification_scores, regression_scores


def test_scores_match_scikit_learn():
    rng = np.random.default_rng(0)
    true, predicted = rng.choice(["a", "b", "c"], 50), rng.choice(["a", "b", "other"], 50)
    scores = classification_scores(true, predicted)
    macro = metrics.classification_report(true, predicted, output_dict=True, zero_division=0)
    assert scores.classes == ["a", "b", "c", "other"]
    assert scores.confusion_matrix == metrics.confusion_matrix(true, predicted).tolist()
    assert scores.accuracy == metrics.accuracy_score(true, predicted)
    assert [scores.precision, scores.recall, scores.f1] == pytest.approx(
        [macro["macro avg"][name] for name in ("precision", "recall", "f1-score")]
    )


@pytest.mark.parametrize(
    ("true", "predicted"),
    [([0, 1], [0]), ([], []), ([0, 1], ["0", "1"]), ([0, 1], [0.5, 1]), ([[0, 1]], [[0, 1]])],
)
def test_labels_that_cannot_be_compared_are_refused(true, predicted):
    with pytest.raises(ValueError, match=r"(?i)shape|mix"):
        classification_scores(true, predicted)


@pytest.mark.parametrize("right", [0, 1, 17, 21])
def test_the_accuracy_interval_is_exact_and_ignores_replicates(right):
    true, predicted = np.ones(21, int), (np.arange(21) < right).astype(int)
    expected = pytest.approx(list(stats.binomtest(right, 21).proportion_ci()))
    assert classification_scores(true, predicted).accuracy_interval == expected
    tripled = classification_scores(true.repeat(3), predicted.repeat(3), np.arange(63) // 3)
    assert tripled.accuracy_interval == expected


@pytest.mark.parametrize("shape", [(30,), (30, 3)])
def test_regression_scores_match_scikit_learn(shape):
    true, noise = np.random.default_rng(0).normal(size=(2, *shape))
    predicted = true + 0.2 * noise + 0.1
    scores = regression_scores(true, predicted)
    rmsep = metrics.root_mean_squared_error(true, predicted, multioutput="raw_values")
    assert np.shape(scores.rmsep) == shape[1:]
    np.testing.assert_allclose(scores.rmsep, rmsep)
    np.testing.assert_allclose(
        scores.r2, metrics.r2_score(true, predicted, multioutput="raw_values")
    )
    np.testing.assert_allclose(scores.bias, predicted.mean(axis=0) - true.mean(axis=0))
    np.testing.assert_allclose(scores.rpd, stats.tstd(true) / rmsep)
    np.testing.assert_allclose(scores.sep, stats.tstd(predicted - true))
    np.testing.assert_allclose(scores.slope, stats.linregress(predicted, true).slope)


@pytest.mark.parametrize("replicates", [1, 5])
def test_the_rmsep_interval_covers_the_true_error(replicates):
    errors = np.random.default_rng(0).normal(size=(12, 1500)).repeat(replicates, axis=0)
    groups = np.arange(12).repeat(replicates)
    low, high = np.transpose(regression_scores(0 * errors, errors, groups).rmsep_interval)
    assert 0.95 <= np.mean((low < 1) & (high > 1)) < 0.985


def test_equal_true_values_have_no_r2():
    assert np.isnan(regression_scores([0.1] * 3, [0.1, 0.2, 0.3]).r2)
