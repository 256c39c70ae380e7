"""Optimisers for functions on a box."""

from ._ask_tell import ABC, CMAES, GWO, JSO, NGO, PSO, name_or_class
from ._constraints import TOLERANCE, Constraint, check_constraints
from ._dimensions import Choice, Integer, Real, Subset
from ._minimize import maximize, minimize, minimizer
from ._objectives import USUAL_BATCH, may_write, open_objective
from ._pareto import hypervolume, pareto
from ._restarts import best_of_restarts
from ._run import Settings, check_settings, start_run
from ._space import Space
from ._values import point_values

__all__ = [
    "ABC",
    "CMAES",
    "GWO",
    "JSO",
    "NGO",
    "PSO",
    "TOLERANCE",
    "USUAL_BATCH",
    "Choice",
    "Constraint",
    "Integer",
    "Real",
    "Settings",
    "Space",
    "Subset",
    "best_of_restarts",
    "check_constraints",
    "check_settings",
    "hypervolume",
    "maximize",
    "may_write",
    "minimize",
    "minimizer",
    "name_or_class",
    "open_objective",
    "pareto",
    "point_values",
    "start_run",
]
