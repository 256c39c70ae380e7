"""The distance to the nearest training sample, relative to how closely they lie there."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from .._blas import single_threaded_blas
from .._distances import distances_between
from ..one_class import limit_of
from ._views import VIEWS

MOST_KNOWN = 2000
_NEIGHBOURS = 5
# In standard deviations, or a factor of 1.6: in few dimensions, neighbours lie arbitrarily close.
_LEAST_RADIUS = 0.5


@dataclass(frozen=True)
class NeighbourTest:
    """The training samples in one view, and the radius of what counts as known around each."""

    view: str
    # The typical size of each value, for the views that take logarithms.
    unit: np.ndarray
    center: np.ndarray
    scale: np.ndarray
    mixing: np.ndarray | None
    rows: np.ndarray
    radii: np.ndarray

    def __post_init__(self) -> None:
        if self.view not in VIEWS:
            raise ValueError(f"there is no view {self.view!r}")
        if not self.unit.shape == self.center.shape == self.scale.shape == self.rows.shape[1:]:
            raise ValueError(f"the arrays of the view {self.view!r} differ in width")
        if self.mixing is not None and self.mixing.shape != 2 * self.unit.shape:
            raise ValueError(f"the mixing of the view {self.view!r} has another width")

    @classmethod
    def of(cls, name: str, table: np.ndarray, units: np.ndarray, alpha: float) -> Self:
        """Rows of one unit are no neighbours, so each distance is a held-out one."""
        view, related = VIEWS[name], units[:, None] == units
        measured = view.measure(table)
        unit = view.unit(measured)
        values = view.compressed(measured, unit)
        center, scale = values.mean(axis=0), view.scale(values)
        rows = (values - center) / scale
        mixing = _whitening(rows, related) if view.whitened else None
        rows = _mixed(rows, mixing)
        radii = np.maximum(
            _radii(_apart(rows, related), len(np.unique(units)), alpha), _LEAST_RADIUS
        )
        return cls(name, unit, center, scale, mixing, rows.astype(np.float32), radii)

    @property
    def reasons(self) -> tuple[str]:
        return (VIEWS[self.view].reason,)

    def distances(self, table: np.ndarray) -> np.ndarray:
        apart = distances_between(self._scaled(table), self.rows.astype(float))
        apart /= self.radii
        return apart.min(axis=1, keepdims=True)

    def extended(self, table: np.ndarray) -> Self:
        rows = np.concatenate([self.rows, self._scaled(table).astype(np.float32)])
        radii = np.concatenate([self.radii, np.full(len(table), np.median(self.radii))])
        return replace(self, rows=rows[-MOST_KNOWN:], radii=radii[-MOST_KNOWN:])

    def _scaled(self, table: np.ndarray) -> np.ndarray:
        view = VIEWS[self.view]
        values = view.compressed(view.measure(table), self.unit)
        # Far enough to be unknown, and near enough for its square to be finite.
        return _mixed(np.clip((values - self.center) / self.scale, -1e30, 1e30), self.mixing)


def _mixed(rows: np.ndarray, mixing: np.ndarray | None) -> np.ndarray:
    if mixing is None:
        return rows
    with single_threaded_blas:
        return rows @ mixing


def _apart(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Copies and related rows are no neighbours."""
    apart = distances_between(rows, rows)
    apart[related | (apart == 0)] = np.inf
    return apart


def _radii(apart: np.ndarray, groups: int, alpha: float) -> np.ndarray:
    """Small within a tight class, as a faint smell lies close to air."""
    count = min(_NEIGHBOURS, np.isfinite(apart).sum(axis=1).min())
    if not count:
        return np.ones(len(apart))
    spacing = np.partition(apart, count - 1, axis=1)[:, :count].mean(axis=1)
    # An outlier must not make all around it known, and a near copy's spacing is next to nothing.
    typical, wide = np.quantile(spacing, [0.5, 0.95])
    spacing = np.minimum(spacing, wide) + 0.1 * typical
    return spacing * limit_of((apart / spacing).min(axis=1), groups, alpha)


def _whitening(rows: np.ndarray, related: np.ndarray) -> np.ndarray:
    """Mahalanobis distance by the covariance of the steps between neighbours, with a ridge."""
    nearest = np.argpartition(_apart(rows, related), _NEIGHBOURS, axis=1)[:, :_NEIGHBOURS]
    steps = (rows[nearest] - rows[:, None]).reshape(-1, rows.shape[1])
    variances, directions = np.linalg.eigh(steps.T @ steps / len(steps))
    return directions / np.sqrt(variances + (0.2 * variances.mean() or 1))
