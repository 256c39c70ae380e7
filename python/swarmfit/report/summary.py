"""The results of a command in words and tables, for the terminal and the page alike."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from .._names import listing
from .._text import printable

Report = dict[str, Any]
Rows = list[list[str]]

# The confusion matrix of more classes is too wide to read.
MOST_IN_MATRIX = 20
_MOST_CONFUSIONS = 15
_MOST_OUTLIERS = 8
UNSHIFTED = (
    "Unshifted: the test functions with their textbook optima, at or near the origin.",
    "A method that does well only here is drawn to the origin.",
)


def run_fields(report: Report) -> dict[str, str]:
    guess = " (a guess; --targets overrides it)" if report["targets_guessed"] else ""
    tuning = f"tuned by {report['method']}" if report["method"] else "not tuned"
    return {
        "Data": report["source"],
        "Target": f"{report['target']!r}, taken as {report['targets']}{guess}",
        "Missing": _missing(report),
        **column_fields(report),
        "Rows": _rows(report),
        **group_fields(report),
        "Outliers": _outliers(report, report.get("outliers", [])),
        "Recipe": f"{report['recipe']}, {tuning}, seed {report['seed']}",
        "Chosen": chosen(report["best_params"], report.get("target_names", [])),
    }


def column_fields(report: Report) -> dict[str, str]:
    features = f"{report['n_features']} {'sensors' if report['steps'] else 'columns'}"
    if report["features"]:
        features += f": {listing(report['features'])}"
    left_out = ", ".join(f"{name!r} ({reason})" for name, reason in report["left_out"].items())
    return {
        "Features": features,
        "Steps": " to ".join(map(str, sorted(set(report["steps"] or ())))),
        "Left out": left_out,
    }


def group_fields(report: Report) -> dict[str, str]:
    return {
        "Groups": _groups(report),
        "Copies": f"{copies} row(s) repeat another exactly, and stay on its side of every split"
        if (copies := report["n_copies"])
        else "",
        "Replicates": f"{replicates} rows look like repeated scans; each sample's stay on one "
        "side of every split (--no-group-copies parts them)"
        if (replicates := report["n_replicates"])
        else "",
    }


def scores_title(report: Report) -> str:
    groups = f" in {report['n_test_groups']} groups" if report["n_test_groups"] else ""
    return f"On the {report['n_test']} held-out rows{groups}"


def class_scores(report: Report) -> dict[str, str]:
    low, high = report["accuracy_interval"]
    fields = {"Accuracy": f"{report['accuracy']:.3f} (95% interval {low:.3f} to {high:.3f})"}
    if "outer_folds" in report:
        folds = ", ".join(f"{score:.3f}" for score in report["accuracy_folds"])
        fields["By fold"] = f"{folds} (standard deviation {report['accuracy_std']:.3f})"
    for name in ("Precision", "Recall", "F1"):
        fields[name] = f"{report[name.lower()]:.3f} (mean of classes)"
    return fields


def commonest_confusions(report: Report) -> tuple[str, Rows]:
    """A title, and a table that is empty if no row is wrong."""
    counts, names = np.array(report["confusion_matrix"]), list(map(printable, report["classes"]))
    sizes = counts.sum(axis=1)
    np.fill_diagonal(counts, 0)
    pairs = sorted(np.argwhere(counts).tolist(), key=lambda pair: -counts[*pair])
    if not pairs:
        return f"No row of the {len(names)} classes is taken for another class.", []
    rows = [[names[i], names[j], f"{counts[i, j]} of {sizes[i]}"] for i, j in pairs]
    shown = rows[:_MOST_CONFUSIONS]
    which = "All" if shown == rows else f"The commonest {len(shown)} of"
    title = f"{which} {len(rows)} confusion(s) among {len(names)} classes"
    return title, [["true class", "predicted", "rows"], *shown]


def number_scores(report: Report) -> Rows:
    def cells(key: str, style: str) -> list[str]:
        values = np.ravel(report[key])
        return [format(value, style) if np.isfinite(value) else "-" for value in values]

    intervals = np.reshape(report["rmsep_interval"], (-1, 2))
    columns = {
        "": list(map(printable, report["target_names"])),
        "RMSECV": cells("rmsecv", ".4g"),
        "RMSEP": cells("rmsep", ".4g"),
        "95% interval": [f"{low:.4g} to {high:.4g}" for low, high in intervals],
        **({"SD of folds": cells("rmsep_std", ".3g")} if "outer_folds" in report else {}),
        "R2": cells("r2", ".4f"),
        "Bias": cells("bias", "+.3g"),
        "SEP": cells("sep", ".4g"),
        "Slope": cells("slope", ".3f"),
        "RPD": cells("rpd", ".2f"),
    }
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def number_remarks(report: Report) -> list[str]:
    return ["RMSECV is from the folds that chose the model, so it is optimistic."] + [
        f"Held-out {_value(report, each)}: it is scored, and weighs heavily on RMSEP."
        for each in report["gross_test_errors"]
    ]


def saved_remark(report: Report) -> str:
    path, rows = report["saved"]["path"], report["saved"]["n_rows"]
    if report["split"] in ("hold-out", "outer-folds"):
        what = f"refitted on all {rows} rows, so it is not the very model that was scored"
    else:
        what = f"the model that was scored, fitted on the {rows} training rows and not refitted"
    return f"Saved {path}: {what}."


def saved_fields(report: Report) -> dict[str, str]:
    dropped = [each for each in report["saved"]["outliers"] if not each["learned"]]
    return {"Outliers": _outliers(report, dropped)}


def _missing(report: Report) -> str:
    names = report.get("target_names", [report["target"]])
    counts = zip(report["n_missing"], names, strict=True)
    lacking = ", ".join(f"{count} row(s) lack {name!r}" for count, name in counts if count)
    return lacking and f"{lacking}; each target uses the rows that have it"


def _outliers(report: Report, outliers: list[Report]) -> str:
    lines = [
        f"{_value(report, each)}: not learned (--keep-outliers learns it)"
        for each in outliers
        if not each["learned"]
    ]
    learned = [each for each in outliers if each["learned"]]
    learned.sort(key=lambda each: -abs(each["value"] - each["expected"]))
    lines += [f"{_value(report, each)}: learned, but worth a check" for each in learned]
    return shortened(lines)


def shortened(lines: list[str]) -> str:
    if (more := len(lines) - _MOST_OUTLIERS) > 0:
        lines[_MOST_OUTLIERS:] = [f"and {more} more, which --json lists"]
    return "\n".join(lines)


def sample_name(sample: Report) -> str:
    called = "" if sample["id"] is None else f" ({sample['id']!r})"
    return f"sample {sample['row'] + 1}{called}"


def _value(report: Report, odd: Report) -> str:
    return (
        f"{sample_name(odd)} has {report['target_names'][odd['target']]!r} = "
        f"{odd['value']:.6g}, where about {odd['expected']:.3g} is expected"
    )


def _groups(report: Report) -> str:
    source, dates = report["grouped_by"], report["dates"]
    lines = []
    if source:
        by = {"given": "as given", "ids": "by sample id", "dates": "by date"}[source]
        lines.append(f"{report['n_groups']}, {by}; each stays on one side of every split")
    if len(dates) == 1:
        lines.append(f"all recordings are from {dates[0]}, so the score holds for that date only")
    elif dates and source in (None, "ids") and report["split"] in ("hold-out", "outer-folds"):
        lines.append("dates are not held out whole, so the score holds for these dates only")
    return "\n".join(lines)


def _rows(report: Report) -> str:
    size, together = report["n_train"], ", groups kept together" if report["grouped"] else ""
    if report["split"] == "test-file":
        return f"{size} to tune on{together}; {report['n_test']} from {report['test_source']}"
    if report["split"] == "published":
        return f"{size} to tune on{together}, {report['n_test']} held out (the file's own split)"
    if report["split"] == "hold-out":
        return f"{size} to tune on, {report['n_test']} held out (stratified{together})"
    return (
        f"{size} in {report['outer_folds']} outer folds (stratified{together}), each tuned anew; "
        "'Chosen' is from all rows"
    )


def chosen(parameters: dict[str, Any], targets: Sequence[str]) -> str:
    """One line, or one for each member of a blend."""
    if all(isinstance(value, dict) for value in parameters.values()):
        return "\n".join(
            f"{_with_target_named(member, targets)}: {chosen(own, targets)}"
            for member, own in parameters.items()
        )
    return ", ".join(
        f"{name.replace('__', ' ')} = {format(value, '.4g' if isinstance(value, float) else '')}"
        for name, value in parameters.items()
    )


def _with_target_named(member: str, targets: Sequence[str]) -> str:
    """A recipe knows its targets only by their numbers."""
    return re.sub(r"^target (\d+)", lambda found: printable(targets[int(found[1]) - 1]), member)
