"""Every command reads every format, with the same options."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat

from tests.simulated import write_jcamp

QUICK = ("--recipe", "ngo-kelm", "--max-evals", 10)
FORMS = ["workbook", "matlab", "columns", "class folders", "instruments and labels"]


@pytest.fixture(params=FORMS)
def saved(request, simulated, tmp_path):
    """The path with the options to read it, and those that find its classes and months."""
    table = pd.read_csv(simulated, index_col=0)
    teas, spectra = table["Tea"], table.drop(columns="Tea")
    axis, months = spectra.columns.astype(int), np.arange(60) // 20
    table.insert(0, "Month", months)
    if request.param == "workbook":
        with pd.ExcelWriter(tmp_path / "teas.xlsx") as book:
            table.to_excel(book, sheet_name="NIR")
            table.head().to_excel(book, sheet_name="Trial")
        return [tmp_path / "teas.xlsx", "--sheet", "NIR"], ["--target", "Tea"], []
    if request.param == "matlab":
        arrays = {"A": spectra.to_numpy(), "B": np.eye(2), "Tea": teas.to_numpy(object)}
        savemat(tmp_path / "teas.mat", arrays | {"Month": months})
        return [tmp_path / "teas.mat", "--variable", "A"], ["--target", "Tea"], []
    if request.param == "columns":
        table.T.to_csv(tmp_path / "teas.txt", sep="\t", encoding="utf-16")
        return [tmp_path / "teas.txt", "--transpose"], ["--target", "Tea"], []
    in_folders = request.param == "class folders"
    for i, values in spectra.iterrows():
        write_jcamp(tmp_path / "teas" / (teas[i] if in_folders else "") / f"{i}.jdx", axis, values)
    table[["Tea", "Month"]].to_csv(tmp_path / "labels.csv", index_label="file")
    labels = ["--labels", tmp_path / "labels.csv"]
    if in_folders:
        return [tmp_path / "teas"], [], labels
    return [tmp_path / "teas"], [*labels, "--target", "Tea"], []


def test_fit_predict_and_drift(run, saved, tmp_path):
    source, classes, months = saved
    model = tmp_path / "teas.swarmfit"
    status, out, err = run("fit", *source, *classes, *QUICK, "--out", model, "--json")
    assert (status, err) == (0, "")
    assert (json.loads(out)["n_features"], json.loads(out)["accuracy"]) == (20, 1)

    found = json.loads(run("predict", model, *source, "--json")[1])["predictions"]
    assert sorted(p["nearest"] for p in found) == sorted(["black", "green", "white"] * 20)

    periods = ("--batch", "Month", "--start-per-class", 4, "--pool-size", 10, "--json")
    report = json.loads(run("drift", *source, *classes, *months, *periods)[1])
    assert report["n_features"] == 20
    assert report["mean_accuracy"] > 0.9


def test_features_header_row_and_a_missing_target(run, simulated, tmp_path):
    table, path, model = pd.read_csv(simulated, index_col=0), tmp_path / "a.csv", tmp_path / "m"
    table.to_csv(path)
    choice = ("--features", "910:924", "--header-row", 1)
    _, out, err = run("fit", path, "--target", "Tea", *choice, *QUICK, "--out", model, "--json")
    assert (json.loads(out)["n_features"], err) == (8, "")
    assert len(json.loads(run("predict", model, path, "--json")[1])["predictions"]) == 60
    table.iloc[2, table.columns.get_loc("Tea")] = "NA"
    table.to_csv(path)
    assert "1 row(s) lack 'Tea'" in run("fit", path, "--target", "Tea", *QUICK)[1]


def test_advice_names_the_option(run, tmp_path):
    savemat(tmp_path / "two.mat", {"A": np.eye(3), "B": np.eye(2)})
    assert "set --variable to one of" in run("fit", tmp_path / "two.mat")[2]
    assert (
        "--block does not apply to a table" in run("fit", tmp_path / "two.mat", "--block", "a")[2]
    )
    write_jcamp(tmp_path / "scans" / "a.jdx", [1, 2], [3, 4])
    assert "give --labels" in run("fit", tmp_path / "scans", "--target", "Tea")[2]
