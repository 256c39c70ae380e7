"""Reading measurements from files."""

from ._dataset import Dataset
from ._recordings import read_recordings
from ._spectra import read_spectra
from ._stream import read_stream
from ._table import read_table

__all__ = ["Dataset", "read_recordings", "read_spectra", "read_stream", "read_table"]
