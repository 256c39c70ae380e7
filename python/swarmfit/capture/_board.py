"""Timed readings from a board."""

import math
import os
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from typing import Self

from .._names import folded
from ..io import Reading, heading_above, parse_reading
from ._clock import Timer, rows_needed
from ._columns import Columns, find_roles
from ._port import BoardError, Port
from ._writer import Row

_Arrival = tuple[float, str]
_LONGEST_BANNER = 1000
# After a longer pause, the readings that wait in the port are old, and some may be missing.
_LONGEST_PAUSE = 0.25


class Board:
    """A sensor board on a serial port, which prints one line for each reading.

    Opening it waits for the first readings, to learn the columns.

    Parameters
    ----------
    port : str or path-like
        Such as ``/dev/ttyACM0`` or ``COM3`` (see `list_ports`), or a URL that pyserial knows, such
        as ``socket://localhost:7777``.
    rate : float
        The readings a second that the board prints.
    baud : int
        The speed that the board gives ``Serial.begin``.
    names : sequence of str, optional
        A name for each number of a line, for a board that prints none.
    clock : str, optional
        The name, or the position from 1, of the board's timestamp; ``"none"`` if every number is a
        sensor. Recordings note it. By default the headings decide.
    timeout : float, optional
        Give up after so many seconds without a reading. The default is 10, or five readings' time.

    Attributes
    ----------
    columns : tuple of str
        The name of each number of a line. `record` stores them all.
    sensors : tuple of str
        Those that seem to be sensors, which the waits of a cycle watch.
    left_out : tuple of str
        The others but the clock, such as counters and ids.
    stated_clock : str or None
        The column that ``clock`` named, or ``"none"``.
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
    ) -> None:
        for name, value in {"rate": rate, "baud": baud, "timeout": timeout}.items():
            if value is not None and not 0 < value < math.inf:
                raise ValueError(f"{name} must be a positive number, got {value!r}")
        if names is not None and len(set(map(folded, names)) - {""}) < len(names):
            raise ValueError(f"names must be distinct and not empty, got {names!r}")
        self.rate, self.baud, self.bad_lines = float(rate), baud, 0
        self._timeout = timeout or max(10.0, 5 / rate)
        self._pending: list[Row] = []
        self._other_lines: deque[str] = deque(maxlen=_LONGEST_BANNER)
        self._unreadable: str | None = None
        self._is_first_line = True
        self._port = Port(port, baud)
        self.port = self._port.name
        self._heard_at = self._read_at = time.monotonic()
        try:
            arrivals, readings, heading = self._first_readings(names)
            self._columns = Columns.of(readings[0], heading)
            is_headed = bool(heading or readings[0].names)
            self._sensors_at, found = find_roles(
                self._columns, readings, is_headed, clock, 1 / self.rate
            )
        except BaseException:
            self.close()
            raise
        self._timer = Timer(found, 1 / self.rate)
        self.columns, self.stated_clock = self._columns.names, clock
        if clock is not None and clock != "none":
            self.stated_clock = self.columns[self._columns.position(clock)]
        self.sensors = tuple(self.columns[at] for at in self._sensors_at)
        self.left_out = tuple(n for n in self.columns if n not in (*self.sensors, self.clock))
        self._pending = self._rows(arrivals)

    @property
    def clock(self) -> str | None:
        """The name of the column that times the readings; None if their arrival does."""
        return self._timer.clock and self.columns[self._timer.clock.position]

    def read(self) -> list[Row]:
        """Return the ``(seconds, cells)`` of new readings, with a cell for each of ``sensors``."""
        return self.only_sensors(self.read_all())

    def only_sensors(self, rows: list[Row]) -> list[Row]:
        """Return rows from `read_all` as `read` gives them."""
        return [(now, [cells[at] for at in self._sensors_at]) for now, cells in rows]

    def read_all(self) -> list[Row]:
        """As `read`, with a cell for each of ``columns``. Waits a tenth of a second at most."""
        if rows := self.take_pending():
            return rows
        self._require_readings()
        return self._rows(self._arrivals())

    def unread(self, rows: list[Row]) -> None:
        """Give back rows from `read_all`, for the next call to return."""
        self._pending = rows + self._pending

    def take_pending(self) -> list[Row]:
        """Return the readings that were taken from the port but not yet returned."""
        rows, self._pending = self._pending, []
        return rows

    def take_other_lines(self) -> list[str]:
        """Return the latest lines that were no readings, each once."""
        return [self._other_lines.popleft() for _ in range(len(self._other_lines))]

    def catch_up(self) -> None:
        """If the port has not been read for a while, drop what piled up."""
        if time.monotonic() - self._read_at > _LONGEST_PAUSE:
            self._port.discard()
            self._pending, self._is_first_line = [], True
            self._heard_at = self._read_at = time.monotonic()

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

    def _first_readings(
        self, names: Sequence[str] | None
    ) -> tuple[list[_Arrival], list[Reading], Sequence[str] | None]:
        """Read until enough lines are alike. Returns the lines, those readings and the heading."""
        arrivals: deque[_Arrival] = deque()
        alike: dict[object, list[tuple[_Arrival, Reading]]] = defaultdict(list)
        usual: list[tuple[_Arrival, Reading]] = []
        while len(usual) < rows_needed(self.rate):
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
                    alike[reading.shape].append((arrival, reading))
                    if len(alike[reading.shape]) >= len(usual):
                        usual, self._heard_at = alike[reading.shape], arrival[0]
                elif not usual:
                    self._unreadable = arrival[1]
            while not usual and len(arrivals) > _LONGEST_BANNER:
                arrivals.popleft()
                self.bad_lines += 1
        lines, readings = list(arrivals), [reading for _, reading in usual]
        printed = None if readings[0].names else _take_heading(lines, usual)
        if names and (readings[0].names or len(names) != len(readings[0].cells)):
            raise ValueError(
                f"names needs lines of {len(names)} bare numbers, but got {usual[0][0][1][:80]!r}"
            )
        return lines, readings, names or printed

    def _rows(self, arrivals: list[_Arrival]) -> list[Row]:
        columns, rows = self._columns, []
        for arrived, line in arrivals:
            cells = columns.cells(parse_reading(line))
            if cells is None:
                self.bad_lines += 1
                self._unreadable = line
                self._other_lines.append(line)
                continue
            self._heard_at, self._unreadable = arrived, None
            rows.append((self._timer.time(arrived, cells), cells))
        return rows


def _take_heading(lines: list[_Arrival], usual: list[tuple[_Arrival, Reading]]) -> list[str] | None:
    """Remove the line that names each number of the readings, and return the names."""
    first, reading = usual[0]
    before = [line for _, line in lines[: lines.index(first)]]
    at, names = heading_above(before, [line for (_, line), _ in usual]) or (0, [])
    if len(set(map(folded, names)) - {""}) != len(reading.cells) or len(names) > len(reading.cells):
        return None
    del lines[at]
    return names
