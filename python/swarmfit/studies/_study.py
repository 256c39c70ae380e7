"""A sweep and its comparison, described by a TOML file."""

import tomllib
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import pandas as pd

from .._arguments import real_number
from .._names import find_name
from ..comparison import Comparison, compare
from ..sweeps import BaseProblem, Method, Solver, sweep
from ._entries import (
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
from ._problems import Entry, problems_of

_FUNCTIONS = ["Sphere", "Ellipsoid", "Rosenbrock", "Zakharov", "Schwefel12", "Schwefel222"]
_FUNCTIONS += ["Rastrigin", "Ackley", "Griewank", "Levy", "Penalized1", "Alpine"]
_DEFAULTS = {
    "max_evals": 20_000,
    "seeds": 25,
    "random": True,
    "unshifted": True,
    "problem": [{"function": _FUNCTIONS, "dim": 30}],
    "method": [{"name": name} for name in ("auto", "pso", "abc", "gwo", "ngo")],
}
_BUDGETS = {"max_evals", "evals_per_dim"}
_KEYS = {
    "max_evals": NUMBER,
    "evals_per_dim": NUMBER,
    "max_time": NUMBER,
    "target": NUMBER,
    "curve_points": NUMBER,
    "control": TEXT,
    "tolerance": NUMBER,
    "seeds": NUMBERS,
    "store": TEXT,
    "random": FLAG,
    "unshifted": FLAG,
    "problem": TABLES,
    "method": TABLES,
}
_METHOD_KINDS = {"name": TEXT, "class": TEXT, "solver": TEXT}
_METHOD_KEYS = _METHOD_KINDS | {"label": TEXT, "options": TABLE, "version": VERSION}


@dataclass(frozen=True)
class Study:
    problems: list[Entry]
    # Ranked apart from the problems: they reward a pull to the origin, which real ones do not.
    unshifted: list[BaseProblem]
    methods: list[Method]
    settings: dict[str, Any]  # Arguments of `sweep`.
    statistics: dict[str, Any]  # Arguments of `compare`.

    def overridden(self, **given: Any) -> Study:
        """With the given arguments of `sweep` and ``control`` in place of its own."""
        given = {key: value for key, value in given.items() if value is not None}
        statistics = self.statistics
        if "control" in given:
            labels = [label for method in self.methods for label in method.labels]
            control = labels[find_name(given.pop("control"), labels, "method")]
            statistics = statistics | {"control": control}
        settings = dict(self.settings)
        if given.keys() & _BUDGETS:
            settings = {key: settings[key] for key in settings if key not in _BUDGETS}
        return replace(self, settings=settings | given, statistics=statistics)

    def run(self, **arguments: Any) -> pd.DataFrame:
        problems = [entry.problem for entry in self.problems] + self.unshifted
        return sweep(problems, self.methods, **self.settings | arguments)

    def compare(self, runs: pd.DataFrame) -> tuple[Comparison, Comparison | None]:
        """Of the problems, and of the unshifted functions: by error, where the optimum is known."""
        if "optimum" in runs:
            optimum = runs["optimum"]
            runs = runs.assign(fun=runs["fun"] - optimum.fillna(0), optimum=optimum * 0)
        apart = runs["problem"].isin([problem.name for problem in self.unshifted])
        unshifted = compare(runs[apart], **self.statistics) if self.unshifted else None
        return compare(runs[~apart], **self.statistics), unshifted


def read_study(path: Path | None) -> Study:
    """The study in a file, or the default one. The file's paths start at its own folder."""
    if path is None:
        return _study(_DEFAULTS, Path.cwd())
    with located(path):
        given = checked(tomllib.loads(path.read_text(encoding="utf-8-sig")), _KEYS)
        if not given:
            raise ValueError("the study is empty; for the default study, give no file")
        if given.keys() >= _BUDGETS:
            raise ValueError("give either max_evals or evals_per_dim")
        if "tolerance" in given:
            real_number("tolerance", given["tolerance"], least=0)
        return _study(_DEFAULTS | given, path.absolute().parent)


def _study(given: dict[str, Any], folder: Path) -> Study:
    problems, methods = [], []
    for number, entry in enumerate(several(given["problem"]), 1):
        with located(f"problem {number}"):
            problems += problems_of(entry, folder)
    for number, entry in enumerate(several(given["method"]), 1):
        with located(f"method {number}"):
            methods.append(_method(entry, folder))
    # `pareto` has no random search.
    has_fronts = any(entry.problem.reference for entry in problems)
    if given["random"] and not has_fronts and all(method.method != "random" for method in methods):
        methods.append(Method("random"))
    names = [entry.problem.name for entry in problems]
    _check_distinct("problem", names, "name")
    labels = [label for method in methods for label in method.labels]
    _check_distinct("method", labels, "label")

    twins = [entry.unshifted for entry in problems if entry.unshifted and given["unshifted"]]
    unshifted = {twin.name: twin for twin in twins if twin.name not in names}
    settings = picked(given, "seeds", "max_evals", "max_time", "target", "curve_points")
    if "store" in given:
        settings["store"] = folder / given["store"]
    study = Study(problems, [*unshifted.values()], methods, settings, picked(given, "tolerance"))
    return study.overridden(**picked(given, "evals_per_dim", "control"))


def _method(entry: Any, folder: Path) -> Method:
    entry = checked({"name": entry} if isinstance(entry, str) else entry, _METHOD_KEYS)
    if len(entry.keys() & _METHOD_KINDS) != 1:
        raise ValueError(
            "give either name, such as 'pso', or class or solver, such as 'mine:Annealing'"
        )
    kind = entry.get("name") or imported(entry.get("class") or entry.get("solver", ""), folder)
    make = Solver if "solver" in entry else Method
    method = make(kind, name=entry.get("label"), **picked(entry, "options", "version"))
    _ = method.labels  # Refuses a mistyped option here, where its place is known.
    return method


def _check_distinct(kind: str, names: list[str], key: str) -> None:
    if (repeats := pd.Index(names).duplicated()).any():
        name = names[repeats.argmax()]
        raise ValueError(f"the {kind} {name!r} is there twice; remove one or give it its own {key}")
