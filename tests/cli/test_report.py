import json

import numpy as np
import pytest

import swarmfit as sf
from swarmfit.cli import main
from tests.report.pages import Page
from tests.simulated import curves, drifting, spectra

X, y = spectra(60, 40, contrast=0.5)
QUICK = ["--max-evals", "10", "--seed", "3"]
CASES = {
    "classes": (
        {"X": X, "y": np.array(["../x", "$a_$", "油"])[y]},
        ["fit", "--recipe", "cars-ngo-kelm", *QUICK],
        "confusion-matrix importance convergence cars-path cars-wavelengths influence spectra pca",
    ),
    "numbers": (
        {"X": X[:, :5], "y": X[:, 6:8]},
        ["fit", "--recipe", "grnn", "--outer-folds", "2", *QUICK],
        "predicted-1 residuals-1 predicted-2 residuals-2 importance convergence influence pca",
    ),
    "recordings": (
        dict(zip("Xy", curves(24, 4, 2, classes=2), strict=True)),
        ["fit", "--recipe", "abc-rnn", "--seed", "3"],
        "confusion-matrix importance convergence loss influence sensor-curves pca",
    ),
    "drift": (
        dict(zip(("X", "y", "batch"), drifting(600), strict=True)),
        ["drift", "--seed", "3"],
        "accuracy",
    ),
}


def run(tmp_path, case):
    arrays, command, _ = CASES[case]
    np.savez(tmp_path / "set.npz", **arrays)
    with pytest.raises(SystemExit) as stop:
        main([*command, str(tmp_path / "set.npz"), "--json", "--report", str(tmp_path / "report")])
    return stop.value.code


@pytest.mark.parametrize("case", CASES)
def test_a_report_holds_its_pictures_results_settings_and_versions(tmp_path, capsys, case):
    assert run(tmp_path, case) == 0
    summary = json.loads((tmp_path / "report/report.json").read_text())
    assert summary["pictures"] == [f"{name}.png" for name in CASES[case][2].split()]
    assert {p.name for p in tmp_path.rglob("*.*")} == {
        *summary["pictures"],
        *summary["files"],
        "report.json",
        "set.npz",
    }
    files = [(tmp_path / "report" / name).read_bytes() for name in summary["pictures"]]
    assert Page(tmp_path / "report").images == files
    assert files[0].startswith(b"\x89PNG")
    assert summary["results"] == json.loads(capsys.readouterr().out)
    assert (summary["seed"], summary["versions"]["swarmfit"]) == (3, sf.__version__)


@pytest.mark.parametrize("name", ["pca.png", "report.csv"])
def test_only_an_earlier_report_is_replaced(tmp_path, capsys, name):
    assert run(tmp_path, "numbers") == run(tmp_path, "drift") == 0
    left = {path.name for path in (tmp_path / "report").iterdir()}
    assert left == {"accuracy.png", "report.html", "report.json"}
    (tmp_path / "report" / name).write_text("mine")
    assert run(tmp_path, "numbers") == 1
    assert f"holds {name}" in capsys.readouterr().err
    assert (tmp_path / "report" / name).read_text() == "mine"


def test_a_sweep_is_pictured_problem_by_problem(tmp_path, capsys):
    study = tmp_path / "study.toml"
    study.write_text('seeds = 3\nmax_evals = 200\n[[problem]]\nfunction = "Levy"\ndim = 3\n')
    with pytest.raises(SystemExit):
        main(["sweep", str(study), "--json", "--report", str(tmp_path / "report")])
    summary = json.loads((tmp_path / "report/report.json").read_text())
    assert summary["pictures"] == [
        "ecdf.png",
        "ecdf-coco.png",
        "critical-difference.png",
        "convergence-01.png",
        "boxes-01.png",
    ]
    assert summary["results"] == json.loads(capsys.readouterr().out)
    assert summary["settings"]["seeds"] == 3
    page = Page(tmp_path / "report")
    ranks = summary["results"]["comparison"]["mean_ranks"]
    assert all([method, f"{rank:.2f}"] in page.rows for method, rank in ranks.items())
