"""What neighbours are compared by. The names are part of the model file's format."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._series import as_series, is_series, resampled

_CURVE_STEPS = 8


@dataclass(frozen=True)
class View:
    # Of the rows of `as_rows`.
    measure: Callable[[np.ndarray], np.ndarray]
    reason: str
    # Logarithms set no response far from a weak one, however strong the strongest is.
    logarithms: bool = False
    # Ratios need no scale.
    ratios: bool = False
    # The values of a sensor share one scale, or the least drift of a baseline would count as far.
    steps: int = 1
    # Sensors rise and fall together, so a new smell shows in a small change of their balance.
    whitened: bool = False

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


def as_rows(X: Any) -> np.ndarray:
    """A table as it is. Of a recording, its curves at a few steps, and last its trend."""
    if not is_series(X):
        return np.asarray(X, float)
    series = as_series(X)
    curves = resampled(series, _CURVE_STEPS)
    return np.hstack([curves.reshape(len(curves), -1), _trend(series)])


def _curves(rows: np.ndarray) -> np.ndarray:
    return rows[:, :-1].reshape(len(rows), _CURVE_STEPS, -1)


def _trend(series: Any) -> np.ndarray:
    """How far the sensors' course stands out of their noise, on a scale of logarithms."""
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
    "values": View(np.asarray, "unusual values"),
    "logs": View(np.asarray, "unusual values", logarithms=True),
    "curves": View(lambda rows: rows[:, :-1], "unusual curves", steps=_CURVE_STEPS),
    "response": View(
        lambda rows: np.ptp(_curves(rows), axis=1),
        "unusual size of response",
        logarithms=True,
        ratios=True,
    ),
    "trend": View(lambda rows: rows[:, -1:], "unusual signal to noise", ratios=True),
    "balance": View(
        lambda rows: _curves(rows).mean(axis=1), "unusual balance of sensors", whitened=True
    ),
}


def recording_views(rows: np.ndarray, units: int) -> list[str]:
    # Fewer recordings do not show in which ways the sensors vary together.
    enough = units >= max(50, 10 * _curves(rows).shape[2])
    # The oldest model files hold no trend.
    has_trend = not np.isnan(rows[:, -1]).any()
    return ["curves", "response"] + ["trend"] * has_trend + ["balance"] * enough
