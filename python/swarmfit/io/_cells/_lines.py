"""What one line from a board says, on a port or in a log: numbers, ``name:value`` or JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ._separator import separator_of

# Bounded, so that every match is a finite double.
_NUMBER = r"[-+]?+(?:[0-9]{1,40}+(?:\.[0-9]{0,40}+)?+|\.[0-9]{1,40}+)(?:[eE][-+]?[0-9]{1,2}+)?+"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_IS_PLAIN_ROW = re.compile(rf"{_NUMBER}(?:,{_NUMBER})*+").fullmatch
_TIME_OF_DAY = re.compile(
    r"\[?(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,;\t])?\d\d?:\d\d?:\d\d?(\.\d+)?(Z|[-+]\d\d:?\d\d)?\]?"
    r" *(->|[,;|\t ]) *"
)
# A word after the number is its unit, unless it starts the next pair.
_PAIR = re.compile(
    rf"([^\W\d][\w ./()\[\]%°-]*?) *[:=]\s*({_NUMBER})"
    r"(?: ?(?:[%°]|[^\W\d])[\w%°/]*+(?! *[:=]))?(?:\s*[,;|]\s*|\s+|$)"
)
_HEADING = re.compile(r"[\w(\[][\w ./()\[\]%°#+-]*(?<![.])")


class Reading(NamedTuple):
    """The numbers of a line, as the board spelled them."""

    cells: list[str]
    names: tuple[str, ...] | None = None


def parse_reading(line: str) -> Reading | None:
    if _IS_PLAIN_ROW(line):
        return Reading(line.split(","))
    if stamp := _TIME_OF_DAY.match(line):
        line = line[stamp.end() :]
    if line.startswith(("{", "[")):
        return _json(line)
    if ":" in line or "=" in line:
        return _pairs(line)
    cells = [cell.replace(",", ".") for cell in _split(line, separator_of([line]))]
    return Reading(cells) if cells and all(map(_IS_NUMBER, cells)) else None


def parse_heading(line: str, reading: str) -> list[str] | None:
    """The names in ``line``, if it is separated as ``reading`` is."""
    names = [name.strip('"') for name in _split(line.lstrip("# "), separator_of([reading]))]
    is_heading = all(map(_HEADING.fullmatch, names)) and not all(map(_IS_NUMBER, names))
    return names if is_heading and len(set(names)) == len(names) else None


def _split(line: str, mark: str) -> list[str]:
    if mark == " ":
        return line.split()
    # A loop that prints each value and a separator leaves one at the end.
    return [cell.strip() for cell in line.removesuffix(mark).split(mark)]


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
