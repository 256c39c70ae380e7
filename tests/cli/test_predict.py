import csv
import json
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf
from tests.simulated import curves

QUICK = ("--recipe", "ngo-kelm", "--max-evals", 40)


@pytest.fixture
def model(run, simulated, tmp_path):
    status, out, _ = run("fit", simulated, "--target", "tea", *QUICK, "--out", tmp_path / "m")
    assert status == 0
    assert "refitted on all 60 rows" in out
    return tmp_path / "m"


def test_new_rows_are_matched_by_wavelength_and_strangers_are_unknown(run, model, simulated):
    assert len(sf.load(model).best_estimator_[-1].state_["support"]) == 60
    table = pd.read_csv(simulated, index_col=0).iloc[:4, :0:-1] + 0.01
    table.iloc[3] = np.sin(np.arange(20))
    table.to_csv(simulated, index=False, sep=";", decimal=",")
    found = json.loads(run("predict", model, simulated, "--json")[1])["predictions"]
    assert [each["label"] for each in found] == ["black", "green", "white", None]
    lines = run("predict", model, simulated)[1].splitlines()
    assert [line.split()[1] for line in lines[:5]] == ["Tea", *(f["nearest"] for f in found)]
    assert ["unknown: " in line for line in lines[1:5]] == [False, False, False, True]
    last = list(csv.DictReader(run("predict", model, simulated, "--csv")[1].splitlines()))[3]
    assert (last["Tea"], last["unknown"]) == (found[3]["nearest"], "True")
    assert last["reason"] == found[3]["reason"] != ""

    table[:1].to_csv(simulated, index=False)
    assert "black" in run("predict", model, simulated)[1]
    table.drop(columns="904").to_csv(simulated, index=False)
    status, _, err = run("predict", model, simulated)
    assert status == 1
    assert "lacks 1 of the model's 20 wavelengths, such as 904" in err


def test_fit_replaces_only_a_model(run, model, simulated):
    before = simulated.read_bytes()
    fit = "fit", simulated, "--target", "tea", *QUICK, "--out"
    assert "which is not a model" in run(*fit, simulated)[2]
    assert simulated.read_bytes() == before
    assert "not a folder" in run(*fit, model.parent / "absent" / "m")[2]
    assert "not refitted" in run(*fit, model, "--test", simulated, "--no-group-copies")[1]
    assert "not a swarmfit model" in run("predict", simulated, model)[2]


def test_a_full_disk_gives_the_report_and_then_the_error(run, simulated, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    fit = "fit", simulated, "--target", "tea", *QUICK, "--json"
    status, out, err = run(*fit, "--out", tmp_path / "m")
    assert json.loads(out) == json.loads(run(*fit)[1])
    assert (status, "No space left" in err) == (1, True)
    assert list(tmp_path.iterdir()) == [simulated]


def test_labels_stay_text_in_csv(run, simulated, tmp_path):
    simulated.write_text(simulated.read_text().replace("black", "=1+1"))
    run("fit", simulated, "--target", "tea", *QUICK, "--out", tmp_path / "m")
    rows = list(csv.reader(run("predict", tmp_path / "m", simulated, "--csv")[1].splitlines()))
    assert [row[1] for row in rows[:3]] == ["Tea", "'=1+1", "green"]


def test_several_numbers_get_a_column_each(run, tmp_path):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 2)), columns=["a", "b"])
    table.assign(fat=table.a + 9, salt=-table.b).to_csv(path := tmp_path / "t.csv", index=False)
    run("fit", path, "--target", "fat", "--target", "salt", "--out", tmp_path / "m")
    heading, first, *_ = run("predict", tmp_path / "m", path)[1].splitlines()
    assert " ".join(heading.split()).startswith("sample fat salt fat low fat high salt low")
    expected = [table.a[0] + 9, -table.b[0]]
    assert list(map(float, first.split()[1:3])) == pytest.approx(expected, abs=0.01)


def test_a_file_without_headings_needs_no_label_column(run, simulated, tmp_path):
    table = pd.read_csv(simulated, index_col=0)
    table.to_csv(simulated, header=False, index=False)
    run("fit", simulated, "--target", 1, *QUICK, "--out", tmp_path / "m")
    table.iloc[1:3, 1:].to_csv(simulated, header=False, index=False)
    found = json.loads(run("predict", tmp_path / "m", simulated, "--json")[1])["predictions"]
    assert [each["label"] for each in found] == ["green", "white"]


def test_a_folder_of_recordings_or_one(run, tmp_path):
    X, y = curves(24, 20, 3, classes=2)
    names = np.array(["mint", "tea"])[y]
    for i, (name, recording) in enumerate(zip(names, X, strict=True)):
        folder = tmp_path / ("new" if i >= 21 else f"old/{name}")
        folder.mkdir(parents=True, exist_ok=True)
        log = pd.DataFrame(recording, columns=["MQ2", "MQ3", "MQ4"])
        (log.iloc[:, ::-1] if i >= 21 else log).to_csv(folder / f"{i}.csv", index=False)
    assert run("fit", tmp_path / "old", "--recipe", "abc-rnn", "--out", tmp_path / "m")[0] == 0
    found = json.loads(run("predict", tmp_path / "m", tmp_path / "new", "--json")[1])
    assert [each["label"] for each in found["predictions"]] == names[21:].tolist()
    one = tmp_path / "new/21.csv"
    assert names[21] in run("predict", tmp_path / "m", one)[1]
    one.write_text("".join(one.read_text().splitlines(keepends=True)[:11]))
    assert (
        "has 10 readings, but the model learned from 20" in run("predict", tmp_path / "m", one)[2]
    )


def test_the_report_mentions_copies(run, simulated):
    lines = simulated.read_text().splitlines()
    simulated.write_text("\n".join(lines + lines[1:11]))
    fit = "fit", simulated, "--target", "tea", *QUICK
    assert "10 row(s) repeat another exactly" in run(*fit)[1]
    assert "repeat" not in run(*fit, "--no-group-copies")[1]


@pytest.mark.parametrize("option", ["--target", "--groups"])
def test_two_spellings_of_one_label_are_refused(run, tmp_path, option):
    (path := tmp_path / "oils.csv").write_text("Oil,Jar,a\nSoy,x,1.5\ncorn,y,2\nsoy,z,0.5\n")
    others = ("--target", "Jar") if option == "--groups" else ()
    status, _, err = run("fit", path, option, "Oil", *others)
    assert status == 1
    assert "column 'Oil' has 'Soy' in row 2 and 'soy' in row 4" in err


def test_an_accent_survives_an_ascii_locale(simulated):
    simulated.write_text(simulated.read_text().replace("green", "café"), "utf-8")
    command = [sys.executable, "-m", "swarmfit", "fit", simulated, "--target", "tea", *QUICK]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(list(map(str, command)), env=environment, capture_output=True, check=True)
    assert rb"caf\xe9" in done.stdout


@pytest.mark.skipif(os.name != "nt", reason="elsewhere the locale decides")
def test_redirected_output_is_utf_8_on_windows(simulated):
    simulated.write_text(simulated.read_text().replace("green", "绿茶"), "utf-8")
    command = [sys.executable, "-m", "swarmfit", "fit", simulated, "--target", "tea", *QUICK]
    assert "绿茶" in subprocess.check_output(list(map(str, command))).decode()


def test_a_pattern_that_the_shell_left_names_its_files(run, simulated, tmp_path):
    model = tmp_path / "m"
    run("fit", simulated, "--target", "tea", *QUICK, "--out", model)
    assert run("predict", model, simulated.with_stem("*")) == run("predict", model, simulated)
    assert "*.spc" in run("predict", model, tmp_path / "*.spc")[2]


def test_an_online_model_can_be_fitted_and_saved(run, simulated, tmp_path):
    fit = "fit", simulated, "--target", "tea", "--recipe", "odhs"
    assert "odhs, not tuned" in run(*fit, "--out", tmp_path / "m")[1]
    assert sf.load(tmp_path / "m").n_labeled_ == 60
    assert "classes only" in run(*fit, "--targets", "numbers")[2]
