"""Saving models, and using them on new data."""

from ._deployed import Deployed
from ._identification import Identification
from ._storing import load, load_deployed, save

__all__ = ["Deployed", "Identification", "load", "load_deployed", "save"]
