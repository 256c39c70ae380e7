"""Which estimators can be exported, and the way from one to its graph."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from sklearn.pipeline import Pipeline
from sklearn.utils.validation import check_is_fitted

from ._graph import Node


class Outputs(NamedTuple):
    """A regressor's numbers; or scores whose largest is the class, and any probabilities."""

    scores: Node
    probabilities: Node | None = None


type Lowering[T] = Callable[[Any, Node], T]

# By exact class, since a subclass may compute something else.
_TRANSFORMERS: dict[type, Lowering[Node]] = {}
_MODELS: dict[type, Lowering[Outputs]] = {}


def transforms(*kinds: type) -> Callable[[Lowering[Node]], Lowering[Node]]:
    return lambda lowering: _TRANSFORMERS.update(dict.fromkeys(kinds, lowering)) or lowering


def predicts(*kinds: type) -> Callable[[Lowering[Outputs]], Lowering[Outputs]]:
    return lambda lowering: _MODELS.update(dict.fromkeys(kinds, lowering)) or lowering


def transformed(step: Any, x: Node) -> Node:
    return replace(_lowering(_TRANSFORMERS, step)(step, x), made_by=(*x.made_by, step))


def predicted(model: Any, x: Node) -> Outputs:
    if type(model) in _TRANSFORMERS.keys() - _MODELS.keys():
        raise ValueError(
            f"{type(model).__name__} cannot be exported alone: it makes no predictions"
        )
    return _lowering(_MODELS, model)(model, x)


def require_exportable(estimator: Any) -> None:
    _lowering(_TRANSFORMERS | _MODELS, estimator)


def _lowering[T](lowerings: dict[type, T], estimator: Any) -> T:
    if type(estimator) not in lowerings:
        raise ValueError(f"{type(estimator).__name__} cannot be exported")
    if not isinstance(estimator, Pipeline):
        check_is_fitted(estimator)
    return lowerings[type(estimator)]
