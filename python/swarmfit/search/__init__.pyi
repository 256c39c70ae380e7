from ._delegate import Delegator as Delegator
from ._selector import SwarmSelector as SwarmSelector
from ._space import ParameterSpace as ParameterSpace
from ._swarm_search import SwarmSearchCV as SwarmSearchCV
from .attributes import attribute_study as attribute_study
