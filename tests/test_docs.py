"""Runs the manual's examples on simulated files, and compares what they print with the page."""

import io
import re
import shlex
import sys
from pathlib import Path

import matplotlib
import pytest

from swarmfit.capture import Cycle, _simulated
from swarmfit.cli import _capture_run, main

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
PAGES = sorted([ROOT / "README.md", *DOCS.rglob("*.md")])
# A block of code, and the output that may follow it at once.
EXAMPLE = re.compile(
    r"^```(python|sh|toml)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.MULTILINE | re.DOTALL
)
NUMBER = re.compile(r"[-+]?\d+\.?\d*(e[-+]?\d+)?")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def examples(page):
    """All of a tutorial; of another page, the Python and the commands whose output it shows."""
    whole = page.parent.name == "tutorials"
    found = EXAMPLE.findall(page.read_text("utf-8"))
    return [
        (kind, code, shown) for kind, code, shown in found if whole or shown or kind == "python"
    ]


def links(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        yield (page.parent / path if path else page).resolve(), anchor


def hasten_the_simulated_board(monkeypatch, factor=10):
    """The same readings, sooner."""
    monkeypatch.setattr(_simulated, "_RATE", _simulated._RATE * factor)
    monkeypatch.setattr(_simulated, "_RESPONSE_SECONDS", _simulated._RESPONSE_SECONDS / factor)
    cycle = vars(_capture_run._SIMULATED_CYCLE)
    times = {name: cycle[name] / factor for name in ("seconds", "purge", "window")}
    monkeypatch.setattr(_capture_run, "_SIMULATED_CYCLE", Cycle(**cycle | times))


def run(commands, capsys):
    for line in commands.replace("\\\n", "").splitlines():
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line, comments=True)[1:])
        assert stop.value.code == 0, capsys.readouterr().err


def wording(output):
    """Its lines without numbers, padding and the star of the lowest: those differ between CPUs."""
    lines = NUMBER.sub("#", output).replace("*", "").replace("\\", "/").splitlines()
    return ["".join(line.split()) for line in lines if line.strip() not in ("", "...")]


@pytest.mark.parametrize("page", [*filter(examples, PAGES)], ids=name_of)
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    matplotlib.use("agg")
    monkeypatch.chdir(tmp_path)
    # A model in doubt asks for a label, and whether it is in doubt depends on the board's noise.
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    codes = "".join(code for _, code, _ in examples(page))
    if "capture --simulate" in codes:
        hasten_the_simulated_board(monkeypatch)
    if "swarmfit simulate\n" not in codes and page.parent.name != "tutorials":
        run("swarmfit simulate", capsys)
    names, everything = {"__name__": "page"}, ""
    for kind, code, shown in examples(page):
        match kind:
            case "python":
                exec(code, names)
            case "toml":
                Path("study.toml").write_text(code)
            case "sh":
                run(code, capsys)
        everything += (out := capsys.readouterr().out)
        assert set(wording(shown)) <= set(wording(out)), out
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    if page == DOCS / "tutorials/enose.md":
        _, smoke = re.findall(r"^identified.*\n  (\w+)", everything, re.MULTILINE)
        assert smoke == "unknown"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists()
        # The site holds only docs/, so name any other file without a link.
        assert page.name == "README.md" or target.is_relative_to(DOCS.resolve())
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings}


def test_the_readme_links_every_page():
    linked = {target for target, _ in links(ROOT / "README.md")}
    unlinked = [page.name for page in DOCS.rglob("*.md") if page.resolve() not in linked]
    # The reference has its content only on the site.
    assert unlinked == ["reference.md"]
