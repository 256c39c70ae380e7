"""From text to a table of cells under their headings, for tables, logs and a board's lines."""

from ._column import MISSING, BadCell, Column
from ._ends import axis_rows_end, is_damaged_point, without_cut_lines, without_totals
from ._grid import FILLED, NUMBER, Cells, number
from ._header import SHORTEST_SPECTRUM, has_any, is_monotonic
from ._lines import Reading, parse_heading, parse_reading
from ._read import table_in
from ._table import Table

__all__ = [
    "FILLED",
    "MISSING",
    "NUMBER",
    "SHORTEST_SPECTRUM",
    "BadCell",
    "Cells",
    "Column",
    "Reading",
    "Table",
    "axis_rows_end",
    "has_any",
    "is_damaged_point",
    "is_monotonic",
    "number",
    "parse_heading",
    "parse_reading",
    "table_in",
    "without_cut_lines",
    "without_totals",
]
