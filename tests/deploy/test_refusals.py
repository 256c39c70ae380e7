"""Standards and training data that an update refuses, and their sound neighbours."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import swarmfit as sf
from swarmfit.deploy import _samples
from tests.deploy.updating import AXIS, OLD, boards, deployed, instruments, saved
from tests.saving.models import NAMES
from tests.simulated import spectra


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"y": None}, "have no reference values"),
        ({"y": np.full(12, np.nan)}, "have no reference values"),
        ({"y": NAMES.repeat(4)}, "predicts numbers"),
        ({"y": np.ones((12, 2))}, "predicts 1 target"),
        ({"y": np.ones(5)}, "12 samples, but 5 labels"),
        ({"y": np.r_[np.inf, np.ones(11)]}, "infinite value in row 0"),
        ({"y": np.r_[instruments()[1].y[:11], -999]}, "number 12 has the value -999"),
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
    with pytest.raises(ValueError, match="give that data as --training"):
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
    [(lambda x: 30 * x, "number 5 is off by"), (lambda x: 0 * x, "number 5 reads -?0 throughout")],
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


def test_a_bad_standard_is_named_by_its_place_in_a_growing_table():
    training, standards, _ = instruments()
    once = deployed(sf.PLSRegressor(8), training).updated(standards.take(np.arange(6)))
    standards.y[[7, 10]] = np.nan, -999
    with pytest.raises(ValueError, match="standard number 11 has the value -999"):
        once.updated(standards)
