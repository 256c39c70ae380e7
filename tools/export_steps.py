"""Add each new Step to the stubs from which swarmfit's public names load."""

import ast
import subprocess
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "python" / "swarmfit"


def steps_in(module: Path) -> list[str]:
    """The public classes that set ``_step``."""
    return [
        node.name
        for node in ast.parse(module.read_text("utf-8")).body
        if isinstance(node, ast.ClassDef) and not node.name.startswith("_")
        if any(ast.unparse(line).startswith("_step = ") for line in node.body)
    ]


def missing_lines(package: Path = PACKAGE) -> list[tuple[Path, str]]:
    wanted = [
        (folder / "__init__.pyi", f"from .{source} import {name} as {name}\n")
        for module in sorted(package.glob("*/_*.py"))
        for name in steps_in(module)
        for folder, source in ((module.parent, module.stem), (package, module.parent.name))
    ]
    return [(stub, line) for stub, line in wanted if line not in stub.read_text("utf-8")]


if __name__ == "__main__":
    for stub, line in missing_lines():
        stub.write_text(line + stub.read_text("utf-8"), "utf-8")
        subprocess.run(["ruff", "check", "--quiet", "--select", "I", "--fix", stub], check=True)
