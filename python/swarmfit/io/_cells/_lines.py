"""What one line from a board says, on a port or in a log: numbers, ``name:value`` or JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._core.formats import bare_numbers

# Bounded, so that every match is a finite double.
_NUMBER = r"[-+]?+(?:[0-9]{1,40}+(?:\.[0-9]{0,40}+)?+|\.[0-9]{1,40}+)(?:[eE][-+]?[0-9]{1,2}+)?+"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
TIME_OF_DAY = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,;\t])?\d\d?:\d\d?:\d\d?(?:[.:]\d+)?(?:Z|[-+]\d\d:?\d\d)?"
)
_STAMP = re.compile(rf"(?:\[{TIME_OF_DAY}\]|{TIME_OF_DAY}(?=[ ,;|\t]|->)) *(?:->|- |[,;|\t])? *")
# A word after the number is its unit, unless it starts the next pair.
_PAIR = re.compile(
    rf"([^\W\d][\w ./()\[\]%°-]*?) *[:=]\s*({_NUMBER})"
    r"(?: ?(?:[%°]|[^\W\d])[\w%°/]*+(?! *[:=]))?(?:\s*[,;|]\s*|\s+|$)"
)


class Reading(NamedTuple):
    """The numbers of a line, as the board spelled them."""

    cells: list[str]
    names: tuple[str, ...] | None = None


def parse_reading(line: str) -> Reading | None:
    if stamp := _STAMP.match(line):
        line = line[stamp.end() :]
    if line.startswith(("{", "[")):
        return _json(line)
    if ":" in line or "=" in line:
        return _pairs(line)
    cells = bare_numbers(line.encode(errors="replace"))
    return Reading(cells) if cells else None


def _pairs(line: str) -> Reading | None:
    pairs, at = [], 0
    while at < len(line):
        if not (pair := _PAIR.match(line, at)):
            return None
        pairs.append((pair[1], pair[2]))
        at = pair.end()
    return _named(pairs)


def _json(line: str) -> Reading | None:
    try:
        value = json.loads(line, parse_float=str, parse_int=str)
        pairs = list(_numbers_in(value, ""))
    except ValueError, RecursionError:
        return None
    if isinstance(value, list):
        is_flat = value and [cell for _, cell in pairs] == value
        return Reading(value) if is_flat else None
    return _named(pairs)


def _numbers_in(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _numbers_in(inner, f"{name}.{key}" if name else str(key))
    elif isinstance(value, str) and _IS_NUMBER(value):
        yield name, value


def _named(pairs: list[tuple[str, str]]) -> Reading | None:
    cells = dict(pairs)
    if not pairs or len(cells) < len(pairs) or "" in cells or not "".join(cells).isprintable():
        return None
    return Reading(list(cells.values()), tuple(cells))
