"""Keeping a classifier right while its sensors age."""

from .odhs import ODHSClassifier
from .replay import DriftResult, replay_drift

__all__ = ["DriftResult", "ODHSClassifier", "replay_drift"]
