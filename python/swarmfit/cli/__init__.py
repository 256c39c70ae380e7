"""The ``swarmfit`` command.

Each command imports what it needs when it runs, so that ``--help`` answers at once.
"""

import io
import sys
import warnings
from typing import Annotated

import typer

from .. import __version__
from ._capture import capture
from ._drift import drift
from ._fit import demo, fit
from ._predict import predict
from ._sweep import sweep

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(capture)
app.command()(demo)
app.command()(fit)
app.command()(predict)
app.command()(drift)
app.command()(sweep)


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
    """Tune models for spectra and electronic noses with swarm optimisers."""


def _tell(kind: str, message: object) -> None:
    print(f"swarmfit: {kind}: {' '.join(str(message).split())}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    """Run a command. Exit with 0, 1 for bad input, 2 for bad usage or 130 after Ctrl-C."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A label that the locale cannot spell must not cost the user the report.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _tell("warning", message)
            app(arguments, prog_name="swarmfit")
    except OSError as error:
        _tell("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        sys.exit(1)
    except (ValueError, MemoryError) as error:
        _tell("error", str(error) or "out of memory")
        sys.exit(1)
