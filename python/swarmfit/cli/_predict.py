"""The command ``predict``."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from .._text import aligned, csv_text, printable
from . import _read_options as read
from ._fit import AsJson


def predict(
    context: Context,
    model: Annotated[Path, Argument(help="A file from fit --out or swarmfit.save.")],
    files: Annotated[
        list[Path], Argument(help="A table, instrument files, a recording, or a folder.")
    ],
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
    as_csv: Annotated[bool, Option("--csv", help="Print CSV, for spreadsheets.")] = False,
) -> None:
    """Identify new samples with a saved model. Those far from its training data are unknown.

    \b
    Example:
      swarmfit fit coffee.csv --target "Coffee Type" --out coffee.swarmfit
      swarmfit predict coffee.swarmfit new.csv
    """
    from ..deploy import load_deployed
    from ._read import read_for_model
    from ._report import print_json

    if as_json and as_csv:
        raise ValueError("give --json or --csv, not both")
    deployed = load_deployed(model)
    samples = read_for_model(files, deployed, context.params)
    source = ", ".join(map(str, files))
    try:
        found = deployed.identify(samples)
    except ValueError as error:
        raise ValueError(f"{source}: {error}") from None
    if not deployed.known:
        print(
            f"swarmfit: {model} was saved without its data, so no sample is reported as unknown",
            file=sys.stderr,
        )
    names = range(1, len(found) + 1) if samples.ids is None else samples.ids.tolist()
    results = [
        {
            "sample": name,
            "label": None if each.unknown else each.label,
            "probability": None if each.unknown else each.probability,
            "unknown": each.unknown,
            "distance": each.distance,
            "nearest": each.label,
        }
        for name, each in zip(names, found, strict=True)
    ]
    if as_json:
        about = {"model": str(model), "source": source, "target_names": deployed.target_names}
        print_json(about | {"predictions": results})
    elif as_csv:
        print(csv_text(_table(results, deployed.target_names)), end="")
    else:
        _print_text(_table(results, deployed.target_names))


def _table(results: list[dict[str, Any]], target_names: tuple[str, ...]) -> list[list]:
    """A heading and a row a sample, with a column for each target."""

    def cells(label: Any) -> list:
        return label if isinstance(label, list) else [label]

    count = len(cells(results[0]["nearest"]))
    if len(target_names) != count:
        numbered = tuple(f"prediction {i + 1}" for i in range(count))
        target_names = numbered if count > 1 else ("prediction",)
    sure = any(each["probability"] is not None for each in results)
    extra = ["probability"] * sure + ["distance", "unknown"]
    return [["sample", *target_names, *extra]] + [
        [each["sample"], *([None] * count if each["unknown"] else cells(each["label"]))]
        + [None if each[key] != each[key] else each[key] for key in extra]
        for each in results
    ]


def _print_text(table: list[list]) -> None:
    def text(cell: Any, heading: str) -> str:
        if isinstance(cell, float):
            return format(cell, ".2f" if heading in ("probability", "distance") else ".6g")
        return "-" if cell is None else printable(cell)

    headings, rows = table[0][:-1], []
    for *cells, unknown in table[1:]:
        rows.append(list(map(text, cells, headings)))
        if unknown:
            rows[-1][1] = "unknown"
    print(aligned([list(map(printable, headings)), *rows]))
    if unknown := sum(row[-1] for row in table[1:]):
        print(
            f"\n{unknown} of {len(rows)} unknown: a distance above 1 is far from all training data."
        )
