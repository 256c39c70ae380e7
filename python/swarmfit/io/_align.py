"""Putting one table's columns in the order of another's."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from .._names import folded
from ._dataset import Dataset
from ._units import require_same_units

# Of the closest spacing: covers rounding in a heading, never a neighbouring wavelength.
_AXIS_TOLERANCE = 0.02
_RESAMPLE = (
    ". --resample (in Python, Dataset.resampled) interpolates within the range that was measured"
)


def aligned(
    data: Dataset, like: Dataset, owner: str = "the other table", *, resample: bool = False
) -> Dataset:
    """``owner`` is what errors call ``like``."""
    shape, other = (len(data.X), *data.X[0].shape), (len(like.X), *like.X[0].shape)
    if len(shape) != len(other):
        raise ValueError(f"X has shape {shape}, but {owner} has {other}")
    require_same_units((data.quantity, data.axis_unit), (like.quantity, like.axis_unit), owner)
    if resample:
        data = data.resampled(like.axis)
    order: np.ndarray | list[int]
    if len(shape) == 2 and data.axis is not None and like.axis is not None:
        order = order_by_axis(data.axis.astype(float), like.axis.astype(float), owner, _RESAMPLE)
    elif shape[-1] == other[-1] and not (is_labelled(data) or is_labelled(like)):
        order = list(range(shape[-1]))
    elif data.feature_names and like.feature_names:
        order = _by_name(
            data.feature_names, like.feature_names, "column" if len(shape) == 2 else "sensor", owner
        )
    elif is_labelled(data) or is_labelled(like):
        raise ValueError(f"it and {owner} share no headings or wavelength axis to match columns by")
    else:
        raise ValueError(f"it has {shape[-1]} features, {owner} {other[-1]}")
    if data.y is not None and data.target_names and like.target_names:
        columns = _by_name(data.target_names, like.target_names, "target", owner)
        data = replace(data, y=data.y[:, columns], target_names=like.target_names)
    X = [each[:, order] for each in data.X] if isinstance(data.X, list) else data.X[..., order]
    return replace(data, X=X, axis=like.axis, feature_names=like.feature_names)


def require_like(like: Dataset | None, resample: bool) -> None:
    if resample and like is None:
        raise ValueError("resample needs like, the data set whose wavelengths are wanted")


def is_labelled(data: Dataset) -> bool:
    named = any(not name.startswith("column ") for name in data.feature_names)
    return named or (data.axis is not None and np.ndim(data.X[0]) == 1)


def _by_name(names: Sequence[str], wanted: Sequence[str], kind: str, owner: str) -> list[int]:
    if names == wanted:
        return list(range(len(names)))
    exact = set(wanted) <= set(names)
    keys, wanted_keys = ([n if exact else folded(n) for n in each] for each in (names, wanted))
    places = {key: i for i, key in enumerate(keys)}
    if len(places) < len(names) or len(set(wanted_keys)) < len(wanted):
        counts = Counter(keys if len(places) < len(names) else wanted_keys)
        twin = counts.most_common(1)[0][0]
        raise ValueError(f"several {kind}s are named {twin!r}, so they cannot be matched")
    for name, key in zip(wanted, wanted_keys, strict=True):
        if key not in places:
            raise ValueError(f"it lacks {owner}'s {kind} {name!r}")
    return [places[key] for key in wanted_keys]


def order_by_axis(axis: np.ndarray, wanted: np.ndarray, owner: str, advice: str = "") -> np.ndarray:
    if np.array_equal(axis, wanted):
        return np.arange(len(axis))
    spacing = min(np.diff(np.sort(each)).min(initial=np.abs(each).max()) for each in (axis, wanted))
    if not spacing:
        raise ValueError("columns cannot be matched, as some have the same wavelength")
    rising = np.argsort(axis)
    nearest = rising[np.searchsorted((axis[rising][1:] + axis[rising][:-1]) / 2, wanted)]
    if (absent := ~(np.abs(axis[nearest] - wanted) <= _AXIS_TOLERANCE * spacing)).any():
        raise ValueError(
            f"it lacks {absent.sum()} of {owner}'s {len(wanted)} wavelengths, such as "
            f"{wanted[absent][0]:g}; its nearest is {axis[nearest][absent][0]:g}{advice}"
        )
    return nearest
