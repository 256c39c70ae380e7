"""The one form of every linear step, and how it is stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array


class Bands(NamedTuple):
    """The settings of ``op_linear``. What would change nothing is None."""

    rows: int
    taps: int
    shift: int
    first: np.ndarray | None
    which: np.ndarray | None
    weights: np.ndarray
    offset: np.ndarray | None


@dataclass(frozen=True, eq=False)
class Affine:
    """``matrix @ x + offset``."""

    matrix: csr_array
    offset: np.ndarray

    @classmethod
    def of(cls, matrix: Any, offset: ArrayLike = 0, center: ArrayLike = 0) -> Self:
        """``matrix @ (x - center) + offset``."""
        matrix = csr_array(matrix, dtype=float)
        matrix.eliminate_zeros()
        return cls(
            matrix, np.ravel(offset) - matrix @ (np.zeros(matrix.shape[1]) + np.ravel(center))
        )

    def after(self, inner: Self) -> Self:
        return self.of(self.matrix @ inner.matrix, self.matrix @ inner.offset + self.offset)

    def __add__(self, other: Self) -> Self:
        return self.of(self.matrix + other.matrix, self.offset + other.offset)

    @cached_property
    def bands(self) -> Bands:
        """A dense matrix, a scaling, a selection and a filter each come out at their own size."""
        (rows, columns), entries = self.matrix.shape, self.matrix.tocoo()
        first, end = np.full(rows, columns), np.zeros(rows, int)
        np.minimum.at(first, entries.row, entries.col)
        np.maximum.at(end, entries.row, entries.col + 1)
        taps = max(1, int((end - first).max()))
        first = np.minimum(first, columns - taps)
        weights = np.zeros((rows, taps))
        weights[entries.row, entries.col - first[entries.row]] = entries.data
        places: dict[bytes, int] = {}
        which = np.array([places.setdefault(row.tobytes(), len(places)) for row in weights])
        repeats = (rows - len(places)) * taps > rows
        shift = int(first.any())
        return Bands(
            rows,
            taps,
            shift,
            None if (first == shift * np.arange(rows)).all() else first,
            which if repeats else None,
            weights[np.unique(which, return_index=True)[1]] if repeats else weights,
            self.offset if self.offset.any() else None,
        )

    @property
    def size(self) -> int:
        """How many numbers are stored."""
        return sum(part.size for part in self.bands if isinstance(part, np.ndarray))
