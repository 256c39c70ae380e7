"""How much each model counts in a blend, and how sure the blend may be."""

import numpy as np

from .._core import steps

BLEND_PICKS = 10
# About the likelihood-ratio statistic that tuning reaches on labels that mean nothing.
_LUCK = 5


def greedy_picks(outputs: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Ensemble selection (Caruana and others, 2004): keep adding the model that helps most."""
    errors = (outputs - np.eye(outputs.shape[2])[labels]).reshape(len(outputs), -1)
    overlaps = np.einsum("ik,jk->ij", errors, errors)
    picks = np.zeros(len(outputs), int)
    for _ in range(count):
        picks[np.argmin(2 * overlaps @ picks + overlaps.diagonal())] += 1
    return picks


def calibrated_temperature(outputs: np.ndarray, labels: np.ndarray, rows: int) -> float:
    """The softmax's temperature, from held-out outputs of ``rows`` rows, perhaps repeated.

    The same folds chose the model, so the fit is shrunk, as by van Houwelingen and le Cessie's
    factor, by the share of its evidence that luck could give.
    """
    temperature = steps.fit_temperature(outputs, labels)
    own = steps.softmax(outputs, temperature)[np.arange(len(labels)), labels]
    evidence = 2 * rows * np.log(np.maximum(own, 1e-12) * outputs.shape[1]).mean()
    return float(temperature / max(0.1, 1 - _LUCK / max(evidence, _LUCK)))


def inverse_error_weights(errors: np.ndarray) -> np.ndarray:
    """For each target, the best few models. Greedy picks would chase the few largest residuals."""
    errors = np.maximum(errors, np.finfo(float).tiny)
    weights = (errors.min(axis=0) / errors) ** 4
    weights[(errors.argsort(axis=0).argsort(axis=0) >= BLEND_PICKS) | (weights < 0.02)] = 0
    return weights / weights.sum(axis=0)
