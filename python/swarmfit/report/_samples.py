"""Every sample of a fit, with what is known of it, and the CSV that lists them."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from .._input import is_missing
from .._novelty import influence
from .._series import is_series
from .._text import csv_text
from ..enose import Flatten
from ..evaluation import Evaluation
from ..io import Dataset
from ..spectra import looks_like_spectra
from ..validation import Grouping, as_text, sample_groups, target_values
from ._held_out import cross_validated
from .summary import Report

# What predicted a row.
TEST, OUTER_FOLDS, CROSS_VALIDATION = "test", "outer folds", "cross-validation"
CURVE_STEPS = 10


class Samples:
    """The rows of the data, followed by those of a separate test set.

    Attributes
    ----------
    X : table or recordings
    table : ndarray
        ``X``, or each recording's curves at a few steps.
    numbers : ndarray of int
        Each row's place in its file, from 1.
    files, ids, dates, groups : ndarray or None
    training, tested : ndarray of int
        The rows that the model learned, and those that were scored.
    reference, predicted : ndarray of shape (rows, targets)
        Numbers with NaN, or one column of text with None, for what is missing.
    predicted_by : ndarray of str
    distances : ndarray of shape (rows, 2)
        T² and Q over their limits.
    doubts : dict
        For each row with a doubtful reference, the remarks on it.
    """

    def __init__(
        self, report: Report, result: Evaluation, data: Dataset, test: Dataset | None, sides: Any
    ) -> None:
        """``sides`` is the file's own split, if that made ``data`` and ``test``."""
        parts = [data] if test is None else [data, test]
        sizes = [len(part.X) for part in parts]
        self.targets: list[str] = report.get("target_names", [])
        self.classes = not self.targets
        self.X, self.ids, self.dates, self.groups = (
            _joined([getattr(part, name) for part in parts])
            for name in ("X", "ids", "dates", "groups")
        )
        if report["split"] == "published":
            self.numbers = np.argsort(sides, kind="stable") + 1
        else:
            self.numbers = np.concatenate([np.arange(size) + 1 for size in sizes])
        second = report["test_source"]
        self.files = np.repeat([report["source"], second], sizes) if second else None
        self.in_outer_folds = bool(result.fold_scores)
        self.training = result.train_rows
        self.tested = result.test_rows + sum(sizes[:-1])
        self.reference = np.concatenate([self._as_columns(part.y) for part in parts])

        X = _safe_indexing(self.X, self.training)
        y = target_values(np.asarray(data.y)[self.training], self.classes)
        grouping = self._training_groups(result.groups_)
        self._predict(result, X, y, grouping.labels)
        self.recordings = is_series(self.X)
        self.spectra = not self.recordings and (data.axis is not None or looks_like_spectra(X))
        self.table = Flatten(CURVE_STEPS).fit_transform(self.X) if self.recordings else self.X
        units = sample_groups(grouping, X, y, self.classes).labels
        self.distances = influence(
            result.model,
            self.table,
            self.training,
            y if self.classes else None,
            units,
            self.spectra,
        )
        self.doubts = self._doubts(report, result.model)

    def __len__(self) -> int:
        return len(self.numbers)

    def name(self, row: int) -> str:
        if self.ids is not None and str(self.ids[row]):
            return str(self.ids[row])
        in_test_file = self.files is not None and self.files[row] != self.files[0]
        return f"{'test ' * in_test_file}sample {self.numbers[row]}"

    def flag(self, row: int) -> str:
        """Why a row stands out."""
        high = compress(("high T2", "high Q"), self.distances[row] > 1)
        return "; ".join([*high, *self.doubts.get(row, ())])

    @property
    def roles(self) -> np.ndarray:
        roles = np.full(len(self), "unused", "U8")
        roles[self.tested] = "test"
        # In outer folds each row is both.
        roles[self.training] = "training"
        return roles

    def csv(self) -> str:
        columns: dict[str, Any] = {"file": self.files, "sample": self.numbers, "id": self.ids}
        columns |= {"group": self.groups, "date": self.dates}
        columns |= {"set": self.roles, "predicted by": self.predicted_by}
        listed = [(heading, values) for heading, values in columns.items() if values is not None]
        for k, (true, found) in enumerate(zip(self.reference.T, self.predicted.T, strict=True)):
            name = f"{self.targets[k]} " if len(self.targets) > 1 else ""
            listed += [(f"{name}reference", true), (f"{name}predicted", found)]
            if self.classes:
                unknown = is_missing(true) | is_missing(found)
                listed.append(("correct", np.where(unknown, np.array(None), 1 * (true == found))))
            else:
                listed.append((f"{name}residual", true - found))
        flags = np.full(len(self), None)
        for row in (*self.doubts, *np.flatnonzero(self.distances.max(axis=1) > 1)):
            flags[row] = self.flag(row)
        listed += [*zip(("T2 / limit", "Q / limit"), self.distances.T, strict=True)]
        headings, cells = zip(*listed, ("flag", flags), strict=True)
        order = np.argsort(self.numbers) if self.files is None else slice(None)
        plain = (np.where(is_missing(each), np.array(None), each)[order].tolist() for each in cells)
        return csv_text([headings, *zip(*plain, strict=True)])

    def _as_columns(self, y: Any) -> np.ndarray:
        """Labels become text, as each file and model may hold them in a type of its own."""
        values = np.reshape(y, (len(y), -1))
        if not self.classes:
            return values.astype(float)
        labels, given = np.full(values.shape, None), ~is_missing(values)
        known = values[given]
        labels[given] = as_text(known) if known.dtype.kind == "f" else known.astype(str)
        return labels

    def _predict(self, result: Evaluation, X: Any, y: np.ndarray, groups: Any) -> None:
        self.predicted = np.full(self.reference.shape, None if self.classes else np.nan)
        self.predicted_by = np.full(len(self), None)
        if not self.in_outer_folds:
            found = cross_validated(result.model, X, y, groups, self.classes)
            self.predicted[self.training] = self._as_columns(found)
            self.predicted_by[~is_missing(self.predicted).all(axis=1)] = CROSS_VALIDATION
        self.predicted[self.tested] = self._as_columns(result.predicted)
        self.predicted_by[self.tested] = OUTER_FOLDS if self.in_outer_folds else TEST

    def _training_groups(self, grouping: Grouping) -> Grouping:
        """``grouping`` also has held-out rows, but skips those without a target."""
        if grouping.labels is None:
            return grouping
        labelled = np.flatnonzero(~is_missing(self.reference).all(axis=1))
        return replace(grouping, labels=grouping.labels[np.searchsorted(labelled, self.training)])

    def _doubts(self, report: Report, model: Any) -> dict[int, list[str]]:
        doubts = defaultdict(list)
        for each in getattr(model, "outliers_", ()):
            verdict = "worth a check" if each["learned"] else "not learned"
            doubts[self.training[each["row"]]].append(f"{self.targets[each['target']]} {verdict}")
        for each in report.get("gross_test_errors", ()):
            [row] = self.tested[self.numbers[self.tested] == each["row"] + 1]
            doubts[row].append(f"{self.targets[each['target']]} weighs heavily on RMSEP")
        return dict(doubts)


def _joined(parts: list) -> Any:
    """None unless every part has its own."""
    if any(part is None for part in parts):
        return None
    if len(parts) == 1:
        return parts[0]
    if is_series(parts[0]):
        return [recording for part in parts for recording in part]
    return np.concatenate(parts)
