"""The command ``sweep``."""

import warnings
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from .._files import holds_other_data, replacing
from .._text import aligned, printable
from ._fit import AsJson, ReportFolder

if TYPE_CHECKING:
    import pandas as pd

    from ..comparison import Comparison

# Each file of --out, and how it begins.
_TABLES = {
    "summary.csv": '"problem","method","runs"',
    "ranks.csv": '"method","mean_rank"',
    "pairs.csv": '"method","other"',
    "versus.csv": '"problem","method","mean"',
    "totals.csv": '"method","better"',
    "comparison.tex": r"\begin{table}\centering\caption{Me",
}
_FILES = {prefix + name: start for prefix in ("", "unshifted-") for name, start in _TABLES.items()}
_FILES["runs.csv"] = '"problem","method","seed"'


def sweep(
    context: Context,
    file: Annotated[
        Path | None,
        Argument(help="A study in TOML. Default: auto and the swarms on 12 test functions."),
    ] = None,
    seeds: Annotated[int | None, Option(min=1, help="Runs of each method on each problem.")] = None,
    max_evals: Annotated[int | None, Option(min=1, help="The budget of each run.")] = None,
    store: Annotated[
        Path | None, Option(metavar="FILE", help="Keep runs here, and make only the missing ones.")
    ] = None,
    control: Annotated[
        str | None, Option(metavar="METHOD", help="Test each other method against this one.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Make the runs on this Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write the runs and tables as CSV and LaTeX.")
    ] = None,
    ioh: Annotated[
        Path | None, Option(metavar="FILE", help="Write the runs as a zip file for IOHanalyzer.")
    ] = None,
    report_folder: ReportFolder = None,
    as_json: AsJson = False,
) -> None:
    """Run methods on problems with many seeds, and compare them.

    \b
    Examples:
      swarmfit sweep
      swarmfit sweep study.toml --store runs.sqlite --out results
    """
    from ..comparison import export_ioh
    from ..studies import read_study
    from ._report import print_json

    study = read_study(file).overridden(
        seeds=seeds, max_evals=max_evals, store=store, control=control
    )
    settings = study.settings
    if out:
        _require_only_our_tables(out)
    for folder in filter(None, [out, ioh and ioh.parent]):
        folder.mkdir(parents=True, exist_ok=True)
    if report_folder:
        from ..report import require_report_folder, sweep_page, write_report

        require_report_folder(report_folder)
    with _cluster(scheduler) as executor:
        runs = study.run(executor=executor, progress=True)
    _report_failures(runs)
    comparison, unshifted = study.compare(runs)
    with_curves, runs = runs, runs.drop(columns=["curve_nfev", "curve_fun"])
    runs["x"] = [x.tolist() if hasattr(x, "tolist") else x for x in runs["x"]]
    report = {
        "max_evals": settings.get("max_evals"),
        "evals_per_dim": settings.get("evals_per_dim"),
        "runs": runs.to_dict("records") if as_json or report_folder else [],
        "comparison": comparison.to_dict(),
        "unshifted": unshifted and unshifted.to_dict(),
    }
    if as_json:
        print_json(report)
    else:
        _print_text(_remarks(runs, settings), comparison, unshifted)
    if out:
        _write(out, runs, comparison, unshifted)
    if ioh:
        export_ioh(with_curves, ioh)
    if report_folder:
        ranked = with_curves[with_curves["problem"].isin(comparison.medians.index)]
        given = context.params | settings | study.statistics
        page = sweep_page(file, _remarks(runs, settings), ranked, comparison, unshifted)
        write_report(report_folder, page, report, given)


def _cluster(address: str | None) -> AbstractContextManager[Any]:
    if address is None:
        return nullcontext()
    try:
        from distributed import Client
        from distributed.comm import resolve_address
    except ModuleNotFoundError:
        raise ValueError("--scheduler needs Dask: pip install 'swarmfit[dask]'") from None
    try:
        resolve_address(address)  # A Client that fails on its address takes a minute to close.
        return Client(address, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ValueError(f"no Dask scheduler at {address!r}: {error}") from None


def _report_failures(runs: pd.DataFrame) -> None:
    failed = runs[runs["error"].notna()]
    if failed.empty:
        return
    problem, method, error = map(printable, failed.iloc[0][["problem", "method", "error"]])
    message = f"{len(failed)} of {len(runs)} runs failed, first {method} on {problem}: {error}"
    if len(failed) == len(runs):
        raise ValueError(message)
    warnings.warn(message, stacklevel=1)


def _remarks(runs: pd.DataFrame, settings: dict[str, Any]) -> list[str]:
    evals = int(settings.get("max_evals") or settings["evals_per_dim"])
    unit = "evaluations" if "max_evals" in settings else "evaluations per variable"
    remarks = [f"{len(runs):,} runs of up to {evals:,} {unit}. Lower is better."]
    if "optimum" in runs and runs["optimum"].any():
        remarks += [
            "Where a problem's least value is known, tables show the error: the value less that."
        ]
    if "score" in runs:
        remarks += [
            "Problems that maximise show minus their score, such as a front's hypervolume.",
            "That of a model search is its best cross-validation score, which flatters it.",
        ]
    return remarks


def _print_text(remarks: list[str], comparison: Comparison, unshifted: Comparison | None) -> None:
    from ..report.summary import UNSHIFTED

    print(*remarks, "", comparison, sep="\n")
    if unshifted:
        print("", *UNSHIFTED, "", unshifted, sep="\n")
    if unshifted and unshifted.medians.shape == comparison.medians.shape:
        ranks = [
            [printable(method), f"{rank:.2f}", f"{unshifted.mean_ranks[method]:.2f}"]
            for method, rank in comparison.mean_ranks.items()
        ]
        print(f"\n{aligned([['mean rank', 'shifted', 'unshifted'], *ranks])}")


def _require_only_our_tables(folder: Path) -> None:
    """Checked before the runs, which may take hours."""
    for name, start in _FILES.items():
        if holds_other_data(folder / name, start.encode()):
            raise ValueError(
                f"--out: {folder} holds {name}, which no sweep wrote; give another folder"
            )


def _write(
    folder: Path, runs: pd.DataFrame, comparison: Comparison, unshifted: Comparison | None
) -> None:
    from ..comparison import as_csv

    files = {"runs.csv": as_csv(runs)}
    for prefix, each in (("", comparison), ("unshifted-", unshifted)):
        if each:
            files |= {f"{prefix}{table}.csv": each.to_csv(table) for table in each.tables}
            files[f"{prefix}comparison.tex"] = each.to_latex()
    # An earlier study's tables would pass for this one's.
    for name in _FILES.keys() - files.keys():
        (folder / name).unlink(missing_ok=True)
    for name, text in files.items():
        with replacing(folder / name) as file:
            file.write(text.encode())
