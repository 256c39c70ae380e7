"""The classes that a model file may name, and how each is taken apart and rebuilt."""

import inspect
from functools import cache
from typing import Any

from sklearn import model_selection
from sklearn.base import BaseEstimator
from sklearn.metrics import check_scoring
from sklearn.pipeline import Pipeline

import swarmfit

from .._input import Targets
from .._step import NativeStep
from ..optimize import Choice, Integer, Real
from ..recipes import RECIPES
from ..search.swarm_search import SwarmSearchCV

_SPLITTERS = (
    *("KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold", "TimeSeriesSplit"),
    *("RepeatedKFold", "RepeatedStratifiedKFold", "PredefinedSplit"),
    *("ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"),
    *("LeaveOneOut", "LeavePOut", "LeaveOneGroupOut", "LeavePGroupsOut"),
)


class UnknownName(Exception):
    """A class or parameter that this version lacks."""


@cache
def classes() -> dict[str, type]:
    """By the name that files use. A class that is renamed must keep its old name here too."""
    # Only names of classes, since loading the others would import matplotlib and more.
    public = {n: getattr(swarmfit, n) for n in vars(swarmfit)["__all__"] if n[0].isupper()}
    return {
        **{n: c for n, c in public.items() if isinstance(c, type) and issubclass(c, BaseEstimator)},
        **{c.__name__: c for c in (Real, Integer, Choice)},
        **{f"sklearn:{name}": getattr(model_selection, name) for name in _SPLITTERS},
        "sklearn:Pipeline": Pipeline,
        **{f"recipe:{name}": type(make()) for name, make in RECIPES.items()},
    }


def name_of(cls: type) -> str | None:
    return next((name for name, known in classes().items() if known is cls), None)


def _parameter_names(cls: type) -> list[str]:
    # A Pipeline's cache folder holds pickles, so a file must not point to one.
    return ["steps"] if cls is Pipeline else list(inspect.signature(cls).parameters)


def _has_state(cls: type) -> bool:
    return issubclass(cls, BaseEstimator) and cls is not Pipeline


def take_apart(item: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of the constructor, and what has been learned since."""
    # Repeated splitters keep n_splits in cvargs.
    held = vars(item) | getattr(item, "cvargs", {})
    parameters = {name: held.pop(name) for name in _parameter_names(type(item))}
    if isinstance(item, SwarmSearchCV):
        held.pop("scorer_", None)
    return parameters, held if _has_state(type(item)) else {}


def rebuild(name: str, parameters: dict[str, Any], state: dict[str, Any]) -> Any:
    if (cls := classes().get(name)) is None:
        raise UnknownName(f"the class {name!r}")
    if unknown := parameters.keys() - _parameter_names(cls):
        raise UnknownName(f"the parameter {min(unknown)!r} of {name}")
    if cls is Choice and not isinstance(parameters["items"], tuple):
        raise ValueError("the items of a Choice are not a tuple")
    item = cls(**parameters)
    for attribute, value in state.items():
        member = inspect.getattr_static(cls, attribute, None)
        if not _has_state(cls) or attribute.startswith("__") or hasattr(member, "__get__"):
            raise ValueError(f"{name} cannot have the attribute {attribute!r}")
        vars(item)[attribute] = value
    if isinstance(item, SwarmSearchCV) and "n_splits_" in state:
        item.scorer_ = check_scoring(item.estimator, item.scoring)
    if isinstance(item, NativeStep) and "_fitted_settings" in state:
        for added in set(item._setting_names()) - parameters.keys():
            item._fitted_settings[added] = item._setting(added, getattr(item, added), Targets())
    return item
