"""Printing a report."""

from typing import Any

from .._text import aligned, printable
from ..report import authentication, json_text, summary


def print_report(report: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(report)
        return
    if report["targets"] == "one class":
        _print_authentication(report)
        return
    _print_fields(summary.run_fields(report))
    print(f"\n{summary.scores_title(report)}")
    if report["targets"] == "classes":
        _print_classes(report)
    else:
        print(aligned(summary.number_scores(report)), end="\n\n")
        print(*summary.number_remarks(report), sep="\n")
    if "saved" in report:
        print(f"\n{summary.saved_remark(report)}")
        _print_fields(summary.saved_fields(report))


def print_json(report: dict[str, Any]) -> None:
    print(json_text(report))


def _print_authentication(report: dict[str, Any]) -> None:
    _print_fields(authentication.run_fields(report))
    print(f"\nOn the {report['n_test']} held-out rows")
    _print_fields(authentication.score_fields(report))
    print(f"\n{aligned(authentication.class_table(report))}")
    if "saved" in report:
        print(f"\n{authentication.saved_remark(report)}")


def _print_classes(report: dict[str, Any]) -> None:
    _print_fields(summary.class_scores(report))
    if len(report["classes"]) <= summary.MOST_IN_MATRIX:
        print("\nConfusion matrix (rows: true class; columns: predicted class, by its number)")
        _print_confusion(report["classes"], report["confusion_matrix"])
        return
    title, rows = summary.commonest_confusions(report)
    print(f"\n{title} (--json has the whole matrix)\n{aligned(rows)}" if rows else f"\n{title}")


def _print_fields(fields: dict[str, str]) -> None:
    for name, value in fields.items():
        for i, line in enumerate(value.splitlines()):
            print(f"{'' if i else name:<11}{line}")


def _print_confusion(classes: list, matrix: list[list[int]]) -> None:
    numbers = list(range(1, len(classes) + 1))
    names = map(printable, classes)
    labels = [f"{f'[{i}]':>4} {name}" for i, name in zip(numbers, names, strict=True)]
    label_width = max(map(len, labels))
    width = len(str(max(len(classes), *map(max, matrix)))) + 2
    for label, counts in zip(["", *labels], [numbers, *matrix], strict=True):
        print(f"{label:<{label_width}}" + "".join(f"{count:>{width}}" for count in counts))
