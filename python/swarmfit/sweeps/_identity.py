"""Descriptions of settings and data that are equal in every process, and differ if they differ."""

import hashlib
import inspect
import sys
from collections.abc import Mapping, Set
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
