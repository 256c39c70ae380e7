"""The results of the recipe simca, for the terminal and the page."""

from typing import Any

from .._names import listing
from .._text import printable
from . import summary
from .summary import Report, Rows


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
