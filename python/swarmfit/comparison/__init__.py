"""What papers print about a table of runs. The runs may come from any library."""

from ._compare import compare
from ._comparison import Comparison
from ._iohanalyzer import export_ioh
from ._runs import counted_values, curves_of, dims_of
from ._tables import as_csv

__all__ = [
    "Comparison",
    "as_csv",
    "compare",
    "counted_values",
    "curves_of",
    "dims_of",
    "export_ioh",
]
