from . import functions as functions
from ._config import show_config as show_config
from .io import Dataset as Dataset
from .io import read_table as read_table
from .optimize import ABC as ABC
from .optimize import GWO as GWO
from .optimize import NGO as NGO
from .optimize import PSO as PSO
from .optimize import Choice as Choice
from .optimize import Integer as Integer
from .optimize import Real as Real
from .optimize import maximize as maximize
from .optimize import minimize as minimize

__version__: str
