"""How far a sample lies from the training data. docs/saving.md gives the method and figures."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from ._blas import single_threaded_blas
from ._series import Series, as_series, resampled
from .enose._base import is_series
from .search.folds import holds_classes
from .spectra._detect import looks_like_spectra
from .spectra.scatter import SNV

MOST_KNOWN = 2000
_CURVE_STEPS = 8
_NEIGHBOURS = 5
# A radius is this many times the distance within which 95% of training samples have a neighbour.
# Scatter moves a spectrum's level far more than its shape.
_MARGINS = {
    "values": 3,
    "logs": 2,
    "shape": 2,
    "level": 4,
    "curves": 2.5,
    "response": 1.5,
    "trend": 3,
}
# In these, each sample has a radius of its own.
_LOCAL_VIEWS = ("nearby", "balance")
_LOG_VIEWS = ("logs", "response")
_SERIES_VIEWS = ("curves", "nearby", "response", "trend", "balance")
# Fewer recordings do not show in which ways the sensors vary together.
_FEWEST_FOR_BALANCE, _FEWEST_A_SENSOR = 50, 10
# With fewer, a group is more likely a place or a class than a set of replicates.
_FEWEST_GROUPS = 10
_MOST_REPLICATES = 20


@dataclass(frozen=True)
class Known:
    """The training samples in one view, and the radius of what counts as known around each."""

    view: str
    # The typical size of each value, for the views that take logarithms.
    unit: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    rows: np.ndarray
    radii: np.ndarray
    # Applied after the scale: it stretches the directions in which neighbours hardly differ.
    mixing: np.ndarray | None = None

    def __post_init__(self) -> None:
        if self.view not in (*_MARGINS, *_LOCAL_VIEWS):
            raise ValueError(f"there is no view {self.view!r}")
        if not self.unit.shape == self.center.shape == self.scale.shape == self.rows.shape[1:]:
            raise ValueError(f"the arrays of the view {self.view!r} differ in width")
        if self.mixing is not None and self.mixing.shape != 2 * self.unit.shape:
            raise ValueError(f"the mixing of the view {self.view!r} has another width")

    @classmethod
    def of(cls, view: str, measured: np.ndarray, related: np.ndarray) -> Self:
        unit = np.ones(measured.shape[1])
        if view in _LOG_VIEWS:
            sizes = np.abs(measured)
            unit = _positive(np.median(sizes, axis=0), _positive(sizes.mean(axis=0), 1))
        values = _compressed(view, measured, unit)
        center = values.mean(axis=0)
        scale = _spread(view, values)
        rows = (values - center) / scale
        mixing = _whitening(rows, related) if view == "balance" else None
        rows = rows if mixing is None else rows @ mixing
        apart = _apart(rows, related)
        is_local = view in _LOCAL_VIEWS
        radii = _local_radii(apart) if is_local else _common_radii(apart, _MARGINS[view])
        # However tightly the samples lie, one sensor's response may double, or one value move by
        # half its standard deviation.
        radii = np.maximum(radii, np.log(2) if view in ("response", "trend") else 0.5)
        return cls(view, unit, center, scale, rows.astype(np.float32), radii, mixing)

    def distances(self, X: Any) -> np.ndarray:
        """To the nearest known sample, over its radius."""
        batches = np.array_split(self._scaled(X), len(X) // 1000 + 1)
        rows = self.rows.astype(float)
        return np.concatenate([(_between(b, rows) / self.radii).min(axis=1) for b in batches])

    def extended(self, X: Any) -> Self:
        rows = np.concatenate([self.rows, self._scaled(X).astype(np.float32)])
        radii = np.concatenate([self.radii, np.full(len(X), np.median(self.radii))])
        return replace(self, rows=rows[-MOST_KNOWN:], radii=radii[-MOST_KNOWN:])

    def _scaled(self, X: Any) -> np.ndarray:
        values = _compressed(self.view, _measured(self.view, X), self.unit)
        # Far enough to be unknown, and near enough for its square to be finite.
        rows = np.clip((values - self.center) / self.scale, -1e30, 1e30)
        return rows if self.mixing is None else rows @ self.mixing


def learn_known(X: Any, y: Any, groups: Any) -> tuple[Known, ...]:
    chosen = _sample(len(X), y)
    units = chosen
    if groups is not None and len(np.unique(groups)) >= _FEWEST_GROUPS:
        units = np.asarray(groups)[chosen]
    if is_series(X):
        X = as_series(X)
        views: tuple[str, ...] = _SERIES_VIEWS
        if len(set(units)) < max(_FEWEST_FOR_BALANCE, _FEWEST_A_SENSOR * X.values.shape[1]):
            views = views[:-1]
    else:
        views = ("shape", "level") if looks_like_spectra(X) else ("values", "logs")
    measured = [_measured(view, X)[chosen] for view in views]

    def learn(units: np.ndarray) -> Iterator[Known]:
        related = units[:, None] == units
        return (Known.of(view, each, related) for view, each in zip(views, measured, strict=True))

    first = next(known := learn(units))
    if units is chosen and y is not None and views[0] not in _SERIES_VIEWS:
        clusters = _replicates(first.rows.astype(float))
        # A few clusters a class are the class's own shape, which a new sample shares.
        fewest = max(_FEWEST_GROUPS, 3 * len(np.unique(y)) if holds_classes(y) else 0)
        if fewest <= clusters.max() + 1 < len(clusters):
            return tuple(learn(clusters))
    return first, *known


def _replicates(rows: np.ndarray) -> np.ndarray:
    """A number for each cluster of rows that lie much nearer to each other than to any other."""
    own, count = np.arange(len(rows)), min(_MOST_REPLICATES, len(rows) - 2)
    if count < 1:
        return own
    apart = _apart(rows, own[:, None] == own)
    nearest = np.sort(np.partition(apart, count, axis=1)[:, : count + 1], axis=1)
    is_gap = (nearest[:, 1:] > 2 * nearest[:, :-1]) & np.isfinite(nearest[:, 1:])
    has_gap = is_gap.any(axis=1)
    if has_gap.mean() <= 0.5:
        return own
    last = count - 1 - is_gap[:, ::-1].argmax(axis=1)
    within = apart <= np.where(has_gap, nearest[own, last], 0)[:, None]
    return connected_components(coo_array(within & within.T), directed=False)[1]


def _between(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Euclidean distances, with 0 where rounding is all that is left."""
    sizes = np.einsum("ij,ij->i", a, a)[:, None] + np.einsum("ij,ij->i", b, b)
    with single_threaded_blas:
        squares = a @ b.T
    squares *= -2
    squares += sizes
    sizes *= 1e-13
    squares[squares < sizes] = 0
    return np.sqrt(squares, out=squares)


def _apart(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Copies and related rows are no neighbours."""
    apart = _between(rows, rows)
    apart[related | (apart == 0)] = np.inf
    return apart


def _whitening(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Sensors rise and fall together, so a new smell shows in a small change of their balance."""
    nearest = np.argpartition(_apart(rows, related), 3, axis=1)[:, :3]
    steps = (rows[nearest] - rows[:, None]).reshape(-1, rows.shape[1])
    variances, directions = np.linalg.eigh(steps.T @ steps / len(steps))
    return directions / np.sqrt(_positive(variances + 0.2 * variances.mean(), 1))


def _common_radii(apart: np.ndarray, margin: float) -> np.ndarray:
    nearest = apart.min(axis=1)
    nearest = nearest[np.isfinite(nearest)]
    return np.full(len(apart), margin * np.quantile(nearest, 0.95) if nearest.size else 1.0)


def _local_radii(apart: np.ndarray) -> np.ndarray:
    """Small within a tight class, as a faint smell lies close to air."""
    spacing = np.sort(apart, axis=1)[:, :_NEIGHBOURS].mean(axis=1)
    if len(apart) <= _NEIGHBOURS or not np.isfinite(spacing).all():
        return _common_radii(apart, _MARGINS["curves"])
    reach = max(4 / 3, np.quantile((apart / spacing).min(axis=1), 0.99))
    # Few samples show little of the tails.
    return spacing * reach * max(1, 150 / len(apart)) ** 0.25


def _sample(count: int, y: Any) -> np.ndarray:
    """At most MOST_KNOWN rows. Classes take turns, and the first of each is forgotten last."""
    order = np.random.default_rng(0).permutation(count)
    if y is not None and np.ndim(y) == 1:
        _, labels, sizes = np.unique(np.asarray(y)[order], return_inverse=True, return_counts=True)
        turns = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        by_class = np.argsort(labels, kind="stable")
        order = order[by_class[np.lexsort((by_class, turns))]]
    return order[:MOST_KNOWN][::-1]


def _measured(view: str, X: Any) -> np.ndarray:
    if view == "shape":
        return SNV().transform(X)
    if view not in _SERIES_VIEWS:
        return np.asarray(X, float)
    series = as_series(X)
    if view == "trend":
        return _trend(series)
    if view == "balance":
        return resampled(series, 1)[:, 0]
    curves = resampled(series, _CURVE_STEPS)
    return np.ptp(curves, axis=1) if view == "response" else curves.reshape(len(curves), -1)


def _trend(series: Series) -> np.ndarray:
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


def _compressed(view: str, values: np.ndarray, unit: np.ndarray) -> np.ndarray:
    """Logarithms set no response far from a weak one, however strong the strongest is."""
    if view not in _LOG_VIEWS:
        return values
    return np.sign(values) * np.log1p(20 * np.abs(values) / unit)


def _spread(view: str, values: np.ndarray) -> np.ndarray:
    if view in ("response", "trend"):
        return np.ones(values.shape[1])
    # One scale a sensor, or the least drift of a steady baseline would count as far.
    steps = _CURVE_STEPS if view in ("curves", "nearby") else 1
    pooled = values.reshape(len(values) * steps, -1)
    spread = np.where(np.ptp(pooled, axis=0) > 0, pooled.std(axis=0), 0)
    return np.tile(_positive(spread, _positive(np.abs(pooled[0]), 1)), steps)


def _positive(values: np.ndarray, otherwise: Any) -> np.ndarray:
    return np.where(values > 0, values, otherwise)
