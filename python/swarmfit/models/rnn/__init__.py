"""Recurrent classifiers of sensor recordings."""

from .classifier import RNNClassifier
from .loss import RNNLoss, rnn_loss

__all__ = ["RNNClassifier", "RNNLoss", "rnn_loss"]
