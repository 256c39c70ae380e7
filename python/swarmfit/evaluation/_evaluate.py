"""Fit on some rows, score on others."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn import config_context
from sklearn.base import clone, is_classifier, is_outlier_detector
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_consistent_length
from sklearn.utils.validation import has_fit_parameter

from .._arguments import whole_number
from .._input import holds_classes, rows_with_targets
from .._series import as_recordings, is_series
from ..validation import (
    Grouping,
    arrays_of,
    as_text,
    can_split,
    copied_rows,
    hold_out,
    is_dataset,
    outer_splits,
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


@dataclass(frozen=True, eq=False)
class Evaluation:
    """What `evaluate` found.

    Attributes
    ----------
    model : estimator
        Fitted on the training rows, or after outer folds on all rows.
    scores : ClassificationScores or RegressionScores
        Over every held-out prediction.
    fold_scores : list
        The scores of each outer fold; empty for a single split.
    n_train, n_test : int
        The rows that ``model`` learned from, and the rows that were scored.
    n_test_groups : int or None
    n_copies : int
        The rows that repeat an earlier one, if groups were made or merged to keep them together,
        and the rows of ``test`` that were left out as copies.
    n_replicates : int
        The rows that were found to be replicate scans, and were grouped.
    true, predicted : ndarray
        The targets of the scored rows, and what was predicted for them.
    train_rows, test_rows : ndarray of int
        Where the learned and the scored rows are in their data. A row without any target is in
        neither.
    groups_ : Grouping
        Which rows were kept together, and why.
    """

    model: Any
    scores: Scores
    fold_scores: list[Scores]
    n_train: int
    n_test: int
    n_test_groups: int | None
    n_copies: int
    n_replicates: int
    true: np.ndarray
    predicted: np.ndarray
    train_rows: np.ndarray
    test_rows: np.ndarray
    groups_: Grouping

    def spread(self, score: str) -> Any:
        """The sample standard deviation of a score, such as "accuracy", over the outer folds."""
        if not self.fold_scores:
            raise ValueError("a single split has no spread; give outer_folds")
        return np.std([getattr(fold, score) for fold in self.fold_scores], axis=0, ddof=1).tolist()


def evaluate(
    model: Any,
    X: Any,
    y: ArrayLike | None = None,
    groups: ArrayLike | None = None,
    *,
    test: Any = None,
    outer_folds: int | None = None,
    group_copies: bool = True,
    random_state: int = 0,
) -> Evaluation:
    """Fit a copy of ``model``, with any tuning it does, and score it on rows that it has not seen.

    By default a quarter of the rows is held out, as by `hold_out`.

    Parameters
    ----------
    model : estimator
        A recipe, whose ``targets`` says what ``y`` holds, or any classifier or regressor.
    X, y : array-like
        ``X`` is a table or recordings; or a `Dataset`, with its own target, groups, ids and dates.
    groups : array-like of shape (samples,), optional
        Rows with the same value stay on one side of a split. Recipes and searches get them too,
        also inside a Pipeline. Without them, `settle_groups` finds what belongs together.
    test : Dataset, (X, y) or (X, y, groups), optional
        Fit on all of ``X`` and score on these. They may share no group with ``groups``.
        Those of one sample count as one in the interval.
    outer_folds : int, optional
        Hold out each of this many folds in turn, and tune anew on the rest.
    group_copies : bool
        Keep rows that are exact copies of each other on one side, as if they shared a group.
        Without ``groups``, do so too with the replicate scans that a table shows.
        Rows of ``test`` that copy a training row are left out.
    random_state : int
        Fixes the split.

    Returns
    -------
    Evaluation

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.datasets import load_wine
    >>> model = sf.recipe("ngo-kelm", preprocess="standardize")
    >>> result = evaluate(model, *load_wine(return_X_y=True), outer_folds=3)
    >>> result.scores.accuracy > 0.9, result.spread("accuracy") < 0.1
    (True, True)
    """
    if test is not None and outer_folds is not None:
        raise ValueError("give a test set or outer folds, not both")
    if is_outlier_detector(model):
        raise ValueError(
            "this model learns one class; evaluate_authentication scores the recipe simca"
        )
    data = X
    X, y = arrays_of(data, y)
    if is_dataset(data) and groups is None:
        groups = data.groups
    test_data = test
    if is_dataset(test):
        test = (*arrays_of(test, None), test.groups)
    model = last = clone(model)
    while isinstance(last, Pipeline):
        last = last[-1]
    if "targets" in last.get_params(deep=False):
        # Decided once, as a fold's values could look like the other kind.
        classes = holds_classes(y, last.targets, ask=getattr(last, "_takes_numbers", True))
        last.set_params(targets=_kind(classes))
    else:
        classes = is_classifier(model)
    rows = _Rows.of(X, y, groups, classes)

    if test is not None:
        test_X, test_y, test_groups = (*test, None)[:3]
        rows, tested = _apart(rows, _Rows.of(test_X, test_y, test_groups, classes))
        tested = _without_copies(rows, tested) if group_copies else tested
        # Scans of one sample share their error, so the interval counts them as one.
        tested = replace(tested, groups=tested.settled(test_data, group_copies).groups)
    training = rows = rows.settled(data, group_copies)
    if rows.grouping.source == "ids" and is_dataset(test_data):
        _warn_of_shared_ids(data.take(rows.places), test_data.take(tested.places))
    if outer_folds is not None:
        return _nested(model, rows, whole_number("outer_folds", outer_folds, least=2), random_state)
    if test is None:
        with rows.mentioning_copies():
            split = hold_out(rows.y, rows.groups, targets=_kind(classes), random_state=random_state)
        training, tested = map(rows.take, split)
    fitted = training.fit(model)
    predicted = fitted.predict(tested.X)
    sizes = len(training.y), len(tested.y), tested.group_count
    copies = rows.grouping.copies + (0 if test is None else tested.grouping.copies)
    scores = tested.score(predicted)
    return Evaluation(
        fitted,
        scores,
        [],
        *sizes,
        copies,
        rows.grouping.replicates,
        tested.y,
        predicted,
        training.places,
        tested.places,
        rows.grouping,
    )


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


def _kind(classes: bool) -> str:
    return "classes" if classes else "numbers"


@dataclass(frozen=True)
class _Rows:
    X: Any
    y: np.ndarray
    groups: np.ndarray | None
    classes: bool
    groups_given: bool
    # Where each row is in the data that was given.
    places: np.ndarray
    grouping: Grouping = field(default_factory=Grouping)

    @classmethod
    def of(cls, X: Any, y: Any, groups: Any, classes: bool) -> _Rows:
        check_consistent_length(X, y, groups)
        data = as_recordings(X) if is_series(X) else X if hasattr(X, "iloc") else np.asarray(X)
        rows, y = rows_with_targets(y)
        data = data if len(rows) == len(data) else _safe_indexing(data, rows)
        units = None if groups is None else np.asarray(groups)[rows]
        return cls(data, target_values(y, classes), units, classes, groups is not None, rows)

    @property
    def group_count(self) -> int | None:
        return None if self.groups is None else len(np.unique(self.groups))

    def take(self, rows: np.ndarray) -> _Rows:
        groups = None if self.groups is None else self.groups[rows]
        X = self.X[rows] if type(self.X) is np.ndarray else _safe_indexing(self.X, rows)
        return replace(self, X=X, y=self.y[rows], groups=groups, places=self.places[rows])

    def settled(self, data: Any, repeats: bool) -> _Rows:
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

    def with_text_labels(self) -> _Rows:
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


def _nested(model: Any, rows: _Rows, count: int, random_state: int) -> Evaluation:
    with rows.mentioning_copies():
        # The user cannot know how many samples will be found, so too few make fewer folds.
        by_row = (
            rows.groups is None
            or rows.grouping.replicates
            or rows.grouping.source in ("ids", "dates")
        )
        if count > (units := len(rows.y) if by_row else rows.group_count or 0):
            unit = "rows" if by_row else "groups"
            raise ValueError(f"cannot make {count} outer folds from {units} {unit}")
        splits = outer_splits(rows.y, rows.classes, rows.groups, count, random_state)
    predicted = np.empty_like(rows.y)
    fold_scores = []
    for train, test in splits:
        tested = rows.take(test)
        predicted[test] = rows.take(train).fit(model).predict(tested.X).reshape(tested.y.shape)
        fold_scores.append(tested.score(predicted[test]))
    size = len(rows.y)
    return Evaluation(
        rows.fit(model),
        rows.score(predicted),
        fold_scores,
        size,
        size,
        rows.group_count,
        rows.grouping.copies,
        rows.grouping.replicates,
        rows.y,
        predicted,
        rows.places,
        rows.places,
        rows.grouping,
    )


def _without_copies(training: _Rows, test: _Rows) -> _Rows:
    copied = copied_rows(training.X, test.X)
    if not copied.any():
        return test
    cause = f"{copied.sum()} of {len(copied)} test rows repeat a training row"
    if copied.all():
        raise ValueError(f"{cause}, so there is nothing new to score")
    warnings.warn(f"{cause}, and are left out of the score", stacklevel=3)
    return replace(test.take(np.flatnonzero(~copied)), grouping=Grouping(copies=int(copied.sum())))


def _warn_of_shared_ids(training: Any, test: Any) -> None:
    """Unlike a shared group it is no error, as each file may number its samples anew."""
    names = training.ids if training.sample_ids is None else training.sample_ids
    tested = {name for ids in (test.ids, test.sample_ids) if ids is not None for name in ids}
    if shared := sorted(map(str, (set(names) - {""}) & tested)):
        warnings.warn(
            f"{len(shared)} sample id(s), such as {shared[0]!r}, are among both the training and "
            "the test rows; if they are the same samples, the score is too good",
            stacklevel=3,
        )


def _require_other_groups(training: _Rows, test: _Rows) -> None:
    if training.groups is not None and test.groups is not None:
        names = {name.casefold() for name in as_text(training.groups).tolist()}
        shared = [n for n in np.unique(as_text(test.groups)).tolist() if n.casefold() in names]
        if shared:
            raise ValueError(
                f"{len(shared)} group(s), such as {shared[0]!r}, are among both the training and "
                "the test rows; keep each on one side, or rename those that are different samples"
            )


def _apart(training: _Rows, test: _Rows) -> tuple[_Rows, _Rows]:
    """The two sets with comparable labels, once it is clear that one can test the other."""
    if training.y.shape[1:] != test.y.shape[1:]:
        raise ValueError(f"the test target has shape {test.y.shape}, unlike {training.y.shape}")
    _require_other_groups(training, test)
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
