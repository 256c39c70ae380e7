"""The kinds of dimension."""

import math
import numbers
import reprlib
from collections.abc import Iterable, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._arguments import LARGEST_INTEGER, real_number, whole_number
from .._core import swarm

# Moves add up a few multiples of a coordinate, which must not overflow.
LARGEST_BOUND = 1e300
_LARGEST_SUBSET = 1_000_000


def check_range(name: str, lo: float, hi: float) -> None:
    if not (abs(lo) <= LARGEST_BOUND and abs(hi) <= LARGEST_BOUND):
        raise ValueError(f"{name} must be finite and within ±{LARGEST_BOUND}, got ({lo}, {hi})")
    if lo > hi:
        raise ValueError(f"{name} must have lo <= hi, got ({lo}, {hi})")


@dataclass(frozen=True)
class Real:
    """A real number from ``lo`` to ``hi``, both included.

    Parameters
    ----------
    lo, hi : float
        The ends. If they are equal, the variable is fixed.
    log : bool, default=False
        Search on a logarithmic scale, which gives each decade the same room.

    Examples
    --------
    >>> import swarmfit as sf
    >>> sf.Real(1, 1e6, log=True)
    Real(lo=1.0, hi=1000000.0, log=True)
    """

    lo: float
    hi: float
    log: bool = False

    def __post_init__(self) -> None:
        for name in ("lo", "hi"):
            object.__setattr__(self, name, real_number(f"Real's {name}", getattr(self, name)))
        check_range("Real", self.lo, self.hi)
        if self.log not in (False, True):
            raise ValueError(f"Real's log must be True or False, got {self.log!r}")
        if self.log and self.lo <= 0:
            raise ValueError(f"Real with log=True needs lo > 0, got {self.lo}")

    def _row(self) -> tuple[float, ...]:
        return swarm.LOGARITHMIC if self.log else swarm.REAL, self.lo, self.hi, 1

    def _column(self, decoded: np.ndarray) -> np.ndarray:
        return decoded

    def _number(self, value: Any) -> float | None:
        inside = isinstance(value, numbers.Real) and self.lo <= float(value) <= self.hi
        return float(value) if inside else None


@dataclass(frozen=True)
class Integer:
    """One of ``lo``, ``lo + step``, ... up to ``hi`` included, all equally likely.

    Parameters
    ----------
    lo, hi : int
        The ends.
    step : int, default=1
        The distance between values.

    Examples
    --------
    >>> import swarmfit as sf
    >>> odd_window = sf.Integer(3, 21, step=2)
    """

    lo: int
    hi: int
    step: int = 1

    def __post_init__(self) -> None:
        for name in ("lo", "hi"):
            object.__setattr__(self, name, whole_number(f"Integer's {name}", getattr(self, name)))
        object.__setattr__(self, "step", whole_number("Integer's step", self.step, least=1))
        check_range("Integer", self.lo, self.hi)
        if self.hi - self.lo > LARGEST_INTEGER // 8:
            raise ValueError(f"Integer can span at most 2**50, got ({self.lo}, {self.hi})")

    def _row(self) -> tuple[float, ...]:
        return swarm.DISCRETE, self.lo, self.hi, self.step

    def _column(self, decoded: np.ndarray) -> np.ndarray:
        return decoded.astype(np.int64)

    def _number(self, value: Any) -> float | None:
        whole = isinstance(value, numbers.Real) and math.isfinite(value) and value % 1 == 0
        return (
            float(value) if whole and int(value) in range(self.lo, self.hi + 1, self.step) else None
        )


@dataclass(frozen=True)
class Choice:
    """One of several objects, all equally likely.

    Parameters
    ----------
    items : sequence
        Any objects. Swarms treat neighbours in this order as close.

    Examples
    --------
    >>> import swarmfit as sf
    >>> sf.Choice(["rbf", "linear", None])
    Choice(items=('rbf', 'linear', None))
    """

    items: tuple

    def __init__(self, items: Iterable) -> None:
        # A set's order changes between processes, and with it what a seed finds.
        unordered = isinstance(items, Set) and not hasattr(items, "mapping")
        if isinstance(items, str | bytes) or unordered or not isinstance(items, Iterable):
            raise ValueError(f"Choice needs a list of items, got {items!r}")
        object.__setattr__(self, "items", tuple(items))
        if not self.items:
            raise ValueError("Choice needs at least one item, got none")

    def _row(self) -> tuple[float, ...]:
        return swarm.DISCRETE, 0, len(self.items) - 1, 1

    def _column(self, decoded: np.ndarray) -> np.ndarray:
        return np.fromiter((self.items[int(i)] for i in decoded.tolist()), object, len(decoded))

    def _number(self, value: Any) -> float | None:
        same = [i for i, item in enumerate(self.items) if item is value]
        same = same or [i for i, item in enumerate(self.items) if _equal(item, value)]
        return same[0] if same else None


@dataclass(frozen=True)
class Subset:
    """Some of ``n`` items. The function gets a boolean mask of length ``n``.

    It is the whole of ``bounds``, or one entry of a dict.

    Parameters
    ----------
    n : int
        How many items there are, up to a million.
    size : int or (int, int), optional
        How many are chosen: exactly, or the least and the most. By default any number, even none.

    Examples
    --------
    >>> import numpy as np
    >>> import swarmfit as sf
    >>> prices = np.array([4, 1, 5, 2, 3])
    >>> sf.minimize(lambda mask: prices[mask].sum(), sf.Subset(5, size=2), rng=0).x
    array([False,  True, False,  True, False])
    """

    n: int
    size: int | tuple[int, int] | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "n", whole_number("Subset's n", self.n, least=1))
        if self.n > _LARGEST_SUBSET:
            raise ValueError(f"Subset's n must be at most {_LARGEST_SUBSET:,}, got {self.n}")
        if isinstance(self.size, list | tuple) and len(self.size) == 2:
            ends = tuple(whole_number("Subset's size", end, least=0) for end in self.size)
            object.__setattr__(self, "size", ends)
        elif self.size is not None:
            object.__setattr__(self, "size", whole_number("Subset's size", self.size, least=0))
        fewest, most = self._sizes
        if not fewest <= most <= self.n:
            raise ValueError(
                f"Subset's size must be a number or a (least, most) pair from 0 to {self.n}, "
                f"got {self.size}"
            )

    @property
    def _sizes(self) -> tuple[int, int]:
        if self.size is None:
            return 0, self.n
        return self.size if isinstance(self.size, tuple) else (self.size, self.size)

    def _row(self) -> tuple[float, ...]:
        """The row of each of its bits."""
        return swarm.BIT, *self._sizes, self.n

    def _column(self, decoded: np.ndarray) -> np.ndarray:
        return decoded.astype(bool)

    def _bits(self, name: str, mask: Any) -> list[float]:
        bits = np.asarray(mask, dtype=object)
        if bits.shape != (self.n,) or not all(np.isscalar(b) and b in (0, 1) for b in bits):
            raise ValueError(
                f"{name} must be a mask of {self.n} booleans, got {reprlib.repr(mask)}"
            )
        fewest, most = self._sizes
        if not fewest <= np.count_nonzero(bits) <= most:
            raise ValueError(f"{name} chooses {np.count_nonzero(bits)}, which is outside {self}")
        return bits.astype(float).tolist()


def _equal(item: Any, value: Any) -> bool:
    if isinstance(item, np.ndarray) or isinstance(value, np.ndarray):
        return np.array_equal(item, value)
    return bool(item == value)


Dimension = Real | Integer | Choice | Subset
