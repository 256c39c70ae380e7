from ._dataset import Dataset as Dataset
from ._recordings import read_recordings as read_recordings
from ._spectra import read_spectra as read_spectra
from ._stream import read_stream as read_stream
from ._table import read_table as read_table
