"""A search space over the parameters of an estimator."""

import math
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from functools import cached_property
from numbers import Real as Number
from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, clone

from .._core.search import Cap
from ..optimize import Choice, Integer, Real, Space


class ParameterSpace:
    """Named dimensions, checked against the estimator.

    Where a `Choice` picks a step, that step's parameters apply to the items that have them.
    """

    def __init__(self, estimator: BaseEstimator, space: Mapping[str, Any]) -> None:
        if not isinstance(space, Mapping) or not space:
            raise ValueError(f"space must be a dict of parameter names and ranges, got {space!r}")
        self.estimator = estimator
        self.dimensions = {name: _as_dimension(name, value) for name, value in space.items()}
        self.names = list(self.dimensions)
        # For each parameter that only some choices have: the choice's name, and which items do.
        self._conditions: dict[str, tuple[str, list[bool]]] = {}
        known = set(estimator.get_params())
        for name in self.names:
            if owner := self._choosing_step(name):
                offered = [_names_under(owner, item) for item in self.items(owner)]
                _require_known(name, set().union(*offered))
                self._conditions[name] = owner, [name in names for names in offered]
            else:
                _require_known(name, known)

    @cached_property
    def bounds(self) -> Space:
        return Space(self.dimensions)

    def items(self, name: str) -> list[Any]:
        """What a `Choice` offers; nothing for any other name."""
        dimension = self.dimensions.get(name)
        return list(dimension.items) if isinstance(dimension, Choice) else []

    def largest(self, name: str) -> float:
        """The most that a numeric parameter can be; 0 for any other."""
        dimension = self.dimensions[name]
        if isinstance(dimension, Choice):
            return max((float(v) for v in dimension.items if isinstance(v, Number)), default=0)
        return dimension.hi

    def size(self, name: str) -> float:
        """How many values a parameter can take."""
        match self.dimensions[name]:
            case Choice(items):
                return len(items)
            case Integer(lo, hi, step):
                return (hi - lo) // step + 1
            case real:
                return 1 if real.lo == real.hi else math.inf

    def parameters(self, points: Sequence[Sequence[float]]) -> list[dict[str, Any]]:
        candidates = self.bounds.points(np.array(points))
        for name, (owner, has_it) in self._conditions.items():
            for point, candidate in zip(points, candidates, strict=True):
                if not has_it[int(point[self.names.index(owner)])]:
                    del candidate[name]
        return candidates

    def native_caps(self, caps: Mapping[str, str] | None) -> list[Cap]:
        found = []
        for name, limit in (caps or {}).items():
            capped, ceiling = self._numeric(name), self._numeric(limit)
            if capped.lo > ceiling.hi:
                raise ValueError(f"caps cannot hold: {name!r} is {capped}, and {limit!r} {ceiling}")
            positions = self.names.index(name), self.names.index(limit)
            found.append(Cap(*positions, capped.lo, getattr(capped, "step", 0)))
        # Repeated, so that a chain of caps settles whatever its order.
        return found * len(found)

    def _numeric(self, name: str) -> Real | Integer:
        if not isinstance(dimension := self.dimensions.get(name), Real | Integer):
            raise ValueError(f"caps names {name!r}, which is no Real or Integer of the space")
        return dimension

    def _choosing_step(self, name: str) -> str | None:
        owners = [other for other in self.names if name.startswith(f"{other}__")]
        return max(owners, key=len, default=None)


class NoParameters(ParameterSpace):
    """The estimator as it is set."""

    def __init__(self, estimator: BaseEstimator) -> None:
        self.estimator, self.dimensions, self.names, self._conditions = estimator, {}, [], {}

    def parameters(self, points: Sequence[Sequence[float]]) -> list[dict[str, Any]]:
        return [{} for _ in points]


def parameter_spaces(estimator: BaseEstimator, space: Any) -> list[ParameterSpace]:
    """Of a dict, or of a list of them, in which an empty one is the estimator as it is set."""
    if not (isinstance(space, list | tuple) and space):
        return [ParameterSpace(estimator, space)]
    return [
        NoParameters(estimator)
        if isinstance(each, Mapping) and not each
        else ParameterSpace(estimator, each)
        for each in space
    ]


def shared_caps(spaces: list[ParameterSpace], caps: Mapping[str, str] | None) -> list[list[Cap]]:
    """Each space's caps: those whose two names it has. The first space refuses any other."""
    owned: list[dict[str, str]] = [{} for _ in spaces]
    for name, limit in (caps or {}).items():
        having = [k for k, space in enumerate(spaces) if {name, limit} <= set(space.names)]
        for k in having or [0]:
            owned[k][name] = limit
    return [space.native_caps(own) for space, own in zip(spaces, owned, strict=True)]


def configured(estimator: BaseEstimator, parameters: dict[str, Any]) -> BaseEstimator:
    return clone(estimator).set_params(**clone(parameters, safe=False))


def _as_dimension(name: str, value: Any) -> Real | Integer | Choice:
    if isinstance(value, Real | Integer | Choice):
        return value
    if isinstance(value, tuple) and len(value) == 2 and all(isinstance(v, Number) for v in value):
        raise ValueError(
            f"space[{name!r}] is {value!r}, which could be a range or two values: "
            f"write Real{value!r}, Integer{value!r} or {list(value)!r}"
        )
    if isinstance(value, list | tuple | range | np.ndarray):
        return Choice(list(value))
    raise ValueError(f"space[{name!r}] must be a Real, Integer, Choice or list, got {value!r}")


def _names_under(owner: str, item: Any) -> set[str]:
    names = item.get_params() if hasattr(item, "get_params") else ()
    return {f"{owner}__{name}" for name in names}


def _require_known(name: str, known: set[str]) -> None:
    if name not in known:
        tails = [other for other in sorted(known) if other.endswith(f"__{name}")]
        near = tails or get_close_matches(name, known, n=1)
        hint = f"did you mean {near[0]!r}?" if near else f"it has {sorted(known)}"
        raise ValueError(f"space names {name!r}, which the estimator lacks; {hint}")
