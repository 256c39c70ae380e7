from collections.abc import Mapping, Sequence

import numpy as np

from .swarm import Objective

def curve_positions(count: int, most: int, /) -> list[int]: ...

class Batch:
    def __init__(self) -> None: ...
    def add(
        self,
        objective: Objective,
        id: int,
        table: np.ndarray,
        method: str,
        options: Mapping[str, float | str],
        population: int | None,
        max_evals: int,
        max_time: float | None,
        target: float | None,
        curve_points: int,
        seeds: Sequence[int],
        /,
    ) -> None: ...
    def work(self, threads: int, /) -> None: ...
    def cancel(self) -> None: ...
    def take(self) -> tuple[list[tuple], list[tuple[int, int]]]: ...
