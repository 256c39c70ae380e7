"""Where a search sends weights, groups and other arguments of ``fit``, as GridSearchCV does."""

import warnings
from collections.abc import Mapping
from inspect import signature
from typing import Any, NamedTuple

from sklearn import get_config
from sklearn.pipeline import Pipeline
from sklearn.utils.metadata_routing import get_routing_for_object, process_routing

from .._step import NativeStep


class Metadata(NamedTuple):
    """The arguments of the estimator's ``fit``, and those of each scorer by its name."""

    fit: Mapping[str, Any] = {}
    scores: Mapping[str, Mapping[str, Any]] = {}
    groups: Any = None

    def for_fit(self, model: Any) -> dict[str, Any]:
        return group_arguments(model, self.groups) | dict(self.fit)


NO_METADATA = Metadata()


def routing_is_on() -> bool:
    return get_config()["enable_metadata_routing"]


def routed(search: Any, scorers: dict[str, Any], groups: Any, given: dict[str, Any]) -> Metadata:
    """What ``search.fit`` was given, sorted by who gets it."""
    if routing_is_on():
        routes = process_routing(
            search, "fit", **given, **({} if groups is None else {"groups": groups})
        )
        scores = {name: routes[f"scorer {name}"].score for name in scorers}
        return Metadata(routes.estimator.fit, scores, routes.splitter.split.get("groups", groups))
    scores = {}
    if (weights := given.get("sample_weight")) is not None:
        for name, scorer in scorers.items():
            if _takes_weights(scorer):
                scores[name] = {"sample_weight": weights}
            else:
                message = f"the scorer {scorer!r} takes no sample_weight, so rows count alike in it"
                warnings.warn(message, UserWarning, stacklevel=3)
    return Metadata(given, scores, groups)


def group_arguments(model: Any, groups: Any) -> dict[str, Any]:
    """The arguments of ``model.fit`` that bring ``groups`` to its steps that make folds."""
    if groups is None:
        return {}
    if routing_is_on():
        return dict.fromkeys(get_routing_for_object(model).consumes("fit", ["groups"]), groups)
    if isinstance(model, Pipeline):
        return {
            f"{name}__{own}": groups
            for name, step in model.steps
            for own in group_arguments(step, groups)
        }
    return {"groups": groups} if isinstance(model, NativeStep) and model._makes_folds else {}


def _takes_weights(scorer: Any) -> bool:
    # Only scikit-learn's scorers can tell whether the function that they wrap takes weights.
    if hasattr(scorer, "_accept_sample_weight"):
        return scorer._accept_sample_weight()
    return "sample_weight" in signature(scorer).parameters
