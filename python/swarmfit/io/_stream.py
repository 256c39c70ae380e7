"""A labelled stream in batches: files in LIBSVM's ``label index:value`` form, or one table."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ._dataset import Dataset
from ._table import read_table

_Path = str | os.PathLike[str]
_CONCENTRATION = re.compile(r"\A\s*(\S+?);\S*")


def read_stream(
    paths: _Path | Sequence[_Path], target: str | None = None, batch: str = "batch", **options: Any
) -> Dataset:
    """Read rows that were measured in periods. Each row's period is in ``groups``.

    Parameters
    ----------
    paths : path or list of paths
        Files such as ``batch1.dat``, or their folder: one a period, taken in the order of the
        numbers in their names. A line is ``label 1:value 2:value ...``, and the label may be
        followed by ``;concentration``. Otherwise, one file that `read_table` reads.
    target, batch : str
        For a table: the columns that hold the class and the period.
    **options
        Passed to `read_table`.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "batch10.dat").write_text("2;50.0 1:0.3 2:7")
    ...     _ = Path(folder, "batch9.dat").write_text("1 1:0.1 2:5")
    ...     data = read_stream(folder)
    >>> data.X.tolist(), data.y.tolist(), data.groups.tolist()
    ([[0.1, 5.0], [0.3, 7.0]], [1, 2], [9, 10])
    """
    given = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if len(given) == 1 and not given[0].is_dir() and not is_batch_file(given[0]):
        return read_table(given[0], target, groups=batch, **options)
    files: dict[int, Path] = {}
    for path in given:
        for file in filter(is_batch_file, sorted(path.iterdir())) if path.is_dir() else [path]:
            if not (is_batch_file(file) and (digits := re.search(r"\d+", file.stem))):
                raise ValueError(f"{file}: give one table, or files named like batch1.dat")
            if (other := files.setdefault(int(digits[0]), file)) != file:
                raise ValueError(f"{other} and {file} are both batch {int(digits[0])}")
    if not files:
        raise ValueError(f"found no files named like batch1.dat in {', '.join(map(str, given))}")
    numbers = sorted(files)
    tables, labels = zip(*(_read_batch(files[number]) for number in numbers), strict=True)
    for number, table in zip(numbers, tables, strict=True):
        if table.shape[1] != tables[0].shape[1]:
            raise ValueError(
                f"{files[number]} has {table.shape[1]} features, "
                f"but {files[numbers[0]]} has {tables[0].shape[1]}"
            )
    periods = np.repeat(numbers, list(map(len, labels)))
    return Dataset(np.concatenate(tables), np.concatenate(labels), target="label", groups=periods)


def is_batch_file(path: Path) -> bool:
    return path.suffix.lower() == ".dat" and not path.name.startswith(".")


def _read_batch(path: Path) -> tuple[np.ndarray, np.ndarray]:
    try:
        lines = [line.partition("#")[0] for line in path.read_text("utf-8-sig").splitlines()]
        numbered = [k for k, line in enumerate(lines, 1) if line and not line.isspace()]
        if not numbered:
            raise ValueError("it has no rows")
        lines = [lines[k - 1] for k in numbered]
        # The format reads a missing feature as 0, which would hide a line that was cut short.
        counts = [line.count(":") for line in lines]
        width = max(counts)
        for k, count in zip(numbered, counts, strict=True):
            if count != width or not width:
                raise ValueError(f"line {k} has {count} index:value pairs, not {width or 'any'}")
        rows = _parse(lines, numbered, width)
        y, indices, table = rows["label"], rows["pairs"]["index"], rows["pairs"]["value"]
        first = int(indices[0, 0] != 0)
        if (bad := np.flatnonzero((indices != first + np.arange(width)).any(axis=1))).size:
            span = f"{first} to {first + width - 1}"
            raise ValueError(f"line {numbered[bad[0]]} needs the indices {span}, in order")
        is_whole = (y == y.round()) & (np.abs(y) < 2**53)
        if (bad := np.flatnonzero(~(np.isfinite(table).all(axis=1) & is_whole))).size:
            raise ValueError(f"line {numbered[bad[0]]} needs a whole label and finite values")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return table, y.astype(np.int64)


def _parse(lines: list[str], numbered: list[int], width: int) -> np.ndarray:
    """As no pair is missing, the lines are a table of numbers once the colons are gone."""
    row = np.dtype([("label", float), ("pairs", [("index", np.int64), ("value", float)], (width,))])
    cells = (_CONCENTRATION.sub(r"\1", line) if ";" in line else line for line in lines)
    try:
        return np.loadtxt((line.replace(":", " ") for line in cells), row, comments=None, ndmin=1)
    except ValueError as error:
        if len(lines) > 1:
            for line, k in zip(lines, numbered, strict=True):
                _parse([line], [k], width)
        cause = re.match("could not convert string ('.*') to", str(error))
        problem = f"holds {cause[1]}, not a number" if cause else "is not 'label index:value ...'"
        raise ValueError(f"line {numbered[0]} {problem}") from None
