"""What a board printed and a terminal saved, as delimited text with the same line numbers."""

import re
from collections import Counter
from collections.abc import Sequence

from ._layout import Layout
from ._lines import parse_reading

_MONITOR_STAMP = re.compile(
    r'\A("?)(\d\d:\d\d:\d\d(\.\d+)? -> ?|\[[\d/ T-]*\d:\d\d:\d\d[.:\d]*\] ?)'
)
_PROBES = 9


def may_be_printed(text: str) -> bool:
    return ":" in text or "=" in text


def is_from_board(lines: Sequence[str]) -> bool:
    return any(map(may_be_printed, lines)) and (_is_stamped(lines) or _is_named(lines))


def without_stamps(lines: list[str]) -> list[str]:
    """A serial monitor puts the time of day before every line, also before the heading."""
    return [_MONITOR_STAMP.sub(r"\1", line) for line in lines] if _is_stamped(lines) else lines


def named_rows(lines: list[str]) -> tuple[list[str], Layout, list[int]] | None:
    """Lines of ``name:value`` or JSON as rows, their layout, and the lines that were dropped."""
    if not _is_named(lines):
        return None
    readings = [parse_reading(line.strip()) for line in lines]
    named = {
        row: dict(zip(each.names, each.cells, strict=True))
        for row, each in enumerate(readings, 1)
        if each and each.names
    }
    usual = Counter(map(frozenset, named.values())).most_common(1)[0][0]
    first = next(row for row, cells in named.items() if cells.keys() == usual)
    names = list(named[first])
    rows, dropped = [""] * len(lines), []
    for row, line in enumerate(lines, 1):
        cells = named.get(row, {})
        if cells.keys() == usual:
            rows[row - 1] = "\t".join([cells[name] for name in names])
        elif first < row < len(lines) and (cells or any(name in line for name in names)):
            raise ValueError(f"line {row} does not give a number for each of {', '.join(names)}")
        elif re.search(r"\d", line):
            dropped.append(row)
    return rows, Layout("\t", ".", names, len(names), first), dropped


def _probes(lines: Sequence[str]) -> list[str]:
    # An odd step meets both of two kinds of line that take turns.
    return [line.strip() for line in lines[:: len(lines) // _PROBES | 1] if line.strip()]


def _is_stamped(lines: Sequence[str]) -> bool:
    return any(map(_MONITOR_STAMP.match, _probes(lines)))


def _is_named(lines: Sequence[str]) -> bool:
    """Whether most lines name their numbers, and not each its own like an instrument's settings."""
    probes = _probes(lines)
    readings = [parse_reading(line) for line in probes if may_be_printed(line)]
    names = [each.names for each in readings if each and each.names]
    return 2 * len(names) > len(probes) and (len(set(names)) < len(names) or len(probes) == 1)
