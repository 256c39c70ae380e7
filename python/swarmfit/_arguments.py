"""Checks of scalar arguments."""

import math
import numbers
import os
from typing import Any

import numpy as np

# Doubles, which the core works in, hold every integer up to here.
LARGEST_INTEGER = 2**53


def whole_number(name: str, value: Any, least: int = -LARGEST_INTEGER) -> int:
    """Return ``value`` as an int. A whole float such as ``1e5`` counts."""
    is_number = type(value) is int or (isinstance(value, numbers.Real) and type(value) is not bool)
    if not (is_number and abs(value) <= LARGEST_INTEGER and value == int(value)):
        raise ValueError(f"{name} must be an integer within ±2**53, got {value!r}")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value!r}")
    return int(value)


def real_number(name: str, value: Any, least: float = -math.inf) -> float:
    if not isinstance(value, numbers.Real) or math.isnan(value):
        raise ValueError(f"{name} must be a number, got {value!r}")
    if float(value) < least:
        raise ValueError(f"{name} must be at least {least}, got {value!r}")
    return float(value)


def seed_from(rng: Any) -> int:
    """A 64-bit seed: the integer itself, or a draw from whatever ``default_rng`` takes."""
    if rng is None:
        return int.from_bytes(os.urandom(8))
    if isinstance(rng, int | np.integer) and 0 <= rng < 2**64:
        return int(rng)
    if isinstance(rng, np.random.RandomState):
        return int(rng.randint(2**64, dtype=np.uint64))
    try:
        generator = np.random.default_rng(rng)
    except TypeError, ValueError:
        raise ValueError(
            f"rng must be None, a non-negative integer or a NumPy generator, got {rng!r}"
        ) from None
    return int(generator.integers(2**64, dtype=np.uint64))
