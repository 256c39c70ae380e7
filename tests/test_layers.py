"""Imports point one way, and a plain optimisation loads no heavy library."""

import ast
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import swarmfit
from tools.export_steps import missing_lines

PACKAGE = Path(swarmfit.__file__).parent
# Each may import those after it. Private helpers and the core come last of all.
LAYERS = """
    cli report plot export capture deploy _novelty _intervals saving studies comparison sweeps
    evaluation recipes drift io search one_class validation enose models spectra designs optimize
    functions
""".split()  # noqa: SIM905


def imports():
    """The file, its layer, and the parts of a name that it imports from another layer."""
    for file in PACKAGE.rglob("*.py"):
        place = file.relative_to(PACKAGE)
        own = place.parts[0].removesuffix(".py")
        package = ".".join(("swarmfit", *place.parts[:-1]))
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.level and own != "__main__":
                module = resolve_name("." * node.level + (node.module or ""), package)
                names = ([*module.split(".")[1:], alias.name] for alias in node.names)
                yield from ((place, own, parts) for parts in names if parts[0] != own)


def test_every_package_has_a_layer():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} <= set(LAYERS)


def test_imports_point_one_way():
    upward = [
        f"{file} imports {parts[0]}"
        for file, own, parts in imports()
        if parts[0] in (LAYERS[: LAYERS.index(own)] if own in LAYERS else LAYERS)
    ]
    assert upward == []


def test_a_package_is_used_only_through_its_init():
    inside = [
        f"{file} imports {'.'.join(parts)}"
        for file, _, parts in imports()
        if parts[0] in LAYERS and any(part.startswith("_") for part in parts[1:])
    ]
    assert inside == []


def test_every_step_is_public():
    assert missing_lines() == [], "run python tools/export_steps.py"


def test_a_new_step_gets_a_line_in_both_stubs(tmp_path):
    (folder := tmp_path / "spectra").mkdir()
    (folder / "_new.py").write_text('class New:\n    _step = "new"\nclass Base: ...')
    stubs = [folder / "__init__.pyi", tmp_path / "__init__.pyi"]
    for stub in stubs:
        stub.touch()
    lines = ["from ._new import New as New\n", "from .spectra import New as New\n"]
    assert missing_lines(tmp_path) == list(zip(stubs, lines, strict=True))


def test_predict_loads_only_what_the_model_and_the_file_need(tmp_path):
    (table := tmp_path / "table.csv").write_text("kind,a,b\ntea,0.5,1\nrum,2.5,7\n")
    data = swarmfit.read_table(table, "kind")
    swarmfit.save(swarmfit.KELMClassifier().fit(data.X, data.y), tmp_path / "model", data)
    code = """
import sys, contextlib, swarmfit.cli
with contextlib.suppress(SystemExit):
    swarmfit.cli.main(["predict", *sys.argv[1:], "--csv"])
print({"swarmfit.recipes", "matplotlib"} & sys.modules.keys())
"""
    lines = subprocess.check_output([sys.executable, "-c", code, tmp_path / "model", table]).split()
    assert (len(lines), lines[-1]) == (4, b"set()")


def test_minimize_and_help_load_no_heavy_library():
    code = """
import sys, swarmfit as sf, swarmfit.cli
sf.minimize(sum, [(0, 1)], max_evals=9)
print(*{"sklearn", "pandas", "matplotlib"} & sys.modules.keys())
"""
    assert subprocess.check_output([sys.executable, "-c", code]).split() == []
