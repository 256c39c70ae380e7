"""The training data that an update starts from: kept by the model, or given again."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_classifier, is_regressor

from .._intervals import learned_values
from .._names import listing
from ..io import Dataset
from ._one_class import genuine_rows, simca_in
from ._samples import MOST_BYTES, described_targets
from ._standards import (
    as_labelled,
    in_classes_of,
    in_precision_of,
)

if TYPE_CHECKING:
    from ._deployed import Deployed

_HISTORY = ("standards", "updates", "taught")


def taught_but_lacking(deployed: Deployed, *parts: Dataset | None) -> list[str]:
    """The recordings that the model was taught, and that none of these data sets holds."""
    ids = (name for part in parts if part and part.ids is not None for name in part.ids)
    # A recording's name is its own, wherever it has been moved.
    names = {Path(str(name)).name for name in ids}
    return [file for file in deployed.taught if Path(file).name not in names]


def with_training[D: Deployed](old: D, data: Dataset | None, standards: Dataset) -> D:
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
    if check and np.median(check.distances(learned_part(model, rows).X)[0]) > 1:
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


def learned_part(model: Any, training: Dataset) -> Dataset:
    """Without the outliers that the fit set aside."""
    if simca_in(model):
        return genuine_rows(model, training)
    return replace(training, y=learned_values(model, training.y))
