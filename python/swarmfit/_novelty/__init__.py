"""Whether a sample is like the training data. docs/trust.md gives the method and figures."""

from ._check import ALPHA, Check, influence, learn_check, own_check
from ._stored import check_from_views, restored, stored

__all__ = [
    "ALPHA",
    "Check",
    "check_from_views",
    "influence",
    "learn_check",
    "own_check",
    "restored",
    "stored",
]
