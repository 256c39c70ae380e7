"""A model's held-out outputs, computed in the core with the folds on several threads."""

from typing import Any

import numpy as np

from .._blas import single_threaded_blas
from .._threads import thread_count
from ._metadata import Metadata
from ._native import native_scorer
from ._space import NoParameters


def native_outputs(model: Any, X: Any, y: Any, folds: list, groups: Any = None) -> list[np.ndarray]:
    """The last step's outputs for each fold's test rows."""
    space = NoParameters(model)
    if not (native := native_scorer(space, y, folds, None, metadata=Metadata(groups=groups))):
        raise ValueError(f"the core cannot cross-validate {model!r}")
    scorer = native(X)
    with single_threaded_blas:
        return scorer.held_out_outputs([0], thread_count(None))
