import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.metrics import log_loss
from sklearn.model_selection import cross_val_score

import swarmfit as sf
from tests.interrupts import interrupted_after
from tests.simulated import curves

X, y = curves(160, 20, 5)
SMALL_SWARM = {"population": 10, "init_iterations": 4, "random_state": 0}


@pytest.mark.kernel
@pytest.mark.parametrize("cell", ["relu", "tanh", "lstm"])
def test_defaults_learn_raw_simulated_curves(cell):
    names = np.array(list("abcd"))[y]
    model = sf.RNNClassifier(cell=cell, epochs=60, **SMALL_SWARM).fit(X[:100] + 1e8, names[:100])
    assert model.score(X[100:] + 1e8, names[100:]) > 0.9
    assert len(model.loss_curve_) == 60
    copy = pickle.loads(pickle.dumps(model))
    assert_array_equal(copy.predict_proba(X + 1e8), model.predict_proba(X + 1e8))


def test_the_swarm_s_best_is_the_start(method):
    model = sf.RNNClassifier(init=method, epochs=0, restarts=3, **SMALL_SWARM).fit(X, y)
    history = model.swarm_history_
    assert (np.diff(history) <= 0).all()
    assert history[-1] == pytest.approx(log_loss(y, model.predict_proba(X)), rel=1e-5)
    assert model.swarm_evals_ == 3 * (50 if method in ("pso", "gwo") else 90)


def test_restarts_in_lockstep_visit_the_points_they_would_alone():
    from swarmfit.optimize._restarts import best_of_restarts
    from swarmfit.optimize._run import check_settings

    loss = sf.RNNLoss(X / 1e3, y, hidden_size=3)
    space, budget = sf.optimize.Space(loss.bounds), {"population": 6, "max_iter": 9}
    unset = dict.fromkeys(["options", "max_evals", "x0", "maximize"])
    settings = check_settings(space, rng=5, **budget, **unset)
    point = best_of_restarts(loss, space, "abc", settings, 4, 2, False)[0]
    seeds = np.random.SeedSequence(5).generate_state(4, np.uint64).tolist()
    alone = [sf.minimize(loss, loss.bounds, method="abc", rng=seed, **budget) for seed in seeds]
    assert_array_equal(point, min(alone, key=lambda result: result.fun).x)


def test_any_thread_count_gives_the_same_bits():
    model = sf.RNNClassifier(epochs=5, batch_size=150, restarts=2, **SMALL_SWARM)
    one, *others = (clone(model).set_params(n_jobs=n).fit(X, y).weights_ for n in (1, 2, 7))
    for other in others:
        assert_array_equal(other, one)


@pytest.mark.kernel
@pytest.mark.parametrize("cell", ["relu", "tanh", "lstm"])
def test_a_recording_alone_or_among_longer_ones(cell):
    ragged = [x[: 1 + i % 20] for i, x in enumerate(X)]
    model = sf.RNNClassifier(13, cell, None, epochs=5, random_state=0).fit(ragged, y)
    alone = np.concatenate([model.decision_function([x]) for x in ragged[:40]])
    assert_allclose(alone, model.decision_function(ragged)[:40], atol=1e-5)


def test_early_stopping_keeps_the_best_epoch():
    noise = np.random.default_rng(0).normal(size=X.shape)
    model = sf.RNNClassifier(init=None, early_stopping=True, patience=7, random_state=0)
    losses = model.fit(noise + y[:, None, None] / 9, y).validation_loss_curve_
    assert len(losses) == losses.argmin() + 1 + 7 < 500


def test_a_diverging_run_recovers_or_says_so():
    model = sf.RNNClassifier(init=None, epochs=40, optimizer="sgd", clip_norm=None, random_state=0)
    with pytest.warns(ConvergenceWarning, match="diverged"):
        model.set_params(learning_rate=300).fit(X, y)
    assert np.isfinite(model.weights_).all()
    assert np.isfinite(model.loss_curve_).all()
    with pytest.raises(ValueError, match="diverged at every learning_rate"):
        model.set_params(learning_rate=1e30).fit(X, y)
    with pytest.raises(NotFittedError):
        model.predict(X)


@pytest.mark.kernel
def test_an_overflow_is_an_infinite_loss():
    weights = np.random.default_rng(0).normal(0, 99, (9, 604))
    assert_array_equal(sf.rnn_loss(weights, X, y, hidden_size=20), np.inf)


def test_it_works_in_cross_validation_and_searches():
    model = sf.RNNClassifier(init=None, epochs=40, random_state=0)
    assert cross_val_score(model, list(X), y, cv=2).min() > 0.85
    search = sf.SwarmSearchCV(model, {"hidden_size": [1, 12]}, method="grid", cv=2).fit(X, y)
    assert search.best_params_ == {"hidden_size": 12}


@pytest.mark.parametrize("settings", [{"init_iterations": 10**6}, {"init": None, "epochs": 10**9}])
def test_ctrl_c(settings):
    with interrupted_after(0.2):
        sf.RNNClassifier(**settings).fit(X, y)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"cell": "gru"}, "cell must be 'relu', 'tanh' or 'lstm', got 'gru'"),
        ({"hidden_size": 0}, "hidden_size .* got 0"),
        ({"init": "bees"}, "init must be .* got 'bees'"),
        ({"init": np.zeros(3)}, "init must be 604 finite weights"),
        ({"batch_size": 0}, "batch_size .* got 0"),
        ({"learning_rate": "fast"}, "learning_rate .* got 'fast'"),
        ({"early_stopping": True, "validation_fraction": 1}, "validation_fraction"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        sf.RNNClassifier(**settings).fit(X, y)


def test_bad_data_is_named():
    model = sf.RNNClassifier(init=None, epochs=1).fit(X, y)
    holed = X.copy()
    holed[7, 3, 2] = np.nan
    for bad, message in [
        (holed, "NaN in recording 7, at step 3, sensor 2"),
        (X[0], r"\(recordings, time, sensors\).* got shape \(20, 5\)"),
        (X[..., :4], "4 sensors, but .* fitted on 5"),
        ([X[0], X[1, :0]], r"recording 1 has shape \(0, 5\)"),
        ([X[0], X[1, :, :2]], "recording 1 has 2 sensors"),
        (X * 1e60, "beyond float32"),
        ([], "at least one recording"),
    ]:
        with pytest.raises(ValueError, match=message):
            model.predict(bad)
    with pytest.raises(ValueError, match=r"520 \+ 21 x classes numbers, got 600"):
        sf.rnn_loss(np.zeros(600), X, y, hidden_size=20)
    with pytest.raises(ValueError, match="y must lie in 0 to 3, got 4"):
        sf.rnn_loss(np.zeros(604), X, y + 1, hidden_size=20)
