"""From checked arguments to a run in the core, and from a run to its result."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

from scipy.optimize import OptimizeResult

from .._arguments import real_number, seed_from, whole_number
from .._core import swarm
from ._space import Space

_MESSAGES = {
    "running": "Still running.",
    "max_evals": "Reached max_evals.",
    "max_iter": "Reached max_iter.",
    "max_time": "Reached max_time.",
    "target": "Reached the target.",
    "exhausted": "Evaluated every point of the space.",
    "callback": "Stopped by the callback.",
    "interrupt": "Interrupted.",
}


class Settings(NamedTuple):
    """The core's arguments after the space and the method, in its order."""

    options: dict[str, Any]
    population: int | None
    max_evals: int | None
    max_iter: int | None
    max_time: float | None
    target: float | None
    start: list[float]
    maximize: bool
    seed: int
    batch: int = 1  # How many points the objective scores in the time of one.
    outputs: swarm.Outputs | None = None


def check_settings(
    space: Space,
    *,
    options: Any,
    population: Any,
    max_evals: Any,
    max_iter: Any,
    x0: Any,
    rng: Any,
    maximize: bool,
    max_time: Any = None,
    target: Any = None,
) -> Settings:
    if not (options is None or isinstance(options, Mapping)):
        raise ValueError(f"options must be a dict, got {options!r}")
    return Settings(
        dict(options or {}),
        None if population is None else whole_number("population", population, least=1),
        None if max_evals is None else whole_number("max_evals", max_evals, least=1),
        None if max_iter is None else whole_number("max_iter", max_iter, least=0),
        None if max_time is None else real_number("max_time", max_time, least=0),
        None if target is None else real_number("target", target),
        [] if x0 is None else space.start_rows(x0),
        bool(maximize),
        seed_from(rng),
    )


def start_run(space: Space, method: str, settings: Settings) -> swarm.Run:
    options = {
        str(name): value if isinstance(value, str) else real_number(f"option {name!r}", value)
        for name, value in settings.options.items()
        if value is not None
    }
    return swarm.Run(space.table, method, options, *settings[1:])


def message_of(stop: str, found: bool, feasible: bool, violation: float) -> str:
    message = _MESSAGES[stop]
    if not found:
        message += " No point had a finite value."
    elif not feasible:
        message += f" No point met the constraints; the nearest misses one by {violation:.3g}."
    return message


def result_of(run: swarm.Run, space: Space, stop: str | None = None) -> OptimizeResult:
    *outcome, violation, feasible = run.outcome()
    point, value, nfev, nit, reason, history, history_nfev, members, member_values = outcome
    found = math.isfinite(value)
    return OptimizeResult(
        x=space.point(point) if nfev else None,
        fun=value,
        nfev=nfev,
        nit=nit,
        maxcv=violation,
        success=found and feasible and stop != "interrupt",
        message=message_of(stop or reason, found, feasible, violation),
        history=history,
        history_nfev=history_nfev,
        population=space.points(members),
        population_values=member_values,
    )
