"""Rows that are exact copies of each other, which a split must not part."""

from hashlib import blake2b
from typing import Any

import numpy as np
import pandas as pd

from .._input import plain_values
from .._series import is_series
from ._replicates import joined


def with_copies_grouped(X: Any, groups: Any) -> tuple[Any, int]:
    """Groups that also hold copies together, and how many rows repeat an earlier one.

    ``groups`` comes back as it is if it already does so, or if rows are equal by chance.
    """
    series = is_series(X)
    samples = X if series else _as_numbers(X)
    if not series and samples.size and _all_differ(samples[:, samples.shape[1] // 2]):
        return groups, 0
    # Adding zero makes -0.0 equal to 0.0.
    digests = [blake2b((sample + 0.0).tobytes(), digest_size=16).digest() for sample in samples]
    kinds = pd.factorize(np.array(digests, object))[0]
    first = np.unique(kinds, return_index=True)[1]
    copies = len(kinds) - len(first)
    if not copies or (not series and _is_coarse(samples[first])):
        return groups, 0
    if groups is None:
        return kinds, copies
    units = np.unique(plain_values(groups, "groups"), return_inverse=True)[1]
    merged = joined(units, kinds)
    return (groups, 0) if merged.max() == units.max() else (merged, copies)


def copied_rows(X: Any, others: Any) -> np.ndarray:
    """Whether each of ``others`` is a copy of a row of ``X``, and not equal to it by chance."""
    kinds = None
    if is_series(X) and is_series(others):
        kinds = with_copies_grouped([*X, *others], None)[0]
    elif not (is_series(X) or is_series(others)) and X.shape[1:] == others.shape[1:]:
        kinds = with_copies_grouped(np.concatenate([X, others]), None)[0]
    if kinds is None:
        return np.zeros(len(others), bool)
    return np.isin(kinds[len(X) :], kinds[: len(X)])


def _as_numbers(X: Any) -> np.ndarray:
    table = np.asarray(X).reshape(len(X), -1)
    if table.dtype.kind in "fiub":
        return table
    return np.column_stack([pd.factorize(column)[0] for column in table.T])


def _all_differ(column: np.ndarray) -> bool:
    ordered = np.sort(column)
    return bool((ordered[:-1] < ordered[1:]).all())


def _is_coarse(distinct: np.ndarray) -> bool:
    """Whether different samples can well be equal, as scores and counts in a few columns can.

    Then many distinct rows are nearly equal too: they differ in one column of evenly spaced values.
    """
    if len(distinct) < 2:
        return True
    codes = [np.unique(column, return_inverse=True) for column in distinct.T]
    rng = np.random.default_rng(0)
    hashes = [rng.integers(2**64, size=len(values), dtype=np.uint64)[at] for values, at in codes]
    whole = np.sum(hashes, axis=0)
    has_twin = np.zeros(len(distinct), bool)
    for (values, _), own in zip(codes, hashes, strict=True):
        gaps = np.diff(values.astype(float))
        if gaps.size and np.median(gaps) <= 3 * gaps.min():
            has_twin |= pd.Index(whole - own).duplicated(keep=False)
    return bool(has_twin.mean() > 0.5)
