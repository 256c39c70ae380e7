"""A model's held-out outputs, computed in the core with the folds on several threads."""

from typing import Any

import numpy as np

from .._blas import single_threaded_blas
from .._threads import thread_count
from ._metadata import Metadata
from ._native import native_scorer
from ._space import NoParameters, ParameterSpace


def native_outputs(
    model: Any, X: Any, y: Any, folds: list, groups: Any = None, **varied: tuple
) -> list[list[np.ndarray]]:
    """The last step's outputs for each fold's test rows.

    There is one such list, or one for each value of the one parameter in ``varied``.
    """
    space = ParameterSpace(model, varied) if varied else NoParameters(model)
    if not (native := native_scorer(space, y, folds, None, metadata=Metadata(groups=groups))):
        raise ValueError(f"the core cannot cross-validate {model!r}")
    scorer, threads = native(X), thread_count(None)
    settings = range(max(map(len, varied.values()), default=1))
    with single_threaded_blas:
        return [scorer.held_out_outputs([k], threads) for k in settings]
