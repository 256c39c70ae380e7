"""The command ``predict``."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from .._text import aligned, csv_text, printable
from . import _read_options as read
from ._fit import AsJson

if TYPE_CHECKING:
    from ..deploy import Identification


def predict(
    context: Context,
    model: Annotated[Path, Argument(help="A file from fit --out or swarmfit.save.")],
    files: Annotated[
        list[Path],
        Argument(
            help="A table, instrument files, a recording, or a folder.",
            callback=read.with_wildcards,
        ),
    ],
    resample: read.Resample = None,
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
    from .._novelty import own_check
    from ..deploy import load_deployed
    from ..one_class import simca_in
    from ._read import read_for_model
    from ._report import print_json

    if as_json and as_csv:
        raise ValueError("give --json or --csv, not both")
    deployed = load_deployed(model)
    if one_class := simca_in(deployed.model):
        deployed.known = deployed.known or own_check(deployed.model)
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
    if as_json:
        about = {"model": str(model), "source": source, "target_names": deployed.target_names}
        record = _verdict if one_class else _record
        print_json(about | {"predictions": list(map(record, names, found, strict=True))})
    elif one_class:
        _print_verdicts(names, found, as_csv)
    elif as_csv:
        print(csv_text(_table(names, found, deployed.target_names)), end="")
    else:
        _print_text(_table(names, found, deployed.target_names), found)


def _record(name: Any, found: Identification) -> dict[str, Any]:
    """A script that reads only ``label`` never acts on an unknown sample."""
    answer = {key: getattr(found, key) for key in ("label", "probability", "low", "high")}
    return {
        "sample": name,
        **(dict.fromkeys(answer) if found.unknown else answer),
        "unknown": found.unknown,
        "distance": found.distance,
        "nearest": found.label,
        "out_of_range": found.out_of_range,
        "reason": found.reason,
    }


def _verdict(name: Any, found: Identification) -> dict[str, Any]:
    """A rejection is this model's answer, not the lack of one."""
    return _record(name, found) | {"label": found.label, "genuine": found.label == 1}


def _print_verdicts(names: Any, found: list[Identification], as_csv: bool) -> None:
    heading = ["sample", "prediction", "verdict", "distance"]
    rows: list[list] = [
        [name, each.label, "genuine" if each.label == 1 else "not genuine", each.distance]
        for name, each in zip(names, found, strict=True)
    ]
    if as_csv:
        print(csv_text([heading, *rows]), end="")
        return
    lines = [[printable(name), verdict, f"{distance:.2f}"] for name, _, verdict, distance in rows]
    print(aligned([["sample", "verdict", "distance"], *lines]))
    rejected = sum(each.label != 1 for each in found)
    print(f"\n{rejected} of {len(found)} not genuine: a distance above 1 lies outside the class.")


def _table(names: Any, found: list[Identification], targets: tuple[str, ...]) -> list[list]:
    """A heading and a row a sample, with columns for each target."""

    def cells(value: Any) -> list:
        return value if isinstance(value, list) else [value]

    first = found[0]
    count = len(cells(first.label))
    if len(targets) != count:
        numbered = tuple(f"prediction {i + 1}" for i in range(count))
        targets = numbered if count > 1 else ("prediction",)
    ends = [] if first.low is None else ["low", "high"]
    intervals = [f"{name} {end}" if count > 1 else end for name in targets for end in ends]
    extra = ["probability"] * (first.probability is not None) + ["distance", "unknown"]
    extra += ["out_of_range"] * bool(ends) + ["reason"]
    table: list[list] = [["sample", *targets, *intervals, *extra]]
    for name, each in zip(names, found, strict=True):
        row = [name, *cells(each.label)]
        row += [cells(getattr(each, end))[k] for k in range(count) for end in ends]
        row += [getattr(each, key) for key in extra]
        table.append([None if cell != cell or cell == "" else cell for cell in row])
    return table


def _print_text(table: list[list], found: list[Identification]) -> None:
    def text(cell: Any, heading: str) -> str:
        if isinstance(cell, float):
            return format(cell, ".2f" if heading in ("probability", "distance") else ".6g")
        return "-" if cell is None else printable(cell)

    # The columns of the flags, which follow the distance, become one.
    width = len(table[0]) - table[0][::-1].index("distance")
    headings = table[0][:width]
    rows = [
        list(map(printable, headings)),
        *(list(map(text, row[:width], headings, strict=True)) for row in table[1:]),
    ]
    flags = [printable("unknown: " * each.unknown + each.reason) for each in found]
    heading = "flag" if any(flags) else ""
    print(aligned([[*row, flag] for row, flag in zip(rows, [heading, *flags], strict=True)]))
    if unknown := sum(each.unknown for each in found):
        print(
            f"\n{unknown} of {len(found)} unknown: a distance above 1 is far from the training "
            "data, so do not rely on the prediction."
        )
