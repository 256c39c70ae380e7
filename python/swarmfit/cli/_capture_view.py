"""The live view of ``capture``, on standard error."""

import sys
from collections import deque
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from .._names import listing
from .._progress import on_terminal
from ..capture import Board, Progress

_BARS = "▁▂▃▄▅▆▇█"
_TRACE_LENGTH = 40
_INSTRUCTIONS = {
    "warm-up": "waiting for stable readings in clean air, for {limit:g} s at most",
    "sample": "present the sample, for {limit:g} s",
    "purge": "remove the sample, and flush with clean air for {limit:g} s",
    "recovery": "waiting for the baseline, for {limit:g} s at most",
}


class View:
    """A line for each phase and, on a terminal, each sensor's value and recent course."""

    def __init__(self, repeats: int) -> None:
        self._repeats, self._samples = repeats, 0
        self._phase: str | None = None
        self._history: deque[list[float]] = deque(maxlen=_TRACE_LENGTH)
        self._live: Live | None = None

    def introduce(self, board: Board, simulated: bool) -> None:
        unused = f"; also stored: {listing(board.left_out)}" if board.left_out else ""
        print(
            f"{'simulated board' if simulated else board.port}: {len(board.sensors)} sensor(s), "
            f"{listing(board.sensors)}; timed by {repr(board.clock) if board.clock else 'arrival'}"
            + unused,
            file=sys.stderr,
        )

    def show(self, progress: Progress) -> None:
        if progress.phase != self._phase:
            title = self._phase = progress.phase
            if title == "sample":
                self._samples += 1
                title += f" {self._samples} of {self._repeats}"
            instruction = _INSTRUCTIONS[progress.phase].format(limit=progress.limit)
            print(f"{title}: {instruction}", file=sys.stderr, flush=True)
        if not on_terminal():
            return
        if self._live is None:
            console = Console(stderr=True)
            self._live = Live(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
        self._history.append(list(progress.values.values()))
        table = Table(box=None, show_header=False)
        for name, trace in zip(progress.values, zip(*self._history, strict=True), strict=True):
            table.add_row(Text(name), f"{trace[-1]:>10.6g}", _sparkline(trace))
        title = f"{progress.phase}: {progress.elapsed:.0f} of {progress.limit:g} s"
        self._live.update(Group(title, table), refresh=True)

    def pause(self) -> None:
        """Clear the view until the next `show`, to leave the terminal to a result or a question."""
        if self._live:
            self._live.stop()
        self._live = self._phase = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.pause()


def _sparkline(values: tuple[float, ...]) -> str:
    low, span = min(values), (max(values) - min(values)) or 1
    return "".join(_BARS[round((value - low) / span * (len(_BARS) - 1))] for value in values)
