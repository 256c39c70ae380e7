"""A recording's file, from its first row to its final name."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from .._files import rename_durably
from ..io import (
    TIME_HEADING,
    UNFINISHED_SUFFIX,
    VERSION,
    VERSION_KEY,
    Dataset,
    escaped,
    note_lines,
    read_recordings,
)
from ._quality import Quality

_LONGEST_NAME = 240
# Seconds since the first reading, and each sensor's value as the board spelled it.
Row = tuple[float, list[str]]


@dataclass(frozen=True)
class Recording:
    """A finished recording.

    Attributes
    ----------
    path : Path
        Its file.
    label : str or None
        Its class.
    quality : Quality
        The counts of its rows, bad lines and gaps, and its rate.

    Examples
    --------
    >>> Recording(Path("mint/1.csv"), "mint", Quality(600, 0, 0, 10.0, False)).quality.rows
    600
    """

    path: Path
    label: str | None
    quality: Quality

    def read(self) -> Dataset:
        """Return it as a data set of one recording."""
        return read_recordings(self.path)

    def labelled(self, label: str) -> "Recording":
        """Move it to the folder of another class, and return it."""
        out = self.path.parent if self.label is None else self.path.parent.parent
        folder = class_folder(out, label)
        with self.path.open("a", encoding="utf-8", newline="") as file:
            file.write(note_lines({"label": label}))
        return replace(self, path=_move(self.path, folder / self.path.name), label=label)


def check_label(label: str | None) -> None:
    if label is None:
        return
    if not (isinstance(label, str) and label.strip() and label.isprintable()):
        raise ValueError(f"label must be printable text, got {label!r}")
    if len(escaped(label).encode()) > _LONGEST_NAME:
        raise ValueError(f"label is too long to name a folder: {label[:40]!r}...")


def folder_of(out: Path, label: str | None) -> Path:
    check_label(label)
    return out if label is None else out / escaped(label)


def class_folder(out: Path, label: str | None) -> Path:
    """Makes the folder."""
    folder = folder_of(out, label)
    folder.mkdir(parents=True, exist_ok=True)
    if label is not None and folder.name not in os.listdir(out):
        raise ValueError(f"{out} already holds the label {label!r} in another letter case")
    return folder


def _new_path(folder: Path) -> Path:
    return folder / f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}.csv"


def _move(source: Path, target: Path) -> Path:
    while os.path.lexists(target):
        target = _new_path(target.parent)
    return rename_durably(source, target)


class Writer:
    """Hands each batch of rows to the system at once, so that killing the process loses none."""

    def __init__(self, folder: Path, sensors: Sequence[str], notes: Mapping[str, object]) -> None:
        self.path = _new_path(folder).with_suffix(".csv" + UNFINISHED_SUFFIX)
        self._file = self.path.open("x", encoding="utf-8", newline="")
        started = f"{datetime.now(UTC):%Y-%m-%d %H.%M.%S} UTC"
        heading = ",".join([TIME_HEADING, *map(escaped, sensors)])
        self._put(note_lines({VERSION_KEY: VERSION, "started": started, **notes}) + heading + "\n")

    def write(self, rows: Sequence[Row], start: float) -> None:
        self._put("".join(f"{time - start:.6f},{','.join(cells)}\n" for time, cells in rows))

    def close(self, quality: Quality, finished: bool) -> Path:
        notes = {
            "rows": quality.rows,
            "bad lines": quality.bad_lines,
            "gaps": quality.gaps,
            "measured rate": quality.measured_rate,
            "rate": quality.measured_rate if quality.wrong_rate else None,
            "finished": "yes" if finished else "no",
        }
        self.end(notes)
        return _move(self.path, self.path.with_suffix("")) if finished else self.path

    def end(self, notes: Mapping[str, object]) -> None:
        with self._file:
            self._put(note_lines(notes))
            os.fsync(self._file.fileno())

    def _put(self, text: str) -> None:
        self._file.write(text)
        self._file.flush()


class Draft:
    """The first readings of a slow board with every number, as the clock is not yet known."""

    def __init__(self, folder: Path, rate: float) -> None:
        self._folder, self._rate = folder, rate
        self._path: Path | None = None
        self._rows: list[Row] = []

    def keep(self, names: Sequence[str], rows: list[Row]) -> None:
        if rows == self._rows:
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        writer = Writer(self._folder, names, {"rate": self._rate})
        writer.write(rows, rows[0][0])
        writer.end({"finished": "no"})
        self.remove()
        self._path, self._rows = writer.path, rows

    def remove(self) -> None:
        if self._path:
            self._path.unlink(missing_ok=True)
