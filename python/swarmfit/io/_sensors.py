"""Which columns of a set of logs are sensors."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ._cells import filled, to_numbers
from ._columns import CLOCK, heading_words, is_text, reason_in_heading, rises_evenly

_UNIT = r"([mun\u00b5\u03bc]?s|secs?|(milli|micro)?seconds?|millis|micros|min(ute)?s?)"
_CLOCK_HEADING = re.compile(
    rf"((elapsed|unix|host|up|date) ?)?(time ?stamp|time|elapsed|epoch|zeit|tiempo|tempo|时间)"
    rf"( ?({_UNIT}|utc|[(\[].*))?"
    rf"|t ?[(\[/]?{_UNIT}[)\]]?|{_UNIT}|counter|count|ticks?|step|seq(uence)?|frame"
)
# Also a temperature, a sensor, a particle count, nitric oxide and an air quality index.
DOUBTFUL_HEADING = re.compile(r"t|s|count|no|index", re.IGNORECASE)
_SHORTEST_CLOCK = 5
_SHORTEST_INNER_CLOCK = 20


def is_clock_heading(heading: str) -> bool:
    # A capital T is a temperature, and a capital S a sensor.
    matches = _CLOCK_HEADING.fullmatch(heading_words(heading)) is not None
    return heading == "t" or (matches and heading != "S")


def why_no_sensor(
    heading: str, columns: Sequence[tuple[np.ndarray, str]], is_outer: bool
) -> str | None:
    """The reason to leave out a column, given its cells and decimal mark in each log.

    ``is_outer`` says that it is the first or last column. Values decide only if all logs agree,
    since a sensor can rise evenly in one of them.
    """
    if DOUBTFUL_HEADING.fullmatch(heading) and any(_wanders(to_numbers(*c)) for c in columns):
        return None
    if is_clock_heading(heading):
        return CLOCK
    if reason := reason_in_heading(heading):
        return reason
    if all(not filled(cells).size for cells, _ in columns):
        return "empty"
    if all(cells.dtype == object and is_text(filled(cells)) for cells, _ in columns):
        return "text"
    if all(len(cells) < _SHORTEST_CLOCK for cells, _ in columns):
        return None
    series = [column for column in columns if len(column[0]) > 1]

    def steps() -> Iterator[np.ndarray]:
        return (np.diff(to_numbers(*column)) for column in series)

    if all((each == 1).all() for each in steps()):
        return CLOCK
    # A few readings of a sensor's rise can be even too, so they count only where clocks stand.
    is_long = sum(len(cells) - 1 for cells, _ in series) >= _SHORTEST_INNER_CLOCK
    if not (is_outer or is_long or heading.startswith("column ")):
        return None
    return CLOCK if all(map(rises_evenly, steps())) and _keeps_pace(heading, steps()) else None


def _wanders(values: np.ndarray) -> bool:
    """Whether they go both up and down, and are not the ticks of a clock out of order."""
    steps = np.diff(values)
    fewer, more = sorted((np.count_nonzero(steps < 0), np.count_nonzero(steps > 0)))
    return bool(fewer > max(1, more / 3)) and not rises_evenly(np.diff(np.sort(values)))


def _keeps_pace(heading: str, steps: Iterator[np.ndarray]) -> bool:
    """A named sensor may rise evenly in every log, but not equally fast in all."""
    paces = np.array([np.median(each) for each in steps])
    return heading.startswith("column ") or bool(paces.max() <= 1.2 * paces.min())
