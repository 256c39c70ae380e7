"""The cells of a column, as numbers or as labels.

A column is an array of numbers, or of objects that are text. In both, NaN is an empty cell.
"""

import unicodedata

import numpy as np
import pandas as pd

from .._names import require_one_spelling

_SWAPPED_MARKS = str.maketrans(",.", ".,")


class BadCell(ValueError):
    """Keeps its place, for a reader that has turned the table round."""

    def __init__(self, cell: object, row: int, position: int, name: str) -> None:
        is_empty = cell != cell or cell == ""
        self.problem = "is empty" if is_empty else f"holds {str(cell)!r}, not a number"
        self.row, self.position = row, position
        super().__init__(f"row {row}, column {name!r} {self.problem}")


def filled(cells: np.ndarray) -> np.ndarray:
    empty = pd.isna(cells)
    return cells[~empty] if empty.any() else cells


def are_whole(numbers: np.ndarray) -> bool:
    """Whether all are integers that a float holds exactly."""
    return bool((numbers == numbers.round()).all() and np.abs(numbers).max(initial=0) < 2**53)


def is_unique(cells: np.ndarray) -> bool:
    return len(pd.unique(cells)) == len(cells)


def to_numbers(cells: np.ndarray, decimal: str) -> np.ndarray:
    """NaN where a cell is not a number."""
    if cells.dtype != object:
        return cells
    text = [str(cell).strip() for cell in cells]
    if decimal == ",":
        text = [cell.translate(_SWAPPED_MARKS) for cell in text]
    return pd.to_numeric(np.array(text, object), errors="coerce")


class Labels:
    """A column's distinct labels, in the order in which they first stand."""

    def __init__(self, cells: np.ndarray, rows: np.ndarray, position: int, name: str) -> None:
        self._rows, self._position, self._name = rows, position, name
        self._codes, distinct = pd.factorize(cells)
        self._labels = [_normalised(str(label)) for label in distinct.tolist()]
        if self._codes.min() < 0 or "" in self._labels or "#N/A" in self._labels:
            self._labels.append("")  # for the code -1 of an empty cell
            raise self._first_of(np.isin(self._labels, ["", "#N/A"]))

    def as_target(self, decimal: str) -> np.ndarray:
        values = to_numbers(np.array(self._labels, object), decimal)
        is_number = np.isfinite(values)
        if is_number.all():
            return values[self._codes]
        # Whole numbers among words are class names; fractions mean a measurement with a bad cell.
        if (values[is_number] % 1).any() and is_number[self._codes].mean() > 0.5:
            raise self._first_of(~is_number)
        return self.as_groups()

    def as_groups(self) -> np.ndarray:
        labels = np.array(self._labels)[self._codes]
        if len(set(map(str.casefold, self._labels))) < len(set(self._labels)):
            rows = zip(self._rows.tolist(), labels.tolist(), strict=True)
            require_one_spelling(rows, f"column {self._name!r}")
        return labels

    def _first_of(self, is_bad: np.ndarray) -> BadCell:
        i = is_bad[self._codes].argmax()
        return BadCell(self._labels[self._codes[i]], int(self._rows[i]), self._position, self._name)


def _normalised(label: str) -> str:
    """Labels that only differ in spacing or character width are the same."""
    return " ".join(unicodedata.normalize("NFKC", label).split())
