"""Models of one class: distances from a PCA, their limits, and SIMCA."""

from ._limits import checked_alpha, limit_of
from ._pca import FEWEST_SAMPLES, Subspace, held_out_distances, least_distances, usual_components
from ._simca import SIMCA, simca_in

__all__ = [
    "FEWEST_SAMPLES",
    "SIMCA",
    "Subspace",
    "checked_alpha",
    "held_out_distances",
    "least_distances",
    "limit_of",
    "simca_in",
    "usual_components",
]
