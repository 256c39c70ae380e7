"""New data in the form that a model learned from, or the reason why it cannot be."""

import warnings
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from .._core import steps as core
from .._input import as_table
from .._series import as_recordings, is_series
from ..io import Dataset, aligned, is_labelled

if TYPE_CHECKING:
    from ._deployed import Deployed

# A board's clock, and a capture's first and last rows, vary a little.
_RATE_TOLERANCE = 0.05
_LENGTH_TOLERANCE = 0.1


def matched(deployed: Deployed, data: Dataset) -> Any:
    X = checked(data)
    if deployed.known and is_series(X) != bool(deployed.steps):
        kinds = "a table", "recordings"
        raise ValueError(
            f"the model takes {kinds[bool(deployed.steps)]}, not {kinds[not deployed.steps]}"
        )
    _require_timing(deployed, data, X)
    if (like := deployed.like) is not None:
        return aligned(replace(_with_headings(data), X=X), like, "the model").X
    if deployed.width not in (None, X[0].shape[-1]):
        raise ValueError(f"it has {X[0].shape[-1]} features, the model {deployed.width}")
    if is_labelled(data):
        message = "the model records no names of columns, so these are taken in their order"
        warnings.warn(message, stacklevel=3)
    return X


def _with_headings(data: Dataset) -> Dataset:
    """Those of a DataFrame, as names and as wavelengths, unless ``data`` states its own."""
    if not isinstance(data.X, pd.DataFrame) or data.feature_names or data.axis is not None:
        return data
    if isinstance(columns := data.X.columns, pd.RangeIndex) and columns.start == 0:
        return data
    numbers = pd.to_numeric(columns, errors="coerce")
    axis = None if numbers.hasnans else numbers.to_numpy(float)
    return replace(data, feature_names=tuple(map(str, columns)), axis=axis)


def checked(data: Dataset) -> Any:
    if not isinstance(data, Dataset):
        raise ValueError(f"data must be a Dataset, such as Dataset(X), got {type(data).__name__}")
    if is_series(data.X):
        return as_recordings(data.X)
    core.require_finite(X := as_table(data.X), "X")
    return X


def _require_timing(deployed: Deployed, data: Dataset, X: Any) -> None:
    rate = data.rate
    if rate and deployed.rate and abs(rate - deployed.rate) > _RATE_TOLERANCE * deployed.rate:
        raise ValueError(
            f"it was recorded at {rate:g} Hz, but the model learned from {deployed.rate:g} Hz"
        )
    if deployed.step_range is None:
        return
    low, high = deployed.step_range
    for i, length in enumerate(map(len, X)):
        if not (1 - _LENGTH_TOLERANCE) * low <= length <= (1 + _LENGTH_TOLERANCE) * high:
            name = i + 1 if data.ids is None else repr(str(data.ids[i]))
            seconds = (
                f" (about {deployed.steps / deployed.rate:g} s)"
                if deployed.steps and deployed.rate
                else ""
            )
            raise ValueError(
                f"recording {name} has {length} readings, but the model learned from "
                f"{low if low == high else f'{low} to {high}'}{seconds}; "
                "record at the same rate and for as long"
            )
