"""The lowerings of the estimators that hold others."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from .. import models
from .._pipelines import steps_in
from ..drift import ODHSClassifier
from ..recipes import RECIPES
from ..search import Delegator, SwarmSearchCV
from ._graph import Node, linear, scaled, softmax, total
from ._lowering import Outputs, predicted, predicts, require_exportable, transformed


def parts(model: Any) -> Iterator[Any]:
    """The estimators within, from the input on. The first that cannot be exported is refused."""
    require_exportable(model)
    if isinstance(model, Pipeline):
        held = steps_in(model)
    elif isinstance(model, Delegator):
        held = [model._chosen()]
    else:
        held = [member for _, member in getattr(model, "members_", ())]
    for each in held:
        yield from parts(each)
    if not held:
        yield model


@predicts(Pipeline)
def _pipeline(pipeline: Any, x: Node) -> Outputs:
    *front, last = steps_in(pipeline)
    for step in front:
        x = transformed(step, x)
    return predicted(last, x)


def placed(outputs: Node, places: Any, count: int) -> Node:
    """Among ``count`` outputs, of which the others are 0."""
    return linear(outputs, np.eye(count)[:, np.asarray(places, int)])


def _member(model: Any, x: Node, classes: np.ndarray) -> Node:
    """As `member_outputs`."""
    scores, known = predicted(model, x)
    last = model[-1] if isinstance(model, Pipeline) else model
    if isinstance(last, models.KELMClassifier) or known is None:
        # The decision between two classes is half the difference of their scores.
        decisions = linear(scores, np.eye(2) - 0.5) if scores.width == 2 else scores
        known = scaled(decisions, 0.5, offset=0.5)
    return placed(known, np.searchsorted(classes, model.classes_), len(classes))


@predicts(models.BlendClassifier)
def _blend_of_classes(blend: Any, x: Node) -> Outputs:
    members = zip(blend.members_, blend.weights_, strict=True)
    mean = total(scaled(_member(model, x, blend.classes_), w) for (_, model), w in members)
    return Outputs(mean, mean if blend.temperature is None else softmax(mean, blend.temperature))


@predicts(models.BlendRegressor)
def _blend_of_numbers(blend: Any, x: Node) -> Outputs:
    terms = []
    for (_, model), weights in zip(blend.members_, blend.weights_, strict=True):
        own = predicted(model, x).scores
        # A member with one output serves each target that it has a weight for.
        alone = own.width < np.size(weights)
        terms.append(linear(own, weights[:, None]) if alone else scaled(own, weights))
    return Outputs(total(terms))


@predicts(SwarmSearchCV, *{type(make()) for make in RECIPES.values()} - {ODHSClassifier})
def _chosen(search: Any, x: Node) -> Outputs:
    model = search._chosen()
    if not hasattr(search, "temperature_"):
        return predicted(model, x)
    calibrated = softmax(_member(model, x, search.classes_), search.temperature_)
    return Outputs(predicted(model, x).scores, calibrated)
