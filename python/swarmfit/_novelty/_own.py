"""The check of a model that is itself one."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from .._pipelines import as_input


@dataclass(frozen=True)
class OwnTest:
    """SIMCA's own distance, so that no second opinion contradicts its verdict."""

    reasons: ClassVar = ("not genuine",)
    model: Any

    def distances(self, X: np.ndarray) -> np.ndarray:
        return -self.model.score_samples(as_input(self.model, X))[:, None]

    def extended(self, X: np.ndarray) -> Self:
        return self
