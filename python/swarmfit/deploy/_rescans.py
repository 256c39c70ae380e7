"""Which rows are scans of one sample, as told by their ids and reference values."""

import numpy as np
from scipy.special import bdtrc

from ..io import Dataset
from ..validation import as_text

# A value that a larger share of the training rows have is a set level, and not one sample's.
_MOST_TWINS = 0.05
_CHANCE = 1e-4


def same_ids(some: Dataset, others: Dataset) -> np.ndarray:
    """A row for each of ``some``, and a column for each of ``others``."""
    if some.ids is None or others.ids is None:
        return np.zeros((len(some.X), len(others.X)), bool)
    return (some.ids[:, None] == others.ids) & (others.ids != "")


def same_reference(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    """A file holds a value of single precision to seven digits."""
    return np.isclose(some, others, rtol=1e-6, atol=0)


def same_values(some: Dataset, others: Dataset) -> np.ndarray:
    """Like `same_ids`, by the reference values that both rows have."""
    own, theirs = (np.reshape(np.asarray(d.y), (len(d.X), -1)) for d in (some, others))
    same = np.zeros((len(own), len(theirs)), bool)
    for i, values in enumerate(own):
        equal = same_reference(theirs, values)
        same[i] = equal.any(axis=1) & (equal | np.isnan(theirs + values)).all(axis=1)
    return same


def is_level(same: np.ndarray) -> np.ndarray:
    """For each row of `same_values` with the training rows."""
    return same.sum(axis=1, keepdims=True) > max(1, _MOST_TWINS * same.shape[1])


def rescanned(test: Dataset, kept: Dataset, numeric: bool) -> np.ndarray:
    """The rows of ``test`` that are surely samples of ``kept``.

    Files may number their rows alike, and reference values may coincide, so one match is no proof.
    """
    named = same_ids(test, kept)
    if numeric:
        same = same_values(test, kept)
        return (same if _beyond_chance(test, kept, same) else same & named).sum(axis=1) > 0
    if test.y is None or kept.y is None:
        return np.zeros(len(test.X), bool)
    same = as_text(test.y.ravel())[:, None] == as_text(kept.y.ravel())
    # An id that a whole class shares is a name for that class.
    named[(named == same).all(axis=1) & (named.sum(axis=1) > 1)] = False
    return named.any(axis=1) & same[named].all()


def _beyond_chance(test: Dataset, kept: Dataset, same: np.ndarray) -> bool:
    """Whether the values recur far more often than those of ``kept`` do among its own samples."""
    values = np.nan_to_num(np.reshape(np.asarray(kept.y), (len(kept.X), -1)))
    groups = np.arange(len(values)) if kept.groups is None else kept.groups
    samples = np.unique(np.column_stack([groups, values]), axis=0)
    counts = np.unique(samples[:, 1:], axis=0, return_counts=True)[1]
    chance = (counts[counts > 1].sum() + 2) / (len(samples) + 2)
    distinct = np.unique(np.nan_to_num(np.asarray(test.y)), axis=0, return_index=True)[1]
    return bool(bdtrc(same[distinct].any(axis=1).sum() - 1, len(distinct), chance) < _CHANCE)
