"""What one line from a board says, on a port or in a log: numbers, ``name:value`` or JSON."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..._core.formats import bare_numbers
from .._headings import is_unit

# Bounded, so that every match is a finite double.
_NUMBER = r"[-+]?+(?:[0-9]{1,40}+(?:\.[0-9]{0,40}+)?+|\.[0-9]{1,40}+)(?:[eE][-+]?[0-9]{1,2}+)?+"
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_TIME = (
    r"(?:\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,;\t])?\d\d?:\d\d?:\d\d?(?:[.:]\d+)?(?:Z|[-+]\d\d:?\d\d)?"
)
_TWO = rf"{_NUMBER} *[,;] *{_NUMBER}"
_MONITOR_STAMP = rf"\[[\d/ T-]*{_TIME}\]|{_TIME} *(?:-?>|-(?= ))"
# Not ``(1.5)``, which is how some programs write a negative number.
_BRACKETED = rf'(?!\({_NUMBER}\))[\[(] *("?{_NUMBER}(?:[",; ].*)?)[\])] *$'
_FRAME = re.compile(rf'("?)(?:(?:{_MONITOR_STAMP}) ?|{_TIME}[ \t,;|]++)?(?:{_BRACKETED})?')
# A time that fills a cell is a column, which may have a heading.
is_framed = re.compile(
    rf'"?(?:{_MONITOR_STAMP}|{_TIME}(?: +{_TWO}$|[ \t]+{_TWO} *[,;])|{_BRACKETED})'
).match
# A word after the number is its unit, unless it starts the next pair.
_PAIR = re.compile(
    rf"([^\W\d][\w ./()\[\]%°-]*?) *[:=]\s*({_NUMBER})"
    r"(?: ?((?:[%°*]|[^\W\d])[\w%°/]*+)(?! *[:=]))?(?:\s*[,;|]\s*|\s+|$)(?:[^\d:=]*+$)?"
)


class Reading(NamedTuple):
    """The numbers of a line, as the board spelled them."""

    cells: list[str]
    names: tuple[str, ...] | None = None
    # Each name with its unit. A number in another unit is not the same reading.
    units: frozenset[tuple[str, str]] = frozenset()

    @property
    def shape(self) -> object:
        """Equal for the lines of one table."""
        return (frozenset(self.names), self.units) if self.names else len(self.cells)

    def in_order(self, names: tuple[str, ...]) -> list[str]:
        if self.names is None or self.names == names:
            return self.cells
        cells = dict(zip(self.names, self.cells, strict=True))
        return [cells[name] for name in names]


def unframed(line: str) -> str:
    """Without the time that a monitor adds, and without brackets."""
    frame = _FRAME.match(line)
    assert frame  # all its parts are optional
    return frame[1] + (frame[2] or "") + line[frame.end() :]


def parse_reading(line: str) -> Reading | None:
    line = unframed(line).lstrip()
    if line.startswith("{"):
        return _json(line)
    if ":" in line or "=" in line:
        return _pairs(line)
    cells = bare_numbers(line.encode(errors="replace"))
    return Reading(cells) if cells else None


def _pairs(line: str) -> Reading | None:
    pairs, units, at = [], set(), 0
    while at < len(line):
        if not (pair := _PAIR.match(line, at)):
            return None
        pairs.append((pair[1], pair[2]))
        # A single letter may be a status, such as L for low.
        if len(pair[3] or "") > 1 and is_unit(pair[3]):
            units.add((pair[1], pair[3]))
        at = pair.end()
    return _named(pairs, frozenset(units))


def _json(line: str) -> Reading | None:
    try:
        pairs = list(_numbers_in(json.loads(line, parse_float=str, parse_int=str), ""))
    except ValueError, RecursionError:
        return None
    return _named(pairs, frozenset())


def _numbers_in(value: object, name: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value, 1):
            yield from _numbers_in(inner, f"{name}.{key}" if name else str(key))
    elif isinstance(value, str) and _IS_NUMBER(value):
        yield name, value


def _named(pairs: list[tuple[str, str]], units: frozenset[tuple[str, str]]) -> Reading | None:
    cells = dict(pairs)
    if not pairs or len(cells) < len(pairs) or "" in cells or not "".join(cells).isprintable():
        return None
    return Reading(list(cells.values()), tuple(cells), units)
