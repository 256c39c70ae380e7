"""From cells to the role of each column, by its heading and the options."""

from ._features import find_blocks, within_ranges
from ._of_logs import choose_sensors
from ._of_table import choose_features
from ._reasons import LABEL_REASONS, LEFT_OUT_WARNING, TEXT, Roles, find_column, report

__all__ = [
    "LABEL_REASONS",
    "LEFT_OUT_WARNING",
    "TEXT",
    "Roles",
    "choose_features",
    "choose_sensors",
    "find_blocks",
    "find_column",
    "report",
    "within_ranges",
]
