"""The rows of a fit's files: what they hold, and what they are called."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from .._input import is_missing
from .._series import is_series
from .._text import csv_text
from ..enose import Flatten
from ..io import Dataset
from ..spectra import looks_like_spectra
from ..validation import as_text
from .summary import Report

CURVE_STEPS = 10


class Measurements:
    """The rows of the data, followed from ``first_of_test`` by those of a separate test set.

    Attributes
    ----------
    X : table or recordings
    table : ndarray
        ``X``, or each recording's curves at a few steps.
    numbers : ndarray of int
        Each row's place in its file, from 1.
    files, ids, dates, groups : ndarray or None
    targets : list of str
        The names of numeric ones.
    reference : ndarray of shape (rows, targets)
        Numbers with NaN, or one column of text with None, for what is missing.
    """

    def __init__(self, report: Report, data: Dataset, test: Dataset | None, sides: Any) -> None:
        """``sides`` is the file's own split, if that made ``data`` and ``test``."""
        parts = [data] if test is None else [data, test]
        sizes = [len(part.X) for part in parts]
        self.first_of_test = sum(sizes[:-1])
        self.targets: list[str] = report.get("target_names", [])
        self.classes = not self.targets
        self.X, self.dates, self.groups = (
            _joined([getattr(part, name) for part in parts]) for name in ("X", "dates", "groups")
        )
        ids = _joined([_or_blank(part.ids, len(part.X)) for part in parts])
        self.ids = None if is_missing(ids).all() else ids
        self.reference = _joined([self.as_columns(_or_blank(p.y, len(p.X))) for p in parts])
        if report["split"] == "published":
            self.numbers = np.argsort(sides, kind="stable") + 1
        else:
            self.numbers = np.concatenate([np.arange(size) + 1 for size in sizes])
        second = report["test_source"]
        self.files = np.repeat([report["source"], second], sizes) if second else None
        self.recordings = is_series(self.X)
        self.spectra = not self.recordings and (data.axis is not None or looks_like_spectra(data.X))
        self.table = Flatten(CURVE_STEPS).fit_transform(self.X) if self.recordings else self.X

    def __len__(self) -> int:
        return len(self.numbers)

    def name(self, row: int) -> str:
        if self.ids is not None and self.ids[row] not in (None, ""):
            return str(self.ids[row])
        in_test_file = self.files is not None and row >= self.first_of_test
        return f"{'test ' if in_test_file else ''}sample {self.numbers[row]}"

    def as_columns(self, y: Any) -> np.ndarray:
        """Labels become text, as each file and model may hold them in a type of its own."""
        values = np.reshape(y, (len(y), -1))
        if not self.classes:
            return values.astype(float)
        labels, given = np.full(values.shape, None), ~is_missing(values)
        known = values[given]
        labels[given] = as_text(known) if known.dtype.kind == "f" else known.astype(str)
        return labels

    def csv_with(self, findings: Iterable[tuple[str, np.ndarray]]) -> str:
        """The rows in the order of their files, each with its names and these columns."""
        names = {"file": self.files, "sample": self.numbers, "id": self.ids}
        names |= {"group": self.groups, "date": self.dates}
        known = ((heading, values) for heading, values in names.items() if values is not None)
        headings, cells = zip(*known, *findings, strict=True)
        order = np.argsort(self.numbers) if self.files is None else slice(None)
        plain = (np.where(is_missing(each), np.array(None), each)[order].tolist() for each in cells)
        return csv_text([headings, *zip(*plain, strict=True)])


def _or_blank(values: Any, count: int) -> np.ndarray:
    return np.full(count, None) if values is None else values


def _joined(parts: list) -> Any:
    """None unless every part has its own."""
    if any(part is None for part in parts):
        return None
    if len(parts) == 1:
        return parts[0]
    if is_series(parts[0]):
        return [recording for part in parts for recording in part]
    return np.concatenate(parts)
