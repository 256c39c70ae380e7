from typing import Any

import numpy as np

def update_distances(
    rows: np.ndarray, fresh: np.ndarray, distances: np.ndarray, threads: int
) -> None: ...

class MemberModel:
    def __init__(self, settings: dict[str, Any]) -> None: ...
    def gamma(self, X: np.ndarray) -> float: ...
    def train(
        self,
        distances: np.ndarray,
        labels: np.ndarray,
        slots: np.ndarray,
        previous: dict[str, np.ndarray],
        fresh: np.ndarray,
        threads: int,
    ) -> dict[str, np.ndarray]: ...
    def consult(
        self,
        members: list[dict[str, np.ndarray]],
        rows: np.ndarray,
        held: np.ndarray,
        X: np.ndarray,
        classes: int,
        cosines: int,
        threads: int,
    ) -> tuple[np.ndarray, list[float]]: ...

class Doubt:
    def __init__(self, members: np.ndarray, ensemble: np.ndarray) -> None: ...
    @property
    def gap(self) -> list[float]: ...
    @property
    def disagreement(self) -> list[float]: ...

class HybridQuery:
    def __init__(self, settings: dict[str, Any]) -> None: ...
    def choose(self, pool: np.ndarray, doubt: Doubt, similarity: list[float]) -> list[int]: ...
