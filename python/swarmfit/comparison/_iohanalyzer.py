"""Runs in the files that IOHanalyzer reads, which are those of ioh's Analyzer logger."""

import itertools
import json
import os
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._files import replacing
from ._runs import checked_runs, curves_of, dims_of

# The release of ioh whose files these follow.
_LOGGER_VERSION = "0.4.2"
# The labels of suites' problems: "f8 Rosenbrock(10, instance=2)" and "Ackley(30, rotated=True)".
_LABEL = re.compile(r"(?:f(\d+) )?(.+)\(\d+(?:, instance=(\d+))?(, .*)?\)")


class _Function(NamedTuple):
    number: int | None
    name: str


def export_ioh(results: pd.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write the runs of a sweep as a zip file for IOHanalyzer.

    As in ioh's own logs, a value is the distance to the optimum where that is known, and the sizes
    and instances of a function are filed under it. A run that never had a finite, feasible value
    is logged at infinity; one that failed before its first evaluation is left out.

    Parameters
    ----------
    results : DataFrame
        From `sweep` or `read_sweep`.
    path : str or path
        The zip file. It is replaced if it exists.

    Examples
    --------
    >>> import swarmfit as sf, tempfile, zipfile
    >>> runs = sf.sweep(sf.functions.Sphere(2), "pso", 3, max_evals=100)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sf.export_ioh(runs, f"{folder}/runs.zip")
    ...     with zipfile.ZipFile(f"{folder}/runs.zip") as archive:
    ...         archive.namelist()
    ['1_pso/data_f1_Sphere/IOHprofiler_f1_DIM2.dat', '1_pso/IOHprofiler_f1_Sphere.json']
    """
    checked_runs(results)
    dims, optima = dims_of(results), results.get("optimum", pd.Series(0.0, results.index)).fillna(0)
    labels = {label: _function_of(str(label)) for label in results["problem"].unique()}
    numbers = _numbered(function for function, _ in labels.values())
    logs: dict[str, Any] = defaultdict(lambda: defaultdict(lambda: defaultdict(list)))
    for method, label, x, optimum, (counts, values) in zip(
        results["method"], results["problem"], results["x"], optima, curves_of(results), strict=True
    ):
        if len(counts):
            function, instance = labels[label]
            log = _log(instance, x, counts, values - optimum)
            logs[str(method)][function][dims[label]].append(log)
    if not logs:
        raise ValueError("no run of this sweep finished")
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for position, (method, functions) in enumerate(logs.items(), 1):
            folder = f"{position}_{_file_name(method)}"
            for function, by_dim in functions.items():
                _write(archive, folder, method, numbers[function], function.name, by_dim)


def _function_of(label: str) -> tuple[_Function, int]:
    if not (parts := _LABEL.fullmatch(label)):
        return _Function(None, label), 1
    number, name, instance, rest = parts.groups()
    return _Function(int(number) if number else None, name + (rest or "")), int(instance or 1)


def _numbered(functions: Iterable[_Function]) -> dict[_Function, int]:
    """A suite's own number, unless another suite has taken it; otherwise the least that is free."""
    distinct = list(dict.fromkeys(functions))
    owners = {each.number: each for each in reversed(distinct) if each.number}
    numbers = {function: number for number, function in owners.items()}
    free = (number for number in itertools.count(1) if number not in owners)
    return {function: numbers.get(function) or next(free) for function in distinct}


def _log(instance: int, x: Any, counts: np.ndarray, values: np.ndarray) -> tuple[dict, str]:
    """A run's entry in the JSON file, and its lines: the improvements and the last evaluation."""
    kept = values < np.r_[np.inf, values[:-1]]
    kept[-1] = True
    points = zip(counts[kept].tolist(), values[kept].tolist(), strict=True)
    lines = "".join(f"{count} {value!r}\n" for count, value in points)
    best = {
        "evals": int(counts[values.argmin()]),
        "y": min(float(values.min()), np.finfo(float).max),  # JSON has no infinity.
        "x": x.tolist() if isinstance(x, np.ndarray) else [],
    }
    entry = {"instance": instance, "evals": int(counts[-1]), "best": best}
    return entry, f"evaluations raw_y\n{lines}"


def _write(
    archive: zipfile.ZipFile, folder: str, method: str, number: int, name: str, by_dim: dict
) -> None:
    stem, scenarios = f"f{number}_{_file_name(name)}", []
    for dim, logs in by_dim.items():
        entries, lines = zip(*logs, strict=True)
        path = f"data_{stem}/IOHprofiler_f{number}_DIM{dim}.dat"
        archive.writestr(f"{folder}/{path}", "".join(lines))
        scenarios.append({"dimension": dim, "path": path, "runs": entries})
    about = {
        "version": _LOGGER_VERSION,
        "suite": "unknown_suite",
        "function_id": number,
        "function_name": name,
        "maximization": False,
        "algorithm": {"name": method, "info": "swarmfit"},
        "attributes": ["evaluations", "raw_y"],
        "scenarios": scenarios,
    }
    archive.writestr(f"{folder}/IOHprofiler_{stem}.json", json.dumps(about))


def _file_name(label: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "_", label)[:60].strip("_")
