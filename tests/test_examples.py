import re
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

from tests.simulated import curves, drifting, spectra

FOLDER = Path(__file__).parents[1] / "examples"
KELM = ["--folds", "2", "--max-evals", "40"]
PSO = ["--max-evals", "80", "--max-window", "5", "--max-components", "4", "--splits", "2"]
# The options for a short run, and the label of each line that starts with a held-out accuracy.
RUNS = {
    "kelm_preprocessing": (KELM[:2], "snv"),
    "kelm_swarms": (KELM, "-kelm"),
    "kelm_balanced_classes": (KELM, "-kelm"),
    "pso_against_grid": (PSO, "other parts:"),
    "odhs_comparison": (["--seeds", "1"], "odhs"),
    "grnn_subsets": ([], "petal width"),
    "rnn_comparison": (
        ["--seeds", "2", "--steps", "6", "--restarts", "1", "--epochs", "50"],
        "start",
    ),
}


@pytest.mark.parametrize("name", sorted({path.stem for path in FOLDER.glob("*.py")} - {"common"}))
def test_example_learns_its_classes(name, tmp_path, monkeypatch, capsys):
    X, y = curves(45, 12, 3, classes=3) if name.startswith("rnn") else spectra(100, 30, contrast=1)
    arrays = {"X": X, "y": y}
    if name.startswith("odhs"):
        arrays = dict(zip(("X", "y", "batch"), drifting(3000), strict=True))
    np.savez(tmp_path / "set.npz", **arrays)
    options, label = RUNS[name]
    monkeypatch.syspath_prepend(FOLDER)
    monkeypatch.setattr(sys, "argv", [name, str(tmp_path / "set.npz"), *options])
    runpy.run_path(FOLDER / f"{name}.py")
    accuracies = re.findall(rf"{label} +(\d\.\d+)", capsys.readouterr().out)
    assert min(map(float, accuracies)) > 0.8
