"""The one decision on which rows belong together."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._input import with_gaps_filled
from ._copies import with_copies_grouped
from ._replicates import joined, replicate_groups

_NO_ID = ("", "nan", "None", "NA", "N/A", "#N/A", "-")
# With fewer, a group is more likely a place or a class than a sample.
_FEWEST_SAMPLES = 10


@dataclass(frozen=True, eq=False)
class Grouping:
    """What `settle_groups` decided.

    Attributes
    ----------
    labels : ndarray or None
        Each row's group. None if every row stands alone.
    source : "given", "ids", "dates" or None
        What named the groups, before copies and replicates were added.
    copies : int
        The rows that repeat an earlier one, if groups were made or merged for them.
    replicates : int
        The rows that were found to be replicate scans.
    dates : tuple of str
        The dates of the recordings, if all are known.
    """

    labels: np.ndarray | None = None
    source: str | None = None
    copies: int = 0
    replicates: int = 0
    dates: tuple[str, ...] = ()

    @property
    def count(self) -> int | None:
        return None if self.labels is None else len(pd.unique(self.labels))


def is_dataset(data: Any) -> bool:
    """Whether it is a `Dataset`, which this package lies too low to import."""
    return hasattr(data, "by_split")


def arrays_of(data: Any, y: Any) -> tuple[Any, Any]:
    """``X`` and ``y``, from a `Dataset` or as they are."""
    if not is_dataset(data):
        return data, y
    if y is None and data.y is None:
        raise ValueError("the data has no target; name one when you read it")
    return data.X, data.y if y is None else y


def settle_groups(
    data: Any, y: Any, classes: bool, groups: Any = None, *, repeats: bool = True
) -> Grouping:
    """Decide which rows must stay on one side of every split.

    These are the given groups; else rows with one id; else recordings of one date, if every class
    has several dates. Exact copies join them and, unless groups are given, so do replicate scans.

    Parameters
    ----------
    data : Dataset, table or recordings
        Only a `Dataset` has ids, dates and groups of its own.
    y : array-like
    classes : bool
        Whether ``y`` holds classes.
    groups : array-like of shape (samples,), optional
    repeats : bool
        Look for copies and replicate scans.

    Returns
    -------
    Grouping

    Examples
    --------
    >>> from swarmfit.io import Dataset
    >>> data = Dataset(np.eye(6), ids=np.array(list("abcabc")))
    >>> found = settle_groups(data, [0.5, 1.5, 2.5] * 2, classes=False)
    >>> found.source, found.labels.tolist()
    ('ids', [0, 1, 2, 0, 1, 2])
    """
    X, ids, dates = data, None, None
    if is_dataset(data):
        X, dates = data.X, data.dates
        ids = data.ids if data.sample_ids is None else data.sample_ids
        groups = data.groups if groups is None else groups
    days = () if dates is None else tuple(np.unique(dates).tolist())
    if groups is not None:
        merged, copies = with_copies_grouped(X, groups) if repeats else (groups, 0)
        return Grouping(np.asarray(merged), "given", copies, dates=days)

    found, copies = with_copies_grouped(X, None) if repeats else (None, 0)
    replicates = 0
    if (
        repeats
        and (scans := replicate_groups(X, with_gaps_filled(np.asarray(y)), classes)) is not None
    ):
        replicates = int(np.count_nonzero(np.bincount(scans)[scans] > 1))
        found = _with(scans, found)
    if (samples := _samples(ids, y, classes)) is not None:
        labels = _with(samples, found)
        # Ids that number the scans of each sample would join all into one.
        if can_split(y, classes, labels):
            return Grouping(labels, "ids", copies, replicates, days)
    if len(days) > 1:
        labels = _with(pd.factorize(dates)[0], found)
        if not _lone(y, classes, labels).any():
            return Grouping(labels, "dates", copies, replicates, days)
    return Grouping(found, None, copies, replicates, days)


def sample_groups(grouping: Grouping, X: Any, y: Any, classes: bool) -> Grouping:
    """``grouping`` if its groups may be samples; else only the copies and replicates of ``X``."""
    coarse = grouping.source and (grouping.count or 0) < _FEWEST_SAMPLES
    return settle_groups(X, y, classes) if coarse else grouping


def can_split(y: Any, classes: bool, groups: np.ndarray) -> bool:
    """Whether any class, or the numbers, could be both learned and tested."""
    return not _lone(y, classes, groups).all()


def _with(labels: np.ndarray, others: np.ndarray | None) -> np.ndarray:
    return labels if others is None else joined(labels, others)


def _samples(ids: Any, y: Any, classes: bool) -> np.ndarray | None:
    """A number for each id, or None if none repeats."""
    if ids is None:
        return None
    names = np.asarray(ids).astype(str)
    own = len(names) + np.arange(len(names))
    samples = np.where(np.isin(names, _NO_ID), own, pd.factorize(names)[0])
    # An id that a whole class shares is a name for that class.
    samples = pd.factorize(np.where(_lone(y, classes, samples), own, samples))[0]
    return samples if samples.max() + 1 < len(samples) else None


def _lone(y: Any, classes: bool, groups: np.ndarray) -> np.ndarray:
    """Whether each row's class lies in a single group. Numbers count as one class."""
    kinds = np.zeros(len(groups), int)
    if classes:
        kinds = pd.factorize(np.ravel(y), use_na_sentinel=False)[0]
    units = pd.factorize(groups)[0]
    first = units[np.unique(kinds, return_index=True)[1]]
    return (np.bincount(kinds, units != first[kinds]) == 0)[kinds]
