"""A folder of sensor logs."""

import os
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np

from .._names import as_list, find_name, folded, listing
from ._dataset import Dataset
from ._dates import dates_of
from ._folders import blaming, contents, find_files, require_one_name_a_class
from ._headings import CLOCK
from ._log import Log, read_logs
from ._recording_format import RATE_TOLERANCE, UNFINISHED_SUFFIX
from ._roles import Roles, choose_sensors, report
from ._text import TextFormat, holds_several

_LOG_SUFFIXES = (".csv", ".tsv", ".txt", ".log")


def read_recordings(
    folder: str | os.PathLike[str],
    target: str | None = None,
    *,
    ignore: Sequence[str] = (),
    keep: Sequence[str] = (),
    features: str | Sequence[str] = (),
    header_row: int | None = None,
    sheet: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    like: Dataset | None = None,
) -> Dataset:
    """Read a folder of sensor logs, each one recording with a row for each reading.

    Sensors are matched by heading, in any order. Clocks, counters and text are not sensors:
    ``left_out`` lists them, and a warning those that hold numbers. A heading that may be either,
    such as ``t`` or ``count``, needs ``keep`` or ``ignore``.
    An incomplete first or last line is dropped with a warning, as is a
    recording that `swarmfit.capture` did not finish.

    Parameters
    ----------
    folder : path-like
        Holds a folder for each class with ``.csv``, ``.tsv``, ``.txt`` or ``.log`` files. Or it
        holds the files themselves; names such as ``coffee.17.csv`` then give the class. The path of
        one log reads just that. Without such files, each sheet of a workbook is a recording, as
        is each sensor's run under one label in a Bosch ``.bmerawdata`` log.
    target : str, optional
        A column that holds the class. Each run of rows with one class is then a recording.
    ignore, keep, features, header_row, sheet, separator, decimal, encoding
        As in `read_table`.
    like : Dataset, optional
        Return this data set's sensors, in its order. A log that lacks one is refused.

    Returns
    -------
    Dataset
        ``X`` is a (recordings, time, sensors) array, or a list if the lengths differ. ``ids`` are
        the paths within ``folder``, sorted, and ``feature_names`` the sensors. ``rate`` is known
        if `swarmfit.capture` wrote every log. ``dates`` come from folders such as
        ``2025-03-14/coffee/``, else from what `swarmfit.capture` noted, else from the files' names.

    Raises
    ------
    ValueError
        With the file and the cause; for an empty or non-numeric cell, its row and column.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     for name in ("mint", "tea"):
    ...         Path(folder, name).mkdir()
    ...         _ = Path(folder, name, "1.csv").write_text("MQ2,MQ3\\n41,7\\n45,9\\n")
    ...     data = read_recordings(folder)
    >>> data.X.shape, data.y.tolist(), data.feature_names
    ((2, 2, 2), ['mint', 'tea'], ('MQ2', 'MQ3'))
    """
    form = TextFormat(separator, decimal, encoding, header_row)
    roles = Roles([], None, as_list(ignore), as_list(keep), as_list(features))
    return _read(Path(folder), target, roles, form, sheet, like)


def read_for_replay(path: str | os.PathLike[str]) -> Dataset:
    """Also the columns that may be clocks, as the board sent them."""
    return _read(Path(path), None, Roles([], keeps_doubtful=True), TextFormat(), None, None)


def _read(
    folder: Path,
    target: str | None,
    roles: Roles,
    form: TextFormat,
    sheet: str | None,
    like: Dataset | None,
) -> Dataset:
    root, paths = (folder.parent, [folder]) if folder.is_file() else (folder, _find_logs(folder))
    logs = _read_finished(paths, form, sheet)
    # Path.relative_to would take a tenth of the time for short logs.
    ids = ["/".join(log.path.parts[len(root.parts) :]) + log.part for log in logs]
    cut = [
        f"{name}:{row}" for name, log in zip(ids, logs, strict=True) for row in log.table.dropped
    ]
    labels = _labels(root, logs)
    if target is not None:
        runs = [run for each in zip(ids, logs, strict=True) for run in _runs(*each, target)]
        ids, logs, labels = map(list, zip(*runs, strict=True))
    with blaming(folder):
        require_one_name_a_class(labels or ())
        rate = _common_rate(ids, logs)
        sensors, left_out = choose_sensors(logs, roles, like)
    X, places = [], {}
    for log in logs:
        with blaming(log.place):
            _require_forward_time(log, left_out)
            if (key := tuple(log.names.items())) not in places:
                places[key] = _places(log, sensors, zip(ids, logs, strict=True))
            X.append(log.table.as_numbers(places[key], sensors))
    if like is None and not all(log.notes for log in logs):
        words = {name for at, name in logs[0].names.items() if logs[0].table[at].has_words}
        report(folder, {n: why for n, why in left_out.items() if n not in words}, stacklevel=4)
    if cut:
        message = f"{folder}: dropped {len(cut)} incomplete first or last line(s): {listing(cut)}"
        warnings.warn(message, stacklevel=3)
    return Dataset(
        np.array(X) if len(set(map(len, X))) == 1 else X,
        None if labels is None else np.array(labels),
        ids=np.array(ids),
        feature_names=tuple(sensors),
        target=None if labels is None else target or "class",
        left_out=left_out,
        rate=rate,
        dates=dates_of(ids, [log.notes.started if log.notes else None for log in logs]),
    )


def is_log(path: Path) -> bool:
    return path.suffix.lower() in _LOG_SUFFIXES and not path.is_dir()


def _find_logs(folder: Path) -> list[Path]:
    found = contents(folder)
    unfinished = [path for path in found if path.suffix == UNFINISHED_SUFFIX]
    paths = find_files(folder, is_log, "log", unfinished)
    if not paths:
        # Beside text logs, a workbook more likely holds their labels.
        beside = [path for path in found if path.suffix == ".bmelabelinfo"]
        paths = find_files(folder, holds_several, "log", unfinished + beside)
    if not paths:
        only = ", only unfinished recordings" if unfinished else ""
        raise ValueError(f"{folder} holds no {', '.join(_LOG_SUFFIXES)} files or workbooks{only}")
    return paths + unfinished


def _read_finished(paths: list[Path], form: TextFormat, sheet: str | None) -> list[Log]:
    logs = read_logs([path for path in paths if path.suffix != UNFINISHED_SUFFIX], form, sheet)
    read = {log.path for log in logs}
    if unfinished := [str(path) for path in paths if path not in read]:
        if not logs:
            raise ValueError(f"there are only unfinished recordings: {listing(unfinished)}")
        message = f"skipped {len(unfinished)} unfinished recording(s): {listing(unfinished)}"
        warnings.warn(message, stacklevel=4)
    return logs


def _labels(root: Path, logs: list[Log]) -> list[str] | None:
    """A class folder outranks a log's own note, so that moving a file corrects its label."""
    paths = [log.path for log in logs]
    if paths[0].parent != root:
        escaped = {path.parent for path, log in zip(paths, logs, strict=True) if log.notes}
        return [unquote(p.parent.name) if p.parent in escaped else p.parent.name for p in paths]
    labels = []
    for path, log in zip(paths, logs, strict=True):
        in_name = path.name.partition(".")[0] if "." in path.stem else None
        label = log.label or in_name
        if label is None:
            return None
        labels.append(label)
    return labels


def _runs(name: str, log: Log, target: str) -> list[tuple[str, Log, str]]:
    """The log, cut where its column of classes changes. A part is named by its first row."""
    with blaming(log.place):
        at = find_name(target, list(log.names.values()), "column")
        labels = log.table[at].as_groups()
    names = {other: name for other, name in log.names.items() if other != at}
    starts = [0, *np.flatnonzero(labels[1:] != labels[:-1]) + 1]
    return [
        (
            f"{name}:{log.table.cells.rows[i]}",
            replace(log, table=log.table.take(slice(i, j)), names=names),
            str(labels[i]),
        )
        for i, j in zip(starts, [*starts[1:], None], strict=True)
    ]


def _common_rate(ids: list[str], logs: list[Log]) -> float | None:
    rates = sorted((log.notes.rate, name) for name, log in zip(ids, logs, strict=True) if log.notes)
    if rates and rates[-1][0] > (1 + RATE_TOLERANCE) * rates[0][0]:
        (low, slow), (high, fast) = rates[0], rates[-1]
        raise ValueError(
            f"{slow} was recorded at {low:g} Hz but {fast} at {high:g} Hz; keep one rate a folder"
        )
    return rates[len(rates) // 2][0] if len(rates) == len(logs) else None


def _require_forward_time(log: Log, left_out: dict[str, str]) -> None:
    for at, name in log.names.items():
        # In a capture, the first column gives the order. A board's counter may go round.
        if left_out.get(name) == CLOCK and not (log.notes and at):
            steps = np.diff(log.table[at].numbers)
            # A clock may wrap round or be reset, but seldom.
            if (steps < 0).sum() > max(1, len(steps) / 4):
                raise ValueError(f"its rows are not in the order of {name!r}; sort them by it")


def _places(log: Log, sensors: list[str], others: Iterable[tuple[str, Log]]) -> list[int]:
    """The column of each sensor."""
    present = set(map(folded, log.names.values()))
    if lacking := [name for name in sensors if folded(name) not in present]:
        owners = (
            name
            for name, other in others
            if folded(lacking[0]) in map(folded, other.names.values())
        )
        raise ValueError(
            f"it lacks the sensor {lacking[0]!r} of {next(owners, 'the other data')}; its columns "
            f"are {listing(list(log.names.values()))}. Rename the column, or ignore that sensor"
        )
    positions, names = list(log.names), list(log.names.values())
    return [positions[find_name(name, names, "column")] for name in sensors]
