"""What ``capture`` does."""

import sys
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..capture import Board, Cycle, Recording, SimulatedBoard, check_label, list_ports, record
from ._capture_view import View

if TYPE_CHECKING:
    from ._capture_model import Identifier

_SIMULATED_CYCLE = Cycle(
    seconds=3,
    warmup=20,
    purge=1,
    recover=20,
    window=1,
    sample_command="sample",
    purge_command="purge",
    idle_command="idle",
)
_REPLAYED_CYCLE = Cycle(warmup=0, purge=0, recover=0)


@dataclass(frozen=True)
class Request:
    port: str | None
    label: str | None
    out: Path
    rate: float | None
    repeats: int
    model: Path | None
    odour: str
    replay: Path | None
    # The settings of `Cycle` that were given, and those of `Board`.
    cycle: dict[str, Any]
    board: dict[str, Any]


def print_ports() -> None:
    ports = list_ports()
    for port, description in ports.items():
        print(f"{port}\t{description}")
    if not ports:
        print("No serial port was found. --simulate works without a board.", file=sys.stderr)


def run(request: Request) -> None:
    check_label(request.label)
    identifier = None
    if request.model:
        from ._capture_model import Identifier

        identifier = Identifier(request.model)
    if request.replay:
        # A new board for each sample, so that each starts at the log's first row.
        for _ in range(request.repeats):
            _run_board(replace(request, repeats=1), identifier)
    else:
        _run_board(request, identifier)


def _run_board(request: Request, identifier: Identifier | None) -> None:
    port, rate, cycle = request.port, request.rate, Cycle()
    if rate is None and identifier and not request.replay:
        rate = identifier.deployed.rate
    with ExitStack() as stack:
        if port is None:
            simulated = SimulatedBoard(request.odour, rate, replay=request.replay)
            port, rate, cycle = (
                stack.enter_context(simulated).port,
                simulated.rate,
                _SIMULATED_CYCLE,
            )
            if simulated.replay_seconds:
                cycle = replace(_REPLAYED_CYCLE, seconds=simulated.replay_seconds)
        rate = 10.0 if rate is None else rate
        if identifier and identifier.deployed.steps and rate > 0 and not request.replay:
            cycle = replace(cycle, seconds=identifier.deployed.steps / rate)
        cycle = replace(cycle, **request.cycle)
        view = stack.enter_context(View(request.repeats))
        board = stack.enter_context(Board(port, rate, **request.board))
        if identifier:
            identifier.require_fit(board, cycle, request.label)
        view.introduce(board, simulated=request.port is None)

        def report(recording: Recording) -> None:
            view.pause()
            print(_summary(recording), flush=True)
            if identifier:
                identifier.identify(recording)

        record(
            board,
            request.label,
            request.out,
            cycle,
            repeats=request.repeats,
            on_progress=view.show,
            on_recording=report,
        )


def _summary(recording: Recording) -> str:
    quality = recording.quality
    rate = f" at {quality.measured_rate:g} Hz" if quality.measured_rate else ""
    return (
        f"{recording.path}: {quality.rows} rows{rate}, "
        f"{quality.bad_lines} bad line(s), {quality.gaps} gap(s)"
    )
