"""Weighted means of several models."""

import pickle
from collections.abc import Iterable, Sequence
from copy import copy
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin, MultiOutputMixin, RegressorMixin, clone
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing, check_consistent_length

from .._core import steps
from .._input import as_table, class_targets, numeric_targets
from .._learner import Learner, learned_array
from .._progress import counted
from .._step import StatelessTransformer
from ._kelm import KELMClassifier
from ._shared_rows import missing_bytes, restore_support, support_bytes, without_support


def member_outputs(model: Any, X: Any, classes: np.ndarray | None) -> np.ndarray:
    """A column a target; or a column for each of ``classes``, aiming at 1 for the true one."""
    if classes is None:
        predictions = model.predict(X)
        return predictions.reshape(len(predictions), -1)
    # KELM's own probabilities are too sure after a step that has seen the labels.
    last = model[-1] if isinstance(model, Pipeline) else model
    if isinstance(last, KELMClassifier) or not hasattr(last, "predict_proba"):
        decisions = model.decision_function(X)
        known = (1 + (np.c_[-decisions, decisions] if decisions.ndim == 1 else decisions)) / 2
    else:
        known = model.predict_proba(X)
    outputs = np.zeros((len(known), len(classes)))
    outputs[:, np.searchsorted(classes, model.classes_)] = known
    return outputs


def _outputs_of(models: dict[int, Any], X: Any, classes: np.ndarray | None) -> dict[int, Any]:
    """Each model's `member_outputs`. A leading step that several share is applied once."""
    outputs = {}
    followers: dict[bytes, dict[int, Pipeline]] = {}
    for i, model in models.items():
        chained = type(model) is Pipeline and len(model) > 1
        if chained and isinstance(model[0], StatelessTransformer):
            followers.setdefault(pickle.dumps(model[0]), {})[i] = model
        else:
            outputs[i] = member_outputs(model, X, classes)
    for alike in followers.values():
        rows = next(iter(alike.values()))[0].transform(X)
        outputs |= _outputs_of({i: model[1:] for i, model in alike.items()}, rows, classes)
    return outputs


def _with_values(X: Any, y: np.ndarray) -> tuple[Any, np.ndarray]:
    if not np.isnan(y).any():
        return X, y
    check_consistent_length(X, y)
    rows = np.flatnonzero(~np.isnan(y))
    return _safe_indexing(X, rows), y[rows]


class _Blend(Learner):
    _stores: ClassVar = {"members": "members_", "flat_target": "_flat_target"}
    weights_ = learned_array("weights")
    members: Sequence[tuple[str, Any]]
    weights: Any

    def _fit_members(self, X: Any, lessons: Iterable[tuple], given: Any) -> None:
        self._forget()
        weights = np.ones(len(self.members)) if given is None else np.array(given)
        if not (len(weights) == len(self.members) > 0 and (weights.sum(axis=0) > 0).all()):
            raise ValueError(
                f"weights must have a positive sum and an entry for each of the "
                f"{len(self.members)} members, got {self.weights!r}"
            )
        self.members_ = [
            (name, clone(model).fit(*data))
            for (name, model), data in zip(counted(self.members), lessons, strict=True)
        ]
        self.state_ = {"weights": weights / weights.sum(axis=0)}
        held = sum(support_bytes(model) for _, model in self.members_)
        if held and held > (rows := as_table(X)).nbytes:
            self.state_["rows"] = rows.copy()

    def _members_with_rows(self) -> list[tuple[Any, np.ndarray]]:
        rows = vars(self).get("state_", {}).get("rows")
        if rows is not None and not (rows.ndim == 2 and rows.size):
            raise ValueError("the blend's rows are not a table")
        return [] if rows is None else [(model, rows) for _, model in self.members_]

    def _for_file(self) -> Self:
        light = copy(self)
        if models := [without_support(*each) for each in self._members_with_rows()]:
            light.members_ = [(name, models[i]) for i, (name, _) in enumerate(self.members_)]
        return light

    def _missing_bytes(self) -> int:
        return sum(missing_bytes(*each) for each in self._members_with_rows())

    def _loaded(self) -> None:
        for each in self._members_with_rows():
            restore_support(*each)

    def _mean(self, X: Any) -> np.ndarray:
        self._require_fitted()
        classes = getattr(self, "classes_", None)
        outputs = _outputs_of(dict(enumerate(model for _, model in self.members_)), X, classes)
        return np.sum([w * outputs[i] for i, w in enumerate(self.weights_)], axis=0)

    @property
    def n_features_in_(self) -> int:
        return self.members_[0][1].n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self.members_[0][1].feature_names_in_


class BlendClassifier(ClassifierMixin, _Blend):
    """Predict the class with the largest weighted mean output of the members.

    Parameters
    ----------
    members : list of (str, classifier)
        A KELM gives its outputs, scaled to aim at 0 and 1, and any other its probabilities.
    weights : array of shape (members,), optional
    temperature : float or None
        Of the softmax that turns the mean into probabilities. The recipe "auto" fits it. None
        returns the mean itself, which suits members that all give probabilities.

    Examples
    --------
    >>> members = [("wide", KELMClassifier(gamma=0.1)), ("narrow", KELMClassifier(gamma=9))]
    >>> BlendClassifier(members).fit([[0.0], [1.0]], ["a", "b"]).predict([[0.8]]).tolist()
    ['b']
    """

    def __init__(
        self,
        members: Sequence[tuple[str, Any]],
        weights: Any = None,
        temperature: float | None = 0.2,
    ) -> None:
        self.members = members
        self.weights = weights
        self.temperature = temperature

    def fit(self, X: Any, y: Any) -> Self:
        """Fit each member on all the rows."""
        if self.temperature is not None and not self.temperature > 0:
            raise ValueError(f"temperature must be positive, got {self.temperature!r}")
        self._fit_members(X, [(X, y)] * len(self.members), self.weights)
        self.classes_ = class_targets(y).classes
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each row of ``X``."""
        winners = self._mean(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return class probabilities."""
        mean = self._mean(X)
        return mean if self.temperature is None else steps.softmax(mean, self.temperature)


class BlendRegressor(MultiOutputMixin, RegressorMixin, _Blend):
    """Predict the weighted mean of the members' predictions.

    Parameters
    ----------
    members : list of (str, regressor)
    weights : array of shape (members,) or (members, targets), optional
    columns : list of int, optional
        For each member, the one column of ``y`` that it learns and predicts. It skips the
        rows where that is NaN.

    Examples
    --------
    >>> import swarmfit as sf
    >>> members = [("pls", sf.PLSRegressor()), ("kelm", sf.KELMRegressor(C=1e9))]
    >>> BlendRegressor(members).fit([[0.0], [1.0]], [4.0, 6.0]).predict([[1.0]]).round(3).tolist()
    [6.0]
    """

    def __init__(
        self,
        members: Sequence[tuple[str, Any]],
        weights: Any = None,
        columns: Sequence[int] | None = None,
    ) -> None:
        self.members = members
        self.weights = weights
        self.columns = columns

    def fit(self, X: Any, y: Any) -> Self:
        """Fit each member on all the rows."""
        count = len(self.members)
        if self.columns is None:
            self._fit_members(X, [(X, y)] * count, self.weights)
        else:
            Y = numeric_targets(y).numbers
            if len(self.columns) != count or set(self.columns) != set(range(Y.shape[1])):
                raise ValueError(
                    f"columns must give each of the {count} members one of y's {Y.shape[1]} "
                    f"columns, and use them all, got {self.columns!r}"
                )
            own = np.eye(Y.shape[1])[list(self.columns)]
            weights = own if self.weights is None else own * np.reshape(self.weights, (count, -1))
            self._fit_members(X, (_with_values(X, Y[:, k]) for k in self.columns), weights)
        self._flat_target = np.asarray(y).ndim == 1
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the prediction for each row of ``X``."""
        mean = self._mean(X)
        return mean[:, 0] if self._flat_target else mean
