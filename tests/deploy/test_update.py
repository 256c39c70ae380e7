"""Updates on simulated instruments and boards, scored on samples that they did not see."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import Ridge
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import swarmfit as sf
from swarmfit.deploy import _methods
from swarmfit.recipes import RECIPES, OutlierWarning
from tests.deploy.updating import AXIS, boards, deployed, instruments, saved
from tests.saving.models import NAMES, QUICK
from tests.simulated import blobs, spectra


def quick(name, **settings):
    model = sf.recipe(name)
    return model.set_params(
        **{k: v for k, v in QUICK.items() if k in model.get_params()} | settings
    )


def rmse(model, data):
    return np.sqrt(np.mean((model.predict(data.X) - data.y) ** 2))


def unknown(model, data):
    return np.mean([found.unknown for found in model.identify(data)])


@pytest.mark.parametrize(
    "model",
    [
        *map(quick, ("auto", "pls", "ngo-kelm", "cars-ngo-kelm", "grnn")),
        sf.PLSRegressor(8),
        sf.LocalPLSRegressor(),
        make_pipeline(sf.MSC(), "passthrough", sf.PLS(8), sf.KELMRegressor()),
        make_pipeline(StandardScaler(), Ridge(0.1)),
        RandomForestRegressor(5, random_state=0),
    ],
    ids=lambda model: type(model).__name__,
)
def test_numbers_are_better_on_the_new_instrument(model, tmp_path):
    training, standards, test = instruments()
    old = deployed(model, training)
    answers = old.model.predict(test.X)
    new = old.updated(standards)
    assert rmse(new.model, test) < 0.8 * rmse(old.model, test)
    assert_array_equal(old.model.predict(test.X), answers)
    assert (type(new.model), old.updates, old.standards) == (type(model), (), None)
    if "sklearn" not in type(model[-1] if hasattr(model, "steps") else model).__module__:
        loaded = saved(new, tmp_path)
        assert_array_equal(loaded.model.predict(test.X), new.model.predict(test.X))
        assert loaded.updates == new.updates


@pytest.mark.parametrize(
    ("model", "series"),
    [
        *((quick(name), False) for name in RECIPES if name not in ("abc-rnn", "simca")),
        (quick("auto"), True),
        (quick("odhs"), True),
        (quick("abc-rnn", hidden_size=8), True),
        (make_pipeline(sf.SNV(), sf.SVMClassifier()), False),
        (KNeighborsClassifier(3), False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_classes_are_better_on_the_new_board(model, series):
    training, standards, test = boards(series)
    old = deployed(model, training)
    new = old.updated(standards)
    assert new.model.score(test.X, test.y) > min(0.9, old.model.score(test.X, test.y) + 0.3)


def test_a_refit_is_the_weighted_fit_and_its_errors_are_held_out():
    training, standards, _ = instruments(offset=0, gain=1.5)
    standards = standards.take(np.arange(5))
    old = deployed(Ridge(1e-3), training)
    new = old.updated(standards)

    def ridge(method, rows):
        equal = 60 / len(rows)
        sizes = {"weighted": (1, equal / 2), "damped": (1 / equal, 1)}[method]
        X, y = np.r_[training.X, standards.X[rows]], np.r_[training.y, standards.y[rows]]
        return Ridge(1e-3).fit(X, y, np.repeat(sizes, [60, len(rows)]))

    [update], residuals = new.updates, standards.y - old.model.predict(standards.X)
    others = [np.delete(np.arange(5), i) for i in range(5)]
    errors = {"bias": residuals - [residuals[rows].mean() for rows in others]}
    for method in ("weighted", "damped"):
        predicted = [ridge(method, rows).predict(standards.X)[i] for i, rows in enumerate(others)]
        errors[method] = standards.y - predicted
    for method, own in errors.items():
        assert_allclose(update.tried[method], np.sqrt(np.mean(own**2)))
    table = np.array(list(errors.values())) ** 2
    chosen = [table[table[:, rows].sum(axis=1).argmin(), i] for i, rows in enumerate(others)]
    assert_allclose(
        [update.before, update.after], np.sqrt([[np.mean(residuals**2)], [np.mean(chosen)]])
    )
    assert update.method == min(errors, key=lambda method: np.sum(errors[method] ** 2))
    assert_allclose(new.model.coef_, ridge(update.method, np.arange(5)).coef_)


def test_trials_on_wide_rows_give_what_a_whole_update_does():
    X, _ = spectra(24, 200)
    data = sf.Dataset(X, X[:, 9] - X[:, 99])
    old = deployed(sf.KELMRegressor(1e4, "median"), data.take(np.arange(20)))
    errors = []
    for i in range(20, 24):
        rows = np.delete(np.arange(24), i)
        model = sf.KELMRegressor(1e4, "median").fit(X[rows], data.y[rows], [1] * 20 + [10 / 3] * 3)
        errors.append(data.y[i] - model.predict(X[[i]]))
    [update] = old.updated(data.take(np.arange(20, 24))).updates
    assert_allclose(update.tried["weighted"], np.sqrt(np.mean(np.square(errors))))


def test_trials_on_a_sample_of_the_training_rows_still_show_the_gain(monkeypatch):
    for (training, standards, _), model in (
        (instruments(gain=1.3), sf.PLSRegressor(8)),
        (boards(series=True), make_pipeline(sf.Flatten(), sf.KELMClassifier())),
    ):
        old = deployed(model, training)
        with monkeypatch.context() as patch:
            patch.setattr(_methods, "_MOST_TRIAL_ROWS", 30)
            [update] = old.updated(standards).updates
        assert update.after[0] < update.before[0] / 2
        assert update.before == old.updated(standards).updates[0].before


def test_a_bias_is_folded_into_each_target_and_the_first_instrument_becomes_unknown():
    X, _ = spectra(150, 40, noise=0.002)
    y = X[:, [10, 25]] + np.random.default_rng(0).normal(0, 0.01, (150, 2))
    members = [("pls", sf.PLSRegressor(15)), ("pls too", sf.PLSRegressor(14))]
    training = sf.Dataset(X[:100], y[:100], axis=AXIS, target_names=("fat", "salt"))
    old = deployed(sf.BlendRegressor(members, columns=[0, 1]), training)
    second = sf.Dataset(X + np.cos(AXIS), y[:, ::-1], axis=AXIS, target_names=("salt", "fat"))
    new = old.updated(second.take(np.arange(100, 104)))
    bias = (y[100:104] - old.model.predict(second.X[100:104])).mean(axis=0)
    assert new.updates[0].method == "bias"
    assert_allclose(new.model.predict(X), old.model.predict(X) + bias)
    assert unknown(new, sf.Dataset(X, axis=AXIS)) == 1
    later = new.updated(second.take(np.array([104])))
    assert np.abs(later.model.predict(second.X[105:]) - y[105:]).mean() < 0.05


def test_intervals_and_the_check_are_renewed():
    training, standards, test = instruments(gain=1.1)
    old = deployed(sf.PLSRegressor(10), training)
    new = old.updated(standards)
    found = pd.DataFrame(new.identify(test))
    assert (unknown(old, test), found.unknown.mean() < 0.1) == (1, True)
    assert np.mean((found.low <= test.y) & (test.y <= found.high)) > 0.85
    assert new.margins >= old.margins
    assert unknown(new, replace(test, X=test.X[:, ::-1])) == 1


def test_a_noisier_instrument_passes_the_renewed_check():
    rng = np.random.default_rng(0)
    X, _ = spectra(400, 200, noise=0.002)
    X[200:] += rng.normal(0, 0.2, (200, 200))
    data = sf.Dataset(X, X[:, 50], axis=np.arange(200.0))
    old = deployed(sf.PLSRegressor(), data.take(np.arange(200)))
    assert (
        unknown(old.updated(data.take(np.arange(200, 205))), data.take(np.arange(205, 400))) < 0.05
    )


def test_one_label_a_class_is_learned_but_not_scored():
    training, standards, test = boards(series=True)
    few = standards.take(np.unique(standards.y, return_index=True)[1])
    old = deployed(make_pipeline(sf.Flatten(), sf.KELMClassifier(1)), training)
    new = old.updated(few)
    assert (new.updates[0].n_scored, new.updates[0].after) == (0, None)
    assert new.model.score(test.X, test.y) > old.model.score(test.X, test.y)


def test_updates_add_up_and_known_samples_count_once(tmp_path):
    training, standards, test = boards(series=False)
    old = deployed(sf.KELMClassifier(), training)
    twice = saved(old.updated(standards.take(np.arange(6))), tmp_path).updated(standards)
    assert [(each.n_new, each.n_known) for each in twice.updates] == [(6, 0), (6, 6)]
    assert_allclose(
        twice.model.decision_function(test.X),
        old.updated(standards).model.decision_function(test.X),
    )
    with pytest.raises(ValueError, match="already learned all 12"):
        twice.updated(standards)


@pytest.mark.parametrize("model", [sf.KELMClassifier(1e6), sf.recipe("odhs")], ids=["kelm", "odhs"])
def test_a_wrong_label_is_corrected(model):
    X, y = blobs(40, 5, separation=3)
    old = deployed(model, sf.Dataset(X[:30] + 20, y[:30]))
    right = sf.Dataset(X[30:31] + 20, y[30:31].astype(str))
    wrong = old.updated(replace(right, y=np.array([7])), new_classes=True)
    assert wrong.model.classes_.tolist() == [0, 1, 2, 7]
    mended = wrong.updated(right)
    assert (mended.updates[-1].n_corrected, mended.model.classes_.tolist()) == (1, [0, 1, 2])
    assert mended.standards.y.tolist() == mended.model.predict(right.X).tolist() == [y[30]]


def test_a_new_class_keeps_a_name_that_ends_like_a_number():
    training, standards, _ = boards(series=False)
    acid = replace(standards.take(np.arange(1)), y=np.array(["pH 4.0"]))
    new = deployed(sf.KELMClassifier(), training).updated(acid, new_classes=True)
    assert "pH 4.0" in new.model.classes_


def test_an_outlier_of_the_fit_stays_unlearned():
    training, standards, test = instruments(gain=1.3)
    training.y[3] = 1000
    with pytest.warns(OutlierWarning):
        old = deployed(quick("pls"), training)
    new = old.updated(standards)
    assert (rmse(new.model, test) < 0.1, new.target_range.max() < 20) == (True, True)


def test_headings_and_recordings_of_any_length_stay_usable(tmp_path):
    training, standards, test = boards(series=True)
    cut = replace(standards, X=[each[: 11 + k % 2] for k, each in enumerate(standards.X)])
    new = deployed(make_pipeline(sf.Flatten(4), sf.KELMClassifier()), training).updated(cut)
    assert list(map(len, saved(new, tmp_path).standards.X)) == [11, 12] * 6

    training, standards, test = boards(series=False)
    names = tuple(f"s{k}" for k in range(40))
    model = make_pipeline(sf.SNV(), sf.KELMClassifier())
    model.fit(pd.DataFrame(training.X, columns=names), training.y)
    backwards = replace(standards, X=standards.X[:, ::-1], feature_names=names[::-1])
    new = sf.Deployed.of(model, training).updated(backwards)
    assert new.model.score(pd.DataFrame(test.X, columns=names), test.y) > 0.8


def test_one_class_within_a_nested_pipeline_is_updated():
    X, _ = spectra(120, 40)
    X[60:] += 2 * np.cos(AXIS / 3)
    model = make_pipeline(sf.MovingAverage(3), make_pipeline(sf.SNV(), sf.SIMCA())).fit(X[:60])
    flat = make_pipeline(model[0], *model[1])
    old = [sf.Deployed.of(each, sf.Dataset(X[:60])) for each in (model, flat)]
    new = [each.updated(sf.Dataset(X[60:70])).model for each in old]
    assert_allclose(*(each.score_samples(X) for each in new))


def test_one_class_moves_to_the_new_instrument():
    X, y = spectra(360, 40, contrast=0.5)
    X[180:] += 2 * np.cos(AXIS / 3)
    data = sf.Dataset(X, NAMES[y], axis=AXIS)
    old = deployed(sf.recipe("simca", genuine="tea"), data.take(np.arange(180)))
    teas, others = (180 + np.flatnonzero((y[180:] == 2) == wanted) for wanted in (True, False))
    new = old.updated(data.take(teas[:10]))
    assert np.mean(old.model.predict(X[teas[10:]]) == 1) == 0
    assert np.mean(new.model.predict(X[teas[10:]]) == 1) > 0.8
    assert np.mean(new.model.predict(X[others]) == 1) < 0.05
    assert new.updated(data.take(teas[10:11])).updates[-1].method == "added"
    with pytest.raises(ValueError, match="learns only 'tea'"):
        old.updated(data.take(others[:5]))


def test_a_few_standards_do_not_narrow_what_more_have_measured():
    training, standards, test = instruments()
    once = deployed(sf.PLSRegressor(8), training).updated(standards)
    once.margins = np.array([5.0])
    assert once.updated(test.take(np.arange(5))).margins == 5
    assert once.updated(test).margins < 1


@pytest.mark.parametrize("headings", [AXIS, AXIS.astype(str)], ids=["numbers", "text"])
def test_the_columns_of_a_frame_are_matched_by_their_headings(headings):
    training, standards, _ = instruments()
    frames = [sf.Dataset(pd.DataFrame(d.X, columns=headings), d.y) for d in (training, standards)]
    backwards = replace(frames[1], X=frames[1].X.iloc[:, ::-1])
    plain = deployed(sf.PLSRegressor(8), training)
    expected = plain.model.predict(standards.X)
    for old in [plain] + [deployed(sf.PLSRegressor(8), frames[0])] * (headings.dtype.kind == "U"):
        assert_allclose([found.label for found in old.identify(backwards)], expected)
        assert_allclose(old.updated(backwards).standards.X, standards.X)
