"""The intervals and the check for unknown samples of an updated model."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from sklearn.base import is_regressor

from .. import _novelty
from .._intervals import margins_from
from .._series import is_series
from ..io import Dataset
from ..spectra import looks_like_spectra
from ._methods import Choice
from ._samples import as_samples, joined, value_counts

if TYPE_CHECKING:
    from ._deployed import Deployed


def renewed_margins(old: Deployed, before: np.ndarray, choice: Choice) -> np.ndarray | None:
    """From the standards' held-out errors.

    They never narrow the fit's own interval, nor one that as many earlier standards have measured.
    """
    if not len(choice.scored):
        if old.margins is None or not len(before):
            return old.margins
        return np.fmax(old.margins, np.fmax.reduce(np.abs(before)))
    own = margins_from(choice.errors)
    if old.standards is not None and old.margins is not None:
        fewer = value_counts(choice.errors) <= value_counts(np.asarray(old.standards.y))
        own = np.where(fewer, np.fmax(own, old.margins), own)
    return own if old.residuals is None else np.fmax(own, margins_from(old.residuals))


def _by_sample(part: Dataset, numeric: bool) -> Dataset:
    """Limits come from samples that are held out, and not from a few whole days or places."""
    return part if part.groups is None else replace(part, groups=as_samples(part, numeric)[1])


def renewed_check(old: Deployed, model: Any, parts: list[Any], method: str) -> Any:
    """``parts`` are the training rows, the earlier standards and the new ones."""
    if old.known is None:
        return None
    numeric = is_regressor(model)
    samples = joined(*(_by_sample(part, numeric) for part in parts if part))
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
