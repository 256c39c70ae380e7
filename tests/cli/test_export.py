import re
import subprocess
from pathlib import Path

import numpy as np

import swarmfit as sf
from tests.export.compiled import STRICT, tool
from tests.simulated import curves


def saved(table, model):
    data = sf.read_table(table, "Tea")
    sf.save(model.fit(data.X, data.y), table.with_suffix(".swarmfit"), data)
    return table.with_suffix(".swarmfit")


def test_a_header_goes_beside_the_model_with_its_size(run, simulated):
    code, out, _ = run("export", saved(simulated, sf.KELMClassifier()), "--name", "tea")
    assert code == 0
    assert all(word in out for word in ("tea_predict", "flash", "RAM", "double", "unknown"))
    header = simulated.with_suffix(".h").read_text()
    assert all(text in header for text in ("int tea_predict(", '"900"', '"green"'))


def test_a_csv_gets_the_coefficients(run, simulated, tmp_path):
    model = saved(simulated, sf.PLSClassifier(3))
    assert run("export", model, "--out", tmp_path / "table.CSV")[0] == 0
    lines = (tmp_path / "table.CSV").read_text().splitlines()
    assert (len(lines), lines[0]) == (22, '"swarmfit coefficients","black","green","white"')


def test_neither_the_data_nor_the_model_is_replaced(run, simulated):
    model = saved(simulated, sf.PLSClassifier(3))
    for path in simulated, model:
        before = path.read_bytes()
        code, _, error = run("export", model, "--out", path)
        assert (code, path.read_bytes()) == (1, before)
        assert "would replace" in error


def test_fewer_networks_fit_a_smaller_board(run, tmp_path):
    X, y = curves(24, 6, 2, classes=2)
    np.savez(data := tmp_path / "nose.npz", X=X, y=y)
    model = tmp_path / "nose.swarmfit"
    assert run("fit", data, "--recipe", "abc-rnn", "--networks", 1, "--out", model)[0] == 0
    assert "also runs on an 8-bit AVR" in run("export", model)[1]
    assert model.with_suffix(".h").read_text().count("model_recurrent(work") == 1


def test_the_manuals_program_prints_what_predict_does(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (Path(__file__).parents[2] / "docs/export.md").read_text("utf-8")
    for line in re.findall(r"^swarmfit (.*)", page, re.MULTILINE):
        assert run(*line.split())[0] == 0
    Path("main.c").write_text(re.findall(r"```c\n(.*?)```", page, re.DOTALL)[0])
    tool("gcc", *STRICT, "main.c", "-lm", folder=tmp_path)
    deployed = sf.load_deployed("protein.swarmfit")
    spectrum = sf.read_table("simulated/new.csv", like=deployed.like).X[:1]
    shown = subprocess.check_output("./a.out", input=" ".join(map(str, spectrum[0])), text=True)
    assert shown == f"Protein {deployed.model.predict(spectrum)[0]:.2f}\n"
