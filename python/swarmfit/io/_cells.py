"""The cells of a column, as numbers or as labels.

A column is an array of numbers, or of objects that are text. In both, NaN is an empty cell.
"""

import re
import unicodedata

import numpy as np
import pandas as pd

from .._names import require_one_spelling
from ._dataset import Dataset
from ._headings import is_unit

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null"}
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_QUANTITY = re.compile("([-+\N{MINUS SIGN}]?" r"\.?\d[\d.,'\s]*+(?:[eE][-+]?\d+)?)\s*(.*)")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'\s]\d{3})+([.,]\d+)?")
_SWAPPED_MARKS = str.maketrans(",.", ".,")


class BadCell(ValueError):
    """Keeps its place, for a reader that has turned the table round."""

    def __init__(self, cell: object, row: int, position: int, name: str) -> None:
        is_empty = cell != cell or cell == ""
        self.problem = "is empty" if is_empty else f"holds {str(cell)!r}, not a number"
        if _GROUPED.fullmatch(str(cell)):
            self.problem += "; save the numbers without thousands marks"
        self.row, self.position = row, position
        super().__init__(f"row {row}, column {name!r} {self.problem}")


def filled(cells: np.ndarray) -> np.ndarray:
    empty = cells != cells
    return cells[~empty] if empty.any() else cells


def are_whole(numbers: np.ndarray) -> bool:
    """Whether all are integers that a float holds exactly."""
    return bool((numbers == numbers.round()).all() and np.abs(numbers).max(initial=0) < 2**53)


def is_unique(cells: np.ndarray) -> bool:
    return len(pd.unique(cells)) == len(cells)


def is_text(cells: np.ndarray) -> bool:
    """Numbers with units, gaps or a few bad cells are not, so that those cells are reported."""
    if cells.dtype != object:
        return False
    present = [cell for cell in map(str.strip, cells) if cell not in MISSING]
    return not present or 2 * sum(map(_stands_for_number, present)) < len(present)


def _stands_for_number(cell: str) -> bool:
    if match := _QUANTITY.fullmatch(cell):
        return not match[2] or is_unit(match[2])
    return _SHEET_ERROR.fullmatch(cell) is not None


def to_measurements(cells: np.ndarray, decimal: str) -> np.ndarray:
    """Like `to_numbers`, but all may have the unit that the first has."""
    first = _QUANTITY.fullmatch(str(cells[0]).strip()) if len(cells) else None
    if first and is_unit(first[2]):
        cells = np.array([str(cell).strip().removesuffix(first[2]) for cell in cells], object)
    return to_numbers(cells, decimal)


def to_numbers(cells: np.ndarray, decimal: str) -> np.ndarray:
    """NaN where a cell is not a number."""
    if cells.dtype != object:
        return cells
    text = [str(cell).strip().replace("\N{MINUS SIGN}", "-") for cell in cells]
    if decimal == ",":
        text = [cell.translate(_SWAPPED_MARKS) for cell in text]
    return pd.to_numeric(np.array(text, object), errors="coerce")


class Labels:
    """A column's distinct labels, in the order in which they first stand."""

    def __init__(self, cells: np.ndarray, rows: np.ndarray, position: int, name: str) -> None:
        self._rows, self._position, self._name = rows, position, name
        self._codes, distinct = pd.factorize(cells)
        self._labels = [_normalised(str(label)) for label in distinct.tolist()]
        if self._codes.min() < 0:
            self._labels.append("")  # for the code -1 of an empty cell
        if any(errors := [bool(_SHEET_ERROR.fullmatch(label)) for label in self._labels]):
            raise self._first_of(np.array(errors))
        self._is_missing = np.array([label in MISSING for label in self._labels])

    def as_target(self, decimal: str) -> np.ndarray:
        """A missing value is NaN among numbers, and None among names."""
        # Names need no parsing.
        if not (self._is_missing.any() or any(map(str.isdigit, "".join(self._labels)))):
            return self._names()
        values = to_numbers(np.array(self._labels, object), decimal)
        is_number = np.isfinite(values)
        if (is_number | self._is_missing).all():
            return values[self._codes]
        # Whole numbers among words are class names; fractions mean a measurement with a bad cell.
        is_word = ~is_number & ~self._is_missing
        if (values[is_number] % 1).any() and is_number[self._codes].sum() > is_word[
            self._codes
        ].sum():
            raise self._first_of(is_word)
        if not self._is_missing.any():
            return self._names()
        names = self._names().astype(object)
        names[self._is_missing[self._codes]] = None
        return names

    def as_groups(self) -> np.ndarray:
        # A group may be called NA, like a region or a person.
        if any(is_empty := [label in ("", "#N/A") for label in self._labels]):
            raise self._first_of(np.array(is_empty))
        return self._names()

    def _names(self) -> np.ndarray:
        labels = np.array(self._labels)[self._codes]
        present = set(self._labels) - MISSING
        if len(set(map(str.casefold, present))) < len(present):
            rows = zip(self._rows.tolist(), labels.tolist(), strict=True)
            require_one_spelling((r for r in rows if r[1] in present), f"column {self._name!r}")
        return labels

    def _first_of(self, is_bad: np.ndarray) -> BadCell:
        i = is_bad[self._codes].argmax()
        return BadCell(self._labels[self._codes[i]], int(self._rows[i]), self._position, self._name)


def require_targets(data: Dataset, place: object) -> Dataset:
    """Refuse samples whose target is missing."""
    if data.y is not None and (missing := np.argwhere(pd.isna(data.y))).size:
        i, *column = missing[0]
        name = data.target_names[column[0]] if data.target_names and column else data.target
        called = "" if data.ids is None else f" ({str(data.ids[i])!r})"
        raise ValueError(
            f"{place}: column {name!r} is empty, or marked as missing, in sample {i + 1}{called}"
        )
    return data


def _normalised(label: str) -> str:
    """Labels that only differ in spacing or character width are the same."""
    return " ".join(unicodedata.normalize("NFKC", label).split())
