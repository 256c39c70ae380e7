"""The command ``export``."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .._text import printable


def export(
    model: Annotated[Path, Argument(help="A file from fit --out or swarmfit.save.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="The header; or with .csv, a linear model's coefficients. Default: MODEL with .h.",
        ),
    ] = None,
    name: Annotated[str, Option(help="The header defines NAME_predict.")] = "model",
    steps: Annotated[
        int | None, Option(min=1, help="The readings in a recording. Default: as in training.")
    ] = None,
    double: Annotated[bool, Option("--double", help="Compute in double, needed or not.")] = False,
) -> None:
    """Write a saved model as one C99 header, or a linear one as a table of coefficients.

    \b
    Example:
      swarmfit export nose.swarmfit
      swarmfit export protein.swarmfit --out protein.csv
    """
    from ..deploy import load_deployed
    from ..export import described, export_c, export_coefficients

    deployed = load_deployed(model)
    out = out or model.with_suffix(".h")
    if out.suffix.lower() == ".csv":
        table = export_coefficients(deployed, out)
        print(f"Wrote {printable(out)}: an intercept and {len(table.columns):,} coefficients.")
        for output, first in zip(table.outputs, table.after, strict=True):
            values = f"values after {described(first)}" if first else "raw values"
            print(f"  {printable(output)}: for {values}")
        return
    needs = export_c(deployed, out, name, steps=steps, double=double)
    boards = "also runs" if needs.fits_avr else "does not run"
    print(f"Wrote {printable(out)}: int {name}_predict(const float *x, float *out)")
    print(f"  flash  about {needs.flash / 1000:,.1f} kB")
    print(f"  RAM    about {needs.ram / 1000:,.1f} kB, beside x and out")
    print(f"  It computes in {needs.precision}, and {boards} on an 8-bit AVR.")
    print("  It has no intervals, and not the check for unknown samples of swarmfit predict.")
