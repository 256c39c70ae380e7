"""The rows on one side of a split, and the checks that one side can test the other."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import clone
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_consistent_length
from sklearn.utils.validation import has_fit_parameter

from .._input import rows_with_targets
from .._series import as_recordings, is_series
from ..validation import (
    Grouping,
    as_text,
    can_split,
    copied_rows,
    is_dataset,
    settle_groups,
    target_values,
)
from ._scores import (
    ClassificationScores,
    RegressionScores,
    classification_scores,
    regression_scores,
)

Scores = ClassificationScores | RegressionScores


@dataclass(frozen=True)
class Rows:
    X: Any
    y: np.ndarray
    groups: np.ndarray | None
    classes: bool
    groups_given: bool
    # Where each row is in the data that was given.
    places: np.ndarray
    grouping: Grouping = field(default_factory=Grouping)

    @classmethod
    def of(cls, X: Any, y: Any, groups: Any, classes: bool) -> Rows:
        check_consistent_length(X, y, groups)
        data = as_recordings(X) if is_series(X) else X if hasattr(X, "iloc") else np.asarray(X)
        rows, y = rows_with_targets(y)
        data = data if len(rows) == len(data) else _safe_indexing(data, rows)
        units = None if groups is None else np.asarray(groups)[rows]
        return cls(data, target_values(y, classes), units, classes, groups is not None, rows)

    @property
    def group_count(self) -> int | None:
        return None if self.groups is None else len(np.unique(self.groups))

    def take(self, rows: np.ndarray) -> Rows:
        groups = None if self.groups is None else self.groups[rows]
        X = self.X[rows] if type(self.X) is np.ndarray else _safe_indexing(self.X, rows)
        return replace(self, X=X, y=self.y[rows], groups=groups, places=self.places[rows])

    def settled(self, data: Any, repeats: bool) -> Rows:
        source = data.take(self.places) if is_dataset(data) else self.X
        grouping = settle_groups(source, self.y, self.classes, self.groups, repeats=repeats)
        return replace(self, groups=grouping.labels, grouping=grouping)

    @contextmanager
    def mentioning_copies(self) -> Iterator[None]:
        try:
            yield
        except ValueError as error:
            if not (copies := self.grouping.copies):
                raise
            raise ValueError(
                f"{error} ({copies} rows are exact copies of others, and share their group)"
            ) from None

    def with_text_labels(self) -> Rows:
        labels = as_text(self.y) if self.y.dtype.kind in "iub" else self.y
        return replace(self, y=labels)

    def fit(self, model: Any) -> Any:
        # One of two dates, say, is left to tune on. The score is held out all the same.
        if self.groups is None or not can_split(self.y, self.classes, self.groups):
            return clone(model).fit(self.X, self.y)
        extra = dict.fromkeys(_group_arguments(model, self.groups_given), self.groups)
        with config_context(enable_metadata_routing=False):
            return clone(model).fit(self.X, self.y, **extra)

    def score(self, predicted: np.ndarray) -> Scores:
        if self.classes:
            return classification_scores(self.y, predicted, self.groups)
        return regression_scores(self.y, np.reshape(predicted, self.y.shape), self.groups)


def _group_arguments(model: Any, given: bool) -> list[str]:
    """The names by which ``model.fit`` passes groups to the steps in it that make folds.

    Groups that were not ``given`` only go where no splitter of the user's would ignore them.
    """
    if isinstance(model, Pipeline):
        steps = (step for step in model.steps if hasattr(step[1], "fit"))
        return [f"{name}__{own}" for name, step in steps for own in _group_arguments(step, given)]
    if has_fit_parameter(model, "groups"):
        return ["groups"] if given or isinstance(getattr(model, "cv", None), int | None) else []
    if given and isinstance(model, BaseSearchCV):
        return sorted({"groups", *_group_arguments(model.estimator, given)})
    return []


def without_copies(training: Rows, test: Rows) -> Rows:
    copied = copied_rows(training.X, test.X)
    if not copied.any():
        return test
    cause = f"{copied.sum()} of {len(copied)} test rows repeat a training row"
    if copied.all():
        raise ValueError(f"{cause}, so there is nothing new to score")
    warnings.warn(f"{cause}, and are left out of the score", stacklevel=3)
    return replace(test.take(np.flatnonzero(~copied)), grouping=Grouping(copies=int(copied.sum())))


def warn_of_shared_ids(training: Any, test: Any) -> None:
    """Unlike a shared group it is no error, as each file may number its samples anew."""
    names = training.ids if training.sample_ids is None else training.sample_ids
    tested = {name for ids in (test.ids, test.sample_ids) if ids is not None for name in ids}
    if shared := sorted(map(str, (set(names) - {""}) & tested)):
        warnings.warn(
            f"{len(shared)} sample id(s), such as {shared[0]!r}, are among both the training and "
            "the test rows; if they are the same samples, the score is too good",
            stacklevel=3,
        )


def require_other_groups(training: Rows, test: Rows) -> None:
    if training.groups is not None and test.groups is not None:
        names = {name.casefold() for name in as_text(training.groups).tolist()}
        shared = [n for n in np.unique(as_text(test.groups)).tolist() if n.casefold() in names]
        if shared:
            raise ValueError(
                f"{len(shared)} group(s), such as {shared[0]!r}, are among both the training and "
                "the test rows; keep each on one side, or rename those that are different samples"
            )


def comparable(training: Rows, test: Rows) -> tuple[Rows, Rows]:
    """The two sets with comparable labels, once it is clear that one can test the other."""
    if training.y.shape[1:] != test.y.shape[1:]:
        raise ValueError(f"the test target has shape {test.y.shape}, unlike {training.y.shape}")
    require_other_groups(training, test)
    if not training.classes:
        return training, test
    if (training.y.dtype.kind in "iub") != (test.y.dtype.kind in "iub"):
        training, test = training.with_text_labels(), test.with_text_labels()
    if unseen := np.setdiff1d(test.y, training.y).tolist():
        cause = f"{len(unseen)} test class(es), such as {unseen[0]!r}, have no training rows"
        if len(unseen) == len(np.unique(test.y)):
            raise ValueError(f"{cause}; those have classes like {training.y.tolist()[0]!r}")
        warnings.warn(f"{cause}, and count as errors", stacklevel=3)
    return training, test
