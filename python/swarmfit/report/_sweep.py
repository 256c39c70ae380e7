"""The page of a sweep."""

from collections.abc import Iterator
from itertools import starmap
from pathlib import Path
from typing import Any

import pandas as pd

from .. import plot
from ..comparison import Comparison
from ._page import Note, Page, Picture, Table
from ._pictures import on_axes
from .summary import UNSHIFTED

_MOST_PICTURED_PROBLEMS = 24


def sweep_page(
    file: Path | None,
    remarks: list[str],
    runs: pd.DataFrame,
    comparison: Comparison,
    unshifted: Comparison | None,
) -> Page:
    def tables(each: Comparison) -> list:
        return [*starmap(Table, each.to_rows()), *map(Note, each.notes)]

    sections: dict[str, Any] = {
        "The comparison": [*map(Note, remarks), *tables(comparison)],
        "Over all problems": _overall_pictures(runs, comparison),
        "Problem by problem": _problem_pictures(runs),
        "Unshifted": [*map(Note, UNSHIFTED), *tables(unshifted)] if unshifted else [],
    }
    return Page(f"Sweep of {file.name if file else 'the default study'}", sections)


def _overall_pictures(runs: pd.DataFrame, comparison: Comparison) -> Iterator[Picture]:
    source = f"The {len(runs):,} runs on the ranked problems"
    explanation = "The targets are quantiles of these runs' final values, so it compares only them."
    yield Picture("ecdf", "Targets reached", source, on_axes(plot.sweep_ecdf, runs), explanation)
    if "optimum" in runs and (known := runs[runs["optimum"].notna()])["error"].isna().any():
        yield Picture(
            "ecdf-coco",
            "COCO's targets reached",
            f"The {len(known):,} runs on the ranked problems whose optimum is known",
            on_axes(plot.sweep_ecdf, known, targets="coco"),
            "The targets are 51 errors from 100 down to 1e-8.",
        )
    if len(comparison.mean_ranks) > 1 and comparison.n_blocks:
        draw = on_axes(plot.critical_difference, comparison)
        explanation = "A bar joins methods that Nemenyi's test cannot separate."
        yield Picture("critical-difference", "Mean ranks", source, draw, explanation)


def _problem_pictures(runs: pd.DataFrame) -> Iterator[Note | Picture]:
    if len(problems := runs["problem"].unique()) > _MOST_PICTURED_PROBLEMS:
        yield Note(f"The first {_MOST_PICTURED_PROBLEMS} of {len(problems)} are pictured.")
    source = "The runs on this problem that finished at a feasible point"
    for number, problem in enumerate(problems[:_MOST_PICTURED_PROBLEMS], 1):
        draw = on_axes(plot.sweep_convergence, runs, problem)
        title, explanation = f"Convergence on {problem}", "Medians, between their quartiles."
        yield Picture(f"convergence-{number:02}", title, source, draw, explanation)
        draw = on_axes(plot.sweep_boxes, runs, problem)
        yield Picture(f"boxes-{number:02}", f"Final values on {problem}", source, draw)
