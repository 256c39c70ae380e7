"""The classes that a model file may name, and how each is taken apart and rebuilt."""

import inspect
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from sklearn.base import BaseEstimator

import swarmfit

from .._learner import Learner

Fields = dict[str, Any]

_PIPELINE = "sklearn:Pipeline"
_DIMENSIONS = ("Real", "Integer", "Choice")
SPLITTERS = (
    *("KFold", "StratifiedKFold", "GroupKFold", "StratifiedGroupKFold", "TimeSeriesSplit"),
    *("RepeatedKFold", "RepeatedStratifiedKFold", "PredefinedSplit"),
    *("ShuffleSplit", "StratifiedShuffleSplit", "GroupShuffleSplit"),
    *("LeaveOneOut", "LeavePOut", "LeaveOneGroupOut", "LeavePGroupsOut"),
)


class UnknownName(Exception):
    """A class, version, parameter or stored value that this version lacks."""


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


@cache
def _stores(cls: type) -> dict[str, str]:
    stated = (vars(base).get("_stores", {}) for base in reversed(cls.__mro__))
    return {name: attribute for own in stated for name, attribute in own.items()}


def version_of(name: str) -> int:
    return getattr(class_named(name), "_version", 1)


def take_apart(name: str, item: Any) -> dict[str, Fields]:
    """The constructor's arguments, what the kind stores, and attributes that a user has added."""
    # Repeated splitters keep n_splits in cvargs.
    held = vars(item) | getattr(item, "cvargs", {})
    parameters = {key: held.pop(key) for key in _parameter_names(name)}
    if not isinstance(item, Learner):
        return {"parameters": parameters, "learned": {}, "extra": {}}
    learned = {key: held.pop(own) for key, own in _stores(class_named(name)).items() if own in held}
    extra = {key: value for key, value in held.items() if key not in item._derived}
    return {"parameters": parameters, "learned": learned, "extra": extra}


def rebuild(name: str, version: int, parameters: Fields, learned: Fields, extra: Fields) -> Any:
    cls = class_named(name)
    stores = _stores(cls)
    if version != version_of(name):
        raise UnknownName(f"version {version} of {name}")
    if unknown := parameters.keys() - _parameter_names(name):
        raise UnknownName(f"the parameter {min(unknown)!r} of {name}")
    if unknown := learned.keys() - stores:
        raise UnknownName(f"the value {min(unknown)!r} of {name}")
    if name == "Choice" and not isinstance(parameters["items"], tuple):
        raise ValueError("the items of a Choice are not a tuple")
    item = cls(**parameters)
    for attribute in extra:
        # A constant of the class is as much its code as a method is.
        if not isinstance(item, Learner) or attribute.startswith("__") or hasattr(cls, attribute):
            raise ValueError(f"{name} cannot have the attribute {attribute!r}")
    if isinstance(item, Learner):
        item.__dict__.update(extra | {stores[key]: value for key, value in learned.items()})
    return item
