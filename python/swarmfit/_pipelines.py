"""Taking Pipelines apart. Any other estimator counts as a Pipeline of one step."""

from collections.abc import Iterable
from copy import copy
from typing import Any

from sklearn.pipeline import Pipeline

type NamedSteps = list[tuple[str, Any]]


def named_steps(model: Any) -> NamedSteps:
    """As `with_steps` takes them."""
    return model.steps if isinstance(model, Pipeline) else [("model", model)]


def with_steps(model: Any, steps: NamedSteps) -> Any:
    if not isinstance(model, Pipeline):
        return steps[0][1]
    changed = copy(model)
    changed.steps = steps
    return changed


def steps_in(model: Any) -> list[Any]:
    """The estimators that the data passes, also those of a Pipeline within."""
    if isinstance(model, Pipeline):
        return [each for _, step in model.steps for each in steps_in(step)]
    return [] if model in (None, "passthrough") else [model]


def last_step(model: Any) -> Any:
    """Of the model, or of the one that it chose."""
    return next(reversed(steps_in(getattr(model, "best_estimator_", model))), None)


def after_steps(steps: Iterable[Any], X: Any) -> Any:
    for step in steps:
        X = step.transform(X) if hasattr(step, "transform") else X
    return X


def as_input(model: Any, X: Any) -> Any:
    """With the headings that a model fitted on a DataFrame expects."""
    names = getattr(model, "feature_names_in_", None)
    if names is None:
        return X
    from pandas import DataFrame

    return DataFrame(X, columns=names)
