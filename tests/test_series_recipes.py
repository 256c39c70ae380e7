import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import swarmfit as sf
from swarmfit.evaluation import evaluate
from swarmfit.recipes import RECIPES
from tests.simulated import curves

QUICK = {"auto": {"max_evals": 8, "population": 4, "cv": 2}, "abc-rnn": {"networks": 2, "cv": 2}}


def quick(name, **settings):
    return sf.recipe(name, **QUICK[name] | settings)


def untidy(X):
    """With differing lengths, a constant channel, and overflow codes in every fifth recording."""
    X = np.dstack([X, np.full(X.shape[:2], 0.7), X[..., 0]])
    X[::5, 3:, -1] = 2**32 - 1
    return [x[: len(x) - i % 4] for i, x in enumerate(X)]


@pytest.mark.parametrize("name", QUICK)
def test_untidy_recordings_are_learned_at_any_thread_count(name):
    X, y = curves(66, 10, 3, classes=3)
    X, y = untidy(X), np.array(["tea", "rum", "oil"])[y]
    one, two = (quick(name, n_jobs=n).fit(X[:36], y[:36]) for n in (1, 2))
    assert one.score(X[36:], y[36:]) > 0.9
    probabilities = pickle.loads(pickle.dumps(one)).predict_proba(X)
    assert_array_equal(probabilities, two.predict_proba(X))
    assert_allclose(probabilities.sum(axis=1), 1)
    with pytest.raises(ValueError, match="2 sensors"):
        one.predict([X[0][:, :2]])
    if name == "auto":
        assert {"curves, KELM", "baseline removed, Rocket, KELM"} <= one.leaderboard_.keys()


def test_auto_carries_over_to_a_board_with_other_gains():
    rng, y = np.random.default_rng(0), np.arange(120) % 3
    rise = 1 - np.exp(-np.arange(20)[:, None] / 4)
    X = np.exp(rise * (1 + np.eye(3)[y])[:, None] / 4 + rng.normal(0, 0.01, (120, 20, 3)))
    model = sf.recipe("auto").fit(X[:60], y[:60])
    assert "log ratio, Rocket, KELM" in model.best_params_
    assert model.score(X[60:] * [1.15, 0.9, 1.0], y[60:]) > 0.9
    X[60, 5, 0] = 0
    assert model.predict(X[60:61]).shape == (1,)
    assert not any("log" in name for name in sf.recipe("auto").fit(X - 1.2, y).leaderboard_)


def test_auto_leaves_out_channels_that_tell_the_day():
    rng, y, days = np.random.default_rng(0), np.arange(90) % 3, np.arange(90) // 15
    levels = np.c_[rng.normal(0, 1, (6, 4))[days], y] + rng.normal(0, 0.1, (90, 5))
    X = levels[:, None] + rng.normal(0, 0.1, (90, 12, 5))
    members = dict(sf.recipe("auto").fit(X, y, days).best_estimator_.members_)
    assert members["no ambient channels, curves, KELM"]["select"].sensors == [4]


def test_auto_predicts_numbers_from_recordings():
    X, _ = curves(80, 10, 3, classes=3)
    y = X[:, -1, 0] - X[:, 0, 0]
    assert quick("auto").fit(X[:50], y[:50]).score(X[50:], y[50:]) > 0.95
    with pytest.raises(ValueError, match="needs classes"):
        quick("abc-rnn").fit(X, y)


def test_shuffled_labels_score_at_chance():
    X, y = curves(120, 6, 3, classes=3)
    y = np.random.default_rng(1).permutation(y)
    result = evaluate(quick("abc-rnn", baseline="none"), untidy(X), y, outer_folds=2)
    assert result.scores.accuracy < 0.47


@pytest.mark.parametrize("name", sorted(RECIPES.keys() - {*QUICK, "odhs"}))
def test_table_recipes_refuse_recordings(name):
    X, y = curves(12, 6, 3, classes=3)
    for form in (X, untidy(X)):
        with pytest.raises(ValueError, match="holds recordings; use the recipe 'auto'"):
            sf.recipe(name).fit(form, y)


def test_bad_input_is_named():
    X, y = curves(12, 6, 3, classes=3)
    with pytest.raises(ValueError, match="takes recordings"):
        quick("abc-rnn").fit(X[:, 0], y)
    with pytest.raises(ValueError, match=r"baseline must be .* got 'log'"):
        quick("abc-rnn", baseline="log").fit(X, y)
    X[7, 2, 1] = np.nan
    with pytest.raises(ValueError, match="NaN in recording 7, at step 2, sensor 1"):
        quick("auto").fit(X, y)
