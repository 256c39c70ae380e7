import numpy as np

from .swarm import Objective, Outputs

def hypervolume(values: np.ndarray, reference: np.ndarray) -> float: ...

class Run:
    def __init__(
        self,
        table: np.ndarray,
        method: str,
        outputs: Outputs,
        population: int | None,
        max_evals: int | None,
        max_time: float | None,
        start: list[float],
        seed: int,
        batch: int,
        max_points: int,
    ) -> None: ...
    def advance(self, objective: Objective, threads: int, pause_after: float) -> None: ...
    def outcome(self) -> tuple[np.ndarray, np.ndarray, float, bool, int, int, str]: ...
