import numpy as np
import pytest

import swarmfit as sf

QUICK = ("--recipe", "ngo-kelm", "--max-evals", 10)
RISING = 900 + 5 * np.arange(20)


def write(path, axis, heading="", peak=5, seed=0):
    values = np.exp(-((np.arange(20) - peak) ** 2) / 8) + np.random.default_rng(seed).random(20) / 9
    path.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(path, np.c_[axis, values], "%g", ",", header=heading, comments="")
    return path


def folder(home, axis, heading="", suffix=".csv"):
    for i in range(16):
        name, peak = ("wool", 5) if i % 2 else ("cotton", 12)
        write(home / "scans" / name / f"{i}{suffix}", axis, heading, peak, i)
    return home / "scans"


@pytest.mark.parametrize(
    ("axis", "heading", "suffix", "options"),
    [
        (RISING, "Wavelength (nm),Absorbance", ".csv", []),
        (RISING[::-1], "", ".csv", []),
        (RISING, "XUNITS,NANOMETERS\nXYDATA", ".csv", []),
        (RISING, "", ".dpt", []),
        (RISING, "", ".txt", ["--spectra"]),
    ],
)
def test_fit_and_predict(run, tmp_path, axis, heading, suffix, options):
    scans, model = folder(tmp_path, axis, heading, suffix), tmp_path / "model"
    assert run("fit", scans, *options, *QUICK, "--out", model)[::2] == (0, "")
    assert sf.load_deployed(model).axis.tolist() == axis.tolist()
    for new in ([scans / "wool"], [scans / f"wool/1{suffix}"], (scans / "wool").iterdir()):
        status, out, _ = run("predict", model, *new, "--csv")
        assert (status, "wool" in out, "cotton" in out) == (0, True, False)
    other = write(tmp_path / f"other{suffix}", axis + 600, heading)
    assert "lacks 20 of the model's 20 wavelengths" in run("predict", model, other)[2]


def test_a_bare_rising_column_is_asked_about(run, tmp_path):
    scans, model = folder(tmp_path, RISING), tmp_path / "model"
    assert "give --spectra or --no-spectra" in run("fit", scans, *QUICK)[2]
    assert run("fit", scans, "--no-spectra", "--max-evals", 5, "--out", model)[0] == 0
    assert sf.load_deployed(model).steps == 20
    assert run("predict", model, scans / "wool")[0] == 0


def test_another_quantity_is_refused(run, tmp_path):
    run("fit", folder(tmp_path, RISING, "nm,Absorbance"), *QUICK, "--out", tmp_path / "model")
    new = write(tmp_path / "new.csv", RISING, "Wavenumber,Kubelka-Munk")
    message = "holds Kubelka-Munk over 1/cm, but the model has absorbance over nm"
    assert message in run("predict", tmp_path / "model", new)[2]
