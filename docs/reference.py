"""Fills reference.md with the public names and the commands, when the site is built."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from inspect import getmodule, isclass, ismodule
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from typer.main import get_command

import swarmfit
from swarmfit.cli import app
from swarmfit.recipes import RECIPES

# What users import from a package, because `swarmfit` itself does not offer it.
FROM_PACKAGES = """
    deploy.Update evaluation optimize.hypervolume recipes.Recipe validation.make_folds
    validation.settle_groups
"""


def offered_by(module: ModuleType) -> list[str]:
    own = (name for name, member in vars(module).items() if getmodule(member) is module)
    return getattr(module, "__all__", [name for name in own if not name.startswith("_")])


def public_names() -> Iterator[str]:
    for name in (*swarmfit.__all__, *FROM_PACKAGES.split()):
        if ismodule(found := resolve_name(f"swarmfit.{name}")):
            yield from (f"{name}.{member}" for member in offered_by(found))
        else:
            yield name


def names_by_package() -> dict[str, list[str]]:
    packages = defaultdict(list)
    for name in public_names():
        home = resolve_name(f"swarmfit.{name}").__module__.split(".")[1]
        packages[name.rpartition(".")[0] or home.lstrip("_")].append(name)
    return dict(sorted(packages.items()))


def docstring(path: str, heading: str) -> str:
    return f"::: {path}\n    options:\n      heading: {heading}\n      toc_label: {heading}"


def recipe_docstrings() -> Iterator[str]:
    """Users know these classes only by the names that `recipe` takes."""
    for name, kind in RECIPES.items():
        if isclass(kind):
            yield docstring(f"{kind.__module__}.{kind.__name__}", f'recipe("{name}")')


def reference() -> str:
    commands, packages = get_command(app).commands, names_by_package()
    links = {"commands": [f"[{name}](#swarmfit-{name})" for name in commands]}
    for package, names in packages.items():
        links[package] = [f"[{name.split('.')[-1]}][swarmfit.{name}]" for name in names]
    rows = (f"| [{part}](#{part}) | {', '.join(names)} |" for part, names in links.items())
    blocks = ["\n".join(["| part | names |", "| --- | --- |", *rows]), "## commands"]
    for name, command in commands.items():
        usage = command.get_help(command.context_class(command, info_name=f"swarmfit {name}"))
        blocks += [f"### swarmfit {name}", f"```text\n{usage}\n```"]
    for package, names in packages.items():
        blocks.append(f"## {package}")
        blocks += [docstring(f"swarmfit.{name}", name) for name in names]
        if package == "recipes":
            blocks += recipe_docstrings()
    return "\n\n".join(blocks)


class Refuse(logging.Handler):
    """Even a strict build only prints what is wrong with a docstring."""

    def emit(self, record: logging.LogRecord) -> None:
        raise ValueError(record.getMessage())


def define_env(env: Any) -> None:
    logging.basicConfig(handlers=[Refuse(logging.WARNING)], force=True)
    env.macro(reference)
