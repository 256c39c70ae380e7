"""Descriptions of settings and data that are equal in every process, and differ if they differ."""

import hashlib
import inspect
import sys
from collections.abc import Mapping, Set
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

# Code from these is identified by its name and the package's version.
_LIBRARIES = frozenset({"swarmfit", "sklearn", "scipy", "numpy", "pandas"})
_STANDARD = sys.stdlib_module_names - {"__main__"}


def describe(value: Any, version: str | None, owner: str) -> Any:
    """``value`` as JSON values. Code of the user's cannot be compared, so it needs a version."""

    def visit(item: Any) -> Any:
        if isinstance(item, np.generic) and item.dtype.kind in "biufU":
            item = item.item()
        if item is None or isinstance(item, bool | int | str):
            return item
        if isinstance(item, float):
            return item if np.isfinite(item) else {"float": repr(item)}
        if isinstance(item, bytes):
            return {"sha256": hashlib.sha256(item).hexdigest()}
        if isinstance(item, list | tuple):
            return [visit(each) for each in item]
        if isinstance(item, Mapping):
            return {"dict": visit(list(item.items()))}
        if isinstance(item, Set):
            return {"set": sorted(map(visit, item), key=repr)}
        if isinstance(item, pd.DataFrame):
            return {"table": visit(list(item.items()))}
        if isinstance(item, pd.Series | pd.Index):
            return {"column": str(item.dtype), "values": visit(item.to_numpy())}
        if type(item) in (np.ndarray, np.memmap):
            content = item.tolist() if item.dtype.hasobject else item.tobytes()
            digest = hashlib.sha256(repr(visit(content)).encode()).hexdigest()
            return {"array": str(item.dtype), "shape": item.shape, "sha256": digest}
        code = getattr(item, "py_func", item)  # What numba compiled.
        if inspect.isclass(code) or inspect.isroutine(code) or isinstance(code, np.ufunc):
            return name_of(code)
        if hasattr(item, "get_params"):
            return {"class": name_of(type(item)), "settings": visit(item.get_params(deep=False))}
        try:
            return {"class": name_of(type(item)), "state": visit(_state(item))}
        except TypeError as error:
            raise ValueError(f"{owner} cannot be stored: {error}") from None

    def name_of(code: Any) -> str:
        module = getattr(code, "__module__", None) or "numpy"
        package, name = module.partition(".")[0], getattr(code, "__qualname__", code.__name__)
        if package not in _LIBRARIES and package not in _STANDARD:
            require_version(version, owner, name)
        release = getattr(sys.modules.get(package), "__version__", "")
        return f"{package} {release} {name}" if release else name

    try:
        return visit(value)
    except RecursionError:
        raise ValueError(f"{owner} cannot be stored: its settings refer to themselves") from None


def held_arrays(fun: Any) -> list:
    """The arrays and tables in a callable's attributes, closure and defaults, at any depth.

    Other values are left out, as they may be counters that change with every call.
    """
    is_partial = isinstance(fun, partial)  # Its arguments are described in full elsewhere.
    found, seen, waiting = [], {}, [fun.func if is_partial else fun]
    while waiting:
        item = waiting.pop()
        if id(item) in seen or isinstance(item, int | float | str | type) or inspect.ismodule(item):
            continue
        seen[id(item)] = item
        if isinstance(item, np.ndarray | pd.DataFrame | pd.Series):
            found.append(item)
        else:
            waiting += _parts(item)
    return found


def _parts(item: Any) -> list:
    if isinstance(item, Mapping):
        return list(item.values())
    if isinstance(item, list | tuple):
        return list(item)
    if isinstance(item, partial):
        return [item.func, item.args, item.keywords]
    if inspect.ismethod(item):
        return [item.__self__, item.__func__]
    if inspect.isfunction(code := getattr(item, "py_func", item)):
        parts = [code.__defaults__, code.__kwdefaults__]
        for cell in code.__closure__ or ():
            with suppress(ValueError):  # A variable that has no value yet.
                parts.append(cell.cell_contents)
        return parts
    if type(item).__module__.partition(".")[0] in _STANDARD - {"types"}:
        return []  # A logger or a lock leads to the whole process.
    return (
        [object.__getstate__(item)]
        if hasattr(item, "__slots__")
        else [getattr(item, "__dict__", None)]
    )


def _state(item: Any) -> Any:
    """What pickle would keep, without the function that rebuilds it."""
    reduced = item.__reduce_ex__(4)
    if isinstance(reduced, str):
        return reduced
    return [*reduced[1:3], *(list(items or ()) for items in reduced[3:5])]


def require_version(version: str | None, owner: str, code: str) -> None:
    if version is None:
        raise ValueError(
            f"a store cannot tell when the code of {code} changes: give {owner} a version=, "
            "and change it whenever that code or what it reads changes"
        )
