"""Models without Python: as a C header, or as a table of coefficients.

A lowering turns each estimator into a graph of the few operations in operations.c. An estimator
without one is refused by name.
"""

from ._coefficients import Coefficients, coefficients, described, export_coefficients
from ._header import export_c
from ._source import Footprint

__all__ = [
    "Coefficients",
    "Footprint",
    "coefficients",
    "described",
    "export_c",
    "export_coefficients",
]
