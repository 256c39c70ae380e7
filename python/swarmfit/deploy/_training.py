"""The training data that an update starts from: kept by the model, or given again."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from .._intervals import learned_values
from .._names import listing
from ..io import Dataset, aligned, is_labelled
from ..one_class import simca_in
from ._matching import checked
from ._methods import errors_of
from ._one_class import genuine_rows
from ._samples import MOST_BYTES, checksum, described_targets, row_keys
from ._standards import as_labelled, in_classes_of, in_precision_of

if TYPE_CHECKING:
    from ._deployed import Deployed

_HISTORY = ("standards", "updates", "taught")


def taught_but_lacking(deployed: Deployed, *parts: Dataset | None) -> list[str]:
    """The recordings that the model was taught, and that none of these data sets holds."""
    ids = (name for part in parts if part and part.ids is not None for name in part.ids)
    # A recording's name is its own, wherever it has been moved.
    names = {Path(str(name)).name for name in ids}
    return [file for file in deployed.taught if Path(file).name not in names]


def standards_lacking(deployed: Deployed, *parts: Dataset) -> list[str]:
    """The names of all that the model has learned since its fit, and that no part holds."""
    kept = deployed.standards
    lacking = taught_but_lacking(deployed, kept, *parts)
    if kept is None:
        return lacking
    keys = {key for part in parts for key in row_keys(_in_columns_of(deployed, part))}
    files = {Path(file).name: file for file in deployed.taught}
    ids = [""] * len(kept.X) if kept.ids is None else kept.ids.tolist()
    return lacking + [
        files.get(name, name) or f"standard {i + 1}"
        for i, (name, key) in enumerate(zip(ids, row_keys(kept.X), strict=True))
        if key not in keys
    ]


def _in_columns_of(deployed: Deployed, data: Dataset) -> Any:
    """No rows, if it lacks some of them."""
    X, like = checked(data), deployed.like
    try:
        return aligned(replace(data, X=X), like).X if like and is_labelled(data) else X
    except ValueError:
        return []


def with_training[D: Deployed](old: D, data: Dataset | None, standards: Dataset) -> D:
    """``old`` with its training rows, and with all that follows from them."""
    model, role = old.model, "the training samples"
    if data is None:
        if old.training is None or (old.training.y is None and not simca_in(model)):
            raise ValueError(
                "the model does not hold its training data, since it was saved without it, by an "
                f"earlier swarmfit or with over {MOST_BYTES >> 20} MiB; give that data as "
                "--training (in Python, training)"
            )
        if not is_classifier(model):
            return old
        return replace(old, training=in_classes_of(model, old.training, role))
    rows = as_labelled(old, data, role)
    if fault := _unlike_training(old, rows):
        raise ValueError(f"{role} {fault}, so the model was fitted on others")
    if old.training is not None and old.training.y is not None:
        return with_training(old, None, standards)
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


def _unlike_training(deployed: Deployed, rows: Dataset) -> str | None:
    """What shows that the model was not fitted on these rows."""
    own = checksum(deployed.training) if deployed.training else deployed.checksum
    if own is None:
        return _unlike_model(deployed, learned_part(deployed.model, rows))
    if rows.ids is not None and deployed.taught:
        taught = {Path(file).name for file in deployed.taught}
        fitted = rows.take(np.flatnonzero([Path(name).name not in taught for name in rows.ids]))
    else:
        fitted = rows
    if own in map(checksum, (fitted, rows, replace(fitted, y=None))):
        return None
    return "differ from those of the fit in their number, values or labels"


def _unlike_model(deployed: Deployed, rows: Dataset) -> str | None:
    """For a file that has no checksum of its training data."""
    model, check = deployed.model, deployed.known
    if check and np.median(check.distances(rows.X)[0]) > 1:
        return "are mostly unknown to the model"
    if rows.y is None:
        return None
    errors = errors_of(model, rows.X, rows.y)
    if not is_regressor(model):
        guessed = 1 - np.unique(rows.y, return_counts=True)[1].max() / len(rows.y)
        return "are mostly misjudged" if errors.mean() > max(guessed, 0.5) else None
    if (np.nanmean(errors**2, axis=0) > 2 * np.nanvar(rows.y, axis=0)).any():
        return "are predicted far worse than by their own mean"
    return None


def learned_part(model: Any, training: Dataset) -> Dataset:
    """Without the outliers that the fit set aside."""
    if simca_in(model):
        return genuine_rows(model, training)
    return replace(training, y=learned_values(model, training.y))
