"""Turns what users pass as recordings into one array for the core."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import issparse

from . import _core

# As in the core: larger numbers cannot be squared.
LARGEST_INPUT = 1e150
_EXPECTED = "an array of shape (recordings, time, sensors) or a list of (time, sensors) arrays"


@dataclass(frozen=True)
class Series:
    """Recordings one after another: a row a time step, and a column a sensor."""

    values: np.ndarray
    lengths: np.ndarray

    @property
    def uniform(self) -> bool:
        return bool((self.lengths == self.lengths[0]).all())

    def split(self) -> list[np.ndarray]:
        return [self.values[a:b] for a, b in pairwise([0, *self.lengths.cumsum().tolist()])]


def on_host(value: Any) -> Any:
    """A torch tensor or CuPy array as a NumPy array; anything else as it is."""
    if hasattr(value, "detach"):
        tensor = value.detach().cpu()
        narrow = tensor.is_floating_point() and tensor.element_size() < 4
        return (tensor.float() if narrow else tensor).numpy()
    return value.get() if hasattr(value, "__cuda_array_interface__") else value


def as_series(X: Any) -> Series:
    """Check shapes and values. A `Series` passes as it is."""
    if isinstance(X, Series):
        return X
    X = on_host(X)
    if issparse(X) or (getattr(X, "ndim", 3) != 3 and not _holds_objects(X)):
        raise ValueError(f"X must be {_EXPECTED}, got shape {X.shape}")
    if isinstance(X, str) or not hasattr(X, "__len__") or not len(X):
        raise ValueError(f"X must be {_EXPECTED}, with at least one recording")
    if isinstance(X, np.ndarray) and X.ndim == 3:
        _require_shape(0, X.shape[1:], X.shape[2])
        series = Series(_floats(X, "X").reshape(-1, X.shape[2]), np.full(len(X), X.shape[1]))
    else:
        parts = [_floats(on_host(part), f"recording {i}") for i, part in enumerate(X)]
        for i, part in enumerate(parts):
            _require_shape(i, part.shape, parts[0].shape[-1] if parts[0].ndim else 0)
        series = Series(np.concatenate(parts), np.array([len(part) for part in parts]))
    _require_finite(series)
    return series


def _holds_objects(X: Any) -> bool:
    return X.ndim == 1 and X.dtype == object


def _floats(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise ValueError("it holds complex numbers")
        return array if array.dtype.char in "df" else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None


def _require_shape(index: int, shape: tuple[int, ...], sensors: int) -> None:
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"X must be {_EXPECTED}, but recording {index} has shape {shape}")
    if shape[1] != sensors:
        raise ValueError(f"recording {index} has {shape[1]} sensors, but recording 0 has {sensors}")


def _require_finite(series: Series) -> None:
    values = series.values
    narrow = values.dtype.char == "f"
    if np.isfinite(values).all() if narrow else _core.spans.all_below(values, LARGEST_INPUT):
        return
    row, sensor = np.argwhere(~(np.abs(values, dtype=float) < LARGEST_INPUT))[0]
    ends = series.lengths.cumsum()
    recording = np.searchsorted(ends, row, side="right")
    value, step = values[row, sensor], row - ends[recording] + series.lengths[recording]
    raise ValueError(
        f"X contains {'NaN' if np.isnan(value) else value} in recording {recording}, "
        f"at step {step}, sensor {sensor}"
    )
