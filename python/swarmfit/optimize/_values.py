"""What objectives return, as arrays of numbers."""

import numbers
import reprlib
from typing import Any

import numpy as np


def _as_numbers(value: Any) -> np.ndarray | None:
    if hasattr(value, "detach"):  # A torch tensor: it may need gradients, or live on a GPU.
        value = value.detach().cpu().double()
        return value.numpy()
    if isinstance(value, np.ma.MaskedArray):
        return np.ma.filled(value.astype(float), np.nan)
    try:
        array = np.asarray(value)
    except ValueError, TypeError, RuntimeError:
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


def _wanted(count: int) -> str:
    return "one real number" if count == 1 else f"{count} real numbers"


def batch_values(values: Any, points: int, subject: str, count: int = 1) -> np.ndarray:
    """``count`` real numbers for each point, from an array, tensor or list of them."""
    array = _as_numbers(values)
    shape = (points,) if count == 1 else (points, count)
    shapes = [shape, (points, count), ()]
    if array is not None and array.size == points * count and array.shape in shapes:
        return array.reshape(shape)
    raise ValueError(
        f"{subject} {_wanted(count)} per point, shape {shape}, got {_describe(values)}"
    )


def point_values(value: Any, count: int = 1, name: str = "fun") -> np.ndarray:
    """The result of a call on one point, which must be ``count`` real numbers."""
    array = _as_numbers(value)
    if array is None or array.size != count:
        shape = () if count == 1 else (count,)
        raise ValueError(
            f"{name} must return {_wanted(count)}, shape {shape}, got {_describe(value)}"
        )
    return array.ravel()


def value_count(value: Any, name: str, points: int | None = None) -> int:
    """How many numbers a result holds for one point, or for each of several."""
    array = _as_numbers(value)
    if array is not None and array.size and points is None:
        return array.size
    if array is not None and array.size and array.ndim <= 2 and array.shape[:1] == (points,):
        return array.size // len(array)
    rows = f", a row for each of the {points} points" if points else ""
    raise ValueError(f"{name} must return real numbers{rows}, got {_describe(value)}")
