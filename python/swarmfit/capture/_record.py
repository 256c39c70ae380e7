"""Running the cycle, and saving its samples."""

import os
import sys
import warnings
from array import array
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from .._names import listing
from ..io import RATE_TOLERANCE
from ._board import Board
from ._cycle import Cycle, Level, Phase, Watcher, settle
from ._port import BoardError
from ._quality import jitter, judge
from ._signals import exiting_on_signals
from ._writer import Recording, Row, Writer, class_folder


def record(
    board: Board,
    label: str | None,
    out: str | os.PathLike[str],
    cycle: Cycle | None = None,
    *,
    repeats: int = 1,
    on_progress: Watcher | None = None,
    on_recording: Callable[[Recording], object] | None = None,
) -> list[Recording]:
    """Record samples, each to a new file that `swarmfit.read_recordings` reads.

    Every number is written as it arrives. A sample that is cut short stays as a ``.csv.part`` file.
    Bad lines, gaps, a wrong rate and sensors that did not settle give a warning. In the main
    thread, SIGTERM and SIGHUP raise SystemExit, so that the idle command is still sent.

    Parameters
    ----------
    board : Board
        An open board.
    label : str or None
        The class of the samples, which names their folder. With None they go in ``out`` itself.
    out : path-like
        The folder that holds the classes.
    cycle : Cycle, optional
        The times and valve commands. After the last sample, the purge runs only if it has a
        command, and nothing waits for the baseline.
    repeats : int
        How many samples to take.
    on_progress : callable, optional
        Gets a `Progress` up to five times a second.
    on_recording : callable, optional
        Gets each `Recording` as its purge begins. It may take its time.

    Returns
    -------
    list of Recording

    Raises
    ------
    BoardError
        If the board is lost or stops sending readings.

    Examples
    --------
    >>> import tempfile
    >>> from swarmfit.capture import SimulatedBoard
    >>> with SimulatedBoard(rate=100) as simulated, Board(simulated.port, rate=100) as board:
    ...     with tempfile.TemporaryDirectory() as out:
    ...         [sample] = record(board, "mint", out, Cycle(seconds=0.2, warmup=0))
    ...         sample.read().X.shape
    (1, 20, 7)
    """
    cycle = cycle or Cycle()
    if repeats < 1:
        raise ValueError(f"repeats must be 1 or more, got {repeats!r}")
    if round(cycle.seconds * board.rate) < 2:
        raise ValueError(f"{cycle.seconds:g} s at {board.rate:g} Hz is less than two readings")
    run = _Run(board, label, class_folder(Path(out), label), cycle, on_progress)
    closing_command = cycle.idle_command or cycle.purge_command
    recordings = []
    with exiting_on_signals():
        try:
            for number in range(1, repeats + 1):
                run.prepare(is_first=number == 1)
                recordings.append(run.sample())
                purge = run.phase("purge", cycle.purge)
                run.send((cycle.purge and cycle.purge_command) or closing_command)
                if on_recording:
                    on_recording(recordings[-1])
                purges = cycle.purge and (number < repeats or cycle.purge_command)
                if purges:
                    board.catch_up()
                while purges and purge.elapsed < cycle.purge:
                    purge.read()
        finally:
            # Whatever happened, the sample's valve must not stay open.
            with suppress(BoardError):
                run.send(closing_command)
    return recordings


class _Run:
    def __init__(
        self, board: Board, label: str | None, folder: Path, cycle: Cycle, watcher: Watcher | None
    ) -> None:
        self._board, self._label, self._folder = board, label, folder
        self._cycle, self._watcher = cycle, watcher
        self._baseline: Level | None = None
        self._response: tuple[Level, Level] | None = None
        self._settled: str | None = None
        self._bad_before = 0
        self._earlier: deque[Row] = deque(maxlen=min(round(cycle.before * board.rate), sys.maxsize))

    def phase(self, name: str, limit: float) -> Phase:
        return Phase(name, limit, self._board, self._watcher, self._earlier)

    def send(self, command: str | None) -> None:
        if command is not None:
            self._board.send(command)

    def prepare(self, is_first: bool) -> None:
        cycle, board = self._cycle, self._board
        name, limit = ("warm-up", cycle.warmup) if is_first else ("recovery", cycle.recover)
        board.catch_up()
        self._settled = None
        if limit:
            self.send(cycle.idle_command)
            self._baseline, unsettled = settle(self.phase(name, limit), cycle, self._response)
            self._settled = "no" if unsettled else "yes"
            if unsettled:
                message = f"{listing(unsettled)} had not settled after {limit:g} s of {name}"
                warnings.warn(f"{message}; sampling all the same", stacklevel=3)
        if limit or not is_first:
            self._bad_before = board.bad_lines
        if cycle.sample_command is not None:
            self._earlier += board.take_pending()
            self.send(cycle.sample_command)

    def sample(self) -> Recording:
        board = self._board
        notes = {"label": self._label, "rate": board.rate, "port": Path(board.port).name}
        notes |= {"baud": board.baud, "clock": board.stated_clock, "settled": self._settled}
        notes |= {key.replace("_", " "): value for key, value in asdict(self._cycle).items()}
        writer = Writer(self._folder, board.columns, notes)
        times, finished = array("d"), False
        try:
            self._fill(writer, times)
            finished = True
        finally:
            quality = judge(
                times, board.bad_lines - self._bad_before, board.rate, board.clock is not None
            )
            writer.write_other_lines(board.take_other_lines())
            path = writer.close(quality, board.clock, finished)
            if not finished:
                message = f"the unfinished sample's {quality.rows} rows are in {path}"
                warnings.warn(", with ".join([message, *quality.faults]), stacklevel=3)
        if quality.faults:
            warnings.warn(f"{path} has {', '.join(quality.faults)}", stacklevel=3)
        return Recording(path, self._label, quality)

    def _fill(self, writer: Writer, times: array[float]) -> None:
        """End by the count of rows, so that samples are equally long; by time if that is wrong."""
        board, seconds = self._board, self._cycle.seconds
        wanted, period = round(seconds * board.rate), 1 / board.rate
        phase = self.phase("sample", seconds)
        while True:
            rows = board.read_all()
            slack = RATE_TOLERANCE * seconds + jitter(board.clock is not None)
            if rows and not self._baseline:
                self._baseline = Level.of(board.only_sensors(rows[:1]))
            taken, is_over = 0, False
            for now, _ in rows:
                elapsed = now - times[0] if times else 0.0
                limit = seconds + slack if len(times) < wanted else seconds - 1e-9
                if is_over := len(times) > 1 and elapsed > limit:
                    break
                times.append(now)
                taken += 1
                if is_over := len(times) == wanted and elapsed >= (wanted - 1) * period - slack:
                    break
            if taken:
                writer.write(rows[:taken], times[0], self._earlier)
                self._earlier.clear()
            writer.write_other_lines(board.take_other_lines())
            # Only now, since a watcher can block or be interrupted.
            phase.tell(rows)
            if is_over:
                end = Level.of(board.only_sensors(rows[: taken or 1][-1:]))
                self._response = self._baseline or end, end
                board.unread(rows[taken:])
                return
