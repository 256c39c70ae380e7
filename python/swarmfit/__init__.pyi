from . import functions as functions
from ._config import show_config as show_config
from .io import Dataset as Dataset
from .io import read_table as read_table
from .models.kelm import KELMClassifier as KELMClassifier
from .models.kelm import KELMRegressor as KELMRegressor
from .models.svm import SVMClassifier as SVMClassifier
from .optimize import ABC as ABC
from .optimize import GWO as GWO
from .optimize import NGO as NGO
from .optimize import PSO as PSO
from .optimize import Choice as Choice
from .optimize import Integer as Integer
from .optimize import Real as Real
from .optimize import maximize as maximize
from .optimize import minimize as minimize
from .recipes import recipe as recipe
from .search.swarm_search import SwarmSearchCV as SwarmSearchCV
from .spectra.cars import CARS as CARS
from .spectra.olda import OLDA as OLDA
from .spectra.pls import PLS as PLS
from .spectra.pls import PLSClassifier as PLSClassifier
from .spectra.pls import PLSRegressor as PLSRegressor
from .spectra.scaling import Standardize as Standardize
from .spectra.scatter import SNV as SNV

__version__: str
