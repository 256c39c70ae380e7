import csv

import numpy as np
import pytest
from sklearn.cross_decomposition import PLSRegression
from sklearn.pipeline import make_pipeline

import swarmfit as sf
from tests.simulated import curves, spectra

X, KINDS = spectra(50, 30)
Y = np.c_[X[:, 3] - X[:, 20], X[:, 9] ** 2]
NEW = spectra(9, 30, seed=1)[0]


def test_they_equal_those_of_scikit_learn():
    found = sf.coefficients(make_pipeline(sf.Standardize(), sf.PLSRegressor(4)).fit(X, Y[:, 0]))
    oracle = PLSRegression(4).fit(X, Y[:, 0])
    np.testing.assert_allclose(found.coef, oracle.coef_, atol=1e-9)
    np.testing.assert_allclose(found.intercept, oracle.predict(np.zeros((1, 30))), atol=1e-9)


@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(sf.SavitzkyGolay(7, 2, 1), sf.WavelengthRange(4, 22), sf.PLSRegressor(5)),
        make_pipeline(sf.CARS(5), sf.PLS(1), sf.KELMRegressor(kernel="linear")),
        sf.BlendRegressor([("a", sf.PLSRegressor(2)), ("b", sf.PLSRegressor(5))], columns=[1, 0]),
    ],
)
def test_they_predict_from_raw_values(model):
    found = sf.coefficients(model.fit(X, Y))
    np.testing.assert_allclose(NEW @ found.coef.T + found.intercept, model.predict(NEW), atol=1e-9)
    assert found.after == ((), ())


def test_the_largest_score_is_the_class():
    model = sf.PLSClassifier(5).fit(X, np.array(["a", "b", "c"])[KINDS])
    found = sf.coefficients(model)
    winners = (X @ found.coef.T + found.intercept).argmax(axis=1)
    assert np.array(found.outputs)[winners].tolist() == model.predict(X).tolist()


def test_each_target_names_the_correction_that_comes_first(tmp_path):
    corrected = make_pipeline(sf.Derivative(3), sf.SNV(), sf.MovingAverage(3), sf.PLSRegressor(4))
    model = sf.BlendRegressor([("a", sf.PLSRegressor(2)), ("b", corrected)], columns=[0, 1])
    found = sf.export_coefficients(model.fit(X, Y), tmp_path / "table.csv")
    for k, steps in enumerate(found.after):
        rows = make_pipeline(*steps).transform(NEW) if steps else NEW
        expected = model.predict(NEW)[:, k]
        np.testing.assert_allclose(rows @ found.coef[k] + found.intercept[k], expected, atol=1e-9)
    second = (tmp_path / "table.csv").read_text().splitlines()[1]
    assert second == '"apply first","","Derivative(window_length=3), then SNV()"'


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (sf.KELMRegressor(), "not linear"),
        (make_pipeline(sf.Standardize(), sf.GRNNRegressor()), "not linear"),
        (make_pipeline(sf.WavelengthRange(9), sf.SNV(), sf.PLSRegressor()), "other columns"),
        (
            sf.BlendRegressor([("a", make_pipeline(sf.SNV(), sf.PLS())), ("b", sf.PLS())]),
            "several corrections",
        ),
    ],
)
def test_other_models_have_none(model, message):
    with pytest.raises(ValueError, match=message):
        sf.coefficients(model.fit(X, Y))


def test_recordings_have_none():
    model = make_pipeline(sf.Flatten(), sf.PLSClassifier(2)).fit(*curves(12, 5, 2))
    with pytest.raises(ValueError, match="takes recordings"):
        sf.coefficients(model)


def test_the_table_predicts_and_its_names_stay_text(tmp_path):
    names = ("=1+1", 'a,"b"\nc', *map(str, range(28)))
    model = sf.PLSRegressor(5).fit(X, Y)
    data = sf.Dataset(X, Y, feature_names=names, target_names=("@fat", "油"))
    sf.export_coefficients(sf.Deployed.of(model, data), tmp_path / "table.csv")
    with (tmp_path / "table.csv").open(encoding="utf-8", newline="") as file:
        heading, *rows = csv.reader(file)
    assert heading[1:] == ["'@fat", "油"]
    assert [row[0] for row in rows[:3]] == ["intercept", "'=1+1", 'a,"b"\nc']
    numbers = np.array([row[1:] for row in rows], float)
    np.testing.assert_allclose(NEW @ numbers[1:] + numbers[0], model.predict(NEW), atol=1e-9)
