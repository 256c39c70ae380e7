"""Updates on simulated instruments and boards, scored on samples that they did not see."""

from dataclasses import replace
from pathlib import Path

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
from swarmfit.deploy import _methods, _samples, compared
from swarmfit.recipes import RECIPES, OutlierWarning
from tests.saving.models import NAMES, QUICK
from tests.simulated import blobs, curves, spectra

AXIS = np.arange(40.0)
OLD, STANDARDS, TEST = np.arange(60), np.arange(60, 72), np.arange(72, 150)


def instruments(offset=1.0, gain=1.0):
    """Training rows from one instrument; standards and test rows from another."""
    X, _ = spectra(150, 40, noise=0.002)
    y = 10 + X[:, 10] - X[:, 25]
    X[60:] = gain * X[60:] + offset * np.cos(AXIS / 7)
    data = sf.Dataset(X, y + np.random.default_rng(0).normal(0, 0.01, 150), axis=AXIS)
    return data.take(OLD), data.take(STANDARDS), data.take(TEST)


def boards(series):
    X, y = curves(150, 12, 4, classes=3) if series else spectra(150, 40, contrast=0.3)
    # The second instrument makes each class look more like the next.
    means = np.array([X[y == k].mean(axis=0) for k in range(3)])
    X[60:] += 0.6 * (means[(y[60:] + 1) % 3] - means[y[60:]]) + 0.1 * means[0][..., ::-1]
    data = sf.Dataset(X, NAMES[y])
    return data.take(OLD), data.take(STANDARDS), data.take(TEST)


def deployed(model, data):
    return sf.Deployed.of(model.fit(data.X, data.y), data)


def quick(name, **settings):
    model = sf.recipe(name)
    return model.set_params(
        **{k: v for k, v in QUICK.items() if k in model.get_params()} | settings
    )


def rmse(model, data):
    return np.sqrt(np.mean((model.predict(data.X) - data.y) ** 2))


def saved(model, folder):
    model.save(folder / "model")
    return sf.load_deployed(folder / "model")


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


def test_scans_of_one_sample_are_left_out_together():
    training, standards, _ = instruments()
    rng = np.random.default_rng(0)
    scans = replace(standards, y=rng.normal(10, 1, 12)).take(np.arange(12).repeat(2))
    scans = replace(scans, X=scans.X + rng.normal(0, 1e-4, scans.X.shape))
    old = deployed(sf.KELMRegressor(1e8), training)
    for given in (scans, replace(scans, groups=np.zeros(24)), replace(scans, ids=scans.y)):
        assert old.updated(given).updates[0].after[0] > 0.5


def test_a_standards_twin_among_the_training_rows_is_left_out_with_it():
    """The reference values are noise, which a model can only remember."""
    rng = np.random.default_rng(0)
    training = sf.Dataset(rng.normal(size=(60, 5)), rng.normal(size=60))
    again = replace(training, X=training.X + rng.normal(0, 0.01, (60, 5))).take(np.arange(10))
    [update] = deployed(sf.KELMRegressor(1e6), training).updated(again).updates
    assert min(update.tried.values())[0] > 0.5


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


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": None}, "have no reference values"),
        ({"y": np.full(12, np.nan)}, "have no reference values"),
        ({"y": NAMES.repeat(4)}, "predicts numbers"),
        ({"y": np.ones((12, 2))}, "predicts 1 target"),
        ({"y": np.ones(5)}, "12 samples, but 5 labels"),
        ({"y": np.r_[np.inf, np.ones(11)]}, "infinite value in row 0"),
        ({"y": np.r_[instruments()[1].y[:11], -999]}, "in row 11 has the value -999"),
        ({"axis": AXIS + 0.5}, "wavelengths"),
    ],
)
def test_bad_standards_are_refused(change, message):
    training, standards, _ = instruments()
    with pytest.raises(ValueError, match=message):
        deployed(sf.PLSRegressor(), training).updated(replace(standards, **change))


def test_an_unknown_class_is_refused_and_letter_case_is_not():
    training, standards, _ = boards(series=False)
    old = deployed(sf.KELMClassifier(), training)
    with pytest.raises(ValueError, match="class 'rum', which the model does not know"):
        old.updated(replace(standards, y=np.r_[["rum"], standards.y[1:]]))
    shouted = old.updated(replace(standards, y=np.strings.upper(standards.y)))
    assert_array_equal(shouted.standards.y, standards.y)
    with pytest.raises(ValueError, match="does not hold its training data"):
        sf.Deployed.of(old.model, sf.Dataset(training.X)).updated(standards)
    with pytest.raises(ValueError, match="neither classes nor numbers"):
        deployed(sf.SNV(), training).updated(standards)


def test_past_the_limit_the_training_data_is_asked_for(monkeypatch, tmp_path):
    training, standards, test = instruments(gain=1.3)
    whole = deployed(sf.PLSRegressor(8), training)
    monkeypatch.setattr(_samples, "MOST_BYTES", training.X.nbytes - 1)
    light = saved(deployed(sf.PLSRegressor(8), training), tmp_path)
    with pytest.raises(ValueError, match="set training to that data"):
        light.updated(standards)
    with pytest.raises(ValueError, match="fitted on others"):
        light.updated(standards, training=test)
    bare = [replace(each, axis=None) for each in (standards, training)]
    for old, (given, rows) in ((light, (standards, training)), (sf.Deployed.of(whole.model), bare)):
        new = saved(old.updated(given, training=rows), tmp_path)
        assert (new.training, len(new.standards.X)) == (None, 12)
        assert_allclose(new.margins, whole.updated(standards).margins)


@pytest.mark.parametrize("kind", ["recipe-auto", "recipe-odhs", "PLSRegressor"])
def test_a_file_of_format_1_is_updated_with_its_training_data(kind, tmp_path):
    old = sf.load_deployed(Path(__file__).parents[1] / f"saving/format_1/{kind}.swarmfit")
    X, y = spectra(21, 16, contrast=0.5)
    data = sf.Dataset(X, y + X[:, 0] if kind == "PLSRegressor" else NAMES[y])
    training, standards = data.take(np.arange(18)), data.take(np.arange(18, 21))
    with pytest.raises(ValueError, match="does not hold its training data"):
        old.updated(standards)
    new = saved(old.updated(standards, training=training), tmp_path)
    assert (len(new.training.X), len(new.standards.X)) == (18, 3)
    assert (new.margins is None) == (kind != "PLSRegressor")


def noise(count, seed):
    """Reference values that a model can only remember."""
    rng = np.random.default_rng(seed)
    ids = np.array([f"{seed}-{i}" for i in range(count)])
    return sf.Dataset(rng.normal(size=(count, 5)), rng.normal(size=count), ids=ids)


def rescan(data, **changes):
    return replace(
        data, X=data.X + np.random.default_rng(9).normal(0, 1e-3, data.X.shape), **changes
    )


@pytest.mark.parametrize("by", ["id", "reference"])
def test_an_earlier_scan_of_a_standard_is_left_out_with_it(by):
    standards = noise(10, 1)
    once = deployed(sf.KELMRegressor(1e6), noise(60, 0)).updated(standards)
    once.model = sf.KELMRegressor(1e6).fit(
        np.r_[once.training.X, standards.X], np.r_[once.training.y, standards.y]
    )
    once.updates = (once.updates[0]._replace(method="weighted"),)
    again = rescan(standards, **{"id": {"y": standards.y + 1e-3}, "reference": {"ids": None}}[by])
    twice = once.updated(again)
    update = twice.updates[-1]
    assert (update.n_rescanned, len(update.tried), update.before[0] < 0.05) == (10, 3, True)
    assert min(update.tried.values())[0] > 0.5
    assert twice.margins >= once.margins


def test_a_bias_from_rescans_is_scored_as_if_the_first_scans_were_never_given():
    training, standards, _ = instruments()
    old = deployed(sf.PLSRegressor(8), training)
    once = old.updated(standards)
    once = replace(once, model=old.model, updates=(once.updates[0]._replace(method="bias"),))
    again = rescan(standards)
    assert_allclose(*(each.updated(again).updates[-1].tried["bias"] for each in (once, old)))


def test_new_standards_with_one_reference_value_are_left_out_together():
    scans = rescan(noise(10, 1).take(np.arange(10).repeat(2)), ids=None, groups=np.arange(20))
    [update] = deployed(sf.KELMRegressor(1e6), noise(60, 0)).updated(scans).updates
    assert min(update.tried.values())[0] > 0.5


def test_a_few_standards_do_not_narrow_what_more_have_measured():
    training, standards, test = instruments()
    once = deployed(sf.PLSRegressor(8), training).updated(standards)
    once.margins = np.array([5.0])
    assert once.updated(test.take(np.arange(5))).margins == 5
    assert once.updated(test).margins < 1


def test_rescans_cannot_test_an_update_but_a_coincidence_can():
    training, standards, test = noise(60, 0), noise(10, 1), noise(20, 2)
    old = deployed(sf.KELMRegressor(), training)
    new = old.updated(standards)
    one = replace(test, y=np.r_[standards.y[0], test.y[1:]])
    numbered_alike = replace(test, ids=np.r_[standards.ids, test.ids[10:]])
    for unseen in (one, numbered_alike):
        assert compared(old, new, unseen)["n_test"] == 20
    for seen, count in [
        (rescan(standards, ids=None), 10),
        (rescan(training), 60),
        (replace(one, ids=numbered_alike.ids), 1),
    ]:
        with pytest.raises(ValueError, match=f"other scans of {count} of these samples"):
            compared(old, new, seen)


def test_rescans_cannot_test_classes_either():
    training, standards, test = boards(series=False)
    standards = replace(standards, ids=np.arange(12))
    old = deployed(sf.KELMClassifier(), training)
    new = old.updated(standards)
    with pytest.raises(ValueError, match="other scans of 12"):
        compared(old, new, rescan(standards))
    assert compared(old, new, replace(test, ids=np.arange(78)[::-1] // 2))["n_test"] == 78


def test_each_target_needs_a_value_and_has_its_own_count():
    training, standards, _ = (
        replace(each, y=np.c_[each.y, 2 * each.y], target_names=("fat", "salt"))
        for each in instruments()
    )
    old = deployed(sf.PLSRegressor(8), training)
    standards.y[:5, 1] = np.nan
    assert old.updated(standards).updates[0].n_values == [12, 7]
    standards.y[:, 1] = np.nan
    with pytest.raises(ValueError, match="no reference value for 'salt'"):
        old.updated(standards)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [(lambda x: 30 * x, "in row 4 is off by"), (lambda x: 0 * x, "in row 4 reads -?0 throughout")],
)
def test_a_bad_scan_is_named(spoil, message):
    training, standards, _ = instruments()
    standards.X[4] = spoil(standards.X[4])
    with pytest.raises(ValueError, match=message):
        deployed(sf.PLSRegressor(8), training).updated(standards)


def test_a_few_sound_standards_that_scatter_widely_are_not_refused():
    training, _, test = instruments(gain=1.5)
    old = deployed(sf.PLSRegressor(8), training)
    for rows in np.arange(78).reshape(-1, 3):
        assert old.updated(test.take(rows)).updates[0].n_new == 3


def test_values_in_another_unit_are_refused_and_a_wider_range_is_not():
    training, standards, _ = instruments(offset=0)
    old = deployed(sf.PLSRegressor(8), training)
    for model in (old, old.updated(standards)):
        with pytest.raises(ValueError, match="check their unit"):
            model.updated(replace(standards, y=10 * standards.y))
    X = standards.X + 15 * (training.X[training.y.argmax()] - training.X[training.y.argmin()])
    richer = replace(standards, X=X, y=10 + X[:, 10] - X[:, 25])
    assert old.updated(richer).target_range[1] == richer.y.max()


def test_one_class_refuses_an_empty_column_of_labels():
    X, y = spectra(90, 40, contrast=0.5)
    old = deployed(sf.recipe("simca", genuine="tea"), sf.Dataset(X, NAMES[y]))
    with pytest.raises(ValueError, match="the standards have no labels"):
        old.updated(sf.Dataset(X[:5] + 1, np.full(5, np.nan)))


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


@pytest.mark.parametrize("keeps_rows", [True, False])
def test_only_the_data_of_the_fit_passes_for_it(keeps_rows, tmp_path):
    training, standards, _ = instruments()
    old = deployed(sf.PLSRegressor(8), training)
    expected = old.updated(standards).model.predict(standards.X)
    old = saved(old if keeps_rows else replace(old, training=None), tmp_path)
    for other in (
        training.take(OLD[1:]),
        replace(training, y=training.y[::-1]),
        replace(training, X=training.X + 1e-3),
    ):
        with pytest.raises(ValueError, match="differ from those of the fit"):
            old.updated(standards, training=other)
    new = old.updated(standards, training=training.take(OLD[::-1]))
    assert_allclose(new.model.predict(standards.X), expected)


def test_without_a_checksum_the_model_itself_tells_other_labels():
    for (training, standards, _), model, other in [
        (instruments(), sf.PLSRegressor(8), lambda y: y + 5),
        (
            boards(series=False),
            sf.KELMClassifier(),
            lambda y: np.where(y == "tea", NAMES[0], "tea"),
        ),
    ]:
        training, standards = (replace(each, axis=None) for each in (training, standards))
        described = replace(deployed(model, training), training=None, checksum=None)
        for old in (described, sf.Deployed.of(model)):
            assert len(old.updated(standards, training=training).training.X) == 60
            with pytest.raises(ValueError, match="fitted on others"):
                old.updated(standards, training=replace(training, y=other(training.y)))
