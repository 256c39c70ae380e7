"""Kernel models each hold the training rows, transformed. A file needs them only once."""

from copy import copy
from typing import Any

import numpy as np

from .._core import steps
from .._learner import State
from .._pipelines import named_steps, with_steps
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
    if None in sources or len(sources) > len(rows):
        return model
    *front, (name, last) = named_steps(model)
    last = copy(last)
    last.state_ = state | {_SOURCES: np.array(sources, np.int32)}
    return with_steps(model, [*front, (name, last)])


def missing_bytes(model: Any, rows: np.ndarray) -> int:
    return 8 * np.size(_kernel_state(model).get(_SOURCES, ())) * rows.shape[1]


def restore_support(model: Any, rows: np.ndarray) -> None:
    if _SOURCES in (state := _kernel_state(model)):
        state["support"] = _as_support(model, rows).take(state.pop(_SOURCES), axis=0)


def _kernel_state(model: Any) -> State:
    """The last step's arrays, if it is a kernel model or GRNN of the input's own columns."""
    *front, (_, last) = named_steps(model)
    no_wider = all(_is_no_wider(step) for _, step in front)
    state = vars(last).get("state_", {}) if isinstance(last, NativeStep) else {}
    return state if no_wider and ("gamma" in state or "spread" in state) else {}


def _is_no_wider(step: Any) -> bool:
    # Asking for the class CARS would load much more of scikit-learn with every model.
    selects = isinstance(step, NativeStep) and hasattr(step, "get_support")
    return selects or isinstance(step, ColumnKeepingTransformer)


def _as_support(model: Any, rows: np.ndarray) -> np.ndarray:
    *front, (_, last) = named_steps(model)
    for _, step in front:
        settings, state = step._fitted()
        rows = steps.Step(step._step, settings).apply(state, rows, 1)
    state = _kernel_state(model)
    rows = rows.astype(float)
    if "center" in state:
        rows -= state["center"].reshape(rows.shape[1])
    if "scale" in state:
        single = last._fitted_settings["float32"]
        return (rows * state["scale"].reshape(rows.shape[1])).astype("f" if single else "d")
    return rows
