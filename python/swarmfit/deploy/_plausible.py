"""Standards that would spoil a model: a slip in one of ten shifts every prediction."""

from typing import TYPE_CHECKING

import numpy as np
from scipy.special import stdtrit

from .._names import listing
from ..io import Dataset
from ._samples import value_counts

if TYPE_CHECKING:
    from ._deployed import Deployed

# In robust standard deviations of the standards' errors.
_GROSS = 8
# Of refusing a sound standard, since a few others may agree closely by luck.
_CHANCE = 1e-3


def require_signal(deployed: Deployed, standards: Dataset, names: np.ndarray) -> None:
    """Refuse a flat spectrum or recording, unless the training data has such too."""
    assert deployed.training is not None
    flat = [i for i, each in enumerate(standards.X) if not np.ptp(each)]
    is_curve = deployed.steps or deployed.axis is not None
    if flat and is_curve and all(np.ptp(each) for each in deployed.training.X):
        raise ValueError(
            f"the standard {names[flat[0]]} reads {standards.X[flat[0]].flat[0]:g} "
            "throughout; measure it again, or remove it"
        )


def require_plausible(
    deployed: Deployed, standards: Dataset, names: np.ndarray, residuals: np.ndarray
) -> None:
    """Of new standards for a model of numbers."""
    counts = value_counts(residuals)
    if lacking := [_target(deployed, k) for k in np.flatnonzero(counts == 0)]:
        raise ValueError(
            f"the standards have no reference value for {listing(lacking)}, which would stay as "
            "wrong as before; give some, or fit a model of only the other targets"
        )
    require_values_in_reach(deployed, standards, names, residuals)
    if deployed.margins is None:
        return
    bias, typical = _usual(residuals)
    # A median deviation is worth about half as many values as a standard one.
    factor = np.maximum(_GROSS, stdtrit(np.maximum(counts - 1, 1) / 2, 1 - _CHANCE / 2))
    limit = np.maximum(factor * typical, _GROSS * deployed.margins / 2)
    excess = np.where(counts > 2, np.nan_to_num(abs(residuals - bias) - limit), 0)
    for i, k in np.argwhere(excess > 0):
        raise ValueError(
            f"the standard {names[i]} is off by {residuals[i, k]:+.3g} in "
            f"{_target(deployed, k)!r}, and the others by {bias[k]:+.3g} +/- {typical[k]:.2g}; "
            "correct its scan or its reference value, or remove it"
        )


def require_values_in_reach(
    deployed: Deployed, standards: Dataset, names: np.ndarray, residuals: np.ndarray
) -> None:
    """Refuse values far from both the training range and what their scans suggest."""
    if deployed.target_range is None or deployed.margins is None:
        return
    (least, most), y = deployed.target_range, np.reshape(np.asarray(standards.y), residuals.shape)
    beyond = np.maximum(least - y, y - most) > most - least
    ranges = [f"the training values are {a:g} to {b:g}" for a, b in deployed.target_range.T]
    wrong = (beyond & (abs(residuals) > most - least)).sum(axis=0)
    bias, typical = _usual(residuals)
    # Values that are all off by the same amount are a bias, which is what an update mends.
    shifted = (value_counts(y) > 2) & (typical <= deployed.margins)
    for k in np.flatnonzero((wrong > 1) & (2 * wrong >= value_counts(y)) & ~shifted):
        raise ValueError(
            f"the standards have {_target(deployed, k)!r} from {np.nanmin(y[:, k]):g} to "
            f"{np.nanmax(y[:, k]):g}, but {ranges[k]}; check their unit and their column"
        )
    far = abs(residuals - bias) > _GROSS * np.maximum(typical, deployed.margins / 2)
    for i, k in np.argwhere(beyond & far):
        raise ValueError(
            f"the standard {names[i]} has the value {y[i, k]:g}, where about "
            f"{y[i, k] - residuals[i, k] + bias[k]:.3g} is expected and {ranges[k]}; "
            "correct it, or leave it empty"
        )


def _usual(residuals: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each target's median and robust deviation; 0 where too few values would outvote a slip."""
    errors, enough = np.ma.masked_invalid(residuals), value_counts(residuals) > 2
    bias = np.ma.median(errors, axis=0).filled(0) * enough
    return bias, 1.48 * np.ma.median(abs(errors - bias), axis=0).filled(0) * enough


def _target(deployed: Deployed, k: int | np.integer) -> str:
    names = deployed.target_names
    return names[k] if k < len(names) else f"target {k + 1}"
