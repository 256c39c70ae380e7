"""A finished run as a tuple of plain values, and such rows as a table.

The core, the workers and the store all use this one form, so a row is the same whichever made it.
"""

import json
import math
import traceback
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from .._core import batch

# (cell, seed, fun, nfev, seconds, x, curve_nfev, curve_fun, maxcv, error). A cell is one problem
# with one method. Arrays are bytes, and a point that is not an array of numbers is JSON.
Row = tuple

# Columns with an entry a cell: its labels, "scored" if it maximises a score, and its "optimum" and
# constraint "tolerance", or None.
Cells = dict[str, Sequence]

_FLOAT, _INTEGER = np.dtype("<f8"), np.dtype("<i8")


def finished_row(cell: int, seed: int, result: Any, seconds: float, curve_points: int) -> Row:
    kept = batch.curve_positions(len(result.history), curve_points)
    x = result.x
    is_numeric = isinstance(x, np.ndarray) and x.dtype.kind in "fi"
    return (
        cell,
        seed,
        result.fun,
        result.nfev,
        seconds,
        x.astype(_FLOAT).tobytes() if is_numeric else json.dumps(x, default=_plain, skipkeys=True),
        result.history_nfev[kept].astype(_INTEGER).tobytes(),
        result.history[kept].astype(_FLOAT).tobytes(),
        float(result.get("maxcv", 0)),
        None,
    )


def failed_row(cell: int, seed: int, error: BaseException, seconds: float) -> Row:
    message = "".join(traceback.format_exception_only(error)).strip()
    return cell, seed, math.nan, 0, seconds, "null", b"", b"", math.nan, message


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else repr(value)


def _arrays(entries: Sequence[bytes | str]) -> list:
    """Bytes as arrays of floats, and text as JSON. Those of one length are read together."""
    if set(map(type, entries)) == {bytes} and len(set(map(len, entries))) == 1 and entries[0]:
        joined = b"".join(entries)  # type: ignore[arg-type]
        return list(np.frombuffer(joined, _FLOAT).reshape(len(entries), -1))
    return [np.frombuffer(x, _FLOAT) if isinstance(x, bytes) else json.loads(x) for x in entries]


class Table:
    """Collects rows."""

    def __init__(self, cells: Cells) -> None:
        self._cells = cells
        self._columns: list[list] = [[] for _ in range(10)]
        # Most runs of a method count their evaluations alike, and can share one read-only array.
        self._counts = cache(lambda data: np.frombuffer(data, _INTEGER))

    def __len__(self) -> int:
        return len(self._columns[0])

    def add(self, rows: Sequence[Row]) -> None:
        if not rows:
            return
        *numbers, points, counts, values, maxcv, errors = zip(*rows, strict=True)
        parts = (
            *numbers,
            _arrays(points),
            list(map(self._counts, counts)),
            _arrays(values),
            maxcv,
            errors,
        )
        for column, part in zip(self._columns, parts, strict=True):
            column.extend(part)

    def frame(self, seeds: Sequence[int] | None = None) -> pd.DataFrame:
        """The rows by cell, and then by seed: rising, or in the order of ``seeds``."""
        # An interrupt inside add() leaves columns of two lengths.
        count = min(map(len, self._columns))
        kinds = (np.int64, np.int64, float, np.int64, float, object, object, object, float, object)
        columns = [np.fromiter(*each, count) for each in zip(self._columns, kinds, strict=True)]
        rank = columns[1]
        if seeds is not None:
            rising = np.argsort(seeds)
            rank = rising[np.searchsorted(seeds, rank, sorter=rising)]
        order = np.lexsort((rank, columns[0]))
        cell, seed, fun, nfev, seconds, x, counts, values, maxcv, errors = (
            c[order] for c in columns
        )
        table = {name: np.array(each, object)[cell] for name, each in self._cells.items()}
        scored = table.pop("scored").astype(bool)
        optimum, tolerance = (table.pop(name).astype(float) for name in ("optimum", "tolerance"))
        table |= {"seed": seed, "fun": fun}
        if any(self._cells["scored"]):
            table["score"] = np.where(scored, -fun, np.nan)
        if any(each is not None for each in self._cells["optimum"]):
            table["optimum"] = optimum
        if any(each is not None for each in self._cells["tolerance"]):
            table |= {"maxcv": maxcv, "feasible": maxcv <= np.nan_to_num(tolerance)}
        table |= {"nfev": nfev, "seconds": seconds, "error": pd.Index(errors, object)}
        table |= {"x": x, "curve_nfev": counts, "curve_fun": values}
        return pd.DataFrame(table, copy=False)
