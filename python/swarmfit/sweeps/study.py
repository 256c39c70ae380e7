"""A sweep and its comparison, described by a TOML file."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from ._methods import Method, as_variants
from ._problems import BaseProblem
from ._sweep import sweep
from .comparison import Comparison, compare
from .study_entries import (
    FLAG,
    NUMBER,
    NUMBERS,
    TABLE,
    TABLES,
    TEXT,
    VERSION,
    checked,
    imported,
    located,
    picked,
    several,
)
from .study_problems import Entry, problems_of

_FUNCTIONS = ["Sphere", "Ellipsoid", "Rosenbrock", "Zakharov", "Schwefel12", "Schwefel222"]
_FUNCTIONS += ["Rastrigin", "Ackley", "Griewank", "Levy", "Penalized1", "Alpine"]
_DEFAULTS = {
    "max_evals": 20_000,
    "seeds": 25,
    "random": True,
    "unshifted": True,
    "problem": [{"function": _FUNCTIONS, "dim": 30}],
    "method": [{"name": name} for name in ("pso", "abc", "gwo", "ngo")],
}
_KEYS = {
    "max_evals": NUMBER,
    "max_time": NUMBER,
    "seeds": NUMBERS,
    "store": TEXT,
    "random": FLAG,
    "unshifted": FLAG,
    "problem": TABLES,
    "method": TABLES,
}
_METHOD_KEYS = {"name": TEXT, "class": TEXT, "label": TEXT, "options": TABLE, "version": VERSION}


@dataclass(frozen=True)
class Study:
    problems: list[Entry]
    # Ranked apart from the problems: they reward a pull to the origin, which real ones do not.
    unshifted: list[BaseProblem]
    methods: list[Method]
    settings: dict[str, Any]  # Arguments of `sweep`.

    def run(self, **arguments: Any) -> pd.DataFrame:
        """The rows of `sweep`, and the column ``optimum`` if a problem's least value is not 0."""
        problems = [entry.problem for entry in self.problems] + self.unshifted
        runs = sweep(problems, self.methods, **self.settings | arguments)
        if optima := {each.problem.name: each.optimum for each in self.problems if each.optimum}:
            runs["optimum"] = runs["problem"].map(optima)
        return runs

    def compare(self, runs: pd.DataFrame) -> tuple[Comparison, Comparison | None]:
        """Of the problems, and of the unshifted functions."""
        if "optimum" in runs:
            runs = runs.assign(fun=runs["fun"] - runs["optimum"].fillna(0))
        apart = runs["problem"].isin([problem.name for problem in self.unshifted])
        return compare(runs[~apart]), compare(runs[apart]) if self.unshifted else None


def read_study(path: Path | None) -> Study:
    """The study in a file, or the default one. The file's paths start at its own folder."""
    if path is None:
        return _study(_DEFAULTS, Path.cwd())
    with located(path):
        given = checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), _KEYS)
        if not given:
            raise ValueError("the study is empty; for the default study, give no file")
        return _study(_DEFAULTS | given, path.absolute().parent)


def _study(given: dict[str, Any], folder: Path) -> Study:
    problems, methods = [], []
    for number, entry in enumerate(several(given["problem"]), 1):
        with located(f"problem {number}"):
            problems += problems_of(entry, folder)
    for number, entry in enumerate(several(given["method"]), 1):
        with located(f"method {number}"):
            methods.append(_method(entry, folder))
    if given["random"] and all(method.method != "random" for method in methods):
        methods.append(Method("random"))
    names = [entry.problem.name for entry in problems]
    _check_distinct("problem", names, "name")
    labels = [variant.label for method in methods for variant in as_variants(None, method)]
    _check_distinct("method", labels, "label")

    twins = [entry.unshifted for entry in problems if entry.unshifted and given["unshifted"]]
    unshifted = {twin.name: twin for twin in twins if twin.name not in names}
    settings = picked(given, "seeds", "max_evals", "max_time")
    if "store" in given:
        settings["store"] = folder / given["store"]
    return Study(problems, list(unshifted.values()), methods, settings)


def _method(entry: Any, folder: Path) -> Method:
    entry = checked({"name": entry} if isinstance(entry, str) else entry, _METHOD_KEYS)
    if ("name" in entry) == ("class" in entry):
        raise ValueError("give either name, such as 'pso', or class, such as 'mine:Annealing'")
    kind = entry["name"] if "name" in entry else imported(entry["class"], folder)
    method = Method(kind, name=entry.get("label"), **picked(entry, "options", "version"))
    list(as_variants(None, method))  # Refuses a mistyped option here, where its place is known.
    return method


def _check_distinct(kind: str, names: list[str], key: str) -> None:
    if (repeats := pd.Index(names).duplicated()).any():
        name = names[repeats.argmax()]
        raise ValueError(f"the {kind} {name!r} is there twice; remove one or give it its own {key}")
