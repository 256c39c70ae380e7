"""What a board printed and a terminal saved, as delimited text with the same line numbers."""

import re
from collections import Counter

from ._lines import TIME_OF_DAY, parse_reading

_MONITOR_STAMP = re.compile(rf'^("?)(?:{TIME_OF_DAY} ->|\[{TIME_OF_DAY}\]) ?', re.MULTILINE)
_PROBES = 9
_PROBED_BYTES = 1 << 16


def without_stamps(text: bytes) -> bytes:
    """A serial monitor puts the time of day before every line, also before the heading."""
    is_stamped = any(map(_MONITOR_STAMP.match, _probes(text)))
    return _MONITOR_STAMP.sub(r"\1", text.decode()).encode() if is_stamped else text


def is_named(text: bytes) -> bool:
    """Whether most lines name their numbers, and not each its own like an instrument's settings."""
    probes = _probes(text)
    readings = map(parse_reading, filter(_may_be_printed, probes))
    names = [each.names for each in readings if each and each.names]
    return 2 * len(names) > len(probes) and (len(set(names)) < len(names) or len(probes) == 1)


def named_rows(text: str) -> tuple[str, list[str], list[int]]:
    """Lines of ``name:value`` or JSON as rows with tabs, the names, and the lines dropped."""
    lines = text.rstrip().split("\n")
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
    return "\n".join(rows) + text[len(text.rstrip()) :], names, dropped


def _probes(text: bytes) -> list[str]:
    if not _may_be_printed(top := text[:_PROBED_BYTES].decode(errors="ignore")):
        return []
    lines = top.rstrip().split("\n")
    # An odd step meets both of two kinds of line that take turns.
    return [line.strip() for line in lines[:: len(lines) // _PROBES | 1] if line.strip()]


def _may_be_printed(text: str) -> bool:
    return ":" in text or "=" in text
