"""The ways in which samples are compared. Their names are part of the model file's format."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._series import as_series, resampled
from ..spectra import SNV

_CURVE_STEPS = 8


@dataclass(frozen=True)
class View:
    measure: Callable[[Any], np.ndarray]
    # A radius is this many times the distance within which 95% of samples have a neighbour.
    margin: float
    # Whether each sample has a radius of its own instead.
    local: bool = False
    # Logarithms set no response far from a weak one, however strong the strongest is.
    logarithms: bool = False
    # Ratios need no scale, and may always double.
    ratios: bool = False
    # The values of a sensor share one scale, or the least drift of a baseline would count as far.
    steps: int = 1
    whitened: bool = False

    @property
    def least_radius(self) -> float:
        return math.log(2) if self.ratios else 0.5

    def unit(self, measured: np.ndarray) -> np.ndarray:
        if not self.logarithms:
            return np.ones(measured.shape[1])
        sizes = np.abs(measured)
        return _positive(np.median(sizes, axis=0), _positive(sizes.mean(axis=0), 1))

    def compressed(self, measured: np.ndarray, unit: np.ndarray) -> np.ndarray:
        if not self.logarithms:
            return measured
        return np.sign(measured) * np.log1p(20 * np.abs(measured) / unit)

    def scale(self, values: np.ndarray) -> np.ndarray:
        if self.ratios:
            return np.ones(values.shape[1])
        pooled = values.reshape(len(values) * self.steps, -1)
        spread = np.where(np.ptp(pooled, axis=0) > 0, pooled.std(axis=0), 0)
        return np.tile(_positive(spread, _positive(np.abs(pooled[0]), 1)), self.steps)


def _values(X: Any) -> np.ndarray:
    return np.asarray(X, float)


def _curves(X: Any) -> np.ndarray:
    curves = resampled(X, _CURVE_STEPS)
    return curves.reshape(len(curves), -1)


def _trend(X: Any) -> np.ndarray:
    """How far the sensors' course stands out of their noise, on a scale of logarithms."""
    series = as_series(X)
    values, lengths = series.values.astype(float), series.lengths
    firsts = lengths.cumsum() - lengths
    offsets = values - np.repeat(resampled(series, 1)[:, 0], lengths, axis=0)
    steps = np.diff(values, axis=0, prepend=values[:1])
    steps[firsts] = 0
    variance = np.add.reduceat(offsets**2, firsts) / lengths[:, None]
    noise = np.add.reduceat(steps**2, firsts) / np.maximum(2 * lengths[:, None] - 2, 1)
    ratios = np.divide(variance, noise, out=np.ones_like(noise), where=noise > 0)
    return np.log(np.log(np.maximum(ratios, 1)).mean(axis=1, keepdims=True) + 0.05)


def _positive(values: np.ndarray, otherwise: Any) -> np.ndarray:
    return np.where(values > 0, values, otherwise)


VIEWS = {
    "values": View(_values, 3),
    "logs": View(_values, 2, logarithms=True),
    "shape": View(lambda X: SNV().transform(X), 2),
    # Scatter moves a spectrum's level far more than its shape.
    "level": View(_values, 4),
    "curves": View(_curves, 2.5, steps=_CURVE_STEPS),
    "nearby": View(_curves, 2.5, steps=_CURVE_STEPS, local=True),
    "response": View(
        lambda X: np.ptp(resampled(X, _CURVE_STEPS), axis=1), 1.5, logarithms=True, ratios=True
    ),
    "trend": View(_trend, 3, ratios=True),
    "balance": View(lambda X: resampled(X, 1)[:, 0], 2.5, local=True, whitened=True),
}
