"""Fit on some rows, score on others."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import clone, is_classifier, is_outlier_detector
from sklearn.pipeline import Pipeline

from .._arguments import whole_number
from .._input import holds_classes
from ..validation import (
    Grouping,
    arrays_of,
    hold_out,
    is_dataset,
    outer_splits,
)
from ._rows import Rows, Scores, comparable, warn_of_shared_ids, without_copies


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
    rows = Rows.of(X, y, groups, classes)

    if test is not None:
        test_X, test_y, test_groups = (*test, None)[:3]
        rows, tested = comparable(rows, Rows.of(test_X, test_y, test_groups, classes))
        tested = without_copies(rows, tested) if group_copies else tested
        # Scans of one sample share their error, so the interval counts them as one.
        tested = replace(tested, groups=tested.settled(test_data, group_copies).groups)
    training = rows = rows.settled(data, group_copies)
    if rows.grouping.source == "ids" and is_dataset(test_data):
        warn_of_shared_ids(data.take(rows.places), test_data.take(tested.places))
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


def _kind(classes: bool) -> str:
    return "classes" if classes else "numbers"


def _nested(model: Any, rows: Rows, count: int, random_state: int) -> Evaluation:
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
