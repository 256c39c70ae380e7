"""Repeated scans of one sample, among rows with the same target.

They show as clusters, wherever they stand in the file, or as blocks of consecutive rows. Rows are
put in the order of their targets and compared only with those near them in it, so the work grows
in step with the table.
"""

from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.special import bdtrc

from .._core.spectra import block_ends
from .._distances import distances_between
from .._series import is_series
from ..spectra import looks_like_spectra

# With fewer a class, a set is more likely a place or a kind than a sample.
_FEWEST_SETS = 3
# A column with fewer values holds scores or categories, which put different samples in one place.
_FEWEST_VALUES = 10
_MOST_COLUMNS, _SAMPLED_ROWS, _PROBES = 128, 64, 16
# How far in the order a row's replicates may be.
_REACH = 1000
# A cluster's rows are this many times as far from other rows as from each other.
_GAP = 2


def replicate_groups(X: Any, y: Any, classes: bool) -> np.ndarray | None:
    """A number for each row that its replicates share, or None if the table shows none."""
    if len(X) < _FEWEST_VALUES or is_series(X):
        return None
    order, targets = _by_target(np.asarray(y).reshape(len(X), -1))
    if targets[-1] + 1 == len(X) or (points := _points(np.asarray(X), order)) is None:
        return None
    proposed = _clusters(points, targets, classes), _blocks(points, targets, classes, order)
    found = [s for s in proposed if s is not None and _are_samples(points, targets, classes, s)]
    if not found:
        return None
    sets = joined(found[0], found[-1])
    if classes:
        # A class of one sample could not be both learned and tested.
        lone = np.bincount(targets[np.unique(sets, return_index=True)[1]]) == 1
        sets = np.where(lone[targets], len(sets) + np.arange(len(sets)), sets)
    return pd.factorize(sets[order.argsort()])[0]


def joined(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The smallest groups that part no group of either numbering from 0."""
    first = np.unique(b, return_index=True)[1]
    return _components(a, a[first[b]], a.max() + 1)[a]


def _by_target(y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rows in the order of their targets, and those targets numbered from 0."""
    if y.dtype.kind not in "fiub":
        y = np.column_stack([pd.factorize(column)[0] for column in y.T])
    order = np.lexsort(y.T[::-1])
    return order, np.append(0, (y[order[1:]] != y[order[:-1]]).any(axis=1).cumsum())


def _points(table: np.ndarray, order: np.ndarray) -> np.ndarray | None:
    """Measured columns on one scale; of spectra, without the level and size of their scatter."""
    if table.ndim != 2 or table.dtype.kind not in "fiu":
        return None
    sampled = _spread(len(table), _SAMPLED_ROWS)
    sample = _tamed(table[order[sampled]])
    counts = 1 + (np.diff(np.sort(sample, axis=0), axis=0) > 0).sum(axis=0)
    if len(fine := np.flatnonzero(counts >= _FEWEST_VALUES)) < 3:
        return None
    points = _tamed(table.take(fine[_spread(len(fine), _MOST_COLUMNS)], axis=1)[order])
    if len(fine) >= 20 and looks_like_spectra(sample):
        points -= points.mean(axis=1, keepdims=True)
        points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-100
    points -= points[sampled].mean(axis=0)
    points /= np.linalg.norm(points[sampled], axis=0) + 1e-50
    return points


def _clusters(points: np.ndarray, targets: np.ndarray, classes: bool) -> np.ndarray | None:
    """Sets of rows that lie much nearer to each other than to any other."""
    size = len(points)
    # A few rows settle the usual case, in which there are none.
    middle = np.arange(size)[_middle(size)]
    probes = middle[_spread(len(middle), _PROBES)]
    if _evidence(_neighbours(points, targets, classes, probes)[0]) < 0.3:
        return None
    parts = np.array_split(np.arange(size), 1 + 2 * size // _REACH)
    found = (_neighbours(points, targets, classes, part) for part in parts)
    gaps, rows, others = map(np.concatenate, zip(*found, strict=True))
    mutual = np.isin(rows * size + others, others * size + rows)
    sets = _components(rows[mutual], others[mutual], size)
    return sets if _evidence(gaps * (np.bincount(sets)[sets] > 1)) >= 1 else None


def _evidence(gaps: np.ndarray) -> float:
    """1 if half the rows show a gap, or a quarter a double one. Chance gives 26% and 6% at most."""
    return max(np.mean(gaps > _GAP) / 0.5, np.mean(gaps > 2 * _GAP) / 0.25)


def _neighbours(points: np.ndarray, targets: np.ndarray, classes: bool, rows: np.ndarray) -> tuple:
    """Each row's widest gap after neighbours with its target, and links to those before a gap."""
    start = max(0, rows[0] - _REACH)
    near = slice(start, rows[-1] + _REACH + 1)
    apart = distances_between(points[rows], points[near])
    alike = targets[rows, None] == targets[near]
    # The first is the row itself, or a copy.
    nearest = np.sort(apart, axis=1)[:, 1 : alike.sum(axis=1).max() + 2]
    inner, outer = nearest[:, :-1], nearest[:, 1:]
    gaps = np.divide(outer, inner, out=np.zeros_like(inner), where=inner > 0)
    gaps[inner >= np.where(alike, np.inf, apart).min(axis=1, keepdims=True)] = 0
    if classes:
        # More than half a class is no sample.
        gaps[2 * np.arange(2, gaps.shape[1] + 2) > alike.sum(axis=1, keepdims=True)] = 0
    own, others = np.nonzero(apart <= np.where(gaps > _GAP, inner, -1).max(axis=1, keepdims=True))
    return gaps.max(axis=1), rows[own], start + others


def _blocks(
    points: np.ndarray, targets: np.ndarray, classes: bool, order: np.ndarray
) -> np.ndarray | None:
    """Sets of consecutive rows, if the step to the next sample comes at a fixed period."""
    same = np.diff(targets) == 0
    starts = np.append(True, ~same | (np.diff(order) != 1))
    if starts.mean() > 0.6:
        return None
    firsts, runs = np.flatnonzero(starts), starts.cumsum() - 1
    places = np.arange(len(runs)) - firsts[runs]
    steps = np.linalg.norm(np.diff(points, axis=0), axis=1)
    # A step to another class is long in any case.
    counted = same | (not classes)
    middle = _middle(len(steps))
    chance, period = _period(steps[middle], places[:-1][middle], counted[middle])
    if chance > 1e-6:
        return None
    for first, length in zip(firsts, np.bincount(runs), strict=True):
        if length > period:
            starts[first : first + length] = _starts(steps[first : first + length - 1], period)
    return starts.cumsum() - 1


def _period(steps: np.ndarray, places: np.ndarray, counted: np.ndarray) -> tuple[float, int]:
    """The size of block whose step out is most surely its longest, after the chance of that."""
    most = min(places.max() + 1, (len(places) + 1) // _FEWEST_SETS)
    found = (
        (bdtrc(hits - 1, tries, 1 / period), period)
        for period, tries, hits in block_ends(steps, places, counted, most)
        # A third of the way from chance to certainty.
        if 3 * hits > tries * (1 + 2 / period)
    )
    return min(found, default=(1.0, 1))


def _starts(steps: np.ndarray, period: int) -> np.ndarray:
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


def _are_samples(points: np.ndarray, targets: np.ndarray, classes: bool, sets: np.ndarray) -> bool:
    """Whether the sets are not the classes' own shapes, nor made by a series of dilutions."""
    _, firsts, sizes = np.unique(sets, return_index=True, return_counts=True)
    firsts = np.sort(firsts[sizes > 1])
    if len(firsts) < _FEWEST_SETS * (max(1, len(np.unique(targets[firsts]))) if classes else 1):
        return False
    firsts = firsts[_spread(len(firsts), _REACH)]
    heads = points[firsts]
    apart = distances_between(heads, heads)
    np.fill_diagonal(apart, np.inf)
    first, second = np.argpartition(apart, 1, axis=1)[:, :2].T
    if classes:
        a, b = heads[first] - heads, heads[second] - heads
        in_series = (a * b).sum(axis=1) ** 2 > 0.8 * (a * a).sum(axis=1) * (b * b).sum(axis=1)
    else:
        levels = np.unique(targets[firsts], return_inverse=True)[1]
        in_series = np.abs(levels[first] - levels) == 1
    # Each set may also be a whole series, which begins like the others and then moves away.
    lasts = len(sets) - 1 - np.unique(sets[::-1], return_index=True)[1]
    courses = np.linalg.norm(points[lasts[sets[firsts]]] - heads, axis=1)
    return bool(in_series.mean() < 0.75 and np.mean(courses > 10 * apart.min(axis=1)) < 0.5)


def _components(a: np.ndarray, b: np.ndarray, size: int) -> np.ndarray:
    links = coo_array((np.ones(len(a)), (a, b)), (size, size))
    return connected_components(links, directed=False)[1]


def _middle(size: int) -> slice:
    return slice(max(0, size - _REACH) // 2, (size + _REACH) // 2)


def _spread(size: int, most: int) -> np.ndarray:
    count = min(size, most)
    return np.arange(count) * size // count


def _tamed(values: np.ndarray) -> np.ndarray:
    """Finite floats with finite squares. Whether the values are valid is for the model to say."""
    return np.fmin(np.fmax(values, -1e30, dtype=float), 1e30)
