"""Targets and groups from a table that has a row for each file or sample."""

import re
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import numpy as np

from .._names import find_name, listing
from ..validation import joined, settle_groups
from ._cells import Table, table_in, without_totals
from ._dataset import Dataset, join_targets
from ._dates import day_in
from ._folders import blaming
from ._headings import IDENTIFIER, heads_dates, heads_files, role_of
from ._samples import sample_ids
from ._text import TextFormat, only_text


def with_labels(
    data: Dataset,
    path: Path,
    targets: Sequence[str],
    groups: str | None,
    sheet: str | None,
    form: TextFormat,
) -> Dataset:
    """The samples in the order of the table. Those that share a row are a group by default."""
    with blaming(path):
        if data.ids is None:
            raise ValueError("the samples have no ids to find their rows by")
        wanted = [*targets, *filter(None, [groups])]
        table = without_totals(table_in(only_text(path, form, sheet), wanted, needs_numbers=False))
        names = table.names
        if not wanted:
            raise ValueError(f"set target to one of its columns: {listing(names)}")
        targets_at = [find_name(name, names, "column") for name in targets]
        groups_at = None if groups is None else find_name(groups, names, "column")
        rows = _rows_of(list(map(str, data.ids)), table, targets_at)
        used, row_of = np.unique(rows, return_inverse=True)
        table = table.take(used)
        if targets_at:
            target_names = [names[at] for at in targets_at]
            columns = [table[at].as_target()[row_of] for at in targets_at]
            data = replace(
                data,
                y=join_targets(target_names, columns),
                target=", ".join(target_names),
                target_names=tuple(target_names) if len(target_names) > 1 else (),
            )
        others = [at for at in range(len(names)) if at not in targets_at]
        ids = sample_ids(table, [at for at in others if role_of(names[at]) == IDENTIFIER])
        if ids is not None and len(set(ids)) < len(ids):
            data = replace(data, sample_ids=ids[row_of])
        if np.ndim(data.X[0]) == 2 and (dates := _dates(table, others)) is not None:
            data = replace(data, dates=dates[row_of])
        if groups_at is not None:
            data = replace(data, groups=table[groups_at].as_groups()[row_of])
        elif len(used) < len(rows):
            data = replace(data, groups=_with_their_samples(row_of, data))
    return data.take(np.argsort(rows, kind="stable"))


def _with_their_samples(rows: np.ndarray, data: Dataset) -> np.ndarray:
    """Groups of the samples that share a row, and also of those that share an id or a date."""
    y = np.asarray(data.y)
    found = settle_groups(data, y, y.ndim == 1 and y.dtype.kind != "f", repeats=False).labels
    return rows if found is None else joined(found, rows)


def _dates(table: Table, columns: list[int]) -> np.ndarray | None:
    """Each row's day, without any time of day, from the first full column of dates."""
    for at in columns:
        if heads_dates(table.heading(at)) and all(cells := table[at].as_ids().tolist()):
            return np.array([day_in(cell) or re.sub(r" \d+:\d.*", "", cell) for cell in cells])
    return None


def _rows_of(ids: list[str], table: Table, targets: list[int]) -> np.ndarray:
    """For each id its position in the table, going by the column that names them best."""
    spellings = [_spellings(name) for name in ids]
    # A cell may give the folders above those that the ids have.
    depths = sys.maxsize, 1 + max(name.count("/") for name in ids)
    matches = [_match(table, at, spellings, depth) for at in range(table.width) for depth in depths]

    def rank(match: _Match) -> tuple[int, ...]:
        is_single = all(len(rows) < 2 for rows in match.rows)
        heading = match.at not in targets, heads_files(table.heading(match.at))
        return sum(map(bool, match.rows)), -match.looseness, is_single, *heading

    top = max(map(rank, matches))
    best, *rivals = (match for match in matches if rank(match) == top)
    names = table.names
    if lacking := [name for name, rows in zip(ids, best.rows, strict=True) if not rows]:
        where = f"column {names[best.at]!r} lacks" if any(best.rows) else "no column names"
        raise ValueError(f"{where} {len(lacking)} of the samples: {listing(lacking, 5)}")
    if twice := next((rows for rows in best.rows if len(rows) > 1), None):
        first, second = table.cells.rows[twice[:2]]
        name = table.cells.texts(slice(None), best.at)[twice[1]]
        raise ValueError(f"rows {first} and {second} are both for {name!r}")
    if rival := next((match for match in rivals if match.rows != best.rows), None):
        raise ValueError(
            f"columns {names[best.at]!r} and {names[rival.at]!r} both name the samples, in "
            "different rows; delete one, or add the files' extensions to the right one"
        )
    return np.array([rows[0] for rows in best.rows])


class _Match(NamedTuple):
    at: int
    rows: list[list[int]]  # that name each sample
    looseness: int  # 0 if all are spelled as their ids


def _match(table: Table, at: int, spellings: list[list[str]], depth: int) -> _Match:
    places = defaultdict(list)
    for i, cell in enumerate(table.cells.texts(slice(None), at)):
        places["/".join(_key(cell).split("/")[-depth:])].append(i)
    rows, looseness = [], 0
    for each in spellings:
        found = next((i for i, key in enumerate(each) if key in places), None)
        rows.append([] if found is None else places[each[found]])
        looseness += found or 0
    return _Match(at, rows, looseness)


def _key(name: str) -> str:
    return name.replace("\\", "/").casefold()


def _spellings(name: str) -> list[str]:
    """From ``oil/a.spc#2`` to ``a``, the most exact first."""
    name = _key(name)
    start, _, end = name.rpartition("#")
    path = PurePosixPath(start if start and end.isdecimal() else name)
    without_extension = [str(path.parent / path.stem), path.stem]
    return [name, PurePosixPath(name).name, str(path), path.name, *without_extension]
