from ._delegate import Delegator as Delegator
from ._held_out import native_outputs as native_outputs
from ._metadata import group_arguments as group_arguments
from ._selector import SwarmSelector as SwarmSelector
from ._space import ParameterSpace as ParameterSpace
from ._space import parameter_spaces as parameter_spaces
from ._swarm_search import SwarmSearchCV as SwarmSearchCV
from .attributes import attribute_study as attribute_study
