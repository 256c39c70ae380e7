"""How much each model counts in a blend, and how sure the blend may be."""

import numpy as np
from scipy.optimize import nnls

from .._core import steps

BLEND_PICKS = 10
# About the likelihood-ratio statistic that tuning reaches on labels that mean nothing.
_LUCK = 5
# The share of its squared error by which a blend may move when it sheds members: 1% of an RMSE.
_NEGLIGIBLE = 0.02
# In Brier score: about what 5% more wrong answers would cost.
_CLOSE = 0.1


def class_errors(outputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """For each model, a row of its outputs less those of a perfect one."""
    return (outputs - np.eye(outputs.shape[2])[labels]).reshape(len(outputs), -1)


def greedy_picks(outputs: np.ndarray, labels: np.ndarray, count: int) -> np.ndarray:
    """Ensemble selection (Caruana and others, 2004): keep adding the model that helps most."""
    errors = class_errors(outputs, labels)
    overlaps = np.einsum("ik,jk->ij", errors, errors)
    picks = np.zeros(len(outputs), int)
    for _ in range(count):
        picks[np.argmin(2 * overlaps @ picks + overlaps.diagonal())] += 1
    return picks


def near_best_weights(outputs: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Equal shares for the models that are about as good as the best.

    A nose's held-out rows seldom show how its next day or board will differ. Models that tie on
    them fail in different ways there, so a small lead must not put all the weight on one.
    """
    brier = (class_errors(outputs, labels) ** 2).sum(axis=1) / len(labels)
    close = brier <= brier.min() + _CLOSE
    return close / close.sum()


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


def thinned(errors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Weights for the fewest members that give all but the same held-out outputs as the blend.

    ``errors`` has a row a member. Matching the blend, not the truth, fits no more of the noise.
    """
    members = np.flatnonzero(weights)
    blended = np.einsum("i,ik->k", weights, errors)
    apart = errors[members] - blended
    overlaps = np.einsum("ik,jk->ij", apart, apart)
    chosen: list[int] = []
    while len(chosen) + 1 < len(members):
        trials = [[*chosen, i] for i in range(len(members)) if i not in chosen]
        gap, shares, chosen = min(
            ((*_closest_mean(overlaps[np.ix_(trial, trial)]), trial) for trial in trials),
            key=lambda row: row[0],
        )
        if gap <= _NEGLIGIBLE * np.sum(blended**2):
            return np.bincount(members[chosen], shares, len(weights))
    return weights


def _closest_mean(overlaps: np.ndarray) -> tuple[float, np.ndarray]:
    """The least of w' overlaps w among shares w that sum to 1, and those shares."""
    scaled = overlaps / (overlaps.max() or 1) + 1e-9 * np.eye(len(overlaps))
    root = np.linalg.cholesky(scaled)
    shares = nnls(root.T, np.linalg.solve(root, np.ones(len(root))))[0]
    shares /= shares.sum()
    return float(shares @ overlaps @ shares), shares
