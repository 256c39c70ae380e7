"""Reading a table with a row a run."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .._names import listing

_RUN = ["problem", "method", "seed"]
# For a table that has violations, but does not say which of them count.
_CONSTRAINT_TOLERANCE = 1e-8


@dataclass(frozen=True)
class Runs:
    # For the problem, method and seed: each in order of first appearance, and each run's number.
    names: dict[str, pd.Index]
    codes: dict[str, np.ndarray]
    # +inf for a run that failed or is infeasible.
    values: np.ndarray
    infeasible: np.ndarray

    def by_method(
        self, block: str, rows: np.ndarray, methods: np.ndarray, values: np.ndarray
    ) -> pd.DataFrame:
        table = np.full((len(self.names[block]), len(self.names["method"])), np.nan)
        table[rows, methods] = values
        return pd.DataFrame(table, self.names[block], self.names["method"])


def checked_runs(results: pd.DataFrame) -> Runs:
    if not isinstance(results, pd.DataFrame):
        raise TypeError(f"results must be a DataFrame, got {type(results).__name__}")
    if missing := [name for name in (*_RUN, "fun") if name not in results]:
        raise ValueError(f"results lacks the column {listing(missing)}")
    if results.empty:
        raise ValueError("results has no rows")
    names, codes = {}, {}
    for name in _RUN:
        codes[name], distinct = pd.factorize(results[name])
        if codes[name].min() < 0:
            raise ValueError(f"results has no {name} in row {results.index[codes[name].argmin()]}")
        if name != "seed":
            # Names are compared as text.
            merged, distinct = pd.factorize(distinct.astype(str))
            codes[name] = merged[codes[name]]
        names[name] = distinct.rename(name)
    keys = pd.Index(np.ravel_multi_index(tuple(codes.values()), tuple(map(len, names.values()))))
    if not keys.is_unique:
        problem, method, seed = (names[n][codes[n][keys.duplicated().argmax()]] for n in _RUN)
        raise ValueError(
            f"results has seed {seed} of {method!r} on {problem!r} twice; "
            "give different settings different names"
        )
    if "settings" in results:
        kinds = results.groupby(["problem", "method"], sort=False)["settings"].nunique()
        if kinds.max() > 1:
            problem, method = kinds.idxmax()
            raise ValueError(
                f"the runs of {method!r} on {problem!r} come from {kinds.max()} settings or "
                "versions; keep one value of the column 'settings' for each, or rename them"
            )
    infeasible = _is_infeasible(results) & _has_finished(results)
    return Runs(names, codes, counted_values(results), infeasible)


def numbers_in(results: pd.DataFrame, column: str) -> np.ndarray:
    """A column as floats, which are NaN if the table lacks it."""
    if column not in results:
        return np.full(len(results), np.nan)
    try:
        return results[column].to_numpy(float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"results must have numbers in the column {column!r}: {error}") from None


def _has_finished(results: pd.DataFrame) -> np.ndarray:
    good = np.isfinite(numbers_in(results, "fun"))
    if "error" in results:
        good &= (results["error"].isna() | results["error"].eq("")).to_numpy(bool)
    return good


def _is_infeasible(results: pd.DataFrame) -> np.ndarray:
    feasible = numbers_in(results, "feasible")
    violates = numbers_in(results, "maxcv") > _CONSTRAINT_TOLERANCE
    return np.where(np.isnan(feasible), violates, feasible == 0)


def counted_values(results: pd.DataFrame) -> np.ndarray:
    """Each run's ``fun``, but +inf where it failed or is infeasible."""
    counts = _has_finished(results) & ~_is_infeasible(results)
    return np.where(counts, numbers_in(results, "fun"), np.inf)


def curves_of(results: pd.DataFrame) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each run's counts of evaluations, and its best values then, +inf before it has one.

    A run without a curve has its final value at its ``nfev``, or else at the table's largest.
    """
    spent = numbers_in(results, "nfev")
    spent = np.where(np.isnan(spent), np.nanmax(spent, initial=1), spent).astype(np.int64)
    absent = [None] * len(results)
    curves = results.get("curve_nfev", absent), results.get("curve_fun", absent)
    for counts, values, nfev, final in zip(*curves, spent, counted_values(results), strict=True):
        if not (np.ndim(counts) and len(counts)):
            counts, values = ([nfev], [final]) if nfev else ([], [])
        yield np.asarray(counts, np.int64), np.where(np.isfinite(values), values, np.inf)


def dims_of(results: pd.DataFrame) -> dict[str, int]:
    """The number of variables of each problem, from the best points."""
    if "x" not in results:
        raise ValueError("results lacks the column 'x', which gives the number of variables")
    dims = dict.fromkeys(results["problem"].unique(), 1)
    for problem, x in zip(results["problem"], results["x"], strict=True):
        if isinstance(x, str):  # As in the file runs.csv.
            x = ast.literal_eval(x)
        if isinstance(x, dict) and x.keys() == {"x", "fun"} and isinstance(x["x"], list):
            x = next(iter(x["x"]), None)  # A point of a front.
        if isinstance(x, np.ndarray | list | dict):
            dims[problem] = max(dims[problem], len(x))
    return dims
