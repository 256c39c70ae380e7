"""The arguments of ``capture``."""

from pathlib import Path
from typing import Annotated, Any

from typer import BadParameter, Option


def _seconds(text: str) -> Any:
    return Option(metavar="S", help=text)


def _command(when: str) -> Any:
    return Option(metavar="TEXT", help=f"A line to send the board {when}.")


def capture(
    port: Annotated[
        str | None, Option(help="The serial port, such as /dev/ttyACM0, or socket://HOST:PORT.")
    ] = None,
    label: Annotated[str | None, Option(help="The class of the samples.")] = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Default: recordings, or identified without --label."),
    ] = None,
    rate: Annotated[
        float | None, Option(metavar="HZ", help="The readings a second it prints. Default: 10.")
    ] = None,
    seconds: Annotated[float | None, _seconds("The length of a sample. Default: 60.")] = None,
    repeats: Annotated[int, Option(min=1, help="How many samples to take.")] = 1,
    model: Annotated[
        Path | None,
        Option(metavar="FILE", help="Identify each sample. Sets the default rate and length."),
    ] = None,
    warmup: Annotated[
        float | None, _seconds("The longest wait for stable readings. Default: 600.")
    ] = None,
    purge: Annotated[float | None, _seconds("The length of a purge. Default: 120.")] = None,
    recover: Annotated[
        float | None, _seconds("The longest wait for the baseline. Default: 300.")
    ] = None,
    window: Annotated[
        float | None, _seconds("How long readings must be stable. Default: 10.")
    ] = None,
    tolerance: Annotated[
        float | None, Option(help="The share by which stable readings move. Default: 0.01.")
    ] = None,
    before: Annotated[
        float | None, _seconds("How much from before a sample its file keeps. Default: 30.")
    ] = None,
    sample_command: Annotated[str | None, _command("as a sample starts")] = None,
    purge_command: Annotated[str | None, _command("as a sample ends")] = None,
    idle_command: Annotated[str | None, _command("when neither runs, and on exit")] = None,
    baud: Annotated[int, Option(min=1, help="The speed of the port.")] = 115_200,
    names: Annotated[
        str | None, Option(metavar="A,B,...", help="Names for a line's numbers, if it has none.")
    ] = None,
    clock: Annotated[
        str | None, Option(metavar="COLUMN", help="The timestamp, or none. Default: by heading.")
    ] = None,
    timeout: Annotated[
        float | None, _seconds("Give up after so long without a reading. Default: 10.")
    ] = None,
    simulate: Annotated[
        bool, Option("--simulate", help="Use a simulated board, with a short cycle.")
    ] = False,
    odour: Annotated[
        str | None, Option(help="What the simulated board smells. Default: the label, or air.")
    ] = None,
    replay: Annotated[
        Path | None, Option(metavar="FILE", help="Have the simulated board send this log.")
    ] = None,
    list_only: Annotated[bool, Option("--list", help="List the serial ports.")] = False,
) -> None:
    """Record samples from a sensor board, and identify them with a model.

    \b
    Example:
      swarmfit capture --simulate --label mint --repeats 3
      swarmfit capture --port /dev/ttyACM0 --label mint --out recordings --rate 10 --seconds 60
      swarmfit capture --port /dev/ttyACM0 --model nose.swarmfit
    """
    from ._capture_run import Request, print_ports, run

    if list_only:
        print_ports()
        return
    if bool(port) == (simulate or replay is not None):
        raise BadParameter("give either --port (see --list) or --simulate")
    if label is None and model is None:
        raise BadParameter("give --label to record a class, or --model to identify samples")
    if odour is not None and (port or replay):
        raise BadParameter("--odour is for the simulated sensors alone")
    cycle = {
        "seconds": seconds,
        "warmup": warmup,
        "purge": purge,
        "recover": recover,
        "window": window,
        "tolerance": tolerance,
        "before": before,
        "sample_command": sample_command,
        "purge_command": purge_command,
        "idle_command": idle_command,
    }
    columns = None if names is None else [name.strip() for name in names.split(",")]
    run(
        Request(
            port=port,
            label=label,
            out=out or Path("identified" if label is None else "recordings"),
            rate=rate,
            repeats=repeats,
            model=model,
            odour=odour or label or "air",
            replay=replay,
            cycle={name: value for name, value in cycle.items() if value is not None},
            board={"baud": baud, "names": columns, "clock": clock, "timeout": timeout},
        )
    )
