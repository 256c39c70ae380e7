"""Files as their owners saved them, against NumPy's and other readers' values."""

import json

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import swarmfit as sf


def numbers(path, columns, skip=1, separator=","):
    return np.loadtxt(path, delimiter=separator, skiprows=skip, usecols=columns, encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "target", "layout"),
    [
        ("raw/csv/coffee_classification.csv", "coffee type", [range(1, 602)]),
        ("raw/csv/auroranir_handheld_barley_sensAIfood.csv", "Protein", [range(8, 359)]),
        ("raw/csv/Honey2021.csv", None, [range(1, 451), 2, ";"]),
        ("raw/csv/table.csv", "405", [range(404), 0]),
        ("raw/csv/table.csv", None, [range(404), 0]),
        ("meat/original/Meat_TRAIN.tsv", "1", [range(1, 449), 0, "\t"]),
        ("meat/original/Meat_TEST.tsv", None, [range(1, 449), 0, "\t"]),
        ("raw/enose/Cola.csv", "category", [range(3, 9)]),
    ],
)
def test_text(data_folder, name, target, layout):
    path = data_folder / name
    assert_allclose(sf.read_table(path, target).X, numbers(path, *layout), rtol=1e-12)


def test_spectra_in_columns(data_folder):
    path = data_folder / "raw/csv/ABS_plastic.csv"
    data = sf.read_table(path)
    assert_allclose([data.axis, *data.X], numbers(path, range(1, 502)).T)


def test_workbook(data_folder):
    path = data_folder / "raw/xlsx/micronir_forensic_K_avg.xlsx"
    cells = np.array(list(openpyxl.load_workbook(path).active.values), dtype=object)
    data = sf.read_table(path)
    assert_allclose([data.axis, *data.X], cells[:, 1:].astype(float), rtol=1e-12)
    assert data.ids.tolist() == cells[1:, 0].tolist()


@pytest.mark.parametrize(
    ("name", "variable", "target", "copy", "copy_target"),
    [
        ("corn.mat", "m5spec", "Oil", "corn", "oil"),
        ("NITSingleSeed.MAT", "Calibration_X", "Calibration_Y", "wheat_kernels", None),
    ],
)
def test_matlab(data_folder, name, variable, target, copy, copy_target):
    path = data_folder / "raw/mat" / name
    with pytest.raises(ValueError, match=f"set variable to one of .*{variable}"):
        sf.read_table(path)
    data = sf.read_table(path, target, variable=variable)
    expected = sf.read_table(data_folder / copy / f"{copy}.npz", copy_target)
    expected = expected if expected.split is None else expected.by_split()[0]
    for part in ("X", "y", "axis"):
        assert_allclose(getattr(data, part), getattr(expected, part), rtol=1e-6)


def test_instrument_files(data_folder):
    pytest.importorskip("nirs4all_formats")
    for name, expected in json.loads((data_folder / "raw/expected.json").read_text()).items():
        data = sf.read_spectra(data_folder / "raw" / name)
        assert data.X.shape == (expected["spectra"], expected["points"]), name
        assert_allclose(data.axis[[0, -1]], [expected["x_first"], expected["x_last"]], rtol=1e-6)
        assert_allclose(data.X[0, [0, 1, 2, -1]], [*expected["y_first3"], expected["y_last"]])


def test_every_jcamp_file(data_folder):
    folder = data_folder / "raw/jcamp"
    refused = {"xyinc2.jdx": "goes past 298 points", "compound.jdx": "set block"}
    for name, message in refused.items():
        with pytest.raises(ValueError, match=message):
            sf.read_spectra(folder / name)
    assert sf.read_spectra(folder / "compound.jdx", block="3").X.shape == (1, 3951)
    data = {p.stem: sf.read_spectra(p) for p in folder.iterdir() if p.name not in refused}
    for first, *others in (["BRUKAFFN", "BRUKPAC", "BRUKSQZ"], ["o01", "o02", "o03", "o04", "o05"]):
        for other in others:
            assert_allclose(data[other].X, data[first].X, rtol=1e-12)
    assert_allclose(data["jtpolys"].X[0, 0], 0.98163, rtol=1e-5)
    assert (data["acetone"].axis[-1], data["fixdec2"].axis[-1]) == (3975.077, -160.815)


def test_old_spc_with_many_spectra(data_folder):
    data = sf.read_spectra(data_folder / "raw/spc/LC_DIODE_ARRAY.SPC")
    assert (data.X.shape, data.axis[0], data.axis[-1]) == ((350, 181), 190, 370)


def test_another_opus_block(data_folder):
    pytest.importorskip("nirs4all_formats")
    path = data_folder / "raw/opus/test_spectra.0"
    assert sf.read_spectra(path, block="reference spectrum").X.shape == (1, 4825)


@pytest.mark.parametrize("name", ["opus/issue82_Opus_test.0", "spc/nir.spc", "jcamp/blckpac1.jdx"])
def test_half_an_instrument_file_is_refused(data_folder, tmp_path, name):
    pytest.importorskip("nirs4all_formats")
    whole = data_folder / "raw" / name
    (tmp_path / whole.name).write_bytes(whole.read_bytes()[: whole.stat().st_size // 2])
    with pytest.raises(ValueError, match=r"truncated|cut short"):
        sf.read_spectra(tmp_path)


@pytest.mark.parametrize(
    ("name", "layout"),
    [
        ("smellnet/original", [range(12)]),
        ("ai_nose/original", [range(1, 10)]),
        ("raw/enose/Excelso1.csv", [range(1, 9)]),
        ("raw/enose/Fenol1.csv", [range(1, 9)]),
        ("raw/enose/Cola.csv", [range(3, 9)]),
        ("raw/enose/whisky-05-01-24.txt", [range(1, 19), 0]),
    ],
)
def test_logs(data_folder, name, layout):
    path = data_folder / name
    data = sf.read_recordings(path)
    for file, X in zip(data.ids, data.X, strict=True):
        assert_allclose(X, numbers(path / file if path.is_dir() else path, *layout), rtol=1e-12)


def test_bosch_log(data_folder):
    path = data_folder / "raw/enose/bme_690_data_2.bmerawdata"
    block = np.array(json.loads(path.read_text())["rawDataBody"]["dataBlock"])
    data = sf.read_table(path, "label")
    assert_allclose(data.X, block[:, [0, 8, 4, 5, 6, 7]], rtol=1e-12)
    assert ((data.y == "chocolate") == (block[:, 11] == 1001)).all()
