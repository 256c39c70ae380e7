"""How much each model counts in a blend."""

import numpy as np

BLEND_PICKS = 10


def greedy_picks(outputs: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Ensemble selection (Caruana and others, 2004): keep adding the model that helps most."""
    errors = (outputs - np.eye(outputs.shape[2])[labels]).reshape(len(outputs), -1)
    overlaps = np.einsum("ik,jk->ij", errors, errors)
    picks = np.zeros(len(outputs), int)
    for _ in range(count):
        picks[np.argmin(2 * overlaps @ picks + overlaps.diagonal())] += 1
    return picks


def inverse_error_weights(errors: np.ndarray) -> np.ndarray:
    """For each target, the best few models. Greedy picks would chase the few largest residuals."""
    errors = np.maximum(errors, np.finfo(float).tiny)
    weights = (errors.min(axis=0) / errors) ** 4
    weights[(errors.argsort(axis=0).argsort(axis=0) >= BLEND_PICKS) | (weights < 0.02)] = 0
    return weights / weights.sum(axis=0)
