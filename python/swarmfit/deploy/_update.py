"""A model for a new instrument, season or board, from a few labelled samples."""

from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from sklearn.base import is_classifier, is_regressor

from .._intervals import range_of
from .._pipelines import as_input
from .._series import is_series
from ..io import Dataset
from ..models import with_rows
from ..one_class import simca_in
from ._methods import Lesson, errors_of
from ._one_class import as_genuine
from ._plausible import require_plausible, require_signal, require_values_in_reach
from ._renewal import renewed_check, renewed_margins
from ._samples import as_samples, checksum, joined, within_limit
from ._standards import as_labelled, corrected, in_precision_of, shaped_like, standard_names
from ._summary import summarised
from ._training import learned_part, taught_but_lacking, with_training

if TYPE_CHECKING:
    from ._deployed import Deployed


def updated[D: Deployed](old: D, data: Dataset, training: Dataset | None, new_classes: bool) -> D:
    model = old.model
    if not (is_classifier(model) or is_regressor(model) or simca_in(model)):
        raise ValueError(f"this {type(model).__name__} predicts neither classes nor numbers")
    given = as_labelled(old, data, "the standards", new_classes)
    old = with_training(old, training, given)
    assert old.training is not None
    given = shaped_like(given, old.training)
    if simca_in(model):
        given = as_genuine(model, old.training, given)
    rows, earlier = old.training, old.standards
    rows, known, changed = corrected(rows, given)
    if earlier is not None:
        earlier, also_known, also_changed = corrected(earlier, given)
        known, changed = known | also_known, changed | also_changed
    if known.all() and not changed.any():
        raise ValueError(f"the model has already learned all {len(known)} of these samples")

    new = None if known.all() else given.take(np.flatnonzero(~known))
    before = np.zeros((0, 1)) if new is None else errors_of(model, new.X, new.y)
    called = standard_names(old, data)
    if new is not None:
        require_signal(old, new, called[~known])
    if new is not None and is_regressor(model):
        require_plausible(old, new, called[~known], before)
    if changed.any() and is_regressor(model):
        mended = given.take(np.flatnonzero(changed))
        require_values_in_reach(old, mended, called[changed], errors_of(model, mended.X, mended.y))
    learned = learned_part(model, rows)
    samples = joined(learned, earlier, new)
    # A file of format 1 does not say which labels it was taught.
    must_unlearn = bool(changed.any() or taught_but_lacking(old, earlier))
    lesson = Lesson(
        model, samples, len(learned.X), before, must_unlearn, _last_refit(old, learned, earlier)
    )
    choice = lesson.choose(
        _units(new, is_regressor(model)), old.updates[-1].method if old.updates else None
    )
    fresh = with_rows(deepcopy(lesson.model_by(choice.method)), samples.X)

    standards = None if earlier is new is None else joined(earlier, new)
    training, standards = within_limit(rows, standards)
    record = summarised(lesson, choice, int(changed.sum()), int(np.sum(known & ~changed)))
    numbers = is_regressor(model)
    names = [] if new is None or new.ids is None or not is_series(new.X) else new.ids.tolist()
    return replace(
        old,
        model=fresh,
        known=renewed_check(old, fresh, [learned, earlier, new], choice.method),
        target_range=range_of(np.asarray(samples.y)) if numbers else None,
        margins=renewed_margins(old, before, choice) if numbers else None,
        training=training,
        checksum=checksum(rows),
        standards=standards,
        updates=(*old.updates, record),
        taught=tuple({Path(file).name: file for file in (*old.taught, *names)}.values()),
    )


def teach(deployed: Deployed, data: Dataset) -> None:
    """Have an online model learn these samples at once, and keep them for later corrections."""
    given = as_labelled(deployed, data, "the samples", new_classes=True)
    deployed.model.partial_fit(as_input(deployed.model, given.X), given.y)
    deployed.known = deployed.known.extended(given.X) if deployed.known else None
    given = in_precision_of(given, deployed.training or deployed.standards)
    kept = within_limit(deployed.training, joined(deployed.standards, given))
    deployed.training, deployed.standards = kept


def _last_refit(old: Deployed, training: Dataset, earlier: Dataset | None) -> tuple[str, int]:
    """Its method and number of samples. The standards of a later bias were never fitted."""
    count = 0 if earlier is None else len(earlier.X)
    for update in reversed(old.updates):
        if update.method != "bias":
            return update.method, len(training.X) + max(count, 0)
        count -= update.n_new
    return "added", len(training.X)


def _units(new: Dataset | None, numeric: bool) -> np.ndarray:
    """The standards' groups. A group that holds them all names their instrument or day."""
    if new is None:
        return np.zeros(0, int)
    groups = new.groups
    if groups is not None and len(np.unique(groups)) == 1:
        groups = as_samples(Dataset(new.X, new.y), numeric)[0].groups
    return np.arange(len(new.X)) if groups is None else groups
