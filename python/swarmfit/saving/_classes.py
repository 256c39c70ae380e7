"""The classes that a model file may name, and how each is taken apart and rebuilt."""

import inspect
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from sklearn.base import BaseEstimator

import swarmfit

from .._input import Targets
from .._step import NativeStep

_PIPELINE = "sklearn:Pipeline"
_DIMENSIONS = ("Real", "Integer", "Choice")
SPLITTERS = (
    *("KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold", "TimeSeriesSplit"),
    *("RepeatedKFold", "RepeatedStratifiedKFold", "PredefinedSplit"),
    *("ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"),
    *("LeaveOneOut", "LeavePOut", "LeaveOneGroupOut", "LeavePGroupsOut"),
)


class UnknownName(Exception):
    """A class or parameter that this version lacks."""


@cache
def class_named(name: str) -> type:
    """Imports only what the name needs. A class that is renamed must keep its old name here too."""
    owner, _, own = name.rpartition(":")
    if name == _PIPELINE:
        return import_module("sklearn.pipeline").Pipeline
    if owner == "sklearn" and own in SPLITTERS:
        return getattr(import_module("sklearn.model_selection"), own)
    if owner == "recipe" and own in _recipes():
        return _recipes()[own]
    if name[:1].isupper() and name in vars(swarmfit)["__all__"]:
        found = getattr(swarmfit, name)
        if name in _DIMENSIONS or (isinstance(found, type) and issubclass(found, BaseEstimator)):
            return found
    raise UnknownName(f"the class {name!r}")


def name_of(cls: type) -> str | None:
    """The name that files use for the class."""
    for name in (cls.__name__, f"sklearn:{cls.__name__}"):
        with suppress(UnknownName):
            if class_named(name) is cls:
                return name
    return next((f"recipe:{name}" for name, known in _recipes().items() if known is cls), None)


@cache
def _recipes() -> dict[str, type]:
    from ..recipes import RECIPES

    return {name: type(make()) for name, make in RECIPES.items()}


@cache
def _parameter_names(name: str) -> list[str]:
    # A Pipeline's cache folder holds pickles, so a file must not point to one.
    return ["steps"] if name == _PIPELINE else list(inspect.signature(class_named(name)).parameters)


def _has_state(name: str) -> bool:
    return issubclass(class_named(name), BaseEstimator) and name != _PIPELINE


def take_apart(name: str, item: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """The arguments of the constructor, and what has been learned since."""
    # Repeated splitters keep n_splits in cvargs.
    held = vars(item) | getattr(item, "cvargs", {})
    parameters = {key: held.pop(key) for key in _parameter_names(name)}
    if name == "SwarmSearchCV":
        held.pop("scorer_", None)
    return parameters, held if _has_state(name) else {}


def rebuild(name: str, parameters: dict[str, Any], state: dict[str, Any]) -> Any:
    cls = class_named(name)
    if unknown := parameters.keys() - _parameter_names(name):
        raise UnknownName(f"the parameter {min(unknown)!r} of {name}")
    if name == "Choice" and not isinstance(parameters["items"], tuple):
        raise ValueError("the items of a Choice are not a tuple")
    item = cls(**parameters)
    for attribute, value in state.items():
        member = inspect.getattr_static(cls, attribute, None)
        if not _has_state(name) or attribute.startswith("__") or hasattr(member, "__get__"):
            raise ValueError(f"{name} cannot have the attribute {attribute!r}")
        vars(item)[attribute] = value
    if name == "SwarmSearchCV" and "n_splits_" in state:
        from sklearn.metrics import check_scoring

        item.scorer_ = check_scoring(item.estimator, item.scoring)
    if isinstance(item, NativeStep) and "_fitted_settings" in state:
        for added in set(item._setting_names()) - parameters.keys():
            item._fitted_settings[added] = item._setting(added, getattr(item, added), Targets())
    return item
