"""Timed readings from a board."""

import math
import os
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from .._names import folded
from ..io import Reading, parse_heading, parse_reading
from ._columns import Columns, by_name, find_columns, rows_needed
from ._port import BoardError, Port
from ._writer import Draft, Row

_Arrival = tuple[float, str]
_LONGEST_BANNER = 1000
# After a longer pause, the readings that wait in the port are old, and some may be missing.
_LONGEST_PAUSE = 0.25
# How long the readings of a sample may wait in memory for their columns to be known.
_LONGEST_HOLD = 0.6


class Board:
    """A sensor board on a serial port, which prints one line for each reading.

    Opening it waits for the first few readings, to learn the sensors and the board's clock.

    Parameters
    ----------
    port : str or path-like
        Such as ``/dev/ttyACM0`` or ``COM3``; see `list_ports`.
    rate : float
        The readings a second that the board prints.
    baud : int
        The speed that the board gives ``Serial.begin``.
    names : sequence of str, optional
        A name for each number of a line, for a board that prints none.
    clock : str, optional
        The name, or the position from 1, of the board's timestamp; ``"none"`` if every number is a
        sensor. By default it is detected.
    timeout : float, optional
        Give up after so many seconds without a reading. The default is 10, or five readings' time.
    keep_in : path-like, optional
        For a sample that starts with the very first reading: its folder. Readings that wait for
        their columns to be known are kept there, in an unfinished recording, until `record` has
        written them.

    Attributes
    ----------
    sensors : tuple of str
        The names of the sensors.
    clock : str or None
        The name of the column that times the readings; None if their arrival does.
    left_out : tuple of str
        The other numbers of a line, such as counters and ids.
    bad_lines : int
        How many lines were no reading, the heading aside.

    Raises
    ------
    BoardError
        With the cause, if the port cannot be opened or no readings come.

    Examples
    --------
    >>> from swarmfit.capture import SimulatedBoard
    >>> with SimulatedBoard(rate=100) as simulated, Board(simulated.port, rate=100) as board:
    ...     board.sensors[:2], board.clock
    (('TGS813', 'TGS821'), 'ms')
    """

    def __init__(
        self,
        port: str | os.PathLike[str],
        rate: float = 10.0,
        *,
        baud: int = 115_200,
        names: Sequence[str] | None = None,
        clock: str | None = None,
        timeout: float | None = None,
        keep_in: str | os.PathLike[str] | None = None,
    ) -> None:
        for name, value in {"rate": rate, "baud": baud, "timeout": timeout}.items():
            if value is not None and not 0 < value < math.inf:
                raise ValueError(f"{name} must be a positive number, got {value!r}")
        if names is not None and len(set(map(folded, names)) - {""}) < len(names):
            raise ValueError(f"names must be distinct and not empty, got {names!r}")
        self.rate, self.baud, self.bad_lines = float(rate), baud, 0
        self._timeout = timeout or max(10.0, 5 / rate)
        self._pending: list[Row] = []
        self._last: tuple[float, float, float] | None = None  # time, arrival and board's clock
        self._unreadable: str | None = None
        self._is_first_line = True
        self._draft = None if keep_in is None else Draft(Path(keep_in), self.rate)
        self._port = Port(port, baud)
        self.port = self._port.name
        self._heard_at = self._read_at = time.monotonic()
        try:
            self._columns, arrivals = self._learn_columns(names, clock)
        except BaseException:
            self.close()
            raise
        columns = self._columns
        self.sensors = tuple(columns.names[at] for at in columns.sensors_at)
        self.clock = None if columns.clock_at is None else columns.names[columns.clock_at]
        self.left_out = tuple(n for n in columns.names if n not in (*self.sensors, self.clock))
        self._pending = self._rows(arrivals)

    def read(self) -> list[Row]:
        """Return the ``(seconds, cells)`` of new readings. Waits a tenth of a second at most."""
        rows, self._pending = self._pending, []
        if rows:
            return rows
        self._require_readings()
        return self._rows(self._arrivals())

    def unread(self, rows: list[Row]) -> None:
        """Give back readings, for the next `read` to return."""
        self._pending = rows + self._pending

    def skip_pending(self) -> None:
        """Drop the readings that were taken from the port but not yet returned."""
        self._pending = []

    def catch_up(self) -> None:
        """If the port has not been read for a while, drop what piled up."""
        if not self._draft and time.monotonic() - self._read_at > _LONGEST_PAUSE:
            self._port.discard()
            self._pending, self._is_first_line = [], True
            self._heard_at = self._read_at = time.monotonic()

    def drop_draft(self) -> None:
        """Remove the file in ``keep_in``, once its readings are saved elsewhere."""
        if self._draft:
            self._draft.remove()
        self._draft = None

    def send(self, command: str) -> None:
        """Send a line of text to the board."""
        self._port.send(command)

    def close(self) -> None:
        """Release the port."""
        self._port.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _arrivals(self) -> list[_Arrival]:
        lines = self._port.read_lines()
        if lines and self._is_first_line:
            self._is_first_line = False
            # The tail of a line of bare numbers can pass for a whole one.
            first = parse_reading(lines[0])
            if self._port.joined_midway and first and first.names is None:
                del lines[0]
        self._read_at = time.monotonic()
        return [(self._read_at, line) for line in lines]

    def _require_readings(self) -> None:
        if time.monotonic() - self._heard_at < self._timeout:
            return
        if self._unreadable is not None:
            cause = f"its lines, such as {self._unreadable[:80]!r}, are no readings"
        elif self._port.unended:
            cause = f"it sends bytes with no line end, such as {self._port.unended[:40]!r}"
        else:
            cause = "it is silent"
        raise BoardError(
            f"no reading from {self.port} for {self._timeout:g} s: {cause}. "
            f"Check the board, and that it runs at {self.baud} baud"
        )

    def _learn_columns(
        self, names: Sequence[str] | None, clock: str | None
    ) -> tuple[Columns, list[_Arrival]]:
        """Read until enough lines are alike. Returns them and all after, without the heading."""
        arrivals: deque[_Arrival] = deque()
        alike: dict[object, list[tuple[_Arrival, Reading]]] = defaultdict(list)
        usual: list[tuple[_Arrival, Reading]] = []
        heading = None
        while True:
            try:
                self._require_readings()
                new = self._arrivals()
            except BoardError:
                if not usual:
                    raise
                break  # The readings so far still belong on disk; the error will recur.
            arrivals += new
            for arrival in new:
                if reading := parse_reading(arrival[1]):
                    shape = frozenset(reading.names) if reading.names else len(reading.cells)
                    alike[shape].append((arrival, reading))
                    if len(alike[shape]) >= len(usual):
                        usual, self._heard_at = alike[shape], arrival[0]
                elif not usual:
                    self._unreadable = arrival[1]
            while not usual and len(arrivals) > _LONGEST_BANNER:
                arrivals.popleft()
                self.bad_lines += 1
            if new and usual:
                heading = names or _take_heading(list(arrivals), *usual[0])
                if len(usual) >= rows_needed([row for _, row in usual], heading, self.rate):
                    break
            if self._draft and usual and self._read_at - usual[0][0][0] > _LONGEST_HOLD:
                found, cells = by_name([reading for _, reading in usual], heading)
                times = (arrived for (arrived, _), _ in usual)
                self._draft.keep(found, list(zip(times, cells, strict=True)))
        lines, readings = list(arrivals), [reading for _, reading in usual]
        printed = _take_heading(lines, *usual[0])
        if names and (readings[0].names or len(names) != len(readings[0].cells)):
            raise ValueError(
                f"names needs lines of {len(names)} bare numbers, but got {usual[0][0][1][:80]!r}"
            )
        seen_period = (usual[-1][0][0] - usual[0][0][0]) / max(1, len(usual) - 1)
        return find_columns(readings, names or printed, clock, 1 / self.rate, seen_period), lines

    def _rows(self, arrivals: list[_Arrival]) -> list[Row]:
        columns, rows = self._columns, []
        for arrived, line in arrivals:
            cells = columns.cells(parse_reading(line))
            if cells is None:
                self.bad_lines += 1
                self._unreadable = line
                continue
            self._heard_at, self._unreadable = arrived, None
            stamp = arrived
            if columns.clock_at is not None:
                stamp = float(cells[columns.clock_at]) * columns.clock_unit
            rows.append((self._time(arrived, stamp), [cells[at] for at in columns.sensors_at]))
        return rows

    def _time(self, arrived: float, stamp: float) -> float:
        now = 0.0
        if self._last:
            before, last_arrived, last_stamp = self._last
            step, waited = stamp - last_stamp, arrived - last_arrived
            # After a reset, an overflow or a garbled digit, only the arrival tells the time.
            is_sound = 0 <= step <= waited + max(2.0, 5 / self.rate)
            now = before + (step if is_sound else max(waited, 1 / self.rate))
        self._last = now, arrived, stamp
        return now


def _take_heading(lines: list[_Arrival], first: _Arrival, reading: Reading) -> list[str] | None:
    """Remove the last line before the first reading that can name its numbers; return the names."""
    if reading.names is None:
        for at in reversed(range(lines.index(first))):
            names = parse_heading(lines[at][1], first[1])
            if names and len(names) == len(reading.cells):
                del lines[at]
                return names
    return None
