"""Reading measurements from files."""

from ._dataset import Dataset
from ._table import read_table

__all__ = ["Dataset", "read_table"]
