"""Labelled samples for an update: checked, and sorted into new ones and corrections."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_regressor

from .._input import is_missing
from .._names import find_name, folded, listing
from ..io import Dataset
from ..one_class import simca_in
from ..validation import as_text
from ._matching import matched
from ._rescans import same_reference
from ._samples import as_samples, labelled_rows

if TYPE_CHECKING:
    from ._deployed import Deployed


def as_labelled(
    deployed: Deployed, data: Dataset, role: str, new_classes: bool | None = None
) -> Dataset:
    """`as_samples`, with the model's columns, targets and classes. ``role`` names ``data``."""
    X, numeric = matched(deployed, data), is_regressor(deployed.model)
    data = replace(data, X=X, y=_targets(deployed, data, role) if numeric else data.y)
    one_class = simca_in(deployed.model)
    if (data.y is None and not one_class) or not len(labelled_rows(data)):
        raise ValueError(f"{role} have no {'reference values' if numeric else 'labels'}")
    samples, _ = as_samples(data, numeric)
    return (
        samples
        if numeric or one_class
        else in_classes_of(deployed.model, samples, role, new_classes)
    )


def standard_names(deployed: Deployed, data: Dataset) -> np.ndarray:
    """What errors call each row of `as_labelled`: its id, or its number among all of ``data``."""
    y = _targets(deployed, data, "the standards") if is_regressor(deployed.model) else data.y
    rows = labelled_rows(replace(data, y=y))
    if data.ids is None:
        return np.array([f"number {row + 1}" for row in rows])
    return np.array([repr(str(name)) for name in np.asarray(data.ids)[rows]])


def _targets(deployed: Deployed, data: Dataset, role: str) -> np.ndarray | None:
    """Numbers, in the order of the model's targets."""
    if data.y is None:
        return None
    try:
        y = np.where(is_missing(data.y), np.nan, data.y).astype(float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"the model predicts numbers, but {role} have others: {error}") from None
    if np.isinf(y).any():
        raise ValueError(f"{role} have an infinite value in row {np.argwhere(np.isinf(y))[0, 0]}")
    if len(deployed.target_names) > 1 and data.target_names:
        return y[
            :, [find_name(name, data.target_names, "target") for name in deployed.target_names]
        ]
    return y


def in_classes_of(
    model: Any, samples: Dataset, role: str, new_classes: bool | None = None
) -> Dataset:
    """With each label as the model spells it: a folder "2" is the class 2, and "Tea" is "tea"."""
    assert samples.y is not None
    if samples.y.size != len(samples.X):
        raise ValueError(f"classes need one label a row, but {role} have {samples.y.shape[1]}")
    classes = np.asarray(model.classes_)
    exact = dict(zip(as_text(classes).tolist(), classes.tolist(), strict=True))
    spelt = {folded(name): value for name, value in exact.items()} | exact
    names = as_text(samples.y.ravel()).tolist()
    unknown = [name for name in dict.fromkeys(names) if not {name, folded(name)} & spelt.keys()]
    if unknown and not new_classes:
        advice = ". Correct the label, or give --new-classes (in Python, new_classes=True)"
        raise ValueError(
            f"{role} have the class {listing(unknown, 5)}, which the model does not know; "
            f"its classes are {listing(list(exact))}{advice * (new_classes is not None)}"
        )
    for name in unknown:
        if classes.dtype.kind in "biuf" and not name.removeprefix("-").isdecimal():
            raise ValueError(f"the model's classes are whole numbers, got {name!r}")
        spelt[name] = int(name) if classes.dtype.kind in "biuf" else name
    return replace(samples, y=np.array([spelt.get(n, spelt.get(folded(n))) for n in names]))


def in_precision_of(samples: Dataset, kept: Dataset | None) -> Dataset:
    """So that a sample that the model has already is equal to its copy."""
    dtype = (kept or samples).X[0].dtype
    if isinstance(samples.X, list):
        return replace(samples, X=[each.astype(dtype) for each in samples.X])
    return replace(samples, X=samples.X.astype(dtype, order="C"))


def corrected(kept: Dataset, given: Dataset) -> tuple[Dataset, np.ndarray, np.ndarray]:
    """``kept`` with the labels of the same samples in ``given``.

    Also whether each given sample is among them, and whether its label was another.
    """
    found, changed = np.zeros((2, len(given.X)), bool)
    if kept.y is None or given.y is None:
        keys = set(map(_key, kept.X))
        return kept, np.array([_key(each) in keys for each in given.X]), changed
    places: dict[bytes, list[int]] = {}
    for i, each in enumerate(given.X):
        places.setdefault(_key(each), []).append(i)
    copies: dict[bytes, list[int]] = {}
    for row, each in enumerate(kept.X):
        if (key := _key(each)) in places:
            copies.setdefault(key, []).append(row)
    y = kept.y.astype(np.result_type(kept.y, given.y))
    for key, rows in copies.items():
        found[places[key]] = True
        # Equal rows may have had different labels all along.
        for i in places[key]:
            if not any(_agree(given.y[i], y[row]) for row in rows):
                y[rows], changed[i] = np.where(given.y[i] != given.y[i], y[rows], given.y[i]), True
    return replace(kept, y=y), found, changed


def _key(sample: np.ndarray) -> bytes:
    return sample.tobytes()


def _agree(new: np.ndarray, old: np.ndarray) -> bool:
    if new.dtype.kind != "f":
        return bool(new == old)
    return bool((np.isnan(new) | same_reference(new, old)).all())


def shaped_like(standards: Dataset, training: Dataset) -> Dataset:
    standards, y = in_precision_of(standards, training), standards.y
    if y is None or training.y is None:
        return standards
    if (own := y[0].size) != (count := training.y[0].size):
        raise ValueError(f"the model predicts {count} target(s), but the standards have {own}")
    return replace(standards, y=y.reshape(len(y), *training.y.shape[1:]))
