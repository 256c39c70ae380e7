"""From cells to the role of each column, by its heading and the options."""

from ._features import Block, axis_of, find_blocks, only_block, within_ranges
from ._reasons import (
    BESIDE,
    EMPTY,
    GROUPS,
    LABEL_REASONS,
    LEFT_OUT_WARNING,
    NO_HEADING,
    TEXT,
    Reasons,
    Roles,
    find_column,
    reason_for,
    report,
    require_answers,
    with_options,
)
from ._unheaded import is_clock_in_logs, unheaded_reasons

__all__ = [
    "BESIDE",
    "EMPTY",
    "GROUPS",
    "LABEL_REASONS",
    "LEFT_OUT_WARNING",
    "NO_HEADING",
    "TEXT",
    "Block",
    "Reasons",
    "Roles",
    "axis_of",
    "find_blocks",
    "find_column",
    "is_clock_in_logs",
    "only_block",
    "reason_for",
    "report",
    "require_answers",
    "unheaded_reasons",
    "with_options",
    "within_ranges",
]
