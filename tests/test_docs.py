"""Runs the manual's Python, and the tutorials' commands, on simulated files."""

import io
import re
import shlex
import sys
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest

from swarmfit.capture import Cycle, _simulated
from swarmfit.cli import _capture_run, main
from tests.simulated import curves, spectra

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *(ROOT / "docs").rglob("*.md")])
BLOCK = re.compile(r"^```(python|sh|toml)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def write_files():
    X, y = spectra(36, 40, contrast=0.5)
    jars = np.arange(36).repeat(2)
    scans = X[jars] + np.random.default_rng(0).normal(0, 0.01, (72, 40))
    table = pd.DataFrame(scans, columns=range(900, 1700, 20))
    labels = np.array(["corn", "olive", "soy"])[y[jars]]
    table.assign(Oil=labels, Jar=jars, Acidity=X[jars, 9]).to_csv("monday.csv", index=False)
    table[::2].assign(**{"Coffee Type": labels[::2]}).to_csv("coffee.csv", index=False)
    for name in ("tuesday.csv", "new.csv"):
        table[:3].to_csv(name, index=False)
    for k, (recording, label) in enumerate(zip(*curves(16, 40, 2, classes=2), strict=True)):
        for folder in (Path("recordings", f"odour{label}"), Path("today", "unknown")):
            folder.mkdir(parents=True, exist_ok=True)
            pd.DataFrame(recording, columns=["MQ2", "MQ3"]).to_csv(folder / f"{k}.csv", index=False)


def hasten_the_simulated_board(monkeypatch, factor=10):
    """The same readings, sooner."""
    monkeypatch.setattr(_simulated, "_RATE", _simulated._RATE * factor)
    monkeypatch.setattr(_simulated, "_RESPONSE_SECONDS", _simulated._RESPONSE_SECONDS / factor)
    cycle = vars(_capture_run._SIMULATED_CYCLE)
    times = {name: cycle[name] / factor for name in ("seconds", "purge", "window")}
    monkeypatch.setattr(_capture_run, "_SIMULATED_CYCLE", Cycle(**cycle | times))


def run(line, capsys):
    with pytest.raises(SystemExit) as stop:
        main(shlex.split(line, comments=True)[1:])
    assert stop.value.code == 0, capsys.readouterr().err


def blocks_to_run(page):
    kinds = ("python", "sh", "toml") if page.parent.name == "tutorials" else ("python",)
    return [(kind, code) for kind, code in BLOCK.findall(page.read_text("utf-8")) if kind in kinds]


@pytest.mark.parametrize(
    "page", [*filter(blocks_to_run, PAGES)], ids=lambda p: str(p.relative_to(ROOT))
)
def test_the_code_runs(page, tmp_path, monkeypatch, capsys):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    # A model in doubt asks for a label, and whether it is in doubt depends on the board's noise.
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    if is_nose_tutorial := page == ROOT / "docs/tutorials/enose.md":
        hasten_the_simulated_board(monkeypatch)
    # A tutorial starts in an empty folder; the other pages may use what it makes.
    if page.parent.name != "tutorials":
        run("swarmfit simulate", capsys)
        write_files()
    names = {"__name__": "page"}
    for kind, code in blocks_to_run(page):
        if kind == "python":
            exec(code, names)
        elif kind == "toml":
            Path("study.toml").write_text(code)
        for line in code.splitlines() if kind == "sh" else ():
            run(line, capsys)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    out = capsys.readouterr().out
    assert out
    if is_nose_tutorial:
        _, smoke = re.findall(r"^identified.*\n  (\w+)", out, re.MULTILINE)
        assert smoke == "unknown"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        # The site holds only docs/, so name any other file without a link.
        assert page.name == "README.md" or target.resolve().is_relative_to(ROOT / "docs")
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}
