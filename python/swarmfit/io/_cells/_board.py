"""What a board printed and a terminal saved, as delimited text with the same line numbers."""

import re
from collections import Counter

from ._lines import is_framed, parse_reading, unframed

_PROBES = 9
_PROBED_BYTES = 1 << 16


def without_frames(text: bytes) -> tuple[bytes, list[str]]:
    """A serial monitor puts the time of day before every line, also before the heading.

    Also returns some lines of the result, for `is_named`.
    """
    probes = _probes(text)
    if 2 * sum(1 for line in probes if is_framed(line)) <= len(probes):
        return text, probes
    text = "\n".join(map(unframed, text.decode().split("\n"))).encode()
    return text, _probes(text)


def is_named(probes: list[str]) -> bool:
    """Whether most lines name their numbers, and not each its own like an instrument's settings."""
    readings = (parse_reading(line) for line in probes if ":" in line or "=" in line)
    names = [each.names for each in readings if each and each.names]
    return 2 * len(names) > len(probes) and (len(set(names)) < len(names) or len(probes) == 1)


def named_rows(text: str) -> tuple[str, list[str], list[int]]:
    """Lines of ``name:value`` or JSON as rows with tabs, the names, and the lines dropped."""
    lines = text.rstrip().split("\n")
    readings = [parse_reading(line.strip()) for line in lines]
    named = {row: each for row, each in enumerate(readings, 1) if each and each.names}
    usual = Counter(each.shape for each in named.values()).most_common(1)[0][0]
    first = next(row for row, each in named.items() if each.shape == usual)
    names = named[first].names or ()
    rows, dropped = [""] * len(lines), []
    for row, line in enumerate(lines, 1):
        if (reading := named.get(row)) and reading.shape == usual:
            rows[row - 1] = "\t".join(reading.in_order(names))
        elif first < row < len(lines) and (reading or any(name in line for name in names)):
            units = dict(named[first].units)
            wanted = ", ".join(
                f"{name} in {units[name]}" if name in units else name for name in names
            )
            raise ValueError(f"line {row} does not give a number for each of {wanted}")
        elif re.search(r"\d", line):
            dropped.append(row)
    return "\n".join(rows) + text[len(text.rstrip()) :], list(names), dropped


def _probes(text: bytes) -> list[str]:
    top = text[:_PROBED_BYTES]
    if not any(mark in top for mark in (b":", b"=", b"]", b")")):
        return []
    lines = top.decode(errors="ignore").rstrip().split("\n")
    # An odd step meets both of two kinds of line that take turns.
    return [line.strip() for line in lines[:: len(lines) // _PROBES | 1] if line.strip()]
