"""Optimisers for functions on a box."""

from ._ask_tell import ABC, CMAES, GWO, JSO, NGO, PSO
from ._dimensions import Choice, Integer, Real, Subset
from ._minimize import maximize, minimize
from ._pareto import hypervolume, pareto
from ._space import Space

__all__ = [
    "ABC",
    "CMAES",
    "GWO",
    "JSO",
    "NGO",
    "PSO",
    "Choice",
    "Integer",
    "Real",
    "Space",
    "Subset",
    "hypervolume",
    "maximize",
    "minimize",
    "pareto",
]
