"""The problems of a study that come from the suites of ioh and pygmo."""

import importlib
from collections.abc import Iterator
from itertools import product
from typing import Any

from .._names import find_name, listing
from ..sweeps import BaseProblem, as_problem, pygmo_problem
from ._entries import dimension, several, sizes, within

# How many functions each has.
_PYGMO_SUITES = {
    "cec2006": 24,
    "cec2009": 10,
    "cec2013": 28,
    "cec2014": 30,
    "zdt": 6,
    "dtlz": 7,
    "wfg": 9,
}
# ioh numbers its CEC functions on from these.
_CEC2022_BEFORE, _CEC2013_BEFORE = 1000, 1100


def _package(name: str, suite: str) -> Any:
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError:
        raise ValueError(f"{suite} needs the package {name}: pip install {name}") from None


def _members(key: str, given: Any, count: int) -> list[int]:
    numbers = list(range(1, count + 1)) if given == "all" else several(given)
    for number in numbers:
        if type(number) is not int or not 1 <= number <= count:
            raise ValueError(f'{key} must be "all" or numbers from 1 to {count}, got {number!r}')
    return numbers


def bbob(entry: dict[str, Any]) -> Iterator[BaseProblem]:
    ioh = _package("ioh", "BBOB")
    for number, dim, instance in product(_members("bbob", entry["bbob"], 24), *sizes(entry)):
        # ioh builds dim x dim rotations, in cubic time, and holds an instance in 32 bits.
        instance = within("instance", instance, 1, 2**31 - 1)
        yield as_problem(ioh.get_problem(number, instance, within("dim", dim, 2, 640)))


def cec2022(entry: dict[str, Any]) -> Iterator[BaseProblem]:
    ioh = _package("ioh", "CEC 2022")
    for number, dim in product(_members("cec2022", entry["cec2022"], 12), several(entry["dim"])):
        if dim not in (10, 20):
            raise ValueError(f"CEC 2022 is defined for dim 10 and 20, got {dim!r}")
        suite = ioh.ProblemClass.CEC2022
        yield as_problem(ioh.get_problem(_CEC2022_BEFORE + number, 1, int(dim), suite))


def cec2013(entry: dict[str, Any]) -> Iterator[BaseProblem]:
    """The niching suite. Each function has its own size, whichever is asked for."""
    ioh = _package("ioh", "CEC 2013")
    for number in _members("cec2013", entry["cec2013"], 20):
        yield as_problem(ioh.get_problem(_CEC2013_BEFORE + number, 1, 2, ioh.ProblemClass.CEC2013))


def from_pygmo(entry: dict[str, Any]) -> Iterator[BaseProblem]:
    pygmo = _package("pygmo", entry["pygmo"])
    names = list(_PYGMO_SUITES)
    suite = names[find_name(entry["pygmo"], names, "pygmo suite")]
    allowed = {"cec2006": [], "dtlz": ["dim", "objectives"], "wfg": ["dim", "objectives"]}
    takes = allowed.get(suite, ["dim"])
    if extra := sorted(entry.keys() & {"dim", "objectives"} - {*takes}):
        raise ValueError(f"{suite} takes no {listing(extra)}")
    if takes and "dim" not in entry:
        raise ValueError("the key 'dim' is missing")
    objectives = within("objectives", entry.get("objectives", 3), 2, 100)
    numbers = _members("id", entry.get("id", "all"), _PYGMO_SUITES[suite])
    if suite == "zdt" and entry.get("id", "all") == "all":
        numbers.remove(5)  # Its variables are bits, and papers leave it out.
    for number, dim in product(numbers, map(dimension, several(entry.get("dim", 1)))):
        arguments = {
            "cec2006": (),
            "cec2009": (False, dim),
            "dtlz": (dim, objectives),
            "wfg": (dim, objectives, 2 * (objectives - 1)),
        }.get(suite, (dim,))
        try:
            problem = getattr(pygmo, suite)(number, *arguments)
        except ValueError as error:
            # pygmo's message starts with a place in its own source.
            raise ValueError(str(error).rpartition("what: ")[2].strip()) from None
        yield pygmo_problem(problem, entry.get("reference"))
