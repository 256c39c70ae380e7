"""The plain models and Pipelines inside a recipe, a search or a blend."""

from collections.abc import Callable
from copy import copy
from typing import Any

import numpy as np

from ._blend import BlendClassifier, BlendRegressor
from ._shared_rows import missing_bytes, restore_support, support_bytes, without_support


def changed_parts(model: Any, change: Callable[[Any, int | None], Any], column: Any = None) -> Any:
    """A copy of a fitted model with ``change(part, column)`` in place of each part.

    ``column`` is the one target that the part predicts, or None for all of them.
    """
    if hasattr(model, "best_estimator_"):
        return _with_choice(model, changed_parts(model.best_estimator_, change, column))
    if not _is_blend(model):
        return change(model, column)
    own = getattr(model, "columns", None)
    columns = [column] * len(model.members_) if own is None or column is not None else own
    changed = copy(model)
    changed.members_ = [
        (name, changed_parts(member, change, k))
        for (name, member), k in zip(model.members_, columns, strict=True)
    ]
    if isinstance(model, BlendClassifier):
        changed.classes_ = np.unique(np.concatenate([m.classes_ for _, m in changed.members_]))
    return changed


def with_rows(model: Any, rows: Any) -> Any:
    """If it is a blend of kernel models, a copy that keeps this table as its training rows."""
    if hasattr(model, "best_estimator_"):
        return _with_choice(model, with_rows(model.best_estimator_, rows))
    if not (_is_table(rows) and _is_blend(model)):
        return model
    own = {row.tobytes() for row in model.state_.get("rows", ())}
    shares = any(support_bytes(member) for _, member in model.members_)
    if not (shares and own <= {row.tobytes() for row in rows}):
        return model
    changed = copy(model)
    changed.state_ = model.state_ | {"rows": rows}
    return changed


def sharing_rows(model: Any, rows: Any) -> Any:
    """A copy for a file that holds ``rows`` already. `restore_rows` undoes it."""
    if hasattr(model, "best_estimator_"):
        return _with_choice(model, sharing_rows(model.best_estimator_, rows))
    if _is_blend(model) or not _is_table(rows):
        return with_rows(model, rows)
    return without_support(model, rows)


def restore_rows(model: Any, rows: Any) -> None:
    if hasattr(model, "best_estimator_"):
        restore_rows(model.best_estimator_, rows)
    elif _is_table(rows):
        if missing_bytes(model, rows) > 8 * rows.size:
            raise ValueError("the model has more rows than its training data")
        restore_support(model, rows)


def _is_blend(model: Any) -> bool:
    return isinstance(model, BlendClassifier | BlendRegressor) and hasattr(model, "members_")


def _is_table(rows: Any) -> bool:
    return isinstance(rows, np.ndarray) and rows.ndim == 2


def _with_choice(model: Any, chosen: Any) -> Any:
    changed = copy(model)
    changed.best_estimator_ = chosen
    return changed
