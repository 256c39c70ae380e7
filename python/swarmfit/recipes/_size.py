"""What keeps a recipe's time and memory linear in the rows, and refuses what would not fit."""

from typing import Any

from sklearn.pipeline import Pipeline

from .._core import available_memory
from ..models import BlendClassifier, BlendRegressor, KELMClassifier, KELMRegressor, SVMClassifier
from ._problem import TuningProblem

LANDMARKS = 2000
# Up to here the exact kernel is no slower than the reduced one.
MOST_EXACT_ROWS = 5000
# Each copy of their table of features then takes half a gigabyte.
_MOST_ROCKET_ROWS = 20_000
# The most that a fit holds at once, beside its input: copies of the table and of the targets.
_TABLE_COPIES, _TARGET_COPIES = 4, 2


def reduce_kernels(model: Any, rows: int) -> None:
    """Give landmarks to every KELM in ``model``, if it is to learn many rows."""
    if rows <= MOST_EXACT_ROWS:
        return
    if isinstance(model, BlendClassifier | BlendRegressor):
        for _, member in model.members:
            reduce_kernels(member, rows)
    elif isinstance(model, Pipeline):
        reduce_kernels(model[-1], rows)
    elif isinstance(model, KELMClassifier | KELMRegressor):
        model.set_params(landmarks=LANDMARKS)


def affordable(model: Pipeline, rows: int) -> bool:
    """An SVM has no reduced form, and its time grows with the square of the rows."""
    if "rocket" in model.named_steps:
        return rows <= _MOST_ROCKET_ROWS
    return rows <= MOST_EXACT_ROWS or not isinstance(model[-1], SVMClassifier)


def require_memory(problem: TuningProblem) -> None:
    """Refuse at once a table whose final fit would run out of memory after all the tuning."""
    if problem.is_series:
        return
    rows = len(problem.y)
    outputs = problem.y.max() + 1 if problem.classifies else problem.y.shape[1]
    needed = 8 * rows * (_TABLE_COPIES * problem.width + _TARGET_COPIES * int(outputs))
    if needed > (free := available_memory()):
        raise MemoryError(
            f"learning {rows:,} rows of {problem.width:,} columns needs about {needed / 1e9:.3g} "
            f"GB of memory, but only {free / 1e9:.3g} GB is available; give it at most "
            f"{int(rows * free / needed):,} rows, or fewer columns"
        )
