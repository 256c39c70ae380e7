"""What objectives return, as arrays of numbers."""

import numbers
import reprlib
from typing import Any

import numpy as np

_PLAIN_NUMBERS = frozenset({float, int, np.float64, np.float32, np.int64})


def _as_numbers(value: Any) -> np.ndarray | None:
    if hasattr(value, "detach"):  # A torch tensor: it may need gradients, or live on a GPU.
        value = value.detach().cpu().double()
        return value.numpy()
    if isinstance(value, np.ma.MaskedArray):
        return np.ma.filled(value.astype(float), np.nan)
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, RuntimeError):
        array = None
    if array is not None and array.dtype.kind in "fiub":
        return array
    if isinstance(value, numbers.Number) and not isinstance(value, complex | np.complexfloating):
        return np.array(float(value))  # type: ignore[arg-type]
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim == 1):
        items = [_as_numbers(item) for item in value]
        if all(item is not None and item.size == 1 for item in items):
            return np.array([item.item() for item in items if item is not None])
    return None


def _describe(value: Any) -> str:
    shape = getattr(value, "shape", ())
    return (
        f"shape {tuple(shape)} of {getattr(value, 'dtype', 'values')}"
        if shape
        else reprlib.repr(value)
    )


def batch_values(values: Any, count: int, subject: str) -> np.ndarray:
    """``count`` real numbers, from an array, tensor or list of them."""
    array = _as_numbers(values)
    if array is not None and array.size == count and array.shape in ((count,), (count, 1), ()):
        return array.reshape(count)
    raise ValueError(
        f"{subject} one real number per point, shape ({count},), got {_describe(values)}"
    )


def point_value(value: Any) -> float:
    """The result of a call on one point, which must be one real number."""
    if type(value) in _PLAIN_NUMBERS:
        return float(value)
    array = _as_numbers(value)
    if array is None or array.size != 1:
        raise ValueError(f"fun must return one real number, shape (), got {_describe(value)}")
    return float(array.item())
