"""The methods of a sweep, and grids of their options."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from .._arguments import whole_number
from ..optimize import Integer, Settings, Space, name_or_class, start_run
from ._identity import describe, require_version
from ._rivals import Rival, rival_named

# Raise a method's number when a seed gives it another run, so that a store does not mix the two.
REVISIONS = {"gwo": 2, "ngo": 2, "pso": 2}
_LARGEST_GRID = 100_000
_SMALLEST_SPACE = Space([Integer(0, 1)])


class Variant(NamedTuple):
    """A method with one value for each option."""

    label: str
    method: Any
    population: int | None
    options: dict[str, Any]
    version: str | None
    owns_loop: bool = False

    def versions(self) -> dict[str, str]:
        """The library that it comes from, as this process has it."""
        return self.method.versions() if isinstance(self.method, Rival) else {}

    def identity(self) -> dict[str, Any]:
        owner, name = f"sf.Method for {self.label!r}", self.method
        extra: dict[str, Any] = {**self.versions()}
        if isinstance(name, Rival):
            name = str(name)
        elif isinstance(name, str):
            if name in REVISIONS:
                extra["revision"] = REVISIONS[name]
        else:
            require_version(self.version, owner, self.label)
            name = [self.label, describe(name, self.version, owner)]
        options = {key: describe(value, self.version, owner) for key, value in self.options.items()}
        return {
            "name": name,
            "version": self.version,
            "population": self.population,
            "options": options,
            **extra,
        }


class Method:
    """A method for `sweep`, with a grid of options.

    Parameters
    ----------
    method : str or class
        As for `minimize`, or another library's solver, such as ``"scipy.differential_evolution"``,
        ``"scipy.SLSQP"`` or ``"minionpy.LSHADE"``.
    options : dict, optional
        ``population`` and the method's own options. A list holds values to try, and every
        combination of them becomes a method of the sweep.
    name : str, optional
        The start of the label. The options follow it, as in ``"pso(w=0.4)"``.
    version : str or int, optional
        A class of yours needs one to be stored. Change it when the code changes.

    Examples
    --------
    >>> import swarmfit as sf
    >>> grid = sf.Method("pso", {"w": [0.4, 0.7], "population": 20})
    >>> list(sf.sweep(sf.functions.Sphere(2), grid, 1, max_evals=100)["method"])
    ['pso(w=0.4, population=20)', 'pso(w=0.7, population=20)']
    """

    def __init__(
        self,
        method: Any,
        options: Mapping[str, Any] | None = None,
        *,
        name: str | None = None,
        version: str | int | None = None,
    ) -> None:
        if not (isinstance(method, str) or callable(method)):
            raise ValueError(f"a method must be a name or an ask/tell class, got {method!r}")
        if not (options is None or isinstance(options, Mapping)):
            raise ValueError(f"a method's options must be a dict, got {options!r}")
        rival = rival_named(method) if isinstance(method, str) else None
        self.method: Any = rival or name_or_class(method)
        self.options = dict(options or {})
        self.name = name
        self.version = None if version is None else str(version)

    @property
    def labels(self) -> list[str]:
        """The label of each point of the grid. A mistyped name or option raises here."""
        return [variant.label for variant in self._variants()]

    def _variants(self, label: str | None = None) -> Iterator[Variant]:
        """One for each point of the grid. A ``label`` is followed only by options that vary."""
        name = label or self.name or getattr(self.method, "__name__", str(self.method))
        grid = {key: _values(name, key, value) for key, value in self.options.items()}
        if (size := math.prod(map(len, grid.values()))) > _LARGEST_GRID:
            raise ValueError(
                f"the grid of {name!r} has {size:,} points; the most is {_LARGEST_GRID:,}"
            )
        shown = [key for key in grid if label is None or len(grid[key]) > 1]
        for values in itertools.product(*grid.values()):
            options = dict(zip(grid, values, strict=True))
            suffix = ", ".join(
                f"{key}={getattr(options[key], '__name__', options[key])}" for key in shown
            )
            full = f"{name}({suffix})" if suffix else name
            try:
                variant = self._checked(full, options)
            except ValueError as error:
                raise ValueError(f"method {full!r}: {error}") from None
            yield variant

    def _checked(self, label: str, options: dict[str, Any]) -> Variant:
        if isinstance(self, Solver) or isinstance(self.method, Rival):
            return Variant(label, self.method, None, options, self.version, owns_loop=True)
        population = options.pop("population", None)
        if population is not None:
            population = whole_number("population", population, least=1)
        if self.method == "nsga2":
            if options:
                raise ValueError(f"its only option is population, got {next(iter(options))!r}")
        elif isinstance(self.method, str):
            # A misspelt name or option is refused now, and not in thousands of rows.
            settings = Settings(options, population, 1, None, None, None, [], False, 0)
            start_run(_SMALLEST_SPACE, self.method, settings)
            options = {key: value for key, value in options.items() if value is not None}
        return Variant(label, self.method, population, options, self.version)


class Solver(Method):
    """A solver that owns its loop, as a method for `sweep`.

    Parameters
    ----------
    method : callable
        Called as ``method(fun, bounds, max_evals, seed, **options)``, where ``bounds`` is a
        (dim, 2) array. On a problem with constraints it also gets ``constraints=``, a list of
        SciPy's ``NonlinearConstraint``. ``fun`` scores one point, keeps the best, and ends the
        solver with an exception when the budget is spent. What the solver returns is ignored.
    options, **naming
        As for `Method`, with its ``name`` and ``version``.

    Examples
    --------
    >>> import swarmfit as sf
    >>> from scipy.optimize import basinhopping
    >>> def hopping(fun, bounds, max_evals, seed):
    ...     basinhopping(fun, bounds.mean(axis=1), niter=max_evals, seed=seed)
    >>> list(sf.sweep(sf.functions.Ackley(3), sf.Solver(hopping), 2, max_evals=100)["nfev"])
    [100, 100]
    """

    def __init__(self, method: Any, options: Mapping[str, Any] | None = None, **naming: Any):
        if not callable(method):
            raise ValueError(f"a solver must be a function, got {method!r}")
        super().__init__(method, options, **naming)


def _values(method: str, option: str, value: Any) -> list:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    values = list(value) if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise ValueError(f"option {option!r} of {method!r} has no values to try")
    return values


def as_variants(label: str | None, entry: Any) -> Iterator[Variant]:
    if not isinstance(entry, Method):
        is_pair = isinstance(entry, tuple) and len(entry) == 2
        entry = Method(*entry) if is_pair else Method(entry)
    return entry._variants(label)
