from collections.abc import Callable
from typing import Any

import numpy as np

from .swarm import Objective

type _Recordings = tuple[np.ndarray, np.ndarray, np.ndarray]

class Shape:
    def __init__(self, sensors: int, hidden: int, classes: int, cell: str) -> None: ...

def logits(
    shape: Shape, weights: np.ndarray, recordings: _Recordings, threads: int
) -> np.ndarray: ...

class Loss(Objective):
    def __init__(self, shape: Shape, recordings: _Recordings, threads: int) -> None: ...
    def gradient(self, weights: np.ndarray) -> np.ndarray: ...

class Trainer:
    def __init__(self, settings: dict[str, Any]) -> None: ...
    def train(
        self,
        shape: Shape,
        start: np.ndarray,
        recordings: _Recordings,
        training_count: int,
        seed: int,
        report: Callable[[int, float], None] | None,
        threads: int,
    ) -> tuple[np.ndarray, list[float], list[float], int]: ...
