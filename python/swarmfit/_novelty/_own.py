"""The check of a model that is itself one."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class OwnTest:
    """SIMCA's own distance, so that no second opinion contradicts its verdict."""

    reasons: ClassVar = ("not genuine",)
    model: Any

    def distances(self, X: np.ndarray) -> np.ndarray:
        names = getattr(self.model, "feature_names_in_", None)
        rows = X if names is None else pd.DataFrame(X, columns=names)
        return -self.model.score_samples(rows)[:, None]

    def extended(self, X: np.ndarray) -> Self:
        return self
