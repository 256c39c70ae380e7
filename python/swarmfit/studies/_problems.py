"""The ``[[problem]]`` tables of a study file."""

import importlib
import math
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from scipy.optimize import NonlinearConstraint

from .. import designs, functions
from .._arguments import whole_number
from .._names import find_name, folded, listing
from ..optimize import Choice, Integer, Real, Subset
from ..sweeps import BaseProblem, Problem
from ._entries import (
    FLAG,
    NUMBER,
    NUMBERS,
    TABLE,
    TEXT,
    TEXTS,
    VERSION,
    Kind,
    checked,
    dimension,
    imported,
    located,
    picked,
    several,
    sizes,
)
from ._suites import bbob, cec2013, cec2022, from_pygmo


class Entry(NamedTuple):
    problem: BaseProblem
    unshifted: BaseProblem | None = None  # The same function with its textbook optimum.


def problems_of(entry: Any, folder: Path) -> list[Entry]:
    keys = {folded(key) for key in entry} if isinstance(entry, dict) else set()
    kinds = [kind for kind in _KINDS if kind in keys]
    if len(kinds) != 1:
        # A mistyped key explains more than the one that it leaves missing.
        checked(entry, {key: kind for _, own in _KINDS.values() for key, kind in own.items()})
        raise ValueError(f"give exactly one of the keys {listing(list(_KINDS))}")
    make, allowed = _KINDS[kinds[0]]
    return list(make(checked(entry, allowed, *_REQUIRED.get(kinds[0], ())), folder))


def _test_functions(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    classes = functions.TestFunction.__subclasses__()
    classes = [each for each in classes if each.__module__ == functions.__name__]
    names = [each.__name__ for each in classes]
    wanted = names if entry["function"] == "all" else several(entry["function"])
    rotated = entry.get("rotated", False)
    for name, dim, instance in product(wanted, *sizes(entry)):
        function = classes[find_name(str(name), names, "function")]
        unshifted = Problem(function(dimension(dim), 0, rotated)) if instance else None
        yield Entry(Problem(function(dimension(dim), instance, rotated)), unshifted)


def _design(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    classes = {each.__name__: each for each in designs.DESIGNS}
    names = list(classes)
    for name in names if entry["design"] == "all" else several(entry["design"]):
        yield Entry(Problem(classes[names[find_name(str(name), names, "design")]]()))


def _from_suite(make: Callable) -> Callable[[dict[str, Any], Path], Iterator[Entry]]:
    return lambda entry, folder: map(Entry, make(entry))


def _objective(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    bounds = entry["bounds"]
    if "dim" in entry:
        if not (isinstance(bounds, list) and all(type(end) in (int, float) for end in bounds)):
            raise ValueError(f"with dim, bounds must be one pair [lo, hi], got {bounds!r}")
        bounds = [bounds] * dimension(entry["dim"])
    elif isinstance(bounds, dict):
        bounds = _space(bounds, tuple)
    fun = imported(entry["objective"], folder)
    name = entry.get("name", entry["objective"])
    args = tuple(entry.get("args", ()))
    given = picked(entry, "version", "vectorized", "optimum", "reference", "constraint_tolerance")
    if "constraints" in entry:
        limits = (imported(str(each), folder) for each in several(entry["constraints"]))
        given["constraints"] = [NonlinearConstraint(each, -math.inf, 0) for each in limits]
    yield Entry(Problem(fun, bounds, name=name, args=args, **given))


def _search(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    from sklearn.base import is_classifier
    from sklearn.metrics import check_scoring
    from sklearn.pipeline import make_pipeline

    from ..io import read_table, require_targets
    from ..search import ParameterSpace, SwarmSearchCV
    from ..sweeps import SearchProblem
    from ..validation import make_folds, settle_groups

    steps = [_estimator(str(name), folder) for name in several(entry["model"])]
    model = make_pipeline(*steps) if len(steps) > 1 else steps[0]
    model.set_params(**entry.get("settings", {}))
    space = _space(entry["space"], Choice)
    # Mistakes are refused now, and not in every row.
    ParameterSpace(model, space)
    check_scoring(model, entry.get("scoring"))
    reading = picked(entry, "target", "groups", "decimal", "encoding", "header_row")
    reading |= {key: several(entry.get(key, [])) for key in ("ignore", "keep", "features")}
    path = folder / entry["data"]
    data = require_targets(read_table(path, **reading), path)
    if data.y is None:
        raise ValueError("the key 'target' is missing")
    groups = settle_groups(data, data.y, is_classifier(model)).labels
    count = whole_number("cv", entry.get("cv", 5), least=2)
    folds = make_folds(data.y, is_classifier(model), groups, count, 0)
    search = SwarmSearchCV(model, space, cv=folds, scoring=entry.get("scoring"))
    name = entry.get("name", f"{type(steps[-1]).__name__} on {entry['data']}")
    yield Entry(SearchProblem(search, data.X, data.y, name=name, version=entry.get("version")))


def _estimator(name: str, folder: Path) -> Any:
    if ":" not in name:
        package = importlib.import_module("..", __package__)
        names = [each for each in package.__all__ if each[0].isupper()]
        found = getattr(package, names[find_name(name, names, "model")])
    else:
        found = imported(name, folder)
    if not hasattr(found, "fit"):
        raise ValueError(f"model {name!r} is not an estimator class")
    return found()


def _space(table: dict[str, Any], from_list: Callable) -> dict[str, Any]:
    kinds = {"lo": NUMBER, "hi": NUMBER, "log": FLAG, "step": NUMBER, "choice": _LIST}
    kinds |= {"subset": NUMBER, "size": NUMBER}
    space = {}
    for name, given in table.items():
        with located(name):
            if isinstance(given, list):
                space[name] = from_list(given)
            elif "choice" in (fields := checked(given, kinds)):
                space[name] = Choice(checked(fields, picked(kinds, "choice"))["choice"])
            elif "subset" in fields:
                checked(fields, picked(kinds, "subset", "size"))
                space[name] = Subset(fields["subset"], fields.get("size"))
            elif "step" in fields:
                space[name] = Integer(
                    **checked(fields, picked(kinds, "lo", "hi", "step"), "lo", "hi")
                )
            else:
                space[name] = Real(**checked(fields, picked(kinds, "lo", "hi", "log"), "lo", "hi"))
    return space


_LIST: Kind = "a list", (list,)
_MEMBERS: Kind = '"all", a number or a list of numbers', (str, int, list)
_SIZES = {"dim": NUMBERS, "instance": NUMBERS}
_NAMING = {"name": TEXT, "version": VERSION}
_KINDS: dict[str, tuple[Callable[[dict[str, Any], Path], Iterator[Entry]], dict[str, Kind]]] = {
    "function": (_test_functions, {"function": TEXTS, **_SIZES, "rotated": FLAG}),
    "design": (_design, {"design": TEXTS}),
    "bbob": (_from_suite(bbob), {"bbob": _MEMBERS, **_SIZES}),
    "cec2013": (_from_suite(cec2013), {"cec2013": _MEMBERS}),
    "cec2022": (_from_suite(cec2022), {"cec2022": _MEMBERS, "dim": NUMBERS}),
    "pygmo": (
        _from_suite(from_pygmo),
        {"pygmo": TEXT, "id": _MEMBERS, "dim": NUMBERS, "objectives": NUMBER, "reference": _LIST},
    ),
    "objective": (
        _objective,
        {"objective": TEXT, "bounds": ("a list or a table", (list, dict)), "dim": NUMBERS}
        | {"args": _LIST, "vectorized": FLAG, "optimum": NUMBER, "reference": _LIST, **_NAMING}
        | {"constraints": TEXTS, "constraint_tolerance": NUMBER},
    ),
    "data": (
        _search,
        {"data": TEXT, "target": TEXTS, "groups": TEXT, "ignore": TEXTS, "decimal": TEXT}
        | {"keep": TEXTS, "features": TEXTS, "header_row": NUMBER}
        | {"encoding": TEXT, "model": TEXTS, "settings": TABLE, "space": TABLE, "cv": NUMBER}
        | {"scoring": TEXT, **_NAMING},
    ),
}
_REQUIRED = {
    "function": ["dim"],
    "bbob": ["dim"],
    "cec2022": ["dim"],
    "objective": ["bounds"],
    "data": ["model", "space"],
}
