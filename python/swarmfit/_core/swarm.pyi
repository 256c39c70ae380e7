from collections.abc import Callable, Mapping, Sequence
from typing import Any, overload

import numpy as np

PLAIN: int
REAL: int
LOGARITHMIC: int
DISCRETE: int
BIT: int

def method_names() -> list[str]: ...
def plain_table(pairs: np.ndarray, largest: float, /) -> np.ndarray | None: ...

class Objective:
    def evaluate(self, points: np.ndarray, threads: int, /) -> np.ndarray: ...

class PythonObjective(Objective):
    def __init__(self, score: Callable[[np.ndarray], np.ndarray], /) -> None: ...

class PointwiseObjective(Objective):
    def __init__(
        self, fun: Callable, args: tuple, to_points: Callable | None, convert: Callable, /
    ) -> None: ...

class Outputs:
    objectives: int
    constraints: int
    def __init__(self, objectives: int, /) -> None: ...

class LinearObjective(Objective):
    def __init__(self, matrix: np.ndarray, /) -> None: ...

class ConstrainedObjective(Objective):
    outputs: Outputs
    def __init__(
        self,
        objective: Objective,
        objectives: int,
        constraints: Sequence[tuple[Objective, list[float], list[float]]],
        tolerance: float,
        point_by_point: bool,
        /,
    ) -> None: ...

class CompiledObjective(Objective):
    failed_point: list[float]
    @overload
    def __init__(self, capsule: Any, exclusive: bool, /) -> None: ...
    @overload
    def __init__(self, checked_function: int, data: int, exclusive: bool, /) -> None: ...

class TestFunction(Objective):
    half_width: float
    def __init__(self, name: str, dim: int, instance: int, rotated: bool, /) -> None: ...
    def optimum(self) -> np.ndarray: ...
    def rotation(self) -> np.ndarray: ...

class Run:
    done: bool
    progress: float
    evaluations: int
    best_value: float
    def __init__(
        self,
        table: np.ndarray,
        method: object,
        options: Mapping[str, float | str],
        population: int | None,
        max_evals: int | None,
        max_iter: int | None,
        max_time: float | None,
        target: float | None,
        start: Sequence[float],
        maximize: bool,
        seed: int,
        batch: int,
        outputs: Outputs | None,
        /,
    ) -> None: ...
    def advance(self, objective: Objective, threads: int, pause_after: float, /) -> None: ...
    def ask(self) -> np.ndarray: ...
    def tell(self, values: np.ndarray, /) -> None: ...
    def best_point(self) -> np.ndarray: ...
    def history(self) -> tuple[np.ndarray, np.ndarray]: ...
    def outcome(self) -> tuple: ...
    def save(self) -> bytes: ...
    def restore(self, saved: bytes, /) -> None: ...

def advance_together(
    runs: list[Run], objective: Objective, threads: int, pause_after: float
) -> None: ...
