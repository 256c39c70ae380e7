"""The cells of a column, as numbers or as labels."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..._core.formats import WHOLE
from ..._names import require_one_spelling
from .._headings import is_unit
from ._grid import BLANK, FILLED, NUMBER, Cells, number

MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null"}
_SHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]")
_INFINITY = re.compile(r"[-+]?inf(inity)?", re.IGNORECASE)
_QUANTITY = re.compile("([-+\N{MINUS SIGN}]?" r"\.?\d[\d.,'\s]*+(?:[eE][-+]?\d+)?)\s*(.*)")
_GROUPED = re.compile(r"-?[1-9]\d{0,2}([.,'\s]\d{3})+([.,]\d+)?")
_LARGEST_EXACT = 2**53


class BadCell(ValueError):
    """Keeps its place, for a reader that has turned the table round."""

    def __init__(self, cell: str, row: int, position: int, name: str) -> None:
        self.problem = f"holds {cell!r}, not a number" if cell else "is empty"
        if _GROUPED.fullmatch(cell):
            self.problem += "; save the numbers without thousands marks"
        self.row, self.position = row, position
        super().__init__(f"row {row}, column {name!r} {self.problem}")


@dataclass
class Column:
    cells: Cells
    at: int
    name: str
    kinds: int  # all that its cells have
    decimal: str

    @property
    def numbers(self) -> np.ndarray:
        """NaN where a cell is not a plain number."""
        return self.cells.numbers[:, self.at]

    @property
    def is_empty(self) -> bool:
        return not self.kinds & FILLED

    @property
    def has_words(self) -> bool:
        return bool(self.kinds & ~(NUMBER | BLANK))

    @property
    def is_unique(self) -> bool:
        return len(self._texts[0]) == len(self.cells)

    @property
    def is_text(self) -> bool:
        """Numbers with units, gaps or a few bad cells are not, so that those cells are reported."""
        if not self.has_words:
            return False
        texts, codes = self._texts
        votes = [0 if text in MISSING else 1 if _stands_for_number(text) else -1 for text in texts]
        return not any(votes) or np.array(votes)[codes].sum() < 0

    def measured(self) -> np.ndarray:
        """The numbers, which may have the unit that most have. NaN where a cell is none."""
        if not self.has_words:
            return self.numbers
        texts, codes = self._texts
        return self._without_unit(texts, _usual_unit(texts))[codes]

    def as_ids(self) -> np.ndarray:
        texts, codes = self._texts
        # NumPy takes twice as long if it has to find the size itself.
        return np.array(texts, f"U{max(map(len, texts))}")[codes]

    def as_groups(self) -> np.ndarray:
        # A group may be called NA, like a region or a person.
        self._refuse([label in ("", "#N/A") for label in self._labels])
        return self._as_names()

    def as_target(self) -> np.ndarray:
        """A missing value is NaN among numbers, and None among names."""
        if self.kinds == WHOLE:
            is_exact = np.abs(self.numbers).max() < _LARGEST_EXACT
            return self.numbers.astype(np.int64) if is_exact else self._as_names()
        if not self.has_words:
            return self.numbers.copy()
        labels, codes = self._labels, self._texts[1]
        values = self._without_unit(labels, unit := _usual_unit(labels))
        is_number, is_missing = np.isfinite(values), np.array([each in MISSING for each in labels])
        is_word, has_fractions = ~is_number & ~is_missing, (values[is_number] % 1).any()
        # Whole numbers are names of classes among words, or if only some have a letter: 1, 1c, 2c.
        is_alike = all(label.endswith(unit) or label in MISSING for label in labels)
        if not is_word.any() and (is_alike or has_fractions):
            return values[codes]
        if has_fractions and is_number[codes].sum() > is_word[codes].sum():
            self._refuse(is_word.tolist())
        names = self._as_names()
        return np.where(is_missing[codes], np.array(None), names) if is_missing.any() else names

    @cached_property
    def _texts(self) -> tuple[list[str], np.ndarray]:
        """The different ones, and which of them each cell has. 007 is not 7, but 7.0 is."""
        if self.kinds != WHOLE and not self.kinds & ~NUMBER and _are_whole(self.numbers):
            values, codes = np.unique(self.numbers.astype(np.int64), return_inverse=True)
            return list(map(str, values.tolist())), codes
        return self.cells.distinct((slice(None), self.at))

    @cached_property
    def _labels(self) -> list[str]:
        """Labels that only differ in spacing or character width are the same."""
        labels = [" ".join(unicodedata.normalize("NFKC", t).split()) for t in self._texts[0]]
        self._refuse([bool(_SHEET_ERROR.fullmatch(label)) for label in labels])
        return labels

    def _as_names(self) -> np.ndarray:
        names = np.array(self._labels)[self._texts[1]]
        present = set(self._labels) - MISSING
        if len(set(map(str.casefold, present))) < len(present):
            rows = zip(self.cells.rows.tolist(), names.tolist(), strict=True)
            require_one_spelling((r for r in rows if r[1] in present), f"column {self.name!r}")
        return names

    def _without_unit(self, texts: list[str], unit: str) -> np.ndarray:
        return np.array([number(text.removesuffix(unit), self.decimal) for text in texts], float)

    def _refuse(self, is_bad: list[bool]) -> None:
        """Raise at the first cell that has one of these texts."""
        if any(is_bad):
            texts, codes = self._texts
            i = np.array(is_bad)[codes].argmax()
            raise BadCell(texts[codes[i]], int(self.cells.rows[i]), self.at, self.name)


def _are_whole(numbers: np.ndarray) -> bool:
    return bool((numbers == numbers.round()).all() and np.abs(numbers).max() < _LARGEST_EXACT)


def _stands_for_number(cell: str) -> bool:
    if match := _QUANTITY.fullmatch(cell):
        digits, unit = match[1].strip(), match[2]
        is_number = number(digits) is not None or _GROUPED.fullmatch(digits)  # unlike 5.9.2024
        return bool(is_number) and (not unit or is_unit(unit))
    return is_failed_number(cell)


def is_failed_number(cell: str) -> bool:
    """What programs write in place of one."""
    return cell in MISSING or bool(_SHEET_ERROR.fullmatch(cell) or _INFINITY.fullmatch(cell))


def _usual_unit(texts: list[str]) -> str:
    ends = Counter(match[2] for match in map(_QUANTITY.fullmatch, texts) if match)
    unit = max(ends, key=ends.__getitem__, default="")
    return unit if unit and is_unit(unit) else ""
