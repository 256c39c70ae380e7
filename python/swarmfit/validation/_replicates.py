"""Repeated scans of one sample, told by their distances and their order.

Rows are compared in the order of their targets, and only with those near them in it. So the work
grows in step with the table, and replicates must stand out from samples with a like target.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc

from .._distances import distances_between
from .._series import is_series
from ..spectra import looks_like_spectra

# With fewer a class, a set is more likely a place or a kind than a sample.
_FEWEST_SETS = 3
# A column with fewer values holds scores or categories.
_FEWEST_VALUES = 10
_MOST_COLUMNS, _SAMPLED_ROWS, _PROBES = 128, 64, 16
# How far in the order a row's replicates may be.
_REACH = 1000
# A cluster's rows are this many times as far from other rows as from each other.
_GAP = 2
# The neighbours that show whether rows lie along a line.
_LINE = 20
# Wide gaps, and the shares of rows that must show one. Random points show at most 26% and 6%.
_WIDTHS, _SHARES = np.array([4, 16]), np.array([0.5, 0.25])


def replicate_groups(X: Any, y: Any, classes: bool) -> np.ndarray | None:
    """A number for each row that its replicates share, or None if the table shows none."""
    scans = _Scans.of(X, y, classes)
    if scans is None:
        return None
    # These rows settle the usual case, in which there are none.
    middle = np.arange(max(0, len(X) - _REACH) // 2, min(len(X), (len(X) + _REACH) // 2))
    points = scans.points(middle)
    clusters = _if_samples(scans, _clusters(scans, middle, points))
    # Once clusters show that there are replicates, a period needs less proof.
    blocks = _if_samples(scans, _blocks(scans, middle, points, 1e-6 if clusters is None else 1e-2))
    if not (found := [sets for sets in (clusters, blocks) if sets is not None]):
        return None
    sets = joined(found[0], found[-1])
    if classes:
        # A class of one sample could not be both learned and tested.
        lone = np.bincount(scans.targets[np.unique(sets, return_index=True)[1]]) == 1
        sets = np.where(lone[scans.targets], len(sets) + np.arange(len(sets)), sets)
    return pd.factorize(sets[scans.order.argsort()])[0]


def joined(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The smallest groups that part no group of either numbering from 0."""
    first = np.unique(b, return_index=True)[1]
    return _components(a, a[first[b]], a.max() + 1)[a]


@dataclass(frozen=True)
class _Scans:
    """A table's rows in the order of their targets."""

    table: np.ndarray
    order: np.ndarray
    # Numbered from 0, rising.
    targets: np.ndarray
    classes: bool
    columns: np.ndarray
    spectral: bool
    center: np.ndarray
    scale: np.ndarray

    @classmethod
    def of(cls, X: Any, y: Any, classes: bool) -> Self | None:
        """None if the targets hardly repeat, or the columns are not measurements."""
        if len(X) < _FEWEST_VALUES or is_series(X):
            return None
        values = np.asarray(y).reshape(len(X), -1)
        if values.dtype.kind not in "fiub":
            values = np.column_stack([pd.factorize(column)[0] for column in values.T])
        order = np.lexsort(values.T[::-1])
        values = values[order]
        targets = np.zeros(len(X), int)
        targets[1:] = (values[1:] != values[:-1]).any(axis=1).cumsum()
        if len(X) - targets[-1] <= len(X) * _SHARES[-1] / 2:
            return None
        table = np.asarray(X)
        if table.ndim != 2 or table.dtype.kind not in "fiu":
            return None
        sample = _tamed(table[order[_spread(len(X), _SAMPLED_ROWS)]])
        ordered = np.sort(sample, axis=0)
        # Scores and categories put different samples in one place.
        fine = np.flatnonzero((ordered[1:] > ordered[:-1]).sum(axis=0) >= _FEWEST_VALUES - 1)
        if len(fine) < 3:
            return None
        columns = fine[_spread(len(fine), _MOST_COLUMNS)]
        spectral = len(fine) >= 20 and looks_like_spectra(sample)
        points = _shapes(sample[:, columns]) if spectral else sample[:, columns]
        center = points.sum(axis=0) / len(points)
        points -= center
        scale = np.sqrt(np.einsum("ij,ij->j", points, points) + 1e-100)
        return cls(table, order, targets, classes, columns, spectral, center, scale)

    def points(self, rows: np.ndarray) -> np.ndarray:
        """Columns of one spread; of spectra, without the level and size that scatter changes."""
        values = _tamed(self.table[self.order[rows]].take(self.columns, axis=1))
        values = _shapes(values) if self.spectral else values
        values -= self.center
        values /= self.scale
        return values


def _blocks(
    scans: _Scans, middle: np.ndarray, points: np.ndarray, doubt: float
) -> np.ndarray | None:
    """Sets of consecutive rows, if the step to the next sample comes at a fixed period."""
    order, targets = scans.order, scans.targets
    follows = (order[1:] == order[:-1] + 1) & (targets[1:] == targets[:-1])
    if np.count_nonzero(follows) < 0.4 * len(order):
        return None
    starts = np.append(True, ~follows)
    firsts, runs = np.flatnonzero(starts), starts.cumsum() - 1
    places = np.arange(len(runs)) - firsts[runs]
    # A step to another class is long in any case.
    counted = (np.diff(targets[middle]) == 0) | (not scans.classes)
    chance, period = _period(_steps(points), places[middle], counted)
    if chance > doubt or _is_cycle(points, places[middle], period):
        return None
    lengths = np.bincount(runs)
    for run in np.flatnonzero(lengths > period):
        rows = firsts[run] + np.arange(lengths[run])
        starts[rows] = _block_starts(_steps(scans.points(rows)), period)
    return starts.cumsum() - 1


def _period(steps: np.ndarray, places: np.ndarray, counted: np.ndarray) -> tuple[float, int]:
    """The size of block whose step out is most surely its longest, after the chance of that."""
    found, longest = [(1.0, 1)], np.zeros(len(steps))
    for period in range(2, min(places.max() + 1, len(places) // _FEWEST_SETS) + 1):
        longest[period - 1 :] = np.maximum(longest[period - 1 :], steps[: 1 - period])
        long = steps > longest
        peaks = long & (steps > np.roll(longest, -period))
        # Blocks are counted from a run's start; a missing scan shifts them, so also from a peak.
        for ends, shown in (
            (places[:-1] % period == period - 1, long),
            (np.roll(peaks, period) & (places[:-1] >= period - 1), peaks),
        ):
            if 2 * period * np.count_nonzero(ends) > len(places):
                tried = ends & counted & (longest > 0)
                hits, tries = np.count_nonzero(tried & shown), np.count_nonzero(tried)
                # A third of the way from chance to certainty.
                if 3 * hits > tries * (1 + 2 / period):
                    found.append((bdtrc(hits - 1, tries, 1 / period), period))
    return min(found)


def _is_cycle(points: np.ndarray, places: np.ndarray, period: int) -> bool:
    """Whether blocks repeat one course, as dilutions do, and so begin alike but end elsewhere."""
    firsts = np.flatnonzero(places[:-period] % period == 0)
    to_end, to_next = (
        np.linalg.norm(points[firsts + lag] - points[firsts], axis=1)
        for lag in (period - 1, period)
    )
    return bool(np.mean(to_next < to_end) > 0.5)


def _block_starts(steps: np.ndarray, period: int) -> np.ndarray:
    """Where samples begin in a run: after long steps, and a period apart but for odd scans."""
    sizes = np.log(np.maximum(steps, 1e-30))
    gains = np.append(sizes - np.quantile(sizes, 1 - 1 / period), 0)
    # A bad scan is far from both its neighbours, which must not make it a sample.
    most = np.quantile(np.abs(gains), 0.9)
    gains, lengths = gains.clip(-most, most), np.arange(1, 2 * period)
    costs = 2 * np.abs(gains).mean() * (lengths != period)
    totals, last = np.zeros(len(gains) + 1), np.zeros(len(gains) + 1, int)
    for end in range(1, len(totals)):
        options = totals[end - lengths[:end]] - costs[:end]
        last[end] = end - 1 - options.argmax()
        totals[end] = options.max() + gains[end - 1]
    starts, end = np.zeros(len(gains), bool), len(gains)
    while end:
        end = last[end]
        starts[end] = True
    return starts


def _clusters(scans: _Scans, middle: np.ndarray, points: np.ndarray) -> np.ndarray | None:
    """Sets of rows that lie much nearer to each other than to any other, wherever they stand."""
    gaps = _neighbours(scans, middle, points, _spread(len(middle), _PROBES))[0]
    if not (gaps.any() and _are_common(gaps, 0.3)):
        return None
    size, parts = len(scans.order), []
    for start in range(0, size, _REACH // 2):
        stop = min(size, start + _REACH // 2)
        window = np.arange(max(0, start - _REACH), min(size, stop + _REACH))
        own = np.arange(start, stop) - window[0]
        parts.append(_neighbours(scans, window, scans.points(window), own))
    gaps, rows, others = map(np.concatenate, zip(*parts, strict=True))
    mutual = np.isin(rows * size + others, others * size + rows)
    sets = _components(rows[mutual], others[mutual], size)
    return sets if _are_common(gaps * (np.bincount(sets)[sets] > 1), 1) else None


def _neighbours(scans: _Scans, window: np.ndarray, points: np.ndarray, own: np.ndarray) -> tuple:
    """Each own row's widest gap after neighbours with its target, and links to those before one."""
    apart = distances_between(points[own], points)
    targets = scans.targets[window] - scans.targets[window[0]]
    count = min(max(_LINE, np.bincount(targets).max()), len(window) - 1)
    # The first is the row itself, or a copy.
    nearest = np.sort(apart, axis=1)[:, : count + 1]
    inner, outer = nearest[:, 1:-1], nearest[:, 2:]
    gaps = np.divide(outer, inner, out=np.zeros_like(inner), where=inner > 0)
    if gaps.max() <= _GAP:
        return np.zeros(len(own)), own[:0], own[:0]
    gaps[inner >= np.where(targets[own, None] == targets, np.inf, apart).min(axis=1)[:, None]] = 0
    if scans.classes:
        # More than half a class is no sample.
        gaps[2 * np.arange(2, count + 1) > np.bincount(targets)[targets[own], None]] = 0
    radii = np.where(gaps > _GAP, inner, -1).max(axis=1)
    rows, others = np.nonzero(apart <= radii[:, None])
    # Along a line, chance makes gaps as wide as the squares of those that it makes in a plane.
    last = min(_LINE, count)
    on_line = np.mean(nearest[:, last] > 1.7 * nearest[:, last // 2]) > 0.5
    return gaps.max(axis=1) ** (1 if on_line else 2), window[own[rows]], window[others]


def _are_common(gaps: np.ndarray, leniency: float) -> bool:
    return bool(((gaps[:, None] > _WIDTHS).mean(axis=0) >= leniency * _SHARES).any())


def _if_samples(scans: _Scans, sets: np.ndarray | None) -> np.ndarray | None:
    return sets if sets is not None and _are_samples(scans, sets) else None


def _are_samples(scans: _Scans, sets: np.ndarray) -> bool:
    """Whether the sets are not the classes' own shapes, nor the levels of a dilution series."""
    _, firsts, sizes = np.unique(sets, return_index=True, return_counts=True)
    firsts = np.sort(firsts[sizes > 1])
    kinds = len(np.unique(scans.targets[firsts])) if scans.classes else 1
    if len(firsts) < _FEWEST_SETS * max(kinds, 1):
        return False
    return not _is_dilution(scans, firsts[_spread(len(firsts), _REACH)])


def _is_dilution(scans: _Scans, rows: np.ndarray) -> bool:
    """Whether most rows are nearest to the next level; for classes, in line with the nearest."""
    points = scans.points(rows)
    apart = distances_between(points, points)
    np.fill_diagonal(apart, np.inf)
    first, second = np.argpartition(apart, 1, axis=1)[:, :2].T
    if scans.classes:
        a, b = points[first] - points, points[second] - points
        in_series = (a * b).sum(axis=1) ** 2 > 0.8 * (a * a).sum(axis=1) * (b * b).sum(axis=1)
    else:
        levels = np.unique(scans.targets[rows], return_inverse=True)[1]
        in_series = np.abs(levels[first] - levels) == 1
    return bool(in_series.mean() >= 0.75)


def _components(a: np.ndarray, b: np.ndarray, size: int) -> np.ndarray:
    links = coo_array((np.ones(len(a)), (a, b)), (size, size))
    return connected_components(links, directed=False)[1]


def _steps(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(points, axis=0), axis=1)


def _spread(size: int, most: int) -> np.ndarray:
    count = min(size, most)
    return np.arange(count) * size // count


def _tamed(values: np.ndarray) -> np.ndarray:
    """Finite floats with finite squares. Whether the values are valid is for the model to say."""
    return np.fmin(np.fmax(values, -1e30, dtype=float), 1e30)


def _shapes(values: np.ndarray) -> np.ndarray:
    centered = values - values.mean(axis=1, keepdims=True)
    return centered / np.maximum(np.linalg.norm(centered, axis=1, keepdims=True), 1e-100)
