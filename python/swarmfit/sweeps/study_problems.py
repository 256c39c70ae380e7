"""The ``[[problem]]`` tables of a study file."""

import importlib
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from .. import functions
from .._arguments import whole_number
from ..io._names import find_name, folded, listing
from ..optimize import Choice, Integer, Real
from ._problems import BaseProblem, Problem, as_problem
from .study_entries import (
    FLAG,
    NUMBER,
    NUMBERS,
    TABLE,
    TEXT,
    TEXTS,
    VERSION,
    Kind,
    checked,
    imported,
    located,
    picked,
    several,
)

_BBOB_FUNCTIONS = range(1, 25)
_LARGEST_DIM = 1_000_000


class Entry(NamedTuple):
    problem: BaseProblem
    unshifted: BaseProblem | None = None  # The same function with its textbook optimum.
    optimum: float = 0.0  # The least value, where it is known and not 0.


def problems_of(entry: Any, folder: Path) -> list[Entry]:
    keys = {folded(key) for key in entry} if isinstance(entry, dict) else set()
    kinds = [kind for kind in _KINDS if kind in keys]
    if len(kinds) != 1:
        # A mistyped key explains more than the one that it leaves missing.
        checked(entry, {key: kind for _, own in _KINDS.values() for key, kind in own.items()})
        raise ValueError(f"give exactly one of the keys {listing(list(_KINDS))}")
    make, allowed = _KINDS[kinds[0]]
    return list(make(checked(entry, allowed, *_REQUIRED[kinds[0]]), folder))


def _test_functions(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    classes = functions.TestFunction.__subclasses__()
    classes = [each for each in classes if each.__module__ == functions.__name__]
    names = [each.__name__ for each in classes]
    wanted = names if entry["function"] == "all" else several(entry["function"])
    rotated = entry.get("rotated", False)
    for name, dim, instance in product(wanted, *_sizes(entry)):
        function = classes[find_name(str(name), names, "function")]
        unshifted = Problem(function(_dim(dim), 0, rotated)) if instance else None
        yield Entry(Problem(function(_dim(dim), instance, rotated)), unshifted)


def _bbob(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    try:
        import ioh
    except ModuleNotFoundError:
        raise ValueError("BBOB needs the package ioh: pip install ioh") from None
    wanted = _BBOB_FUNCTIONS if entry["bbob"] == "all" else several(entry["bbob"])
    for number, dim, instance in product(wanted, *_sizes(entry)):
        if type(number) is not int or number not in _BBOB_FUNCTIONS:
            raise ValueError(f'bbob must be "all" or numbers from 1 to 24, got {number!r}')
        # ioh builds dim x dim rotations, in cubic time, and holds an instance in 32 bits.
        instance = _within("instance", instance, 1, 2**31 - 1)
        problem = ioh.get_problem(number, instance, _within("dim", dim, 2, 640))
        yield Entry(as_problem(None, problem), optimum=problem.optimum.y)


def _objective(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    bounds = entry["bounds"]
    if "dim" in entry:
        if not (isinstance(bounds, list) and all(type(end) in (int, float) for end in bounds)):
            raise ValueError(f"with dim, bounds must be one pair [lo, hi], got {bounds!r}")
        bounds = [bounds] * _dim(entry["dim"])
    elif isinstance(bounds, dict):
        bounds = _space(bounds, tuple)
    fun = imported(entry["objective"], folder)
    name = entry.get("name", entry["objective"])
    args = tuple(entry.get("args", ()))
    yield Entry(
        Problem(fun, bounds, name=name, args=args, **picked(entry, "version", "vectorized"))
    )


def _search(entry: dict[str, Any], folder: Path) -> Iterator[Entry]:
    from sklearn.base import is_classifier
    from sklearn.metrics import check_scoring
    from sklearn.pipeline import make_pipeline

    from ..io import read_table
    from ..search._space import ParameterSpace
    from ..search.copies import with_repeats_grouped
    from ..search.folds import make_folds
    from ..search.swarm_search import SwarmSearchCV
    from ._searches import SearchProblem

    steps = [_estimator(str(name), folder) for name in several(entry["model"])]
    model = make_pipeline(*steps) if len(steps) > 1 else steps[0]
    model.set_params(**entry.get("settings", {}))
    space = _space(entry["space"], Choice)
    # Mistakes are refused now, and not in every row.
    ParameterSpace(model, space)
    check_scoring(model, entry.get("scoring"))
    reading = picked(entry, "target", "groups", "decimal", "encoding")
    data = read_table(folder / entry["data"], ignore=several(entry.get("ignore", [])), **reading)
    if data.y is None:
        raise ValueError("the key 'target' is missing")
    groups = with_repeats_grouped(data.X, data.y, is_classifier(model), data.groups)[0]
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
    kinds = {"lo": NUMBER, "hi": NUMBER, "log": FLAG, "step": NUMBER, "choice": ("a list", (list,))}
    space = {}
    for name, given in table.items():
        with located(name):
            if isinstance(given, list):
                space[name] = from_list(given)
            elif "choice" in (fields := checked(given, kinds)):
                space[name] = Choice(checked(fields, picked(kinds, "choice"))["choice"])
            elif "step" in fields:
                space[name] = Integer(
                    **checked(fields, picked(kinds, "lo", "hi", "step"), "lo", "hi")
                )
            else:
                space[name] = Real(**checked(fields, kinds, "lo", "hi"))
    return space


def _sizes(entry: dict[str, Any]) -> tuple[list, list]:
    return several(entry["dim"]), several(entry.get("instance", 1))


def _dim(value: Any) -> int:
    return _within("dim", value, 1, _LARGEST_DIM)


def _within(name: str, value: Any, least: int, most: int) -> int:
    if whole_number(name, value, least) > most:
        raise ValueError(f"{name} must be at most {most:,}, got {value!r}")
    return int(value)


_SIZES = {"dim": NUMBERS, "instance": NUMBERS}
_NAMING = {"name": TEXT, "version": VERSION}
_KINDS: dict[str, tuple[Callable[[dict[str, Any], Path], Iterator[Entry]], dict[str, Kind]]] = {
    "function": (_test_functions, {"function": TEXTS, **_SIZES, "rotated": FLAG}),
    "bbob": (_bbob, {"bbob": ('"all" or numbers from 1 to 24', (str, int, list)), **_SIZES}),
    "objective": (
        _objective,
        {"objective": TEXT, "bounds": ("a list or a table", (list, dict)), "dim": NUMBERS}
        | {"args": ("a list", (list,)), "vectorized": FLAG, **_NAMING},
    ),
    "data": (
        _search,
        {"data": TEXT, "target": TEXTS, "groups": TEXT, "ignore": TEXTS, "decimal": TEXT}
        | {"encoding": TEXT, "model": TEXTS, "settings": TABLE, "space": TABLE, "cv": NUMBER}
        | {"scoring": TEXT, **_NAMING},
    ),
}
_REQUIRED = {
    "function": ["dim"],
    "bbob": ["dim"],
    "objective": ["bounds"],
    "data": ["model", "space"],
}
