"""Every sample of a fit, with what is known of it, and the CSV that lists them."""

from collections import defaultdict
from dataclasses import replace
from itertools import compress
from typing import Any

import numpy as np
from sklearn.utils import _safe_indexing

from .._input import is_missing
from .._novelty import influence
from ..evaluation import Evaluation
from ..io import Dataset
from ..validation import Grouping, sample_groups, target_values
from ._held_out import cross_validated
from ._measurements import Measurements
from .summary import Report

# What predicted a row.
TEST, OUTER_FOLDS, CROSS_VALIDATION = "test", "outer folds", "cross-validation"


class Samples(Measurements):
    """With what a fit found out about each.

    Attributes
    ----------
    training, tested : ndarray of int
        The rows that the model learned, and those that were scored.
    predicted : ndarray
        Held out, and like ``reference``.
    predicted_by : ndarray of str
    distances : ndarray of shape (rows, 2)
        T² and Q over their limits.
    doubts : dict
        For each row with a doubtful reference, the remarks on it.
    """

    def __init__(
        self, report: Report, result: Evaluation, data: Dataset, test: Dataset | None, sides: Any
    ) -> None:
        super().__init__(report, data, test, sides)
        self.in_outer_folds = bool(result.fold_scores)
        self.training = result.train_rows
        self.tested = result.test_rows + self.first_of_test

        X = _safe_indexing(self.X, self.training)
        y = target_values(np.asarray(data.y)[self.training], self.classes)
        grouping = self._training_groups(result.groups_)
        self._predict(result, X, y, grouping.labels)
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
        listed = [("set", self.roles), ("predicted by", self.predicted_by)]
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
        return self.csv_with([*listed, ("flag", flags)])

    def _predict(self, result: Evaluation, X: Any, y: np.ndarray, groups: Any) -> None:
        self.predicted = np.full(self.reference.shape, None if self.classes else np.nan)
        self.predicted_by = np.full(len(self), None)
        if not self.in_outer_folds:
            found = cross_validated(result.model, X, y, groups, self.classes)
            self.predicted[self.training] = self.as_columns(found)
            self.predicted_by[~is_missing(self.predicted).all(axis=1)] = CROSS_VALIDATION
        self.predicted[self.tested] = self.as_columns(result.predicted)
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
