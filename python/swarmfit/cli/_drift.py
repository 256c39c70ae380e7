"""The command ``drift``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from .._names import listing
from .._text import aligned, printable
from . import _read_options as read
from ._fit import AsJson, ReportFolder

if TYPE_CHECKING:
    from ..drift import DriftResult
    from ..report import Page


def drift(
    context: Context,
    files: Annotated[
        list[Path],
        Argument(
            help="Files like batch1.dat, instrument files, a folder or a table.",
            callback=read.with_wildcards,
        ),
    ],
    target: Annotated[str | None, Option(help="A table's column of classes.")] = None,
    batch: Annotated[str, Option(help="A table's column of periods.")] = "batch",
    paper: Annotated[
        bool, Option("--paper", help="The published method and warm-up, not the recipe odhs.")
    ] = False,
    strategy: Annotated[str, Option(help="odhs, uncertainty, committee, eqbc or random.")] = "odhs",
    queries: Annotated[int, Option(min=1, help="Labels asked for in each pool.")] = 1,
    pool_size: Annotated[int, Option(min=1, help="Rows that arrive together.")] = 30,
    start_per_class: Annotated[int, Option(min=1, help="Labels of each class to start from.")] = 10,
    shuffle: Annotated[
        bool, Option("--shuffle", help="Shuffle the rows within each batch.")
    ] = False,
    seed: Annotated[int, Option(min=0, help="Fixes the shuffle and the random queries.")] = 0,
    report_folder: ReportFolder = None,
    labels: read.Labels = None,
    ignore: read.Ignore = None,
    keep: read.Keep = None,
    features: read.Features = None,
    header_row: read.HeaderRow = None,
    transpose: read.Transpose = None,
    sheet: read.Sheet = None,
    variable: read.Variable = None,
    block: read.Block = None,
    spectra: read.Spectra = None,
    separator: read.Separator = None,
    decimal: read.Decimal = None,
    encoding: read.Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Replay a labelled stream, and score online drift compensation on each batch.

    \b
    Examples:
      swarmfit drift batch*.dat
      swarmfit drift log.csv --target Gas --batch Month --shuffle
    """
    from ..drift import ODHSClassifier, replay_drift
    from ..recipes import recipe
    from ._read import read_batches
    from ._report import print_json

    if report_folder:
        from ..report import require_report_folder, write_report

        require_report_folder(report_folder)
    data = read_batches(files, target, batch, context.params)
    model = ODHSClassifier() if paper else recipe("odhs")
    model.set_params(strategy=strategy, n_queries=queries, random_state=seed)
    result = replay_drift(
        model,
        data.X,
        data.y,
        data.groups,
        pool_size=pool_size,
        start_per_class=start_per_class,
        warm_enough=0.95 if paper else None,
        shuffle=shuffle,
        random_state=seed,
        progress=True,
    )
    runs = {
        name: {
            "accuracy_per_batch": scores.tolist(),
            "mean_accuracy": result.mean[name],
            "pooled_accuracy": result.pooled[name],
            "labels": result.labels[name],
        }
        for name, scores in result.accuracy.items()
    }
    report = {
        "n_features": data.X[0].shape[-1],
        "left_out": data.left_out,
        "strategy": strategy,
        "members": model.members,
        "shuffled": shuffle,
        "seed": seed,
        "batches": result.batches,
        "sizes": result.sizes,
        **runs["model"],
        "random_queries": runs["random queries"],
        "no_adaptation": runs["no adaptation"],
    }
    table = _table(report, {strategy if n == "model" else n: run for n, run in runs.items()})
    if as_json:
        print_json(report)
    else:
        print(*_remarks(report), "", aligned(table, str.rjust), sep="\n")
    if report_folder:
        settings = context.params | {"model": model.get_params()}
        write_report(report_folder, _page(files, report, table, result), report, settings)


def _page(files: list[Path], report: dict[str, Any], table: list, result: DriftResult) -> Page:
    from ..plot import drift_accuracy
    from ..report import Note, Page, Picture, Table, on_axes

    picture = Picture(
        "accuracy",
        "Accuracy by batch",
        f"The {sum(result.sizes):,} rows after the first batch, predicted before being learned",
        on_axes(drift_accuracy, result),
        f"The model asks for labels by the strategy {report['strategy']}.",
    )
    blocks: list = [
        *map(Note, _remarks(report)),
        picture,
        Table("Accuracy, and labels spent", table),
    ]
    return Page(f"Drift in {listing([file.name for file in files], 5)}", {"The replay": blocks})


def _remarks(report: dict[str, Any]) -> list[str]:
    left_out = "".join(f"; left out {name!r} ({why})" for name, why in report["left_out"].items())
    order = "shuffled within batches" if report["shuffled"] else "in file order"
    return [
        f"{report['n_features']} features{left_out}. Rows {order}.",
        "Each pool is predicted before any of its labels is asked for.",
    ]


def _table(report: dict[str, Any], runs: dict[str, dict[str, Any]]) -> list[tuple[str, ...]]:
    rows = [("batch", "rows", *runs)]
    for k, (name, size) in enumerate(zip(report["batches"], report["sizes"], strict=True)):
        scores = (f"{run['accuracy_per_batch'][k]:.3f}" for run in runs.values())
        rows.append((printable(name), str(size), *scores))
    for kind in ("mean", "pooled"):
        rows.append((kind, "", *(f"{run[f'{kind}_accuracy']:.3f}" for run in runs.values())))
    rows.append(("labels", "", *(str(run["labels"]) for run in runs.values())))
    return rows
