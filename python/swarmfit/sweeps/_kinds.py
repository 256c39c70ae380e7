"""Whatever a user may give as a problem, as a problem of a sweep."""

import copy
from typing import Any

from ._problems import BaseProblem, Problem


def pygmo_problem(problem: Any, reference: Any = None) -> BaseProblem:
    from ._pygmo import PygmoProblem

    return PygmoProblem(problem, reference)


def as_problem(entry: Any, label: str | None = None) -> BaseProblem:
    package = type(entry).__module__.partition(".")[0]
    if package == "ioh":
        from ._ioh import IohProblem

        entry = IohProblem(entry)
    elif package == "pygmo":
        entry = pygmo_problem(entry)
    elif isinstance(entry, tuple) and len(entry) == 2:
        entry = Problem(*entry)
    elif callable(entry):
        entry = Problem(entry)
    if not isinstance(entry, BaseProblem):
        raise ValueError(
            "a problem must be a test function, a design, an ioh or pygmo problem, a (fun, bounds) "
            f"pair, sf.Problem or sf.SearchProblem, got {entry!r}"
        )
    if label is not None:
        entry = copy.copy(entry)
        entry.name, entry._given_name = label, entry._given_name or label
    return entry
