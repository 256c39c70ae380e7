"""Compiled headers against the estimators themselves."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.utils import get_tags

import swarmfit as sf
from swarmfit.recipes import RECIPES
from tests.export.compiled import assert_exports
from tests.saving.models import QUICK
from tests.simulated import blobs, curves, spectra

NAMES = np.array(["café", "mint", "rum", "tea"])
SPECTRA, KINDS = spectra(90, 48, contrast=0.15)
AMOUNTS = np.c_[SPECTRA[:, 9] - SPECTRA[:, 30] + 50, 1000 * SPECTRA[:, 20] ** 2]
CURVES, ODOURS = curves(60, 41, 3)


def fitted(model, X, y, **options):
    """On the first two thirds, so that the rest is new to it."""
    count = 2 * len(X) // 3
    return clone(model).fit(X[:count], y[:count], **options)


def shown(value):
    return "".join(repr(value).split())[:70]


@pytest.mark.parametrize(
    "front",
    [
        [sf.SNV(1)],
        [sf.MSC()],
        [sf.EMSC(3)],
        [sf.Normalize(), "passthrough"],
        [sf.Normalize("max")],
        [sf.Normalize("minmax")],
        [sf.Absorbance(floor=1.5)],
        [sf.SavitzkyGolay(9, 3, 2), sf.SNV(), sf.Standardize()],
        [make_pipeline(sf.MovingAverage(5), sf.Derivative(7))],
        [sf.WavelengthRange(5, 30), sf.Standardize()],
        [sf.Resample(range(48), np.linspace(46.5, 2, 70))],
        [sf.CARS(8)],
        [sf.SwarmSelector(sf.PLSRegressor(2), intervals=4, max_evals=8, random_state=0)],
        [sf.Standardize(), sf.PLS(6)],
    ],
    ids=shown,
)
def test_transformers_of_tables(front, tmp_path):
    model = fitted(make_pipeline(*front, sf.PLSRegressor(4)), SPECTRA, AMOUNTS[:, 0])
    assert assert_exports(model, SPECTRA, tmp_path).needs.precision == "float"


@pytest.mark.parametrize("step", [sf.SNV(), sf.MSC(), sf.EMSC(), sf.Normalize("minmax")], ids=shown)
@pytest.mark.parametrize("reference", ["curved", "flat"])
def test_flat_spectra_are_treated_as_in_python(step, reference, tmp_path):
    X = SPECTRA if reference == "curved" else np.c_[SPECTRA[:30], -SPECTRA[:30]].reshape(60, -1)
    model = make_pipeline(step, sf.PLSRegressor(2)).fit(X, X[:, 9])
    assert_exports(model, [*X[:9], np.full(48, 0.7), np.zeros(48)], tmp_path)


@pytest.mark.parametrize(
    "model",
    [
        sf.PLS(3),
        sf.KELMRegressor(1e10, gamma_factor=1e-3),
        sf.KELMRegressor(kernel="linear"),
        sf.KELMRegressor(kernel="poly"),
        sf.KELMRegressor(landmarks=20),
        sf.GRNNRegressor(),
        sf.GRNNRegressor(np.linspace(0.5, 3, 48)),
        sf.GRNNRegressor(1e-200),
        sf.BlendRegressor([("a", sf.KELMRegressor()), ("b", sf.PLSRegressor())], [[1, 3], [2, 0]]),
        sf.BlendRegressor([("a", sf.PLSRegressor(2)), ("b", sf.PLSRegressor())], columns=[1, 0]),
    ],
    ids=shown,
)
def test_regressors(model, tmp_path):
    assert_exports(fitted(model, SPECTRA, AMOUNTS), SPECTRA, tmp_path)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize(
    "model",
    [
        sf.PLS(3),
        sf.PLSClassifier(3),
        make_pipeline(sf.LDA(), sf.KELMClassifier()),
        make_pipeline(sf.OLDA(), sf.SVMClassifier(kernel="linear")),
        sf.SVMClassifier(),
        sf.SVMClassifier(kernel="poly", coef0=1.0),
        sf.SVMClassifier(probability=True),
        sf.GRNNClassifier(),
        sf.BlendClassifier([("a", sf.KELMClassifier()), ("b", sf.GRNNClassifier())], [1, 2], None),
        sf.SwarmSearchCV(sf.KELMClassifier(), {"C": [1, 9]}, method="grid"),
        sf.ODHSClassifier(),
        sf.ODHSClassifier("kelm", scaling="log"),
        sf.ODHSClassifier("kelm", scaling="none"),
    ],
    ids=shown,
)
def test_classifiers(model, classes, tmp_path):
    X, y = blobs(120, 5, classes)
    assert_exports(fitted(model, X, NAMES[y]), X, tmp_path)


@pytest.mark.parametrize("spread", [1, 0])
def test_simca_draws_the_same_limit(spread, tmp_path):
    X = spread * blobs(60, 8, 1)[0] + 1
    model = sf.SIMCA(alpha=0.3).fit(X)
    samples = np.r_[X, X + 0.3]
    assert set(model.predict(samples)) == {1, -1}
    assert_exports(model, samples, tmp_path)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_weighted_grnn(dtype, tmp_path):
    X, y = blobs(90, 9)
    weights = np.arange(60) % 4
    for model, target in ((sf.GRNNClassifier(2), y), (sf.GRNNRegressor(2), X[:, :2])):
        model = fitted(model, X.astype(dtype), target, sample_weight=weights)
        assert_exports(model, X, tmp_path)


@pytest.mark.parametrize("members", ["svm", "kelm"])
def test_an_ensemble_that_has_learned_and_forgotten(members, tmp_path):
    X, y = blobs(90, 5, 2)
    model = sf.ODHSClassifier(members, max_labeled=10).fit(X[:20], NAMES[y[:20] + 2])
    assert_exports(model.partial_fit(X[20:29] + 3, ["café"] * 9), np.r_[X, X + 3], tmp_path)


@pytest.mark.parametrize(
    "steps",
    [
        [sf.BlockAverage(4), sf.RemoveBaseline("ratio", 3), sf.Flatten()],
        [sf.RemoveBaseline("log-ratio", 2), sf.BlockAverage(steps=50), sf.Flatten(7)],
        [sf.RemoveBaseline("log-ratio", floor=500), sf.ScaleSensors(), sf.Flatten(60)],
        [sf.TimeWindow(3, 20), sf.SelectSensors([2, 0]), sf.ResponseFeatures()],
        [sf.TimeWindow(30, 99), sf.RemoveBaseline(), sf.ScaleSensors("standard"), sf.Flatten()],
        [sf.SwarmSelector(make_pipeline(sf.Flatten(2), sf.PLSRegressor(1)), size=2), sf.Flatten()],
        [sf.ScaleSensors(), sf.Rocket(170), sf.Standardize()],
    ],
    ids=shown,
)
def test_transformers_of_recordings(steps, tmp_path):
    model = fitted(make_pipeline(*steps, sf.PLSRegressor(3)), CURVES, CURVES[:, -1, 0])
    assert_exports(model, CURVES, tmp_path)


@settings(max_examples=8)
@given(st.integers(1, 30), st.integers(1, 9), st.integers(1, 12))
def test_recordings_of_any_length(tmp_path_factory, length, size, steps):
    """Whole numbers with long plateaus put many of Rocket's outputs exactly on a bias."""
    X = CURVES.round(-2)
    front = sf.BlockAverage(size), sf.BlockAverage(steps=steps), sf.ScaleSensors(), sf.Rocket(90)
    model = make_pipeline(*front, sf.KELMClassifier()).fit(X[:12], ODOURS[:12])
    assert_exports(model, X[:, :length], tmp_path_factory.mktemp("c"), steps=length)


@pytest.mark.parametrize(
    "model",
    [
        *(sf.RNNClassifier(5, cell, None, 20, random_state=0) for cell in ("relu", "tanh", "lstm")),
        sf.ODHSClassifier(),
        sf.ODHSClassifier(scaling="pattern"),
    ],
    ids=shown,
)
def test_models_of_recordings(model, tmp_path):
    assert_exports(fitted(model, CURVES, NAMES[ODOURS]), CURVES, tmp_path)


DATA = {
    "spectra": (SPECTRA, NAMES[KINDS]),
    "spectra to numbers": (SPECTRA, AMOUNTS),
    "table": blobs(90, 6),
    "recordings": (CURVES[:30], NAMES[ODOURS[:30]]),
    "recordings to numbers": (CURVES[:30], CURVES[:30, -1, 0]),
    "one class": (SPECTRA, np.where(KINDS == 0, 1, -1)),
}
TAKES = {
    "auto": list(DATA)[:-1],
    "abc-rnn": ["recordings"],
    "odhs": ["table", "recordings"],
    "pso-pls-olda-svm": ["spectra"],
    "simca": ["one class"],
}


@pytest.mark.parametrize(
    ("name", "data"),
    [(name, data) for name in RECIPES for data in TAKES.get(name, list(DATA)[:2])],
)
def test_every_recipe_from_its_file_and_after_an_update(name, data, tmp_path):
    model, (X, y) = sf.recipe(name), DATA[data]
    quick = QUICK | {"networks": 3, "keep_outliers": True}
    model.set_params(**{key: value for key, value in quick.items() if key in model.get_params()})
    old, new = np.split(np.arange(len(X)), [2 * len(X) // 3])
    sf.save(model.fit(X[old], y[old]), tmp_path / "model", sf.Dataset(X[old], y[old]))
    assert_exports(sf.load(tmp_path / "model"), X, tmp_path)
    new = new[y[new] == 1] if name == "simca" else new
    standards = sf.Dataset(1.02 * X[new], y[new])
    assert_exports(sf.load_deployed(tmp_path / "model").updated(standards), X, tmp_path)


@pytest.mark.parametrize("model", [sf.PLSRegressor(8), sf.KELMRegressor(1e6)], ids=shown)
def test_a_corrected_bias(model, tmp_path):
    y = AMOUNTS[:, 0]
    old = sf.Deployed.of(model.fit(SPECTRA[:70], y[:70]), sf.Dataset(SPECTRA[:70], y[:70]))
    new = old.updated(sf.Dataset(SPECTRA[70:], y[70:] + 5))
    np.testing.assert_allclose(new.model.predict(SPECTRA) - model.predict(SPECTRA), 5, atol=0.1)
    assert_exports(new, SPECTRA, tmp_path)


@pytest.mark.parametrize(
    ("step", "change"),
    [
        (sf.Absorbance(), {"floor": 1.5}),
        (sf.SavitzkyGolay(9), {"deriv": 1}),
        (sf.SNV(), {"ddof": 1}),
        (sf.Normalize("max"), {"kind": "minmax"}),
        (sf.EMSC(3), {"order": 1}),
        (sf.PLS(6), {"n_components": 2}),
        (sf.SelectSensors([0, 1]), {"sensors": [2, 0]}),
        (sf.TimeWindow(1), {"start": 4}),
        (sf.RemoveBaseline(), {"steps": 2}),
        (sf.BlockAverage(2), {"size": 3}),
    ],
    ids=shown,
)
def test_the_header_agrees_with_predict_after_set_params(step, change, tmp_path):
    series = get_tags(step).input_tags.three_d_array
    X, y = (CURVES, ODOURS) if series else (SPECTRA, KINDS)
    flatten = sf.Flatten(5) if series else "passthrough"
    model = fitted(make_pipeline(step, flatten, sf.KELMClassifier()), X, y)
    model[0].set_params(**change)
    model[-1].set_params(kernel="linear")
    assert_exports(model, X, tmp_path)
