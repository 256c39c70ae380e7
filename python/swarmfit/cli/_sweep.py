"""The command ``sweep``."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from .._files import replacing
from .._text import aligned, printable
from ._fit import AsJson, ReportFolder

if TYPE_CHECKING:
    import pandas as pd

    from ..sweeps.comparison import Comparison
    from ._report_folder import Picture

_MOST_PICTURED_PROBLEMS = 24


def sweep(
    context: Context,
    file: Annotated[
        Path | None, Argument(help="A study in TOML. Default: the swarms on twelve test functions.")
    ] = None,
    seeds: Annotated[int | None, Option(min=1, help="Runs of each method on each problem.")] = None,
    max_evals: Annotated[int | None, Option(min=1, help="The budget of each run.")] = None,
    store: Annotated[
        Path | None, Option(metavar="FILE", help="Keep runs here, and make only the missing ones.")
    ] = None,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Make the runs on this Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FOLDER", help="Write the runs and tables as CSV and LaTeX.")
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
    from ..sweeps.study import read_study
    from ._report import print_json

    study = read_study(file)
    given: dict[str, Any] = {"seeds": seeds, "max_evals": max_evals, "store": store}
    settings = study.settings | {key: value for key, value in given.items() if value is not None}
    if out:
        out.mkdir(parents=True, exist_ok=True)
    if report_folder:
        from ._report_folder import require_report_folder, write_report

        require_report_folder(report_folder)
    with _cluster(scheduler) as executor:
        runs = study.run(**settings, executor=executor, progress=True)
    _report_failures(runs)
    comparison, unshifted = study.compare(runs)
    with_curves, runs = runs, runs.drop(columns=["curve_nfev", "curve_fun"])
    runs["x"] = [x.tolist() if hasattr(x, "tolist") else x for x in runs["x"]]
    report = {
        "max_evals": settings["max_evals"],
        "runs": runs.to_dict("records") if as_json or report_folder else [],
        "comparison": comparison.to_dict(),
        "unshifted": unshifted and unshifted.to_dict(),
    }
    if as_json:
        print_json(report)
    else:
        _print_text(runs, settings["max_evals"], comparison, unshifted)
    if out:
        _write(out, runs, comparison, unshifted)
    if report_folder:
        ranked = with_curves[with_curves["problem"].isin(comparison.medians.index)]
        write_report(report_folder, report, context.params | settings, _pictures(ranked))


def _pictures(runs: "pd.DataFrame") -> Iterator["Picture"]:
    from .. import plot
    from ._report_folder import on_one_axes

    yield on_one_axes("ecdf", plot.sweep_ecdf, runs)
    for number, problem in enumerate(runs["problem"].unique()[:_MOST_PICTURED_PROBLEMS], 1):
        yield on_one_axes(f"convergence-{number:02}", plot.sweep_convergence, runs, problem)
        yield on_one_axes(f"boxes-{number:02}", plot.sweep_boxes, runs, problem)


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


def _report_failures(runs: "pd.DataFrame") -> None:
    failed = runs[runs["error"].notna()]
    if failed.empty:
        return
    problem, method, error = map(printable, failed.iloc[0][["problem", "method", "error"]])
    message = f"{len(failed)} of {len(runs)} runs failed, first {method} on {problem}: {error}"
    if len(failed) == len(runs):
        raise ValueError(message)
    warnings.warn(message, stacklevel=1)


def _print_text(
    runs: "pd.DataFrame", max_evals: int, comparison: "Comparison", unshifted: "Comparison | None"
) -> None:
    print(f"{len(runs):,} runs of up to {int(max_evals):,} evaluations. Lower is better.")
    if "optimum" in runs:
        print("BBOB values are errors: the value found less the function's least.")
    if "score" in runs:
        print("A model search shows minus its best cross-validation score, which flatters it.")
    print(f"\n{comparison}")
    if unshifted:
        print("\nUnshifted: the test functions with their textbook optima, at or near the origin.")
        print("A method that does well only here is drawn to the origin.\n")
        print(unshifted)
    if unshifted and unshifted.medians.shape == comparison.medians.shape:
        ranks = [
            [printable(method), f"{rank:.2f}", f"{unshifted.mean_ranks[method]:.2f}"]
            for method, rank in comparison.mean_ranks.items()
        ]
        print(f"\n{aligned([['mean rank', 'shifted', 'unshifted'], *ranks])}")


def _write(
    folder: Path, runs: "pd.DataFrame", comparison: "Comparison", unshifted: "Comparison | None"
) -> None:
    from ..sweeps.comparison_tables import as_csv

    files = {"runs.csv": as_csv(runs)}
    for prefix, each in (("", comparison), ("unshifted-", unshifted)):
        if each:
            files |= {f"{prefix}{table}.csv": each.to_csv(table) for table in each.tables}
            files[f"{prefix}comparison.tex"] = each.to_latex()
    for name, text in files.items():
        with replacing(folder / name) as file:
            file.write(text.encode())
