"""A model for a new instrument, season or board, from a few labelled samples."""

from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier, is_regressor

from .. import _novelty
from .._intervals import learned_values, margins_from, range_of
from .._names import listing
from .._series import is_series
from ..io import Dataset
from ..models import with_rows
from ..spectra import looks_like_spectra
from ._matching import as_input
from ._methods import Choice, Lesson, bias_of, errors_of
from ._one_class import as_genuine, as_verdicts, genuine_rows, simca_in
from ._samples import MOST_BYTES, as_samples, described_targets, joined, within_limit
from ._standards import (
    as_labelled,
    corrected,
    in_classes_of,
    in_precision_of,
    require_plausible,
)

if TYPE_CHECKING:
    from ._deployed import Deployed

_HISTORY = ("standards", "updates", "taught")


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


def updated[D: Deployed](old: D, data: Dataset, training: Dataset | None, new_classes: bool) -> D:
    model = old.model
    if not (is_classifier(model) or is_regressor(model) or simca_in(model)):
        raise ValueError(f"this {type(model).__name__} predicts neither classes nor numbers")
    given = as_labelled(old, data, "the standards", new_classes)
    old = _with_training(old, training, given)
    assert old.training is not None
    given = _shaped_like(given, old.training)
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
    if new is not None and is_regressor(model):
        require_plausible(old, new, before)
    learned = _learned(model, rows)
    samples = joined(learned, earlier, new)
    lesson = Lesson(model, samples, len(learned.X), before, bool(changed.any()))
    choice = lesson.choose(
        _units(new, is_regressor(model)), old.updates[-1].method if old.updates else None
    )
    fresh = with_rows(deepcopy(lesson.model_by(choice.method)), samples.X)

    standards = None if earlier is new is None else joined(earlier, new)
    training, standards = within_limit(rows, standards)
    record = _record(lesson, choice, int(changed.sum()), int(np.sum(known & ~changed)))
    numbers = is_regressor(model)
    names = [] if new is None or new.ids is None or not is_series(new.X) else new.ids.tolist()
    return replace(
        old,
        model=fresh,
        known=_renewed_check(old, fresh, [learned, earlier, new], choice.method),
        target_range=range_of(np.asarray(samples.y)) if numbers else None,
        margins=_renewed_margins(old, before, choice) if numbers else None,
        training=training,
        standards=standards,
        updates=(*old.updates, record),
        taught=(*old.taught, *names),
    )


def teach(deployed: Deployed, data: Dataset) -> None:
    """Have an online model learn these samples at once, and keep them for later corrections."""
    given = as_labelled(deployed, data, "the samples", new_classes=True)
    deployed.model.partial_fit(as_input(deployed.model, given.X), given.y)
    deployed.known = deployed.known.extended(given.X) if deployed.known else None
    given = in_precision_of(given, deployed.training or deployed.standards)
    kept = within_limit(deployed.training, joined(deployed.standards, given))
    deployed.training, deployed.standards = kept


def compared(old: Deployed, new: Deployed, data: Dataset) -> dict[str, Any]:
    """The errors of a model and its update on samples that neither learned, and their unknowns."""
    test = as_labelled(new, data, "the test samples")
    if simca_in(new.model) and test.y is not None and new.training:
        test = as_verdicts(new.model, new.training, test)
    for kept in filter(None, (new.training, new.standards)):
        test = _shaped_like(test, kept)
        if learned := int(corrected(replace(kept, y=None), test)[1].sum()):
            raise ValueError(f"the model learns {learned} of these samples, so they cannot test it")
    found: dict[str, Any] = {"n_test": len(test.X)}
    for side, each in (("before", old), ("after", new)):
        found[side] = _error(each.model, errors_of(each.model, test.X, test.y))
        far = each.known.distances(test.X)[0] if each.known else [0]
        found[f"unknown_{side}"] = float(np.mean(np.greater(far, 1)))
    return found


def taught_but_lacking(deployed: Deployed, *parts: Dataset | None) -> list[str]:
    """The recordings that the model was taught, and that none of these data sets holds."""
    ids = (name for part in parts if part and part.ids is not None for name in part.ids)
    # A recording's name is its own, wherever it has been moved.
    names = {Path(str(name)).name for name in ids}
    return [file for file in deployed.taught if Path(file).name not in names]


def _with_training[D: Deployed](old: D, data: Dataset | None, standards: Dataset) -> D:
    """``old`` with its training rows, and with all that follows from them."""
    model, role = old.model, "the training samples"
    if data is None:
        if old.training is None or (old.training.y is None and not simca_in(model)):
            raise ValueError(
                "the model does not hold its training data, since it was saved without it, by an "
                f"earlier swarmfit or with over {MOST_BYTES >> 20} MiB; set training to that data"
            )
        if not is_classifier(model):
            return old
        return replace(old, training=in_classes_of(model, old.training, role))
    rows = as_labelled(old, data, role)
    check = None if old.updates else old.known
    if check and np.median(check.distances(_learned(model, rows).X)[0]) > 1:
        raise ValueError(f"most of {role} are unknown to the model, so it was fitted on others")
    if lacking := taught_but_lacking(old, rows, old.standards, standards):
        raise ValueError(
            f"the model was taught {len(lacking)} recording(s) that neither {role} nor the "
            f"standards hold: {listing(lacking)}; move them to their classes' folders in either"
        )
    if old.known is None:
        old = replace(old.of(model, data), **{name: getattr(old, name) for name in _HISTORY})
    if is_regressor(model) and old.residuals is None:
        old = replace(old, **described_targets(model, rows))
    return replace(old, training=in_precision_of(rows, old.standards))


def _learned(model: Any, training: Dataset) -> Dataset:
    """Without the outliers that the fit set aside."""
    if simca_in(model):
        return genuine_rows(model, training)
    return replace(training, y=learned_values(model, training.y))


def _shaped_like(standards: Dataset, training: Dataset) -> Dataset:
    standards, y = in_precision_of(standards, training), standards.y
    if y is None or training.y is None:
        return standards
    if (own := y[0].size) != (count := training.y[0].size):
        raise ValueError(f"the model predicts {count} target(s), but the standards have {own}")
    return replace(standards, y=y.reshape(len(y), *training.y.shape[1:]))


def _units(new: Dataset | None, numeric: bool) -> np.ndarray:
    """The standards' groups. A group that holds them all names their instrument or day."""
    if new is None:
        return np.zeros(0, int)
    groups = new.groups
    if groups is not None and len(np.unique(groups)) == 1:
        groups = as_samples(Dataset(new.X, new.y), numeric)[0].groups
    return np.arange(len(new.X)) if groups is None else groups


def _error(model: Any, errors: np.ndarray) -> Any:
    if not len(errors):
        return None
    mean = np.ma.masked_invalid(errors**2).mean(axis=0).filled(np.nan)
    return (np.sqrt(mean) if is_regressor(model) else mean).tolist()


def _record(lesson: Lesson, choice: Choice, n_corrected: int, n_known: int) -> Update:
    before, error = lesson.before, partial(_error, lesson.model)
    return Update(
        choice.method,
        len(before),
        n_corrected,
        n_known,
        len(choice.scored),
        error(before[choice.scored] if len(choice.scored) else before),
        error(choice.errors),
        {method: error(errors) for method, errors in choice.tried.items()},
        bias_of(before).tolist() if choice.method == "bias" else None,
    )


def _renewed_margins(old: Deployed, before: np.ndarray, choice: Choice) -> np.ndarray | None:
    """From the standards' held-out errors, but a few standards never narrow the fit's own."""
    if not len(choice.scored):
        if old.margins is None or not len(before):
            return old.margins
        return np.fmax(old.margins, np.fmax.reduce(np.abs(before)))
    own = margins_from(choice.errors)
    return own if old.residuals is None else np.fmax(own, margins_from(old.residuals))


def _renewed_check(old: Deployed, model: Any, parts: list[Any], method: str) -> Any:
    """``parts`` are the training rows, the earlier standards and the new ones."""
    if old.known is None:
        return None
    numeric = is_regressor(model)
    samples = joined(*(replace(p, groups=as_samples(p, numeric)[1]) for p in parts if p))
    X, labels = samples.X, None if numeric else samples.y
    spectra = not is_series(X) and (old.axis is not None or looks_like_spectra(X))
    if method in ("bias", "moved") and spectra:
        # The model is now wrong on the earlier spectra, so only ones like the new may pass.
        earlier, new = np.split(X, [-len(parts[-1].X)])
        X = np.concatenate([earlier - earlier.mean(axis=0) + new.mean(axis=0), new])
    standards, alpha = X[len(parts[0].X) :], old.known.alpha
    check = _novelty.learn_check(model, X, labels, samples.groups, spectra, alpha, len(standards))
    if not len(standards):
        return check
    # Of many rows the check learns a sample, which may lack the standards.
    far = np.flatnonzero(np.greater(check.distances(standards)[0], 1))
    return check.extended(Dataset(standards).take(far).X) if len(far) else check
