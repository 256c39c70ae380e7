"""What ``update`` says of its work."""

from pathlib import Path
from typing import Any

import numpy as np
from sklearn.base import is_regressor

from .._text import aligned, printable
from ..deploy import Deployed, compared
from ..io import Dataset
from ._report import print_json

Report = dict[str, Any]

_METHODS = {
    "bias": "a bias correction",
    "added": "a refit with the standards added",
    "weighted": "a refit with the standards weighted up",
    "damped": "a refit with the training rows weighted down",
    "trusted": "a refit in which the standards outweigh the training rows",
    "moved": "a shift of the class to the standards' mean",
    "online": "the model's own online learning",
}


def summary(old: Deployed, new: Deployed, source: Path | None, test: Dataset | None) -> Report:
    numbers = is_regressor(new.model)
    report = new.updates[-1]._asdict() | {
        "targets": "numbers" if numbers else "classes",
        "target_names": new.target_names,
        "margins_before": None if old.margins is None else old.margins.tolist(),
        "margins_after": None if new.margins is None else new.margins.tolist(),
        "test": None,
    }
    if test:
        try:
            report["test"] = {"source": str(source)} | compared(old, new, test)
        except ValueError as error:
            raise ValueError(f"{source}: {error}") from None
    return report


def print_update(report: Report, as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    counts = [f"{report['n_new']} new"]
    counts += [f"{count} with a corrected label" for count in [report["n_corrected"]] if count]
    counts += [f"{count} already learned" for count in [report["n_known"]] if count]
    print(f"Standards  {printable(report['source'])}: {', '.join(counts)}")
    print(f"Method     {_method(report)}")
    print(f"Saved      {printable(report['saved'])}")
    if len(table := _table(report)) > 1:
        print(f"\n{aligned(table)}")
    if notes := _notes(report):
        print("", *notes, sep="\n")


def _method(report: Report) -> str:
    text = _METHODS[report["method"]]
    if report["bias"]:
        text += f" of {', '.join(f'{each:+.3g}' for each in report['bias'])}"
    return text + (f", the best of {count}" if (count := len(report["tried"])) > 1 else "")


def _table(report: Report) -> list[list[str]]:
    numbers, names, test = report["targets"] == "numbers", report["target_names"], report["test"]
    error = "RMSE" if numbers else "share wrong"

    def titles(counts: list[int], noun: str) -> list[str]:
        return [f"{error} of {count} {noun}{'s' * (count != 1)}" for count in counts]

    lines = [(titles(report["n_values"], "standard"), report["before"], report["after"])]
    if test:
        lines.append((titles(test["n_values"], "test sample"), test["before"], test["after"]))
        lines.append((["share of them unknown"], [test["unknown_before"]], [test["unknown_after"]]))
    interval = ["95% interval, +/-"] * len(
        report["margins_after"] or report["margins_before"] or ()
    )
    lines.append((interval, report["margins_before"], report["margins_after"]))
    table = [["", "before", "after"]]
    for title, *sides in lines:
        width = max(len(side or ()) for side in sides)
        for k in range(width):
            name = printable(names[k]) if len(names) == width else f"target {k + 1}"
            cells = (f"{side[k]:.3g}" if side and np.isfinite(side[k]) else "-" for side in sides)
            table.append([f"{title[k]}: {name}" if width > 1 else title[k], *cells])
    return table


def _notes(report: Report) -> list[str]:
    notes = []
    if report["n_scored"]:
        notes.append(
            "After: each standard was left out, and predicted by the method that did best on the "
            "others."
        )
        if count := report["n_rescanned"]:
            notes.append(
                f"Before: the old model had learned other scans of {count} of the standards, "
                "which flatters it."
            )
        elif np.greater(report["after"], report["before"]).any():
            notes.append("The standards show no gain: the old model did better on them.")
    elif report["n_new"] and not report["test"]:
        each = "" if report["targets"] == "numbers" else " of a class"
        notes.append(f"To measure the new model, give two or more samples{each}, or --test.")
    if report["method"] in ("bias", "moved"):
        notes.append(
            "Every prediction is shifted: use this model only for samples like the standards."
        )
    return notes
