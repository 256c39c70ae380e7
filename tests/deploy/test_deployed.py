import math
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from swarmfit.one_class import Subspace
from tests.simulated import blobs, curves, spectra

SENSORS = ("MQ2", "MQ3", "MQ4")
X, Y = curves(80, 40, 3)
NEW = sf.Dataset(X[40:], feature_names=SENSORS, rate=4)


@pytest.fixture
def nose(tmp_path):
    data = sf.Dataset(X[:40], Y[:40], feature_names=SENSORS, rate=4)
    model = make_pipeline(sf.Flatten(4), sf.Standardize(), sf.KELMClassifier())
    sf.save(model.fit(data.X, data.y), tmp_path / "nose", data)
    return sf.load_deployed(tmp_path / "nose")


def unknown(deployed, data):
    return np.mean([found.unknown for found in deployed.identify(data)])


def test_new_recordings_are_identified_whatever_the_order_of_their_sensors(nose):
    assert (nose.rate, nose.steps, nose.feature_names) == (4, 40, SENSORS)
    found = nose.identify(NEW)
    assert [each.label for each in found] == nose.model.predict(NEW.X).tolist()
    assert [each.probability for each in found] == nose.model.predict_proba(NEW.X).max(1).tolist()
    assert unknown(nose, NEW) <= 0.05
    ragged = sf.Dataset([X[0, :, ::-1], X[1, 1:, ::-1]], feature_names=("mq4", "mq3", "mq2"))
    assert_array_equal(nose.prepared(ragged)[1], X[1, 1:])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rate": 5}, "at 5 Hz, but the model learned from 4 Hz"),
        ({"X": X[:, :20]}, r"has 20 readings, but the model learned from 40 \(about 10 s\)"),
        ({"feature_names": ("MQ2", "MQ3", "MQ9")}, "lacks the model's sensor 'MQ4'"),
        ({"feature_names": ()}, "share no headings"),
        ({"X": X[:, 0]}, "takes recordings, not a table"),
        ({"X": X * np.nan}, "NaN in recording 0"),
    ],
)
def test_other_data_is_refused(nose, change, message):
    with pytest.raises(ValueError, match=message):
        nose.identify(replace(NEW, **change))


def test_clean_air_is_unknown_until_it_is_learned(nose, tmp_path):
    air = replace(NEW, X=X[40:, :1] + np.random.default_rng(0).normal(0, 5, NEW.X.shape))
    assert unknown(nose, air) == 1
    nose.learned(replace(air, X=air.X[:20])).save(tmp_path / "more")
    assert unknown(sf.load_deployed(tmp_path / "more"), replace(air, X=air.X[20:])) <= 0.1


def test_noise_as_large_as_a_faint_response_is_unknown():
    rng = np.random.default_rng(0)
    levels = rng.normal(0, 100, (60, 1, 3))
    faint = levels + np.linspace(0, 1, 40)[:, None] + rng.normal(0, 0.05, (60, 40, 3))
    deployed = sf.Deployed.of(sf.recipe("odhs").fit(faint, Y[:60]), sf.Dataset(faint[:40]))
    assert unknown(deployed, sf.Dataset(faint[:40] + rng.normal(0, 0.02, (40, 40, 3)))) == 0
    assert unknown(deployed, sf.Dataset(levels[:40] + rng.normal(0, 0.7, (40, 40, 3)))) == 1


def test_another_balance_of_sensors_that_move_together_is_unknown(tmp_path):
    rng = np.random.default_rng(0)
    levels = rng.normal(0, 30, (300, 1, 3)) @ rng.normal(size=(3, 8))
    X = levels + np.arange(16)[:, None] + rng.normal(0, 0.5, (300, 16, 8))
    across = np.linalg.svd(levels[:, 0])[2][-1]
    sf.save(sf.recipe("odhs").fit(X[:80], Y), tmp_path / "m", sf.Dataset(X[:200]))
    deployed = sf.load_deployed(tmp_path / "m")
    assert unknown(deployed, sf.Dataset(X[200:])) <= 0.05
    assert unknown(deployed, sf.Dataset(X[200:] + 40 * across)) >= 0.9


def test_a_value_whose_square_overflows_is_unknown():
    X, y = blobs(30, 3)
    deployed = sf.Deployed.of(sf.PLSClassifier().fit(X, y), sf.Dataset(1e-100 * X))
    assert unknown(deployed, sf.Dataset(1e100 * X)) == 1


def test_the_known_samples_have_a_cap(nose, tmp_path):
    sizes = set()
    for _ in range(2):
        nose.learned(replace(NEW, X=np.repeat(X, 30, axis=0))).save(tmp_path / "more")
        sizes.add((tmp_path / "more").stat().st_size)
    assert len(sizes) == 1


def test_foreign_spectra_and_other_units_are_unknown():
    X, y = spectra(200, 60)
    deployed = sf.Deployed.of(sf.PLSRegressor().fit(X[:100], y[:100]), sf.Dataset(X[:100]))
    assert unknown(deployed, sf.Dataset(X[100:])) <= 0.05
    assert unknown(deployed, sf.Dataset(spectra(50, 60, seed=1)[0])) == 1
    assert unknown(deployed, sf.Dataset(100 * X)) == unknown(deployed, sf.Dataset(0 * X)) == 1


def test_replicate_scans_do_not_make_new_samples_unknown():
    X, y = spectra(120, 60)
    scans = X[:60].repeat(3, axis=0) + np.random.default_rng(0).normal(0, 1e-4, (180, 60))
    deployed = sf.Deployed.of(sf.PLSClassifier().fit(X, y), sf.Dataset(scans, y[:60].repeat(3)))
    assert unknown(deployed, sf.Dataset(X[60:])) <= 0.05


def test_tight_classes_are_not_taken_for_replicates():
    rng = np.random.default_rng(0)
    centres, y = rng.normal(size=(30, 6)), np.arange(15).repeat(4)
    X = centres[y] + rng.normal(0, 0.01, (60, 6))
    deployed = sf.Deployed.of(sf.PLSClassifier().fit(X, y), sf.Dataset(X, y))
    assert unknown(deployed, sf.Dataset(centres[15:])) == 1


def test_a_rare_class_of_a_large_set_is_known():
    X, y = blobs(6000, 3)
    X[:2], y[:2] = [[50, 50, 50], [50, 51, 50]], 9
    deployed = sf.Deployed.of(sf.PLSClassifier().fit(X, y), sf.Dataset(X, y))
    assert unknown(deployed, sf.Dataset(X[:2])) == 0


def test_a_model_saved_without_data_keeps_the_names_it_was_fitted_with(tmp_path):
    X, y = blobs(30, 3)
    model = sf.SVMClassifier().fit(frame := pd.DataFrame(X, columns=SENSORS), y)
    sf.save(model, tmp_path / "m")
    turned = sf.Dataset(X[:, ::-1], feature_names=SENSORS[::-1])
    found = sf.load_deployed(tmp_path / "m").identify(turned)
    assert [each.label for each in found] == model.predict(frame).tolist()
    assert (found[0].probability, found[0].unknown) == (None, False)
    assert math.isnan(found[0].distance)


def test_t2_and_q_are_those_of_a_pca():
    X = blobs(60, 8)[0]
    pca = PCA(3).fit(X[:40])
    scores = pca.transform(X[40:])
    t2 = (scores**2 / pca.explained_variance_).sum(axis=1)
    q = ((X[40:] - pca.inverse_transform(scores)) ** 2).sum(axis=1)
    assert_allclose(Subspace.of(X[:40], 3).distances(X[40:]) ** 2, np.c_[t2, q], rtol=1e-6)


@pytest.mark.parametrize("alpha", [0.01, 0.1])
def test_alpha_is_about_the_share_of_false_alarms(alpha):
    X, y = spectra(4000, 60)
    model = sf.PLSRegressor().fit(X[:1000], y[:1000])
    deployed = sf.Deployed.of(model, sf.Dataset(X[:1000]), alpha=alpha)
    assert alpha / 4 < unknown(deployed, sf.Dataset(X[1000:])) < 2 * alpha


def test_learned_spectra_are_known(tmp_path):
    (X, y), others = spectra(100, 60), sf.Dataset(spectra(9, 60, seed=1)[0])
    model = make_pipeline(sf.MSC(), sf.LDA(), sf.KELMClassifier()).fit(X, y > np.median(y))
    deployed = sf.Deployed.of(model, sf.Dataset(X))
    assert unknown(deployed, others) == 1
    deployed.learned(others).save(tmp_path / "m")
    assert unknown(sf.load_deployed(tmp_path / "m"), others) == 0


def test_intervals_cover_skewed_errors_and_extrapolation_is_flagged(tmp_path):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(3000, 2))
    y = 10 * X.sum(axis=1) + rng.exponential(size=3000)
    sf.save(sf.PLSRegressor(2).fit(X[:900], y[:900]), tmp_path / "m", sf.Dataset(X[:900], y[:900]))
    found = pd.DataFrame(sf.load_deployed(tmp_path / "m").identify(sf.Dataset(X[900:])))
    assert 0.93 < np.mean((found.low <= y[900:]) & (y[900:] <= found.high)) < 0.97
    assert_array_equal(found.out_of_range, ~found.label.between(y[:900].min(), y[:900].max()))
    [far] = sf.load_deployed(tmp_path / "m").identify(sf.Dataset(np.array([[9.0, 9.0]])))
    assert far.reason == "unusual values; above the training range"


@pytest.mark.parametrize(
    ("name", "spoil"),
    [
        ("tablet_assay", lambda X: np.hstack([X[:, :1], X[:, :-1]])),
        ("wheat_kernels", lambda X: X + np.random.default_rng(0).normal(0, 0.001, X.shape)),
        ("wheat_kernels", lambda X: X.round(3)),
    ],
)
def test_shifted_noisy_or_rounded_spectra_are_unknown(name, spoil):
    path = Path(os.environ.get("SWARMFIT_DATA", ""), name, f"{name}.npz")
    if not path.exists():
        pytest.skip("needs SWARMFIT_DATA")
    with np.load(path) as data:
        X, y = data["X"].astype(float), data["y"]
    model = make_pipeline(sf.SavitzkyGolay(7, 2, 2), sf.SNV(), sf.PLSRegressor())
    deployed = sf.Deployed.of(model.fit(X[::2], y[::2]), sf.Dataset(X[::2], y[::2]))
    assert unknown(deployed, sf.Dataset(X[1::2])) <= 0.05
    assert unknown(deployed, sf.Dataset(spoil(X[1::2]))) >= 0.98


def test_a_probability_is_that_of_the_predicted_class():
    X, y = blobs(60, 3, separation=0.5)
    y = np.where(y, "tea", "rum")
    wary = FixedThresholdClassifier(LogisticRegression(), threshold=0.9)
    for model in (sf.KELMClassifier(), sf.recipe("odhs"), wary):
        found = sf.Deployed.of(model.fit(X, y)).identify(sf.Dataset(X))
        assert [each.label for each in found] == model.predict(X).tolist()
        chances = model.predict_proba(X)[range(60), (model.predict(X) == "tea").astype(int)]
        assert_allclose([each.probability for each in found], chances)
    assert chances.min() < 0.5


def test_a_far_sample_gets_the_nearest_class_although_its_probabilities_tie():
    model = sf.KELMClassifier(gamma=1).fit([[0.0], [1.0]], ["rum", "tea"])
    [found] = sf.Deployed.of(model).identify(sf.Dataset(np.array([[9.0]])))
    assert (found.label, found.probability) == ("tea", pytest.approx(0.5))
