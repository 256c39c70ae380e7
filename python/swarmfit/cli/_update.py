"""The command ``update``."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from . import _read_options as read
from ._fit import AsJson


def update(
    context: Context,
    model: Annotated[Path, Argument(help="A file from fit --out or swarmfit.save.")],
    file: Annotated[
        Path, Argument(help="The standards: a table, or a folder of spectra or recordings.")
    ],
    out: Annotated[
        Path | None,
        Option(metavar="MODEL", help="Save the new model here, and leave the old one as it is."),
    ] = None,
    target: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="The labels, if not headed as in the fit. Repeatable."),
    ] = None,
    groups: Annotated[
        str | None, Option(metavar="COLUMN", help="Standards with one value are left out together.")
    ] = None,
    test: Annotated[
        Path | None, Option(metavar="FILE", help="Score the old and the new model on this file.")
    ] = None,
    training: Annotated[
        Path | None, Option(metavar="FILE", help="The data of the fit, if the model lacks it.")
    ] = None,
    new_classes: Annotated[
        bool, Option("--new-classes", help="Add the classes that the model does not know.")
    ] = False,
    resample: read.Resample = None,
    labels: read.Labels = None,
    ignore: read.Ignore = None,
    keep: read.Keep = None,
    features: read.Features = None,
    header_row: read.HeaderRow = None,
    transpose: read.Transpose = None,
    sheet: read.Sheet = None,
    variable: read.Variable = None,
    block: read.Block = None,
    separator: read.Separator = None,
    decimal: read.Decimal = None,
    encoding: read.Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Adapt a saved model to a new instrument, season or board, from a few labelled samples.

    \b
    Examples:
      swarmfit update wheat.swarmfit standards.csv --out second.swarmfit
      swarmfit update nose.swarmfit identified/
    """
    from sklearn.base import is_outlier_detector

    from ..deploy import load_deployed
    from ._read import read_for_model
    from ._tune import require_out, require_standards_kept
    from ._update_report import print_update, summary

    old = load_deployed(model)
    require_out(out := out or model)
    # A model of one class that was fitted without labels needs none now.
    labelled = not is_outlier_detector(old.model) or bool(old.target_names)
    reading = partial(read_for_model, deployed=old, options=context.params, labelled=labelled)
    standards = reading([file], groups=groups)
    rows, tested = (reading([path]) if path else None for path in (training, test))
    try:
        new = old.updated(standards, training=rows, new_classes=new_classes)
    except ValueError as error:
        raise ValueError(f"cannot update {model} with {file}: {error}") from None
    if out.exists() and not out.samefile(model):
        kept = filter(None, (new.training, new.standards))
        require_standards_kept(out, *(replace(standards, X=k.X, y=None, ids=k.ids) for k in kept))
    report = {"model": str(model), "source": str(file), "saved": str(out)}
    report |= summary(old, new, test, tested)
    new.save(out)
    print_update(report, as_json)
