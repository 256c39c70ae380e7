"""A method written in Python, under the core's run loop."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from .._core import swarm
from ._run import Settings
from ._space import Space


class _Adapter:
    """Holds the user's optimiser to the box and the budget."""

    def __init__(self, optimizer: Any, box: np.ndarray) -> None:
        self._optimizer = optimizer
        self._box = box
        self._asked = 0

    def ask(self, most: int) -> np.ndarray:
        points = np.asarray(self._optimizer.ask(), dtype=float)
        name = f"{type(self._optimizer).__name__}.ask()"
        if points.shape[1:] != (len(self._box),) or not len(points):
            raise ValueError(
                f"{name} must return shape (n, {len(self._box)}) with n >= 1, got {points.shape}"
            )
        if np.isnan(points).any():
            raise ValueError(f"{name} returned NaN in row {np.argwhere(np.isnan(points))[0, 0]}")
        self._asked = len(points)
        return points[:most].clip(*self._box.T)

    def tell(self, values: np.ndarray) -> None:
        # A batch that the budget cut short is the last one.
        if len(values) == self._asked:
            self._optimizer.tell(values)


def _parameters(method: Any) -> Mapping[str, inspect.Parameter]:
    # A metaclass, such as a jitclass has, takes anything and hands it on to __init__.
    if isinstance(method, type) and type(method).__call__ is not type.__call__:
        method = method.__init__  # type: ignore[misc]
    try:
        return inspect.signature(method).parameters
    except ValueError:  # Extension types may have no signature.
        return {}


def start_own_run(space: Space, method: Any, settings: Settings) -> swarm.Run:
    """Construct ``method`` with those of the run's settings that it has parameters for."""
    if not callable(method):
        raise ValueError(
            f"method must be one of {swarm.method_names()} or an ask/tell class, got {method!r}"
        )
    parameters = _parameters(method)
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
    offered = {
        "population": settings.population,
        "max_evals": settings.max_evals,
        "max_iter": settings.max_iter,
        "rng": settings.seed,
    }
    taken = {
        name: value
        for name, value in offered.items()
        if value is not None and (takes_any or name in parameters or name == "population")
    }
    optimizer = method(space.search_box(), **taken, **settings.options)
    return swarm.Run(space.table, _Adapter(optimizer, space.search_box()), {}, *settings[1:])
