"""Recurrent classifiers of sensor recordings."""

from ._classifier import RNNClassifier
from ._loss import RNNLoss, rnn_loss

__all__ = ["RNNClassifier", "RNNLoss", "rnn_loss"]
