import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.utils.estimator_checks import parametrize_with_checks

import swarmfit as sf
from swarmfit._core import drift
from swarmfit.drift._odhs import STRATEGIES
from tests.reference.odhs import WEIGHTS, best_rows
from tests.simulated import blobs, curves, drifting

X, y, _ = drifting(900)
each_kind = pytest.mark.parametrize("members", ["svm", "kelm"])


@parametrize_with_checks([sf.ODHSClassifier(), sf.ODHSClassifier("kelm")])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def stream(model, first, last):
    for start in range(first, last, 10):
        asked = start + model.query(X[start : start + 10])
        model.partial_fit(X[asked], y[asked])
    return model


def plain_members(model, make, new):
    """The three members, fitted from nothing on the rows that the model holds."""
    held = model.state_["order"]
    rows, labels, half = model.state_["rows"][held], model.state_["labels"][held], len(held) // 2
    parts = (slice(None), slice(half), slice(half, None))
    each = np.zeros((3, len(new), 3))
    for out, part in zip(each, parts, strict=True):
        member = make().fit(rows[part], labels[part])
        out[:, member.classes_] = member.predict_proba(new)
    return each, rows


@pytest.mark.kernel
def test_updated_kelms_equal_fresh_ones_and_choose_by_the_equations():
    model = sf.ODHSClassifier("kelm", C=50, gamma=0.1, max_labeled=60, n_queries=3)
    stream(model.fit(X[:30], y[:30]), 30, 400)
    pool = np.r_[X[400:429], 9 + X[[430]] * 1.3]
    scaled = (pool - X[:30].mean(axis=0)) / X[:30].std(axis=0)
    each, rows = plain_members(model, lambda: sf.KELMClassifier(50, 0.1), scaled)
    assert_allclose(model.predict_proba(pool), np.tensordot(WEIGHTS, each, 1), atol=1e-6)
    assert_array_equal(model.query(pool), best_rows(each, scaled, rows)[:3])
    assert model.set_params(strategy="uncertainty", n_queries=1).query(pool) == np.argmin(
        np.diff(np.sort(np.tensordot(WEIGHTS, each, 1))[:, -2:])
    )


@pytest.mark.kernel
def test_updated_svms_decide_as_fresh_ones():
    model = stream(sf.ODHSClassifier(C=5, gamma=0.1, max_labeled=60).fit(X[:30], y[:30]), 30, 800)
    for member in model._members:
        slots = member["slots"][0].astype(int)
        fresh = sf.SVMClassifier(5, gamma=0.1, probability=True)
        fresh.fit(model.state_["rows"][slots], model.state_["labels"][slots])
        assert_allclose(member["biases"], fresh.state_["biases"], atol=5e-3)
        used = fresh.state_["support_rows"][0].astype(int)
        assert_allclose(member["coefficients"][:, used], fresh.state_["dual_coef"], atol=0.3)


@given(rows=st.integers(1, 60), classes=st.integers(2, 5), threshold=st.sampled_from([1.2, 3.0]))
def test_the_choice_follows_the_equations(rows, classes, threshold):
    rng = np.random.default_rng(rows)
    each, pool = rng.dirichlet(np.ones(classes), (3, rows)), rng.standard_t(2, (rows, 4))
    labelled = rng.normal(size=(9, 4))
    units = [a / np.linalg.norm(a, axis=1, keepdims=True) for a in (pool, labelled)]
    similarity = np.sort(units[0] @ units[1].T)[:, -3:].mean(axis=1)
    settings = sf.ODHSClassifier(n_queries=2, lof_threshold=threshold)._query_rule()
    doubt = drift.Doubt(each.reshape(-1, classes), np.tensordot(WEIGHTS, each, 1))
    expected = best_rows(each, pool, labelled, threshold)[:2]
    assert_array_equal(settings.choose(pool, doubt, similarity), expected)


def test_opposed_members_disagree_by_ln_2():
    doubt = drift.Doubt(np.eye(2), np.full((1, 2), 0.5))
    assert doubt.disagreement == [pytest.approx(np.log(2))]


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_tied_margins_and_tiny_pools(strategy):
    model = sf.ODHSClassifier(strategy=strategy, n_queries=3).fit(
        [[0.0], [0], [1], [1]], list("aabb")
    )
    assert sorted(model.query(np.full((3, 1), 0.5))) == [0, 1, 2]
    assert model.query([[0.5]]).tolist() == [0]


@each_kind
def test_a_class_first_seen_mid_stream_is_aligned_in_members_that_lack_it(members):
    X, y = blobs(200, 5, separation=5)
    names, old = np.array(["m", "z", "a longer name"])[y], np.flatnonzero(y < 2)[:20]
    model = sf.ODHSClassifier(members).fit(X[old], names[old].astype("U1"))
    for row in np.flatnonzero(y == 2)[:4]:
        model.partial_fit(X[[row]], names[[row]])
    assert model.classes_.tolist() == ["a longer name", "m", "z"]
    assert model.score(X, names) > 0.97
    assert_allclose(model.predict_proba(X).sum(axis=1), 1)
    with pytest.raises(ValueError, match="string and number"):
        model.partial_fit(X[:1], [7])


@each_kind
def test_an_endless_stream_keeps_its_size_and_its_rare_class(members):
    labels = np.r_[9, y[1:20]]
    model = stream(sf.ODHSClassifier(members, max_labeled=25).fit(X[:20], labels), 20, 200)
    size = len(pickle.dumps(model))
    stream(model, 200, 900)
    assert model.n_labeled_ == 25
    assert len(pickle.dumps(model)) < 1.1 * size
    assert 3 in model.state_["labels"][model.state_["order"]]


@each_kind
@pytest.mark.parametrize("strategy", STRATEGIES)
def test_saved_mid_stream_it_continues_identically(members, strategy, tmp_path):
    model = sf.ODHSClassifier(members, strategy, max_labeled=45, n_jobs=1).fit(X[:30], y[:30])
    sf.save(stream(model, 30, 250), tmp_path / "nose.swarmfit")
    reloaded = sf.load(tmp_path / "nose.swarmfit").set_params(n_jobs=3)
    assert_array_equal(*(stream(m, 250, 500).predict_proba(X) for m in (model, reloaded)))


def test_a_refused_update_changes_nothing():
    model = sf.ODHSClassifier().fit(X[:30], y[:30])
    before = model.predict_proba(X)
    with pytest.raises(ValueError, match="NaN at row 0, column 0"):
        model.partial_fit(X[:1] * np.nan, [5])
    with pytest.raises(ValueError, match="inconsistent"):
        model.partial_fit(X[:2], [5])
    assert_array_equal(model.predict_proba(X), before)


def test_the_recipe_finds_a_small_signal_on_a_large_level():
    rng, y = np.random.default_rng(0), np.arange(160) % 8
    X = 1000 + (y[:, None] >> np.arange(3) & 1)[:, None] + rng.normal(0, 0.1, (160, 18, 3))
    X = np.dstack([X, np.full((160, 18), 0.7), rng.uniform(1, 9, (160, 18))])
    assert sf.recipe("odhs").fit(X[:80], y[:80]).score(X[80:], y[80:]) > 0.95


def test_the_recipe_gives_a_table_the_pattern_and_a_wide_kernel():
    X, y = np.random.default_rng(0).random((30, 4)), np.arange(30) % 3
    named = sf.recipe("odhs", scaling="pattern", gamma_factor=0.05).fit(X, y)
    assert np.array_equal(sf.recipe("odhs").fit(X, y).predict_proba(X), named.predict_proba(X))


def test_the_recipe_takes_recordings_and_asks_when_in_doubt():
    X, y = curves(120, 25, 5)
    model = sf.recipe("odhs").fit(X[:40], y[:40])
    assert model.score([x[:-1] for x in X[40:]], y[40:]) > 0.9
    assert model.wants_label(X[:40]).mean() < 0.2
    assert model.wants_label([(X[y == 0][0] + X[y == 1][0]) / 2]).all()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"members": "trees"}, "members must be 'svm' or 'kelm'"),
        ({"strategy": "best"}, "strategy must be one of"),
        ({"scaling": "z"}, "scaling must be one of"),
        ({"weights": (1, 2)}, "weights must be three"),
        ({"alpha": 2}, "alpha must be between 0 and 1, got 2"),
        ({"max_labeled": 10**9}, "limited to 20,000"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        clone(sf.ODHSClassifier(**settings)).fit(X[:30], y[:30])


def test_the_recipe_takes_a_data_set_like_the_others():
    data = sf.Dataset(X[:90], y[:90])
    expected = sf.recipe("odhs").fit(data.X, data.y).score(X[90:], y[90:])
    assert sf.recipe("odhs").fit(data).score(sf.Dataset(X[90:], y[90:])) == expected
