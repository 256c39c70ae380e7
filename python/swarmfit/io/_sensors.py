"""Which columns of a set of logs are sensors."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ._columns import heading_words, is_text, reason_in_heading
from ._delimited import to_numbers

_UNIT = r"([mun\u00b5\u03bc]?s|secs?|(milli|micro)?seconds?|millis|micros|min(ute)?s?)"
_CLOCK_HEADING = re.compile(
    rf"((elapsed|unix|host|up|date) ?)?(time ?stamp|time|elapsed|epoch)( ?({_UNIT}|utc|[(\[].*))?"
    rf"|t ?[(\[/]?{_UNIT}[)\]]?|{_UNIT}|counter|count|ticks?|step|seq(uence)?|frame"
)
_SHORTEST_CLOCK = 5

CLOCK = "counts time or rows"


def is_clock_heading(heading: str) -> bool:
    # A capital T is a temperature, and a capital S a sensor.
    matches = _CLOCK_HEADING.fullmatch(heading_words(heading)) is not None
    return heading == "t" or (matches and heading != "S")


def why_no_sensor(heading: str, columns: Sequence[tuple[pd.Series, str]]) -> str | None:
    """The reason to leave out a column, given its cells and decimal mark in each log.

    Values decide only if all logs agree, since a sensor can rise evenly in one of them.
    """
    unnamed = heading.startswith("column ")
    if is_clock_heading(heading):
        return CLOCK
    if reason := reason_in_heading(heading):
        return reason
    if all(cells.isna().all() for cells, _ in columns):
        return "empty"
    if all(is_text(cells.dropna()) for cells, _ in columns):
        return "text"
    steps = (np.diff(to_numbers(*column).to_numpy(float)) for column in columns)
    long_enough = any(len(cells) >= _SHORTEST_CLOCK for cells, _ in columns)
    return CLOCK if long_enough and all(_ticks(each, unnamed) for each in steps) else None


def _ticks(steps: np.ndarray, loosely: bool) -> bool:
    """Whether the steps are all 1 or, loosely, nearly all alike, as a board's clock makes them."""
    if not (loosely and steps.size):
        return bool((steps == 1).all())
    usual = np.median(steps)
    return bool(usual > 0 and np.mean(np.abs(steps - usual) <= 0.2 * usual) >= 0.85)
