"""The SQLite file that keeps finished runs. docs/formats.md describes its format."""

import errno
import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from ._rows import Cells, Row, Table

# Raise this when the tables change, and go on reading every earlier format.
FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"SWsw")
_LOCK_SECONDS = 120

_SCHEMA = (
    """CREATE TABLE cells (
        id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, problem TEXT NOT NULL,
        method TEXT NOT NULL, scored INTEGER NOT NULL, settings TEXT NOT NULL)""",
    """CREATE TABLE runs (
        cell INTEGER NOT NULL REFERENCES cells, seed INTEGER NOT NULL, fun REAL,
        nfev INTEGER NOT NULL, seconds REAL NOT NULL, x BLOB NOT NULL,
        curve_nfev BLOB NOT NULL, curve_fun BLOB NOT NULL, UNIQUE (cell, seed))""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    "PRAGMA user_version = 1",
)
# A new store also starts at format 1, so that there is one way to each later format.
_TO_FORMAT_2 = (
    "ALTER TABLE cells ADD COLUMN optimum REAL",
    "ALTER TABLE cells ADD COLUMN tolerance REAL",
    "ALTER TABLE runs ADD COLUMN maxcv REAL DEFAULT 0",
    "PRAGMA user_version = 2",
)
_ERRNOS = {"FULL": errno.ENOSPC, "BUSY": errno.EBUSY, "READONLY": errno.EACCES}


class Store:
    """An open store. Each write is one transaction, so a crash leaves only whole rows."""

    def __init__(self, path: str | os.PathLike[str], *, create: bool) -> None:
        self._path = Path(path)
        self._ids: list[int] = []
        if self._path.is_dir():
            raise ValueError(f"{path} is a folder; give the store the name of a file")
        if not (needed := self._path.parent if create else self._path).exists():
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), str(needed))
        with self._explained():
            self._db = sqlite3.connect(
                self._path.absolute(), timeout=_LOCK_SECONDS, isolation_level=None
            )
        try:
            with self._explained():
                # Fewer, larger writes. It applies only to a new file.
                self._db.execute("PRAGMA page_size = 16384")
            with self._transaction(write=create):
                self._check_format(create)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            number = _ERRNOS.get(error.sqlite_errorname.split("_")[1], errno.EIO)
            raise OSError(number, str(error), str(self._path)) from None
        except sqlite3.DatabaseError as error:
            raise ValueError(f"{self._path} is not a sound sweep store: {error}") from None

    @contextmanager
    def _transaction(self, *, write: bool) -> Iterator[None]:
        with self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield

    def _check_format(self, create: bool) -> None:
        application, found, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if create and not (application or found or tables):
            for statement in _SCHEMA:
                self._db.execute(statement)
        elif application != _APPLICATION_ID:
            raise ValueError(f"{self._path} is not a sweep store")
        elif found > FORMAT:
            raise ValueError(
                f"{self._path} has store format {found}, but this version of swarmfit reads "
                f"up to format {FORMAT}; upgrade swarmfit"
            )
        # Reading changes no file, so a store of format 1 is then read as it is.
        self._is_format_1 = found < 2 and not create
        if found < 2 and create:
            for statement in _TO_FORMAT_2:
                self._db.execute(statement)

    def register(self, cells: Cells, identities: Sequence[dict[str, Any]]) -> None:
        """Find or add the cells of a sweep. Later calls know them by position."""
        named: dict[str, str] = {}
        with self._transaction(write=True):
            for problem, method, scored, optimum, tolerance, identity in zip(
                *cells.values(), identities, strict=True
            ):
                settings = json.dumps(identity, sort_keys=True)
                key = hashlib.sha256(settings.encode()).hexdigest()
                if key in named:
                    raise ValueError(
                        f"a store cannot tell {named[key]} from {method!r} on {problem!r}: "
                        "give each its own name= or version=, or leave one out"
                    )
                named[key] = f"{method!r} on {problem!r}"
                self._db.execute(
                    "INSERT INTO cells VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) "
                    "ON CONFLICT (key) DO UPDATE SET optimum = excluded.optimum",
                    (key, problem, method, scored, settings, optimum, tolerance),
                )
                self._ids += self._db.execute(
                    "SELECT id FROM cells WHERE key = ?", [key]
                ).fetchone()

    def read_cells(self) -> Cells:
        """Every cell in the file. Later calls know them by position."""
        added = "NULL, NULL" if self._is_format_1 else "optimum, tolerance"
        with self._explained():
            rows = self._db.execute(
                f"SELECT id, problem, method, scored, settings, {added} FROM cells ORDER BY id"
            ).fetchall()
        self._ids = [row[0] for row in rows]
        names = "problem", "method", "scored", "settings", "optimum", "tolerance"
        return {name: [row[k] for row in rows] for k, name in enumerate(names, 1)}

    def read(self, cell: int, lo: int = 0, hi: int = 2**63 - 1) -> list[Row]:
        """A cell's runs with seeds from ``lo`` to ``hi``."""
        maxcv = "0" if self._is_format_1 else "maxcv"
        with self._explained():
            return self._db.execute(
                f"SELECT ?, seed, fun, nfev, seconds, x, curve_nfev, curve_fun, {maxcv}, NULL "
                "FROM runs WHERE cell = ? AND seed BETWEEN ? AND ?",
                (cell, self._ids[cell], lo, hi),
            ).fetchall()

    def write(self, rows: Sequence[Row]) -> None:
        """Keep the runs that did not fail: a failure may be gone by the next call."""
        ids = self._ids
        if kept := [(ids[row[0]], *row[1:9]) for row in rows if row[9] is None]:
            with self._transaction(write=True):
                self._db.executemany("INSERT OR IGNORE INTO runs VALUES (?,?,?,?,?,?,?,?,?)", kept)


def read_sweep(path: str | os.PathLike[str]) -> pd.DataFrame:
    """Read every run in a store, whichever settings or version of swarmfit made it.

    Parameters
    ----------
    path : str or path
        A file that was the ``store`` of `sweep`. A sweep may still be writing to it.

    Returns
    -------
    pandas.DataFrame
        The columns of `sweep`, and ``settings``: the JSON text that the runs are kept under. Rows
        with the same labels but other settings come from a changed problem, budget or version.

    Examples
    --------
    >>> import swarmfit as sf, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = sf.sweep(sf.functions.Sphere(2), "pso", 3, max_evals=100, store=f"{folder}/runs.db")
    ...     list(sf.read_sweep(f"{folder}/runs.db")["seed"])
    [0, 1, 2]
    """
    with closing(Store(path, create=False)) as store:
        cells = store.read_cells()
        table = Table(cells)
        for cell in range(len(cells["problem"])):
            table.add(store.read(cell))
    return table.frame()
