"""The results of the recipe simca, for the terminal and the page."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .._names import listing
from .._text import csv_text, printable
from . import summary
from .summary import Report, Rows

if TYPE_CHECKING:
    from ..evaluation import Authentication
    from ..io import Dataset

_MOST_NAMED = 8


def run_fields(report: Report) -> dict[str, str]:
    genuine, lacking = report["genuine"], report["n_missing"][0]
    which = "every row" if genuine is None else f"{listing(genuine)} in {report['target']!r}"
    scored = (
        f"held out in {report['outer_folds']} folds; 'Chosen' is from all of them"
        if report["outer_folds"]
        else f"{report['n_test']} scored from " + (report["test_source"] or "the file's own split")
    )
    return {
        "Data": report["source"],
        "Genuine": which,
        "Missing": f"{lacking} row(s) lack a label, and are not used" if lacking else "",
        **summary.column_fields(report),
        "Rows": f"{report['n_train']} genuine to learn from, {scored}",
        **summary.group_fields(report),
        "Outliers": _named(
            report["outliers"],
            lambda _: "far from the rest, not learned (--keep-outliers learns it)",
        ),
        "Recipe": f"simca, alpha {report['alpha']:g}, seed {report['seed']}",
        "Chosen": summary.chosen(report["best_params"], []),
    }


def score_fields(report: Report) -> dict[str, str]:
    def share(found: Report | None, what: str) -> str:
        if found is None:
            return f"not measured, as no scored row is known to be {what}"
        low, high = found["interval"]
        return (
            f"{found['right']} of {found['count']} {what} rows, {found['share']:.3f} "
            f"(95% interval {low:.3f} to {high:.3f})"
        )

    return {
        "Accepted": share(report["sensitivity"], "genuine"),
        "Rejected": share(report["specificity"], "foreign"),
        "Wrong": _named(report["misjudged"], _verdict),
    }


def class_table(report: Report) -> Rows:
    return [["class", "rows", "accepted", "rejected"]] + [
        [printable(own["class"] or "(no label)"), *map(str, (count, passed, count - passed))]
        for own in report["by_class"]
        for count, passed in [(own["count"], own["accepted"])]
    ]


def saved_remark(report: Report) -> str:
    return "Saved {path}: fitted on {n_rows} genuine rows.".format_map(report["saved"])


def _verdict(sample: Report) -> str:
    label = f"{sample['class']!r} " if sample["class"] else ""
    verdict = "rejected" if sample["distance"] > 1 else "accepted"
    return f"{label}{verdict} at a distance of {sample['distance']:.2f}"


def _named(samples: list[Report], remark: Any) -> str:
    return summary.shortened([f"{summary.sample_name(each)}: {remark(each)}" for each in samples])


def write(
    folder: Path,
    report: Report,
    settings: dict[str, Any],
    result: Authentication,
    data: Dataset,
    test: Dataset | None,
    sides: Any,
) -> None:
    """As `write_fit_report`."""
    from .. import plot
    from ._folder import write_report
    from ._page import Fields, Note, Page, Picture, Table
    from ._pictures import on_axes

    scored, is_split = test or data, report["split"] == "published"
    places = ((np.flatnonzero(sides)[result.rows] if is_split else result.rows) + 1).tolist()
    ids = [None] * len(places) if scored.ids is None else scored.ids[result.rows].tolist()
    names = {i: ids[i] or f"sample {places[i]}" for i in result.misjudged[:_MOST_NAMED]}
    kinds = np.select([result.genuine, result.other], ["genuine", "foreign"], "no label")
    picture = Picture(
        "acceptance",
        "Acceptance plot",
        f"{len(places):,} rows, each from a model that did not learn it",
        on_axes(plot.acceptance, result.parts, kinds, names),
        "T² is the distance within the principal components of the genuine class, and Q that "
        "from them. A sample under the dashed line is accepted.",
    )
    saved = [Note(saved_remark(report))] if "saved" in report else []
    sections: dict[str, list] = {
        "The fit": [Fields(run_fields(report)), *saved],
        f"On the {report['n_test']} held-out rows": [
            Fields(score_fields(report)),
            picture,
            Table("By class", class_table(report), wide=False),
        ],
    }
    measures = (each.tolist() for each in (result.accepted, result.distances, *result.parts.T))
    samples = zip(places, ids, result.labels.tolist(), *measures, strict=True)
    heading = "sample", "id", "class", "accepted", "distance", "T2", "Q"
    page = Page(f"Authentication from {Path(report['source']).name}", sections)
    write_report(folder, page, report, settings, csv_text([heading, *samples]))
