"""The settings of a measuring cycle, and the waits between its samples."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ._board import Board
from ._writer import Row


@dataclass(frozen=True)
class Cycle:
    """Warm up until stable, sample, purge, and wait for the baseline. Times are in seconds.

    Parameters
    ----------
    seconds : float
        The length of a sample.
    warmup : float
        The longest wait for stable readings before the first sample; 0 skips it.
    purge : float
        The length of the purge after a sample; 0 skips it.
    recover : float
        The longest wait for the baseline before a further sample; 0 skips it.
    window, tolerance : float
        Readings are stable when, for each sensor, the means of the two halves of ``window`` differ
        by less than the share ``tolerance``, or by no more than its noise. They are back at the
        baseline when the mean of half a window is as near to the level before the last sample,
        or is stable and off it only by drift: on its far side, or with no response to the sample.
    sample_command, purge_command, idle_command : str, optional
        A line for the board as a sample starts, as it ends, and when neither runs.
    before : float
        How much of the readings before a sample its file keeps.

    Examples
    --------
    >>> Cycle(seconds=30, warmup=0, sample_command="sample", purge_command="purge").purge
    120.0
    """

    seconds: float = 60.0
    warmup: float = 600.0
    purge: float = 120.0
    recover: float = 300.0
    window: float = 10.0
    tolerance: float = 0.01
    sample_command: str | None = None
    purge_command: str | None = None
    idle_command: str | None = None
    before: float = 30.0

    def __post_init__(self) -> None:
        for name in ("seconds", "warmup", "purge", "recover", "window", "tolerance", "before"):
            value, may_be_zero = getattr(self, name), name not in ("seconds", "window")
            if not 0 <= value < math.inf or not (value or may_be_zero):
                least = "0 or more" if may_be_zero else "above 0"
                raise ValueError(f"{name} must be a finite number, {least}, got {value!r}")


@dataclass(frozen=True)
class Progress:
    """The state of a cycle, for a live view.

    Attributes
    ----------
    phase : str
        ``"warm-up"``, ``"sample"``, ``"purge"`` or ``"recovery"``.
    elapsed, limit : float
        The seconds that the phase has taken, and the most that it will.
    values : dict
        The latest reading of each sensor.

    Examples
    --------
    >>> Progress("sample", 1.5, 60.0, {"MQ2": 412.0}).values["MQ2"]
    412.0
    """

    phase: str
    elapsed: float
    limit: float
    values: dict[str, float]


Watcher = Callable[[Progress], None]


class Phase:
    """Reads a board into ``heard``, and tells a watcher a few times a second."""

    def __init__(
        self, name: str, limit: float, board: Board, watcher: Watcher | None, heard: deque[Row]
    ) -> None:
        self.name, self.limit, self.board, self._watcher = name, limit, board, watcher
        self._heard = heard
        self._start, self._told_at = time.monotonic(), -math.inf

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._start

    def read(self) -> list[Row]:
        rows = self.board.read_all()
        self._heard += rows
        self.tell(rows)
        return self.board.only_sensors(rows)

    def tell(self, rows: list[Row]) -> None:
        if rows and self._watcher and self.elapsed > self._told_at + 0.2:
            self._told_at = self.elapsed
            [(_, cells)] = self.board.only_sensors(rows[-1:])
            values = dict(zip(self.board.sensors, map(float, cells), strict=True))
            self._watcher(Progress(self.name, self._told_at, self.limit, values))


@dataclass(frozen=True)
class Level:
    mean: np.ndarray
    # The variance of the mean.
    noise: np.ndarray

    @classmethod
    def of(cls, rows: list[Row]) -> Level:
        values = np.array([cells for _, cells in rows], float)
        # Differences keep a trend from passing for noise.
        steps = np.diff(values, axis=0) if len(rows) > 1 else np.zeros_like(values)
        return cls(values.mean(axis=0), steps.var(axis=0) / (2 * len(rows)))

    def differs(self, other: Level, tolerance: float) -> np.ndarray:
        allowed = np.maximum(tolerance * np.abs(other.mean), 3 * np.sqrt(self.noise + other.noise))
        return np.abs(self.mean - other.mean) > allowed


def settle(
    phase: Phase, cycle: Cycle, response: tuple[Level, Level] | None
) -> tuple[Level | None, list[str]]:
    """Wait for stable readings or, given the last sample's start and end, for its baseline.

    Returns the last level, and the sensors that had not settled when the time ran out.
    """
    sensors = np.array(phase.board.sensors)
    half = min(cycle.window, 0.9 * phase.limit) / 2
    level, unsettled = None, sensors
    rows: list[Row] = []
    began = 0.0
    while unsettled.size and phase.elapsed < phase.limit:
        rows += phase.read()
        if rows and phase.elapsed >= began + half:
            before, level = level, Level.of(rows)
            rows, began = [], phase.elapsed
            moves = (
                level.differs(before, cycle.tolerance) if before else np.full(len(sensors), True)
            )
            if response:
                start, end = response
                is_past = (level.mean - start.mean) * (end.mean - start.mean) <= 0
                lingers = end.differs(start, cycle.tolerance) & ~is_past
                moves = level.differs(start, cycle.tolerance) & (moves | lingers)
            unsettled = sensors[moves]
    return level, unsettled.tolist()
