"""The ``swarmfit`` command.

Each command imports what it needs when it runs, so that ``--help`` answers at once.
"""

import gc
import io
import os
import sys
import warnings
from typing import Annotated, Any

import typer

from .. import __version__
from ._capture import capture
from ._drift import drift
from ._export import export
from ._fit import demo, fit
from ._predict import predict
from ._simulate import simulate
from ._sweep import sweep
from ._update import update

# typer does not export the class of its other complaints about arguments.
_UsageError: Any = typer.BadParameter.__base__

_OBJECTS_BETWEEN_COLLECTIONS = 50_000

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command(short_help="Try it on the wine data that comes with scikit-learn.")(demo)
app.command(short_help="Write simulated spectra and recordings to practise on.")(simulate)
app.command(short_help="Tune a model, and score it on held-out rows.")(fit)
app.command(short_help="Identify new samples with a saved model.")(predict)
app.command(short_help="Adapt a saved model to a new instrument, season or board.")(update)
app.command(short_help="Write a saved model as C, or as coefficients.")(export)
app.command(short_help="Record or identify samples from a sensor board.")(capture)
app.command(short_help="Score drift compensation on a labelled stream.")(drift)
app.command(short_help="Run and compare optimisers over many seeds.")(sweep)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"swarmfit {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Tune models for spectra and electronic noses with swarm optimisers.

    \b
    Examples:
      swarmfit demo
      swarmfit fit coffee.csv --target "Coffee Type" --out coffee.swarmfit
      swarmfit predict coffee.swarmfit new.csv
    """


def _tell(kind: str, message: object) -> None:
    print(f"swarmfit: {kind}: {' '.join(str(message).split())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit with 0, 1 for bad input, 2 for bad usage or 130 after Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label that the locale cannot spell must not cost the user the report.
        sys.stdout.reconfigure(errors="backslashreplace")
        if os.name == "nt" and "PYTHONIOENCODING" not in os.environ:
            # There a redirected stream gets a code page of 256 letters.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
            sys.exit(app(arguments, prog_name="swarmfit", standalone_mode=False) or 0)
    except typer.Abort:
        sys.exit(130)
    except _UsageError as error:
        _tell("error", f"{error.format_message()} (see --help)")
        sys.exit(2)
    except OSError as error:
        _tell("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(1)
    except (ValueError, MemoryError) as error:
        _tell("error", str(error) or "out of memory")
        sys.exit(1)


def program() -> None:
    """`main`, in a process that does nothing else."""
    # Importing scikit-learn makes half a million lasting objects. Searching them for garbage, as
    # they come and again at the end, would take longer than most commands' own work.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        main()
    finally:
        gc.freeze()
