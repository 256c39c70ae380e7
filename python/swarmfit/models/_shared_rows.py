"""A blend's kernel models each hold the training rows, transformed. A file needs them only once."""

from copy import copy
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from .._core import steps
from .._learner import State
from .._step import ColumnKeepingTransformer, NativeStep

# In a file, this array takes the place of "support": the training row that gives each of its rows.
_SOURCES = "support_sources"


def support_bytes(model: Any) -> int:
    """How much of the model follows from the training rows."""
    state = _kernel_state(model)
    return state["support"].nbytes if "support" in state else 0


def without_support(model: Any, rows: np.ndarray) -> Any:
    """A copy that points into ``rows``, if they give its support to the last bit."""
    if not support_bytes(model):
        return model
    state = dict(_kernel_state(model))
    places = {row.tobytes(): i for i, row in enumerate(_as_support(model, rows))}
    sources = [places.get(row.tobytes()) for row in state.pop("support")]
    if None in sources:
        return model
    last = copy(_steps(model)[-1])
    last.state_ = state | {_SOURCES: np.array(sources, np.int32)}
    if not isinstance(model, Pipeline):
        return last
    return Pipeline([*model.steps[:-1], (model.steps[-1][0], last)])


def missing_bytes(model: Any, rows: np.ndarray) -> int:
    return 8 * np.size(_kernel_state(model).get(_SOURCES, ())) * rows.shape[1]


def restore_support(model: Any, rows: np.ndarray) -> None:
    if _SOURCES in (state := _kernel_state(model)):
        state["support"] = _as_support(model, rows).take(state.pop(_SOURCES), axis=0)


def _steps(model: Any) -> list[Any]:
    return [step for _, step in model.steps] if isinstance(model, Pipeline) else [model]


def _kernel_state(model: Any) -> State:
    """The last step's arrays, if its rows are as wide as the input. Narrower ones cost little."""
    *front, last = _steps(model)
    as_wide = all(isinstance(step, ColumnKeepingTransformer) for step in front)
    state = last.state_ if isinstance(last, NativeStep) else {}
    return state if as_wide and "gamma" in state else {}


def _as_support(model: Any, rows: np.ndarray) -> np.ndarray:
    for step in _steps(model)[:-1]:
        settings, state = step._fitted()
        rows = steps.Step(step._step, settings).apply(state, rows, 1)
    center = _kernel_state(model).get("center")
    return rows.astype(float) if center is None else rows - center.reshape(rows.shape[1])
