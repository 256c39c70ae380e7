"""How far a sample lies from the training data."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.spatial.distance import cdist

from ._series import as_series
from .enose._base import is_series, resampled

MOST_KNOWN = 2000
_CURVE_STEPS = 8
_QUANTILE = 0.95
_MARGIN = 2.0


@dataclass(frozen=True)
class Known:
    """Training samples in one view, scaled so that a distance of 1 is the limit."""

    center: np.ndarray
    scale: np.ndarray
    rows: np.ndarray

    @classmethod
    def of(cls, values: np.ndarray, scale: np.ndarray, related: np.ndarray) -> Self:
        center = values.mean(axis=0)
        rows = (values - center) / scale
        apart = cdist(rows, rows)
        apart[related | (apart == 0)] = np.inf
        nearest = apart.min(axis=1)
        nearest = nearest[np.isfinite(nearest)]
        limit = _MARGIN * np.quantile(nearest, _QUANTILE) if nearest.size else 1.0
        return cls(center, scale * limit, (rows / limit).astype(np.float32))

    def _scaled(self, values: np.ndarray) -> np.ndarray:
        return (values - self.center) / self.scale

    def distances(self, values: np.ndarray) -> np.ndarray:
        batches = np.array_split(self._scaled(values), len(values) // 1000 + 1)
        return np.concatenate([cdist(batch, self.rows).min(axis=1) for batch in batches])

    def extended(self, values: np.ndarray) -> Self:
        rows = np.concatenate([self.rows, self._scaled(values).astype(np.float32)])
        return replace(self, rows=rows[-MOST_KNOWN:])


def views(X: Any) -> dict[str, np.ndarray]:
    if not is_series(X):
        return {"values": np.asarray(X, float)}
    series = as_series(X)
    curves = resampled(series.values.astype(float), series.lengths, _CURVE_STEPS)
    return {"values": curves.reshape(len(curves), -1)}


def learn_known(X: Any, y: Any, groups: Any) -> dict[str, Known]:
    chosen = np.random.default_rng(0).permutation(len(X))[:MOST_KNOWN]
    related = np.eye(len(chosen), dtype=bool)
    known = {}
    for name, values in views(X).items():
        spread = values.std(axis=0)
        known[name] = Known.of(values[chosen], np.where(spread > 0, spread, 1), related)
    return known


def distances(known: dict[str, Known], X: Any) -> np.ndarray:
    seen = views(X)
    return np.max([view.distances(seen[name]) for name, view in known.items()], axis=0)


def extended(known: dict[str, Known], X: Any) -> dict[str, Known]:
    seen = views(X)
    return {name: view.extended(seen[name]) for name, view in known.items()}
