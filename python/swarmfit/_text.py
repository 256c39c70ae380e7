"""Users' text in terminals, spreadsheets, pictures and LaTeX, where it must stay text."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence
from typing import Any

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    # Bare, these would be read as an argument of the line break before them.
    | {mark: f"{{{mark}}}" for mark in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def printable(label: object) -> str:
    """A label from a file must not reach the terminal as a control sequence."""
    return str(label) if str(label).isprintable() else repr(label)


def latex_text(label: object) -> str:
    return printable(label).translate(_LATEX)


def plot_text(label: object) -> str:
    """matplotlib must not read a label as mathematics."""
    return str(label).replace("$", r"\$")


def aligned(rows: Sequence[Sequence[str]], pad: Callable[[str, int], str] = str.ljust) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(pad, row, widths, strict=True)).rstrip() for row in rows)


def csv_text(rows: Iterable[Iterable[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
