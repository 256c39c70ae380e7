"""How many genuine samples a one-class model accepts, and how many others it rejects."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from .._arguments import whole_number
from .._names import folded, listing
from .._pipelines import after_steps, steps_in
from ..io import Dataset
from ..recipes import Authenticator, is_among
from ..validation import as_text, make_folds
from ._rows import Rows, require_other_groups, warn_of_shared_ids, without_copies
from ._scores import classification_scores

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Authentication:
    """What `evaluate_authentication` found. Each array has an entry for each scored row.

    Attributes
    ----------
    model : estimator
        Fitted on all the genuine training rows.
    genuine_classes : list of str or None
        None if the training rows have no labels.
    n_train : int
        How many of those rows there are.
    folds : int or None
        How many scored them; None with a test set.
    rows : ndarray of int
        Where the scored rows are in their data. A row that lacks its label is not scored.
    labels : ndarray of str
        Empty text if the data has none.
    genuine, other : ndarray of bool
        What each row really is. An unlabelled test row is neither.
    parts : ndarray of shape (rows, 2)
        `SIMCA.distance_parts`, from a model that did not learn the row or its group.
    groups : ndarray or None
    """

    model: Any
    genuine_classes: list[str] | None
    n_train: int
    folds: int | None
    rows: np.ndarray
    labels: np.ndarray
    genuine: np.ndarray
    other: np.ndarray
    parts: np.ndarray
    groups: np.ndarray | None

    @property
    def distances(self) -> np.ndarray:
        """From the class, where the limit is 1."""
        return np.sqrt(self.parts.sum(axis=1))

    @property
    def accepted(self) -> np.ndarray:
        return self.distances <= 1

    @property
    def misjudged(self) -> np.ndarray:
        """The places, among the scored rows, of those whose verdict is wrong."""
        return np.flatnonzero(np.where(self.accepted, self.other, self.genuine))

    @property
    def sensitivity(self) -> dict[str, Any] | None:
        """The genuine rows' "count", the "right" ones, their "share" and its 95% "interval"."""
        return self._share(self.genuine, self.accepted)

    @property
    def specificity(self) -> dict[str, Any] | None:
        """The same for the other rows, which are right if rejected."""
        return self._share(self.other, ~self.accepted)

    def _share(self, among: np.ndarray, right: np.ndarray) -> dict[str, Any] | None:
        if not among.any():
            return None
        groups = None if self.groups is None else self.groups[among]
        scores = classification_scores(among[among], right[among], groups)
        counts = {"count": int(among.sum()), "right": int(right[among].sum())}
        return counts | {"share": scores.accuracy, "interval": scores.accuracy_interval}


def evaluate_authentication(
    model: Authenticator,
    data: Dataset,
    *,
    test: Dataset | None = None,
    outer_folds: int | None = None,
) -> Authentication:
    """Fit a copy of the recipe "simca", and score it on rows that it has not seen.

    Parameters
    ----------
    model : the recipe "simca"
    data : Dataset
        Without ``test``, its genuine rows are held out fold by fold, and all others are scored too.
    test : Dataset, optional
        Score these rows instead.
    outer_folds : int, optional
        The default is 5.

    Returns
    -------
    Authentication

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.datasets import load_iris
    >>> data = sf.Dataset(*load_iris(return_X_y=True))
    >>> found = evaluate_authentication(sf.recipe("simca", genuine=0), data)
    >>> found.sensitivity["share"] > 0.9, found.specificity["right"]
    (True, 100)
    """
    if test is not None and outer_folds is not None:
        raise ValueError("give a test set or outer folds, not both")
    scored = _labelled(data)
    classes = _genuine_classes(model, data, test)
    training = scored.take(np.flatnonzero(is_among(scored.y, classes, len(scored.y))))
    if not len(training.y):
        raise ValueError(f"no training row has the label {listing(classes or ())}")
    learned_classes = classes and np.unique(training.y).tolist()
    fitted = clone(model).set_params(genuine=learned_classes).fit(data)
    if test is not None:
        scored = _labelled(test)
        require_other_groups(training, scored)
        scored = without_copies(training, scored) if model.group_copies else scored
        if fitted.groups_.source == "ids":
            warn_of_shared_ids(data.take(training.places), test.take(scored.places))
    known = test is None or test.y is not None
    genuine = is_among(scored.y, classes, len(scored.y)) & known
    parts, folds = _parts(fitted, scored.X), []
    if test is None:
        count = whole_number("outer_folds", _FOLDS if outer_folds is None else outer_folds, 2)
        groups = fitted.groups_.labels
        folds = make_folds(np.zeros(len(training.y)), True, groups, count, model.random_state)
        places = np.flatnonzero(genuine)
        for train, held_out in folds:
            learned = training.take(train).X, None, None if groups is None else groups[train]
            try:
                without = clone(model).set_params(genuine=None).fit(*learned)
            except ValueError as error:
                raise ValueError(f"with one of {len(folds)} folds held out, {error}") from None
            parts[places[held_out]] = _parts(without, training.take(held_out).X)
    return Authentication(
        fitted,
        classes,
        len(training.y),
        len(folds) or None,
        scored.places,
        scored.y,
        genuine,
        ~genuine & known,
        parts,
        scored.settled(test or data, model.group_copies).groups,
    )


def _genuine_classes(model: Authenticator, data: Dataset, test: Dataset | None) -> list[str] | None:
    """A class that only the test rows have may be genuine too, and they may spell one otherwise."""
    if test is None or test.y is None:
        return model.genuine_classes(data.y)
    if data.y is None:
        raise ValueError("the test rows have labels, but the training rows have none")
    own, tested = (np.unique(_labelled(each).y).tolist() for each in (data, test))
    new = [name for name in tested if folded(name) not in map(folded, own)]
    named = model.genuine_classes(own if model.genuine is None else own + new) or []
    return named + [
        name for name in tested if name not in own + new and folded(name) in map(folded, named)
    ]


def _labelled(data: Dataset) -> Rows:
    rows = Rows.of(
        data.X, np.full(len(data.X), "") if data.y is None else data.y, data.groups, True
    )
    return replace(rows, y=as_text(rows.y))


def _parts(fitted: Authenticator, X: Any) -> np.ndarray:
    *front, simca = steps_in(fitted.best_estimator_)
    return simca.distance_parts(after_steps(front, X))
