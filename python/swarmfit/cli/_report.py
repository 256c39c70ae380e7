"""Printing a report."""

import json
from typing import Any

from ..io._names import listing


def print_report(report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(report))
        return
    features = f"{report['n_features']} columns"
    if report["features"]:
        features += f": {listing(report['features'])}"
    left_out = ", ".join(f"{name!r} ({reason})" for name, reason in report["left_out"].items())
    chosen = ", ".join(
        f"{name.rpartition('__')[2]} = {format(value, '.4g' if isinstance(value, float) else '')}"
        for name, value in report["best_params"].items()
    )
    split = "stratified, groups kept together" if report["grouped"] else "stratified"
    _print_fields(
        {
            "Data": report["source"],
            "Target": repr(report["target"]),
            "Features": features,
            "Left out": left_out,
            "Rows": f"{report['n_train']} to tune on, {report['n_test']} held out ({split})",
            "Recipe": f"{report['recipe']}, tuned by {report['method']}, seed {report['seed']}",
            "Chosen": chosen,
        }
    )
    print(f"\nOn the {report['n_test']} held-out rows (precision, recall, F1: mean of classes)")
    scores = ("Accuracy", "Precision", "Recall", "F1")
    _print_fields({name: f"{report[name.lower()]:.3f}" for name in scores})
    print("\nConfusion matrix (rows: true class; columns: predicted class, by its number)")
    _print_confusion(report["classes"], report["confusion_matrix"])


def _print_fields(fields: dict[str, str]) -> None:
    for name, value in fields.items():
        if value:
            print(f"{name:<11}{value}")


def _print_confusion(classes: list, matrix: list[list[int]]) -> None:
    numbers = list(range(1, len(classes) + 1))
    # A label from a file must not reach the terminal as a control sequence.
    names = [name if name.isprintable() else repr(name) for name in map(str, classes)]
    labels = [f"{f'[{i}]':>4} {name}" for i, name in zip(numbers, names, strict=True)]
    label_width = max(map(len, labels))
    width = len(str(max(len(classes), *map(max, matrix)))) + 2
    for label, counts in zip(["", *labels], [numbers, *matrix], strict=True):
        print(f"{label:<{label_width}}" + "".join(f"{count:>{width}}" for count in counts))
