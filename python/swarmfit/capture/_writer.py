"""A recording's file, from its first row to its final name."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from .._files import rename_durably
from .._names import folded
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
# Seconds since the first reading, and each number as the board spelled it.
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

    def read(self, like: Dataset | None = None, **options: Any) -> Dataset:
        """Return it as a data set of one recording, with `swarmfit.read_recordings`' options."""
        return read_recordings(self.path, like=like, **options)

    def labelled(self, label: str) -> Recording:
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


def class_folder(out: Path, label: str | None) -> Path:
    """Makes the folder."""
    check_label(label)
    folder = out if label is None else out / escaped(label)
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

    def __init__(self, folder: Path, columns: Sequence[str], notes: Mapping[str, object]) -> None:
        self.path = _new_path(folder).with_suffix(".csv" + UNFINISHED_SUFFIX)
        self._file = self.path.open("x", encoding="utf-8", newline="")
        started = f"{datetime.now(UTC):%Y-%m-%d %H.%M.%S} UTC"
        names = [f"elapsed {name}" if folded(name) == TIME_HEADING else name for name in columns]
        heading = ",".join([TIME_HEADING, *map(escaped, names)])
        self._put(note_lines({VERSION_KEY: VERSION, "started": started, **notes}) + heading + "\n")

    def write(self, rows: Iterable[Row], start: float, earlier: Iterable[Row] = ()) -> None:
        # A reading from before the sample has a negative time, even if it came with the first.
        timed = [(min(time - start, -1e-6), cells) for time, cells in earlier]
        timed += [(time - start, cells) for time, cells in rows]
        self._put("".join(f"{time:.6f},{','.join(cells)}\n" for time, cells in timed))

    def write_other_lines(self, lines: Sequence[str]) -> None:
        if lines:
            self._put("".join(note_lines({"other line": line}) for line in lines))

    def close(self, quality: Quality, clock: str | None, finished: bool) -> Path:
        notes = {
            "timed by": clock or "arrival",
            "rows": quality.rows,
            "bad lines": quality.bad_lines,
            "gaps": quality.gaps,
            "measured rate": quality.measured_rate,
            "rate": quality.measured_rate if quality.wrong_rate else None,
            "finished": "yes" if finished else "no",
        }
        with self._file:
            self._put(note_lines(notes))
            os.fsync(self._file.fileno())
        return _move(self.path, self.path.with_suffix("")) if finished else self.path

    def _put(self, text: str) -> None:
        self._file.write(text)
        self._file.flush()
