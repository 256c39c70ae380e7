from ._config import show_config as show_config
from .io import Dataset as Dataset
from .io import read_table as read_table

__version__: str
