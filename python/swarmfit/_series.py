"""Turns what users pass as recordings into what the core reads."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse

from ._core.enose import Curves, borrow
from ._core.steps import Step
from ._threads import thread_count

Recordings = np.ndarray | list[np.ndarray]

_NO_SCALING = np.empty((0, 0))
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


def as_curves(X: Any) -> Curves:
    """``X`` for the core, in place. Shapes are checked here, and values when they are used."""
    if isinstance(X, Series):
        return Curves(X.values, X.lengths)
    return X if isinstance(X, Curves) else borrow(X) or cast(Curves, borrow(_float_arrays(X)))


def as_series(X: Any) -> Series:
    """Check shapes and values. A `Series` passes as it is."""
    if isinstance(X, Series):
        return X
    arrays = _float_arrays(X)
    curves = as_curves(arrays)
    curves.check()
    whole = isinstance(arrays, np.ndarray)
    joined = np.reshape(arrays, (-1, curves.sensors)) if whole else np.concatenate(arrays)
    return Series(joined, curves.lengths)


def typical_length(recordings: Series) -> int:
    """The median, or the longer of the middle two."""
    return as_curves(recordings).typical_length


def is_series(X: Any) -> bool:
    """Whether ``X`` is meant as recordings rather than as a table."""
    if isinstance(X, list | tuple) or (getattr(X, "ndim", None) == 1):
        return len(X) > 0 and np.ndim(on_host(next(iter(X)))) == 2
    return getattr(X, "ndim", None) == 3


def as_recordings(X: Any) -> Recordings:
    """``X`` checked, and in a form whose recordings can be picked by number."""
    series = as_series(X)
    if series.uniform:
        return series.values.reshape(len(series.lengths), series.lengths[0], -1)
    return series.split()


def as_float32(X: Any, scaling: ArrayLike = _NO_SCALING, n_jobs: int | None = None) -> Series:
    """Checked recordings in float32, standardised first by a row of means and one of scales."""
    curves = as_curves(X)
    return Series(curves.as_floats(np.asarray(scaling), thread_count(n_jobs)), curves.lengths)


def resampled(X: Any, steps: int) -> np.ndarray:
    """The means of ``steps`` nearly equal blocks of each recording. Short ones repeat readings."""
    return Step("block_average", {"size": None, "steps": steps}).apply({}, as_curves(X), 1)


def _float_arrays(X: Any) -> Recordings:
    X = on_host(X)
    if issparse(X) or (getattr(X, "ndim", 3) != 3 and not _holds_objects(X)):
        raise ValueError(f"X must be {_EXPECTED}, got shape {X.shape}")
    if isinstance(X, str) or not hasattr(X, "__len__") or not len(X):
        raise ValueError(f"X must be {_EXPECTED}, with at least one recording")
    if isinstance(X, np.ndarray) and X.ndim == 3:
        _require_shape(0, X.shape[1:], X.shape[2])
        return _floats(X, "X")
    parts = [_floats(on_host(part), f"recording {i}") for i, part in enumerate(X)]
    for i, part in enumerate(parts):
        _require_shape(i, part.shape, parts[0].shape[-1] if parts[0].ndim else 0)
    return parts


def _holds_objects(X: Any) -> bool:
    return X.ndim == 1 and X.dtype == object


def _floats(values: Any, name: str) -> np.ndarray:
    try:
        array = np.asarray(values)
        if array.dtype.kind == "c":
            raise ValueError("it holds complex numbers")
        return array if array.dtype in (np.float64, np.float32) else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} is not an array of real numbers: {error}") from None


def _require_shape(index: int, shape: tuple[int, ...], sensors: int) -> None:
    if len(shape) != 2 or 0 in shape:
        raise ValueError(f"X must be {_EXPECTED}, but recording {index} has shape {shape}")
    if shape[1] != sensors:
        raise ValueError(f"recording {index} has {shape[1]} sensors, but recording 0 has {sensors}")
