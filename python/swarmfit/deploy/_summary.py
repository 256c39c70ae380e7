"""What an update did, and how much it helped."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.base import is_regressor

from .._names import listing
from .._series import is_series
from ..io import Dataset
from ..one_class import simca_in
from ._methods import Choice, Lesson, bias_of, errors_of
from ._one_class import as_verdicts
from ._rescans import rescanned
from ._samples import value_counts
from ._standards import as_labelled, corrected, shaped_like

if TYPE_CHECKING:
    from ._deployed import Deployed


class Update(NamedTuple):
    """What one update did. An error is each target's RMSE, or the share of wrong classes.

    Attributes
    ----------
    method : str
        "bias", "added", "weighted", "damped", "trusted", "moved" or "online"; see docs/updating.md.
    n_new, n_corrected, n_known : int
        The standards that were new, that the model had with another label, and that it had.
    n_scored : int
        The new ones that could be left out.
    before : list of float or None
        The old model's error on those; on all the new ones, if none could be.
    after : list of float or None
        Their error when left out of the update, by the method that did best on the others.
    tried : dict
        Each method's error on them. The least is optimistic, since it made the choice.
    bias : list of float or None
        What the method "bias" added to each target.
    n_rescanned : int
        The new ones with an earlier standard's id or reference value, which flatter ``before``.
    n_values : list of int or None
        For each target, the standards behind ``before`` and ``after``.
    """

    method: str
    n_new: int
    n_corrected: int
    n_known: int
    n_scored: int
    before: list[float] | None
    after: list[float] | None
    tried: dict[str, list[float]]
    bias: list[float] | None
    n_rescanned: int = 0
    n_values: list[int] | None = None


def _error(model: Any, errors: np.ndarray) -> Any:
    if not len(errors):
        return None
    mean = np.ma.masked_invalid(errors**2).mean(axis=0).filled(np.nan)
    return (np.sqrt(mean) if is_regressor(model) else mean).tolist()


def summarised(lesson: Lesson, choice: Choice, n_corrected: int, n_known: int) -> Update:
    before, error = lesson.before, partial(_error, lesson.model)
    counted = before[choice.scored] if len(choice.scored) else before
    return Update(
        choice.method,
        len(before),
        n_corrected,
        n_known,
        len(choice.scored),
        error(counted),
        error(choice.errors),
        {method: error(errors) for method, errors in choice.tried.items()},
        bias_of(before).tolist() if choice.method == "bias" else None,
        int(lesson.rescans.sum()),
        value_counts(counted).tolist(),
    )


def compared(old: Deployed, new: Deployed, data: Dataset) -> dict[str, Any]:
    """The errors of a model and its update on samples that neither learned, and their unknowns."""
    test = as_labelled(new, data, "the test samples")
    for kept in filter(None, (new.training, new.standards)):
        test = shaped_like(test, kept)
        _require_unseen(test, kept, is_regressor(new.model))
    if simca_in(new.model) and test.y is not None and new.training:
        test = as_verdicts(new.model, new.training, test)
    found: dict[str, Any] = {"n_test": len(test.X)}
    for side, each in (("before", old), ("after", new)):
        errors = errors_of(each.model, test.X, test.y)
        found |= {side: _error(each.model, errors), "n_values": value_counts(errors).tolist()}
        far = each.known.distances(test.X)[0] if each.known else [0]
        found[f"unknown_{side}"] = float(np.mean(np.greater(far, 1)))
    return found


def _require_unseen(test: Dataset, kept: Dataset, numeric: bool) -> None:
    if learned := int(corrected(replace(kept, y=None), test)[1].sum()):
        raise ValueError(f"the model learns {learned} of these samples, so they cannot test it")
    # A recording's id names its file, and not its sample.
    if (numeric or not is_series(test.X)) and (again := rescanned(test, kept, numeric)).any():
        names = "" if test.ids is None else f" ({listing(test.ids[again].tolist(), 5)})"
        raise ValueError(
            f"by their ids or reference values, the model learns other scans of {again.sum()} of "
            f"these samples{names}, so they cannot test it"
        )
