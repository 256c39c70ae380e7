"""The tables of a study file: their keys, the types of their values, and the code they name."""

import pkgutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import cloudpickle

from .._arguments import whole_number
from .._names import find_name

# What a key may hold: a description for the user, and the types.
Kind = tuple[str, tuple[type, ...]]
TEXT: Kind = "text in quotes", (str,)
TEXTS: Kind = "text in quotes, or a list of such", (str, list)
NUMBER: Kind = "a number", (int, float)
NUMBERS: Kind = "a number or a list of numbers", (int, float, list)
FLAG: Kind = "true or false", (bool,)
TABLE: Kind = "a table", (dict,)
TABLES: Kind = "a table, or several under [[...]]", (dict, list)
VERSION: Kind = "a number or text", (int, float, str)

_LARGEST_DIM = 1_000_000


def checked(entry: Any, kinds: Mapping[str, Kind], *required: str) -> dict[str, Any]:
    """The entry with its keys spelt as in ``kinds``. An unknown key is an error, never ignored."""
    if not isinstance(entry, dict):
        raise ValueError(f"expected a table with keys such as {next(iter(kinds))!r}, got {entry!r}")
    names, found = list(kinds), {}
    for given, value in entry.items():
        key = names[find_name(given, names, "key")]
        description, types = kinds[key]
        if key in found:
            raise ValueError(f"the key {key!r} is given twice")
        if type(value) not in types:
            raise ValueError(f"{key} must be {description}, got {value!r}")
        if value == []:
            raise ValueError(f"{key} must not be empty")
        found[key] = value
    if missing := [key for key in required if key not in found]:
        raise ValueError(f"the key {missing[0]!r} is missing")
    return found


def several(value: Any) -> list:
    return value if isinstance(value, list) else [value]


def picked(entry: Mapping[str, Any], *keys: str) -> dict[str, Any]:
    return {key: entry[key] for key in keys if key in entry}


def sizes(entry: dict[str, Any]) -> tuple[list, list]:
    return several(entry["dim"]), several(entry.get("instance", 1))


def dimension(value: Any) -> int:
    return within("dim", value, 1, _LARGEST_DIM)


def within(name: str, value: Any, least: int, most: int) -> int:
    if whole_number(name, value, least) > most:
        raise ValueError(f"{name} must be at most {most:,}, got {value!r}")
    return int(value)


@contextmanager
def located(place: object) -> Iterator[None]:
    """Say where in the study a mistake is."""
    try:
        yield
    except (ValueError, TypeError) as error:
        raise ValueError(f"{place}: {error}") from None


def imported(reference: str, folder: Path) -> Any:
    """The callable ``"module:name"``, from beside the study or from an installed package."""
    module_name, colon, _ = reference.partition(":")
    if not colon or module_name.endswith(".py"):
        raise ValueError(f"write {reference!r} as 'module:name', such as 'mine:cost' for mine.py")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        found = pkgutil.resolve_name(reference)
    except Exception as error:  # The user's module may raise anything.
        raise ValueError(f"cannot import {reference!r}: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise ValueError(f"{reference!r} is not a function or class")
    module = sys.modules[module_name]
    if Path(getattr(module, "__file__", None) or "").parent == folder:
        cloudpickle.register_pickle_by_value(module)  # A cluster's workers lack the file.
    return found
