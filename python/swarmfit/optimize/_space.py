"""Bounds in any of their forms, and points in the form that goes with each."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np

from .._arguments import real_number
from .._core import swarm
from ._dimensions import LARGEST_BOUND, Choice, Dimension, Integer, Real, Subset, check_range

_FORM = (
    "Give one (lo, hi) pair per variable, as in [(-8, 8), (-8, 8)]; "
    "for arrays of lower and upper ends, list(zip(lower, upper))."
)


class Space:
    """Checked bounds, which turn the core's rows of numbers into the user's values.

    In such a row a real or integer variable holds its value, a choice its position, and a subset
    a 0 or 1 for each item.

    Parameters
    ----------
    bounds : sequence, dict, Subset or scipy.optimize.Bounds
        As for `minimize`.

    Examples
    --------
    >>> import numpy as np
    >>> from swarmfit.optimize import Choice, Integer, Space
    >>> space = Space({"n": Integer(1, 9), "kernel": Choice(["rbf", "linear"])})
    >>> space.point(np.array([4.0, 1.0]))
    {'n': 4, 'kernel': 'linear'}
    """

    def __init__(self, bounds: Any) -> None:
        self.names = list(bounds) if isinstance(bounds, Mapping) else None
        self.dtype: type = np.float64
        self._dimensions: list[Dimension] = []
        has_named_ends = hasattr(bounds, "lb") and hasattr(bounds, "ub")
        if has_named_ends:
            bounds = np.column_stack(np.broadcast_arrays(bounds.lb, bounds.ub))
        table = None if self.names else _plain_table(bounds)
        if table is None:
            self._read_dimensions(bounds)
        else:
            self.table: np.ndarray = table
        # (lower, upper) arrays of two variables with one range would pass for two fixed variables.
        if not (self.names or has_named_ends) and _all_are_fixed_pairs(self.table):
            raise ValueError(f"bounds fix every variable, so there is nothing to search. {_FORM}")

    def _read_dimensions(self, bounds: Any) -> None:
        if isinstance(bounds, Subset):
            self._dimensions, self.dtype = [bounds], np.bool_
            self.table = np.tile(np.array(bounds._row(), float), (bounds.n, 1))
            return
        if isinstance(bounds, str) or not isinstance(bounds, Iterable):
            raise ValueError(
                f"bounds must be a list or dict of pairs or dimensions, got {bounds!r}"
            )
        rows = []
        for j, entry in enumerate(bounds.values() if isinstance(bounds, Mapping) else bounds):
            if isinstance(entry, Subset) and not self.names:
                raise ValueError(
                    f"bounds[{j}] is a Subset, which must be the whole of bounds or in a dict"
                )
            if isinstance(entry, Dimension):
                self._dimensions.append(entry)
                rows += [entry._row()] * (entry.n if isinstance(entry, Subset) else 1)
            else:
                lo, hi = _pair(f"bounds[{self._label(j)}]", entry)
                self._dimensions.append(Real(lo, hi))
                rows.append((swarm.PLAIN, lo, hi, 1))
        if not rows:
            raise ValueError(f"bounds must have at least one dimension, got {bounds!r}")
        self.table = np.array(rows, dtype=float)
        kinds = {type(dimension) for dimension in self._dimensions}
        self.dtype = object if Choice in kinds else np.int64 if kinds == {Integer} else np.float64

    def _label(self, j: int) -> str:
        return repr(self.names[j] if self.names else j)

    @property
    def is_numeric(self) -> bool:
        """Whether a point is an array of numbers, as compiled functions need."""
        return self.names is None and self.dtype is not object

    def search_box(self) -> np.ndarray:
        """The (dim, 2) box that optimisers move in."""
        return np.where(self.table[:, :1] == swarm.PLAIN, self.table[:, 1:3], (-1.0, 1.0))

    def columns(self, rows: np.ndarray) -> list[np.ndarray]:
        """Each variable's values: an array of floats, integers or objects, or rows of masks."""
        if not self._dimensions:
            return list(rows.T)
        columns, first = [], 0
        for each in self._dimensions:
            is_subset = isinstance(each, Subset)
            end = first + (each.n if isinstance(each, Subset) else 1)
            columns.append(each._column(rows[:, first:end] if is_subset else rows[:, first]))
            first = end
        return columns

    def batch(self, rows: np.ndarray) -> Any:
        """What a vectorised objective takes: an (n, dim) array, or a dict of columns."""
        if self.names:
            return dict(zip(self.names, self.columns(rows), strict=True))
        if self.dtype is object:
            return np.stack([column.astype(object) for column in self.columns(rows)], axis=1)
        return rows.astype(self.dtype, copy=False)

    def points(self, rows: np.ndarray) -> Any:
        """One point per row: an (n, dim) array, or a list of dicts."""
        if not self.names:
            return self.batch(rows)
        columns = [list(each) if each.ndim > 1 else each.tolist() for each in self.columns(rows)]
        return [dict(zip(self.names, row, strict=True)) for row in zip(*columns, strict=True)]

    def point(self, row: np.ndarray) -> Any:
        """One row as an array, or as a dict."""
        return self.points(row[np.newaxis])[0]

    def start_rows(self, x0: Any) -> list[float]:
        """The inverse of `points`, row after row, for one starting point or several."""
        given = x0.tolist() if isinstance(x0, np.ndarray) else x0
        dimensions = self._dimensions or [Real(*pair) for pair in self.table[:, 1:3].tolist()]
        if not self._are_several(given):
            return self._start_row(given, "x0", dimensions)
        rows = (self._start_row(each, f"x0[{i}]", dimensions) for i, each in enumerate(given))
        return list(chain.from_iterable(rows))

    def _are_several(self, x0: Any) -> bool:
        if not isinstance(x0, list | tuple) or not x0:
            return False
        if self.names:
            return True
        # The item of a Choice may itself be a list.
        first = self._dimensions[0] if self._dimensions else None
        is_item = isinstance(first, Choice) and first._number(x0[0]) is not None
        return isinstance(x0[0], list | tuple | np.ndarray) and not is_item

    def _start_row(self, point: Any, name: str, dimensions: Sequence[Dimension]) -> list[float]:
        if not self.names and isinstance(dimensions[0], Subset):
            return dimensions[0]._bits(name, point)
        if self.names:
            if not isinstance(point, Mapping) or set(point) != set(self.names):
                raise ValueError(f"{name} must be a dict with the keys {self.names}, got {point!r}")
            point = [point[key] for key in self.names]
        values = point.tolist() if hasattr(point, "tolist") else point
        values = list(values) if isinstance(values, Iterable) else [values]
        if len(values) != len(dimensions):
            raise ValueError(
                f"{name} must have {len(dimensions)} values, got {reprlib.repr(point)}"
            )
        row: list[float] = []
        for j, (dimension, value) in enumerate(zip(dimensions, values, strict=True)):
            if isinstance(dimension, Subset):
                row += dimension._bits(f"{name}[{self._label(j)}]", value)
                continue
            number = dimension._number(value)
            if number is None:
                raise ValueError(f"{name}[{self._label(j)}] = {value!r} is outside {dimension}")
            row.append(number)
        return row


def _plain_table(bounds: Any) -> np.ndarray | None:
    """The usual case at array speed. Anything else is read entry by entry, to name the fault."""
    try:
        pairs = np.asarray(bounds)
    except ValueError:
        return None
    return swarm.plain_table(pairs, LARGEST_BOUND) if pairs.dtype.kind in "fiu" else None


def _all_are_fixed_pairs(table: np.ndarray) -> bool:
    return all(
        kind == swarm.PLAIN and lo == hi for kind, lo, hi, _ in map(np.ndarray.tolist, table)
    )


def _pair(name: str, entry: Any) -> tuple[float, float]:
    try:
        lo, hi = entry
    except TypeError, ValueError:
        raise ValueError(
            f"{name} must be a (lo, hi) pair, Real, Integer or Choice, got {entry!r}. {_FORM}"
        ) from None
    lo, hi = real_number(f"the low end of {name}", lo), real_number(f"the high end of {name}", hi)
    check_range(name, lo, hi)
    return lo, hi
