"""The labelled samples that a model keeps, so that it can be updated."""

import warnings
import zlib
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from .._input import is_missing, with_gaps_filled
from .._intervals import learned_values, margins_from, range_of, residuals_of
from .._series import as_recordings, is_series
from ..io import Dataset
from ..validation import as_text, sample_groups, settle_groups

MOST_BYTES = 64 << 20
_STORED = ("y", "groups", "ids", "dates")


def labelled_rows(data: Dataset) -> np.ndarray:
    """The rows with a label or any reference value; all of them, if there is no target."""
    if data.y is None:
        return np.arange(len(data.X))
    if len(data.y) != len(data.X):
        raise ValueError(f"the data has {len(data.X)} samples, but {len(data.y)} labels")
    return np.flatnonzero(~is_missing(data.y).reshape(len(data.X), -1).all(axis=1))


def value_counts(y: np.ndarray) -> np.ndarray:
    """How many rows have a value for each target."""
    return np.atleast_1d(np.isfinite(y).sum(axis=0))


def as_samples(data: Dataset, numeric: bool) -> tuple[Dataset, np.ndarray | None]:
    """The labelled rows as plain arrays with settled groups, and the sample that each row is of.

    A group may be a whole day or place. A sample is at most the scans of one thing.
    """
    rows = labelled_rows(data)
    if data.y is None:
        y, strata = None, np.zeros(len(data.X))
    elif numeric:
        y = np.where(is_missing(data.y), np.nan, data.y).astype(float)
        strata = with_gaps_filled(y)
    else:
        y = np.asarray(data.y)
        strata = pd.factorize(y.reshape(len(y), -1)[:, 0])[0]
    grouping = settle_groups(data, strata, not numeric)
    groups, units = (
        None if each.labels is None else pd.factorize(each.labels[rows], use_na_sentinel=False)[0]
        for each in (grouping, sample_groups(grouping, data.X, strata, not numeric))
    )
    ids, dates = (
        None if each is None else np.asarray(each, str) for each in (data.ids, data.dates)
    )
    samples = Dataset(data.X, y, ids=ids, dates=dates)
    samples = samples if len(rows) == len(data.X) else samples.take(rows)
    if samples.y is not None and samples.y.dtype == object:
        samples = replace(samples, y=np.array(samples.y.tolist()))
    return replace(samples, groups=groups), units


def described_targets(model: Any, samples: Dataset) -> dict[str, Any]:
    """The fields of `Deployed` that give a regressor its range and intervals."""
    y = np.asarray(samples.y)
    residuals = residuals_of(model, samples.X, y, samples.groups)
    return {
        "target_range": range_of(learned_values(model, y)),
        "residuals": residuals,
        "margins": None if residuals is None else margins_from(residuals),
    }


def checksum(samples: Dataset) -> int:
    """Of the rows with their labels, in any order, and in either precision."""
    y = np.zeros((len(samples.X), 0)) if samples.y is None else samples.y
    y = y.astype(np.float32) if y.dtype.kind == "f" else y
    texts = as_text(y.ravel()).reshape(len(y), -1).tolist()
    labels = map(str.encode, map(" ".join, texts))
    return sum(map(zlib.crc32, labels, map(zlib.crc32, row_keys(samples.X)), strict=True))


def row_keys(X: Any) -> list[bytes]:
    """Equal for samples that are equal in single precision."""
    with np.errstate(over="ignore"):
        if isinstance(X, list):
            return [np.asarray(each, "<f4").tobytes() for each in X]
        return list(map(np.ndarray.tobytes, np.ascontiguousarray(X, "<f4")))


def size_of(samples: Dataset | None) -> int:
    X = () if samples is None else samples.X
    return X.nbytes if isinstance(X, np.ndarray) else sum(each.nbytes for each in X)


def within_limit(
    training: Dataset | None, standards: Dataset | None
) -> tuple[Dataset | None, Dataset | None]:
    """What may be kept of both. The training data can be given again, so it goes first."""
    if size_of(training) + size_of(standards) <= MOST_BYTES:
        return training, standards
    if standards is not None and size_of(standards) > MOST_BYTES:
        newest = np.cumsum([each.nbytes for each in standards.X][::-1]) <= MOST_BYTES
        warnings.warn(
            f"a model keeps at most {MOST_BYTES >> 20} MiB of standards, so later updates will "
            f"lack the oldest {np.sum(~newest)}; fit a new model on all the data",
            stacklevel=4,
        )
        standards = standards.take(np.flatnonzero(newest[::-1])) if newest.any() else None
    return None, standards


def joined(*parts: Dataset | None) -> Dataset:
    """One after another. No group spans two of them."""
    given = [part for part in parts if part is not None]
    if len(given) == 1:
        return given[0]

    def column(name: str) -> list[np.ndarray]:
        values = ((getattr(part, name), len(part.X)) for part in given)
        return [np.full(count, "") if own is None else own for own, count in values]

    starts = np.cumsum([0, *(len(part.X) for part in given[:-1])])
    groups = [
        start + (np.arange(len(part.X)) if part.groups is None else pd.factorize(part.groups)[0])
        for start, part in zip(starts, given, strict=True)
    ]
    ids, dates = (np.concatenate(column(name)) for name in ("ids", "dates"))
    return Dataset(
        _stacked([part.X for part in given]),
        None if given[0].y is None else np.concatenate(column("y")),
        groups=np.concatenate(groups),
        ids=ids if (ids != "").any() else None,
        dates=dates if (dates != "").all() else None,
    )


def _stacked(parts: list[Any]) -> Any:
    if len(parts) == 1:
        return parts[0]
    if is_series(parts[0]):
        return as_recordings([recording for part in parts for recording in part])
    return np.concatenate(parts)


def stored(training: Dataset | None, standards: Dataset | None) -> dict[str, Any] | None:
    """The rows are one array, which a model's own copy of them can share."""
    parts = {"training": training, "standards": standards}
    given = {name: part for name, part in parts.items() if part is not None}
    if not given:
        return None
    return {"rows": _stacked([part.X for part in given.values()])} | {
        name: {"count": len(part.X)} | {key: getattr(part, key) for key in _STORED}
        for name, part in given.items()
    }


def restored(values: dict[str, Any]) -> dict[str, Any]:
    parts, start = {}, 0
    for name in ("training", "standards"):
        if own := dict(values.get(name, ())):
            count = own.pop("count")
            X, start = values["rows"][start : start + count], start + count
            if not count or any(
                len(each) != count for each in (X, *own.values()) if each is not None
            ):
                raise ValueError(f"the arrays of its {name} differ in length")
            parts[name] = Dataset(X, **own)
    return parts
