"""The sizes of a network, and the parts of its flat weight vector."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..._core import rnn


class Weights(NamedTuple):
    U: np.ndarray
    W: np.ndarray
    V: np.ndarray
    b_h: np.ndarray
    b_y: np.ndarray


@dataclass(frozen=True)
class Layout:
    sensors: int
    hidden: int
    classes: int
    cell: str

    @property
    def native(self) -> rnn.Shape:
        return rnn.Shape(self.sensors, self.hidden, self.classes, str(self.cell))

    @property
    def units(self) -> int:
        return self.hidden * (4 if self.cell == "lstm" else 1)

    @property
    def size(self) -> int:
        return (self.sensors + self.hidden + 1) * self.units + (self.hidden + 1) * self.classes

    def split(self, flat: np.ndarray) -> Weights:
        """Views into ``flat``."""
        shapes = [
            (self.sensors, self.units),
            (self.hidden, self.units),
            (self.hidden, self.classes),
        ]
        all_shapes = [*shapes, (self.units,), (self.classes,)]
        parts = np.split(flat, np.cumsum([math.prod(shape) for shape in all_shapes[:-1]]))
        return Weights(*(part.reshape(s) for part, s in zip(parts, all_shapes, strict=True)))

    def box(self, steps: float) -> np.ndarray:
        """Bounds around a start that is stable and remembers ``steps`` standardised steps."""
        center, radius = np.zeros((2, self.size))
        middle, reach = self.split(center), self.split(radius)
        # Each unit forgets at its own pace, from a few steps to the whole recording.
        memory = np.geomspace(min(2, steps), steps, self.hidden) + 1
        reach.V[:] = 1 / math.sqrt(self.hidden)
        reach.b_y[:] = 0.1
        if self.cell == "lstm":
            reach.U[:] = 1 / math.sqrt(self.sensors)
            reach.W[:] = 0.5 / math.sqrt(self.hidden)
            reach.b_h[:] = 0.1
            middle.b_h[: 2 * self.hidden] = np.r_[-np.log(memory - 1), np.log(memory - 1)]
        else:
            np.fill_diagonal(middle.W, 1 - 1 / memory)
            reach.U[:] = 2 / memory / math.sqrt(self.sensors)
            reach.W[:] = 0.5 / memory / math.sqrt(self.hidden)
            reach.b_h[:] = 0.5 / memory
        return np.c_[center - radius, center + radius]
