"""Another scan of a sample that the model has learned must not flatter an update."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import swarmfit as sf
from swarmfit.deploy import compared
from tests.deploy.updating import boards, deployed, instruments


def rescan(data, **changes):
    return replace(
        data, X=data.X + np.random.default_rng(9).normal(0, 1e-3, data.X.shape), **changes
    )


def noise(count, seed):
    """Reference values that a model can only remember."""
    rng = np.random.default_rng(seed)
    ids = np.array([f"{seed}-{i}" for i in range(count)])
    return sf.Dataset(rng.normal(size=(count, 5)), rng.normal(size=count), ids=ids)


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
