"""From text to a table of cells under their headings, for tables, logs and a board's lines."""

from ._column import MISSING, BadCell, Column, is_failed_number
from ._ends import (
    with_closing_words,
    without_cut_lines,
    without_totals,
)
from ._grid import FILLED, NUMBER, NUMERIC, Cells, number
from ._lines import Reading, parse_reading
from ._read import heading_above, table_in
from ._table import Table

__all__ = [
    "FILLED",
    "MISSING",
    "NUMBER",
    "NUMERIC",
    "BadCell",
    "Cells",
    "Column",
    "Reading",
    "Table",
    "heading_above",
    "is_failed_number",
    "number",
    "parse_reading",
    "table_in",
    "with_closing_words",
    "without_cut_lines",
    "without_totals",
]
