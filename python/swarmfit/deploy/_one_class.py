"""Updates of a model that accepts one class and rejects all others."""

from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import clone

from .._input import is_missing
from .._names import listing
from .._pipelines import after_steps, as_input, named_steps, with_steps
from ..io import Dataset
from ..models import changed_parts
from ..one_class import SIMCA, simca_in
from ..validation import as_text


def genuine_rows(model: Any, training: Dataset) -> Dataset:
    """Those that the model learned, without their labels."""
    rows = np.arange(len(training.X))
    if names := _genuine_names(model, training):
        rows = rows[np.isin(as_text(np.asarray(training.y).ravel()), names)]
    outliers = getattr(simca_in(model), "outliers_", ())
    return replace(training, y=None).take(rows[~np.isin(np.arange(len(rows)), outliers)])


def as_genuine(model: Any, training: Dataset, standards: Dataset) -> Dataset:
    """Without labels, which must not name another class."""
    if standards.y is not None and (names := _genuine_names(model, training)):
        labels = as_text(standards.y[~is_missing(standards.y)])
        if others := sorted(set(labels.tolist()) - set(names)):
            raise ValueError(
                f"the standards have the class {listing(others, 5)}, but the model learns only "
                f"{listing(names)}"
            )
    return replace(standards, y=None)


def as_verdicts(model: Any, training: Dataset, samples: Dataset) -> Dataset:
    """With 1 for a genuine sample and -1 for any other, as the model answers."""
    names = _genuine_names(model, training)
    genuine = (
        np.isin(as_text(np.asarray(samples.y).ravel()), names) if names else np.ones(len(samples.X))
    )
    return replace(samples, y=np.where(genuine, 1, -1))


def _genuine_names(model: Any, training: Dataset) -> list[str] | None:
    return model.genuine_classes(training.y) if hasattr(model, "genuine_classes") else None


def moved(model: Any, X: np.ndarray) -> Any:
    """A copy whose class has the same shape, around the mean of these rows."""

    def move(simca: SIMCA, rows: np.ndarray) -> SIMCA:
        simca = copy(simca)
        simca.state_ = simca.state_ | {
            "center": np.asarray(rows, float).mean(axis=0, keepdims=True)
        }
        return simca

    return _with_simca(model, X, move)


def widened(model: Any, samples: Dataset) -> Any:
    """A copy that has learned all these rows. The standards must not pass for outliers."""

    def refit(simca: SIMCA, rows: np.ndarray) -> SIMCA:
        fresh = clone(simca).set_params(keep_outliers=True).fit(rows, groups=samples.groups)
        fresh.outliers_ = simca.outliers_
        return fresh.set_params(keep_outliers=simca.keep_outliers)

    return _with_simca(model, samples.X, refit)


def _with_simca(model: Any, X: np.ndarray, change: Any) -> Any:
    def changed(part: Any, rows: Any) -> Any:
        if isinstance(part, SIMCA):
            return change(part, rows)
        *front, (name, last) = named_steps(part)
        rows = after_steps(dict(front).values(), rows)
        return with_steps(part, [*front, (name, changed(last, rows))])

    return changed_parts(model, lambda part, _: changed(part, as_input(model, X)))
