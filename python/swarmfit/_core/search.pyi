from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .swarm import Objective

def metric_names(of_classes: bool) -> list[str]: ...
def relative_distances(X: np.ndarray, threads: int) -> np.ndarray: ...
def best_ridges(
    kernels: Sequence[tuple[np.ndarray, float]],
    y: tuple[np.ndarray, ...],
    cs: np.ndarray,
    threads: int,
) -> list[tuple[float, float, np.ndarray]]: ...

class Knob:
    def __init__(self, setting: str, dimension: int, items: list[Any]) -> None: ...

class Outlook:
    def __init__(self, largest: dict[str, float], shared_kernels: int) -> None: ...

class StepTemplate:
    def __init__(
        self,
        name: str,
        settings: dict[str, Any],
        knobs: Sequence[Knob],
        weighted: bool = False,
        outlook: Outlook = ...,
    ) -> None: ...

class Slot:
    def __init__(self, options: Sequence[StepTemplate], dimension: int | None) -> None: ...

class TrialScorer: ...

class PythonScorer(TrialScorer):
    def __init__(
        self, score: Callable[[list[list[float]]], Sequence[tuple[list[float], list[float], str]]]
    ) -> None: ...

class CrossValidation(TrialScorer):
    def __init__(
        self,
        X: np.ndarray,
        recordings: bool,
        y: tuple[np.ndarray, ...],
        splits: Sequence[tuple[np.ndarray, np.ndarray]],
        slots: Sequence[Slot],
        metrics: Sequence[str],
        loss_weight: float,
        score_weights: np.ndarray,
        transformer_weights: np.ndarray,
        bit_of_column: Sequence[int],
    ) -> None: ...
    def held_out_outputs(self, point: Sequence[float], threads: int) -> list[np.ndarray]: ...

class Cap:
    def __init__(self, dimension: int, limit: int, lowest: float, step: float) -> None: ...

class Trials(Objective):
    def __init__(self, scorer: TrialScorer, caps: Sequence[Cap]) -> None: ...
    def trial(self, number: int) -> tuple[list[float], list[float]]: ...
    @property
    def points(self) -> list[list[float]]: ...
    @property
    def scores(self) -> list[list[float]]: ...
    @property
    def other_scores(self) -> list[list[float]]: ...
    @property
    def values(self) -> list[float]: ...
    @property
    def errors(self) -> list[str]: ...
