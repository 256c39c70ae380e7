"""The training samples that a model file keeps, to tell unknown ones."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from .._distances import distances_between
from .._input import may_hold_classes
from .._series import as_series, is_series
from ..spectra import looks_like_spectra
from ..validation import replicate_groups
from ._neighbours import common_radii, local_radii, neighbour_distances, whitening
from ._views import VIEWS

_MOST_KNOWN = 2000
# Fewer recordings do not show in which ways the sensors vary together.
_FEWEST_FOR_BALANCE, _FEWEST_A_SENSOR = 50, 10
# With fewer, a group is more likely a place or a class than a set of replicates.
_FEWEST_GROUPS = 10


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
        if self.view not in VIEWS:
            raise ValueError(f"there is no view {self.view!r}")
        if not self.unit.shape == self.center.shape == self.scale.shape == self.rows.shape[1:]:
            raise ValueError(f"the arrays of the view {self.view!r} differ in width")
        if self.mixing is not None and self.mixing.shape != 2 * self.unit.shape:
            raise ValueError(f"the mixing of the view {self.view!r} has another width")

    @classmethod
    def of(cls, name: str, measured: np.ndarray, units: np.ndarray) -> Self:
        """Rows with the same number in ``units`` are no neighbours."""
        view, related = VIEWS[name], units[:, None] == units
        unit = view.unit(measured)
        values = view.compressed(measured, unit)
        center, scale = values.mean(axis=0), view.scale(values)
        rows = (values - center) / scale
        mixing = whitening(rows, related) if view.whitened else None
        rows = rows if mixing is None else rows @ mixing
        apart = neighbour_distances(rows, related)
        radii = (local_radii if view.local else common_radii)(apart, view.margin)
        radii = np.maximum(radii, view.least_radius)
        return cls(name, unit, center, scale, rows.astype(np.float32), radii, mixing)

    def distances(self, X: Any) -> np.ndarray:
        """To the nearest known sample, over its radius."""
        batches = np.array_split(self._scaled(X), len(X) // 1000 + 1)
        rows = self.rows.astype(float)
        return np.concatenate(
            [(distances_between(b, rows) / self.radii).min(axis=1) for b in batches]
        )

    def extended(self, X: Any) -> Self:
        rows = np.concatenate([self.rows, self._scaled(X).astype(np.float32)])
        radii = np.concatenate([self.radii, np.full(len(X), np.median(self.radii))])
        return replace(self, rows=rows[-_MOST_KNOWN:], radii=radii[-_MOST_KNOWN:])

    def _scaled(self, X: Any) -> np.ndarray:
        view = VIEWS[self.view]
        values = view.compressed(view.measure(X), self.unit)
        # Far enough to be unknown, and near enough for its square to be finite.
        rows = np.clip((values - self.center) / self.scale, -1e30, 1e30)
        return rows if self.mixing is None else rows @ self.mixing


def learn_known(X: Any, y: Any, groups: Any) -> tuple[Known, ...]:
    chosen = _sample(len(X), y)
    if groups is None or len(np.unique(groups)) < _FEWEST_GROUPS:
        groups = None if y is None else replicate_groups(X, y, may_hold_classes(y))
    units = chosen if groups is None else np.unique(groups, return_inverse=True)[1][chosen]
    if is_series(X):
        X, names = as_series(X), ["curves", "nearby", "response", "trend"]
        if len(set(units)) >= max(_FEWEST_FOR_BALANCE, _FEWEST_A_SENSOR * X.values.shape[1]):
            names.append("balance")
    else:
        names = ["shape", "level"] if looks_like_spectra(X) else ["values", "logs"]
    return tuple(Known.of(name, VIEWS[name].measure(X)[chosen], units) for name in names)


def _sample(count: int, y: Any) -> np.ndarray:
    """At most _MOST_KNOWN rows. Classes take turns, and the first of each is forgotten last."""
    order = np.random.default_rng(0).permutation(count)
    if y is not None and np.ndim(y) == 1:
        _, labels, sizes = np.unique(np.asarray(y)[order], return_inverse=True, return_counts=True)
        turns = np.arange(count) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        by_class = np.argsort(labels, kind="stable")
        order = order[by_class[np.lexsort((by_class, turns))]]
    return order[:_MOST_KNOWN][::-1]
