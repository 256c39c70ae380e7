import json

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf

AXIS, OTHER = np.arange(1000.0, 1200, 4), np.arange(1210.0, 990, -3)
AMOUNTS = np.random.default_rng(0).uniform(0, 1, (40, 2))


def measured(axis, amounts):
    """Simulated spectra of two bands."""
    return amounts @ np.exp(-(((axis - np.c_[[1080, 1120]]) / 40) ** 2))


def write(path, axis, amounts):
    table = pd.DataFrame(measured(axis, amounts), columns=axis)
    table.insert(0, "Fat", amounts[:, 0])
    table.to_csv(path, index=False)
    return path


@pytest.fixture
def model(tmp_path):
    data = sf.read_table(write(tmp_path / "first.csv", AXIS, AMOUNTS[:30]), "Fat")
    sf.save(sf.PLSRegressor(2).fit(data.X, data.y), tmp_path / "model", data)
    return tmp_path / "model"


def predicted(run, *arguments):
    found = json.loads(run("predict", *arguments, "--resample", "--json")[1])["predictions"]
    return [each["nearest"] for each in found]


def test_predict_names_the_option_and_then_uses_it(run, model, tmp_path):
    new = write(tmp_path / "second.csv", OTHER, AMOUNTS[30:])
    assert "--resample" in run("predict", model, new)[2]
    assert predicted(run, model, new) == pytest.approx(AMOUNTS[30:, 0], abs=1e-4)
    deployed = sf.load_deployed(model)
    found = deployed.identify(sf.read_table(new, "Fat").resampled(deployed.axis))
    assert [each.label for each in found] == predicted(run, model, new)


def test_each_file_may_have_its_own_axis(run, model, tmp_path):
    files = [tmp_path / f"{i}.csv" for i in range(2)]
    for file, axis, amounts in zip(files, (OTHER, OTHER[1:] + 0.7), AMOUNTS[30:], strict=False):
        table = {"Wavelength (nm)": axis, "Absorbance": measured(axis, amounts)}
        pd.DataFrame(table).to_csv(file, index=False)
    assert predicted(run, model, *files) == pytest.approx(AMOUNTS[30:32, 0], abs=1e-4)
    assert predicted(run, model, files[0]) == pytest.approx(AMOUNTS[30:31, 0], abs=1e-4)


def test_a_test_file_is_resampled(run, model, tmp_path):
    fit = "fit", tmp_path / "first.csv", "--target", "Fat", "--recipe", "pls", "--json"
    test = "--test", write(tmp_path / "second.csv", OTHER, AMOUNTS[30:])
    assert "--resample" in run(*fit, *test)[2]
    assert json.loads(run(*fit, *test, "--resample")[1])["rmsep"] < 1e-3
    assert "give --test" in run(*fit, "--resample")[2]


def test_standards_are_resampled(run, model, tmp_path):
    standards = write(tmp_path / "second.csv", OTHER, AMOUNTS[30:])
    assert "--resample" in run("update", model, standards)[2]
    assert run("update", model, standards, "--resample")[0] == 0
    expected = measured(AXIS, AMOUNTS[30:])
    assert pytest.approx(expected, abs=1e-4) == sf.load_deployed(model).standards.X


def test_nothing_is_extrapolated(run, model, tmp_path):
    short = write(tmp_path / "short.csv", OTHER[:-10], AMOUNTS[30:])
    code, _, err = run("predict", model, short, "--resample")
    assert code == 1
    assert "short.csv: the wavelength 1000 lies outside the measured 1021 to 1210" in err


def test_both_sides_need_an_axis(run, model, tmp_path):
    np.savez(bare := tmp_path / "bare.npz", X=measured(OTHER, AMOUNTS))
    assert "cannot be resampled" in run("predict", model, bare, "--resample")[2]
    sf.save(sf.load(model), model)
    assert "fitted on spectra with wavelengths" in run("predict", model, bare, "--resample")[2]
    with pytest.raises(ValueError, match="resample needs like"):
        sf.read_table(bare, resample=True)
