import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import swarmfit as sf


@pytest.fixture
def wheat(run, tmp_path, monkeypatch):
    """A model of simulated wheat, beside the standards of a second instrument."""
    monkeypatch.chdir(tmp_path)
    run("simulate", ".")
    data = sf.read_table("wheat.csv", "Protein", features="1100:2500")
    sf.save(sf.PLSRegressor(6).fit(data.X, data.y), "model", data)
    return Path("model").read_bytes()


def test_it_reports_the_errors_and_replaces_the_model_only_without_out(run, wheat):
    status, out, _ = run("update", "model", "standards.csv", "--out", "new", "--test", "second.csv")
    assert (status, Path("model").read_bytes()) == (0, wheat)
    test = sf.read_table("second.csv", "Protein", features="1100:2500")
    errors = [
        np.sqrt(np.mean((sf.load(m).predict(test.X) - test.y) ** 2)) for m in ("model", "new")
    ]
    [line] = [line for line in out.splitlines() if line.startswith("RMSE of 30 test samples")]
    assert line.split()[-2:] == [f"{each:.3g}" for each in errors]
    assert errors[1] < errors[0] / 2

    report = json.loads(run("update", "model", "standards.csv", "--json")[1])
    assert (report["n_new"], report["n_scored"], report["test"]) == (10, 10, None)
    assert Path("model").read_bytes() == Path("new").read_bytes()


def test_bad_input_leaves_the_model_as_it_was(run, wheat):
    table = pd.read_csv("standards.csv")
    table.rename(columns=lambda name: int(name) + 4 if name.isdigit() else name).to_csv("axis.csv")
    table.assign(Protein=np.nan).to_csv("empty.csv")
    for arguments, message in [
        (["new.csv"], "'Protein'"),
        (["axis.csv"], "wavelengths"),
        (["empty.csv"], "empty.csv"),
        (["standards.csv", "--test", "standards.csv"], "so they cannot test it"),
        (["standards.csv", "--out", "wheat.csv"], "which is not a model"),
    ]:
        status, out, err = run("update", "model", *arguments)
        assert (status, out, message in err) == (1, "", True), err
    assert Path("model").read_bytes() == wheat


def test_a_failed_write_leaves_the_model_as_it_was(run, wheat, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert run("update", "model", "standards.csv")[0] == 1
    assert (Path("model").read_bytes(), list(Path().glob(".*"))) == (wheat, [])


def test_a_model_without_its_rows_asks_for_them(run, wheat):
    deployed = sf.load_deployed("model")
    deployed.training = None
    deployed.save("model")
    assert "as --training" in run("update", "model", "standards.csv")[2]
    assert run("update", "model", "standards.csv", "--training", "wheat.csv")[0] == 0
    assert len(sf.load_deployed("model").training.X) == 180


def test_each_target_is_reported_with_its_own_count(run, wheat):
    data = sf.read_table("wheat.csv", ["Protein", "Moisture"], features="1100:2500")
    sf.save(sf.PLSRegressor(6).fit(data.X, data.y), "model", data)
    for name in ("standards.csv", "second.csv"):
        table = pd.read_csv(name)
        table.assign(Moisture=table.Moisture.where(table.index > 3)).to_csv(name, index=False)
    out = run("update", "model", "standards.csv", "--test", "second.csv")[1]
    assert [line.split("  ")[0] for line in out.splitlines() if line.startswith("RMSE")] == [
        "RMSE of 10 standards: Protein",
        "RMSE of 6 standards: Moisture",
        "RMSE of 30 test samples: Protein",
        "RMSE of 26 test samples: Moisture",
    ]


def test_no_command_replaces_a_model_whose_standards_it_lacks(run, wheat):
    def fit(file):
        options = "--target Protein --features 1100:2500 --recipe pls --out kept"
        return run("fit", file, *options.split())

    assert run("update", "model", "standards.csv", "--out", "kept")[0] == 0
    before, table = Path("kept").read_bytes(), pd.read_csv("standards.csv")
    table[:7].to_csv("seven.csv", index=False)
    for (status, _, err), count in [
        (fit("wheat.csv"), 10),
        (run("update", "model", "seven.csv", "--out", "kept"), 3),
    ]:
        assert (status, f"has learned {count} standard(s)" in err) == (1, True), err
    assert Path("kept").read_bytes() == before
    assert run("update", "model", "standards.csv", "--out", "kept")[0] == 0
    pd.concat([pd.read_csv("wheat.csv"), table]).to_csv("both.csv", index=False)
    assert fit("both.csv")[0] == 0
