"""Saving models, using them on new data, and updating them."""

from ._deployed import Deployed
from ._identification import Identification
from ._methods import learns_online
from ._storing import load, load_deployed, save
from ._summary import Update, compared
from ._training import standards_lacking
from ._update import teach

__all__ = [
    "Deployed",
    "Identification",
    "Update",
    "compared",
    "learns_online",
    "load",
    "load_deployed",
    "save",
    "standards_lacking",
    "teach",
]
