"""What the reader of each format returns."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Spectrum:
    axis: np.ndarray
    values: np.ndarray
    quantity: str | None
    axis_unit: str | None

    def __post_init__(self) -> None:
        axis, values = self.axis, self.values
        if not axis.size or axis.shape != values.shape:
            raise ValueError(f"it has {values.size} values for {axis.size} points of the axis")
        if not np.isfinite(axis).all():
            raise ValueError("its axis is not finite")
        if not (finite := np.isfinite(values)).all():
            raise ValueError(f"it has no finite value at {axis[finite.argmin()]:g}")

    @property
    def units(self) -> tuple[str | None, str | None]:
        return self.quantity, self.axis_unit

    @property
    def extent(self) -> str:
        return f"{len(self.axis)} points from {self.axis[0]:g} to {self.axis[-1]:g}"
