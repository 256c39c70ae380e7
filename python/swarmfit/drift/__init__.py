"""Keeping a classifier right while its sensors age."""

from ._odhs import ODHSClassifier
from ._replay import DriftResult, replay_drift

__all__ = ["DriftResult", "ODHSClassifier", "replay_drift"]
