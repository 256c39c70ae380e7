"""Saving models, and using them on new data."""

import math
import os
import warnings
from dataclasses import dataclass, field, fields, replace
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.utils import _safe_indexing

from . import _novelty
from ._core import steps as core
from ._input import as_table, is_missing, with_gaps_filled
from ._intervals import margins_of, range_of
from ._series import as_recordings, is_series
from .io import Dataset, aligned, is_labelled
from .saving import read_model_file, write_model_file
from .spectra import looks_like_spectra
from .validation import settle_groups

_DATA_VERSION = 2
# With fewer, a group is more likely a place or a class than a sample.
_FEWEST_GROUPS = 10
# A board's clock, and a capture's first and last rows, vary a little.
_RATE_TOLERANCE = 0.05
_LENGTH_TOLERANCE = 0.1


class Identification(NamedTuple):
    """What a model says of one sample.

    Attributes
    ----------
    label : object
        The nearest class, even of an unknown sample; for a regressor, a number or a list of them.
    probability : float or None
        Of ``label``, if the model gives probabilities.
    unknown : bool
        Whether the sample is too far from all training data for ``label`` to mean anything.
    distance : float
        From the training data, where 1 is the limit; NaN if the model was saved without its data.
    low, high : float, list of float or None
        The 95% interval of a numeric ``label``. It does not hold for a flagged sample.
    out_of_range : bool
        Whether a numeric ``label`` lies beyond the training targets.
    reason : str
        Why the sample is unknown or out of range; empty if it is neither.
    """

    label: Any
    probability: float | None
    unknown: bool
    distance: float
    low: Any = None
    high: Any = None
    out_of_range: bool = False
    reason: str = ""


@dataclass(eq=False)
class Deployed:
    """A fitted model with a description of the data that it learned from.

    Make one with `Deployed.of` or `load_deployed`.

    Attributes
    ----------
    model : estimator
    feature_names : tuple of str
        The columns or sensors, in the model's order; empty if they have no names.
    axis : ndarray or None
        The wavelength of each column.
    width : int or None
        The number of columns or sensors.
    rate : float or None
        Readings a second.
    steps : int or None
        The readings in a typical training recording; None for a table.
    step_range : (int, int) or None
        Those in the shortest and the longest.
    target_names : tuple of str
        What the model predicts.
    quantity, axis_unit : str or None
        What the spectra measured, and the unit of ``axis``, if their files said.
    taught : tuple of str
        The files of the recordings that ``swarmfit capture`` has taught it since its fit.
    target_range : ndarray of shape (2, targets) or None
        The least and the greatest training value of each numeric target.
    margins : ndarray of shape (targets,) or None
        Half the width of each one's 95% interval.

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> deployed = Deployed.of(sf.KELMClassifier().fit(X, y), Dataset(X, y))
    >>> new = Dataset(np.array([[5.0, 3.3, 1.5, 0.3], [1.0, 9.0, 1.0, 9.0]]))
    >>> [found.unknown for found in deployed.identify(new)]
    [False, True]
    """

    model: Any
    feature_names: tuple[str, ...] = ()
    axis: np.ndarray | None = None
    width: int | None = None
    rate: float | None = None
    steps: int | None = None
    step_range: tuple[int, int] | None = None
    target_names: tuple[str, ...] = ()
    known: _novelty.Check | None = field(default=None, repr=False)
    quantity: str | None = None
    axis_unit: str | None = None
    taught: tuple[str, ...] = ()
    target_range: np.ndarray | None = None
    margins: np.ndarray | None = None

    @classmethod
    def of(cls, model: Any, data: Dataset | None = None, *, alpha: float = _novelty.ALPHA) -> Self:
        """Describe ``data``, which ``model`` was fitted on. Without it no sample is unknown.

        ``alpha`` is the share of ordinary new samples that may be called unknown.
        """
        if not (isinstance(alpha, Real) and 0 < alpha < 0.5):
            raise ValueError(f"alpha must be a number above 0 and below 0.5, got {alpha!r}")
        names = tuple(map(str, getattr(model, "feature_names_in_", ())))
        width = getattr(model, "n_features_in_", None)
        if data is None:
            return cls(model, names, width=width)
        X = _checked(data)
        if width not in (None, X[0].shape[-1]):
            raise ValueError(f"the data has {X[0].shape[-1]} features, but the model takes {width}")
        lengths = sorted(map(len, X)) if is_series(X) else None
        numeric = data.y is not None and hasattr(model, "__sklearn_tags__") and is_regressor(model)
        rows = (
            np.arange(len(X))
            if data.y is None
            else np.flatnonzero(~is_missing(data.y).reshape(len(X), -1).all(axis=1))
        )
        groups, units = _groups(replace(data, X=X), numeric, rows)
        X = X if len(rows) == len(X) else _safe_indexing(X, rows)
        labels = None if numeric or data.y is None else np.asarray(data.y)[rows]
        spectra = not lengths and (data.axis is not None or looks_like_spectra(X))
        target_range = margins = None
        if numeric:
            y = np.asarray(data.y, float).reshape(len(data.y), -1)
            target_range, margins = range_of(model, y), margins_of(model, X, y[rows], groups)
        return cls(
            model,
            feature_names=tuple(data.feature_names) or names,
            axis=None if data.axis is None else np.asarray(data.axis),
            width=X[0].shape[-1],
            rate=data.rate,
            steps=lengths[len(lengths) // 2] if lengths else None,
            step_range=(lengths[0], lengths[-1]) if lengths else None,
            target_names=data.target_names or ((data.target,) if data.target else ()),
            known=_novelty.learn_check(model, X, labels, units, spectra, float(alpha)),
            target_range=target_range,
            margins=margins,
            quantity=data.quantity,
            axis_unit=data.axis_unit,
        )

    @property
    def like(self) -> Dataset | None:
        """What to give a reader as ``like``, if the model's columns have names or an axis."""
        shape = (1, 1, self.width or 0) if self.steps else (1, self.width or 0)
        like = Dataset(
            np.broadcast_to(0.0, shape),
            axis=self.axis,
            feature_names=self.feature_names,
            quantity=self.quantity,
            axis_unit=self.axis_unit,
        )
        return like if self.feature_names or is_labelled(like) else None

    def prepared(self, data: Dataset) -> Any:
        """Return ``data.X`` with the model's columns or sensors, in its order.

        Raises
        ------
        ValueError
            If one is missing, if spectra state another quantity or axis unit, or if recordings
            have another rate or duration.
        """
        X = _checked(data)
        if self.known and is_series(X) != bool(self.steps):
            kinds = "a table", "recordings"
            raise ValueError(
                f"the model takes {kinds[bool(self.steps)]}, not {kinds[not self.steps]}"
            )
        self._require_timing(data, X)
        if (like := self.like) is not None:
            return aligned(replace(data, X=X), like, "the model").X
        if self.width not in (None, X[0].shape[-1]):
            raise ValueError(f"it has {X[0].shape[-1]} features, the model {self.width}")
        if is_labelled(data):
            message = "the model records no names of columns, so these are taken in their order"
            warnings.warn(message, stacklevel=2)
        return X

    def identify(self, data: Dataset) -> list[Identification]:
        """Return an `Identification` for each row or recording of ``data``."""
        if not hasattr(self.model, "predict"):
            raise ValueError(f"this {type(self.model).__name__} makes no predictions")
        X = self.prepared(data)
        far, signs = self.known.distances(X) if self.known else ([math.nan] * len(X), [""] * len(X))
        if hasattr(self.model, "feature_names_in_"):
            X = pd.DataFrame(X, columns=self.model.feature_names_in_)
        predicted = self.model.predict(X)
        chances = lows = highs = [None] * len(predicted)
        if hasattr(self.model, "predict_proba"):
            chances = self.model.predict_proba(X).max(axis=1).tolist()
        if self.margins is not None:
            lows, highs = (predicted - self.margins).tolist(), (predicted + self.margins).tolist()
        rows = zip(
            predicted.tolist(),
            chances,
            far,
            lows,
            highs,
            signs,
            self._beyond(predicted),
            strict=True,
        )
        return [
            Identification(
                label,
                chance,
                distance > 1,
                distance,
                low,
                high,
                bool(beyond),
                "; ".join([sign] * (distance > 1) + beyond),
            )
            for label, chance, distance, low, high, sign, beyond in rows
        ]

    def learned(self, data: Dataset) -> Self:
        """Count the samples of ``data`` as known from now on, and return this object.

        The model itself is not changed. Beyond 2,000 known samples, the oldest are forgotten.
        """
        X = self.prepared(data)
        self.known = self.known.extended(X) if self.known else None
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model and the description to one file, as `save` does."""
        data = {each.name: getattr(self, each.name) for each in fields(self)[1:]}
        data["known"] = _novelty.stored(self.known) if self.known else None
        write_model_file(path, model=self.model, data={"version": _DATA_VERSION} | data)

    def _beyond(self, predicted: np.ndarray) -> list[list[str]]:
        """For each sample, a remark on each value that lies outside the training range."""
        remarks: list[list[str]] = [[] for _ in predicted]
        if self.target_range is not None:
            values, (least, most) = predicted.reshape(len(predicted), -1), self.target_range
            for i, k in np.argwhere((values < least) | (values > most)):
                name = (
                    f"{self.target_names[k]} " if 1 < len(least) == len(self.target_names) else ""
                )
                side = "below" if values[i, k] < least[k] else "above"
                remarks[i].append(f"{name}{side} the training range")
        return remarks

    def _require_timing(self, data: Dataset, X: Any) -> None:
        rate = data.rate
        if rate and self.rate and abs(rate - self.rate) > _RATE_TOLERANCE * self.rate:
            raise ValueError(
                f"it was recorded at {rate:g} Hz, but the model learned from {self.rate:g} Hz"
            )
        if self.step_range is None:
            return
        low, high = self.step_range
        for i, length in enumerate(map(len, X)):
            if not (1 - _LENGTH_TOLERANCE) * low <= length <= (1 + _LENGTH_TOLERANCE) * high:
                name = i + 1 if data.ids is None else repr(str(data.ids[i]))
                seconds = (
                    f" (about {self.steps / self.rate:g} s)" if self.steps and self.rate else ""
                )
                raise ValueError(
                    f"recording {name} has {length} readings, but the model learned from "
                    f"{low if low == high else f'{low} to {high}'}{seconds}; "
                    "record at the same rate and for as long"
                )


def _groups(data: Dataset, numeric: bool, rows: np.ndarray) -> tuple[Any, Any]:
    """Which of ``rows`` are held out together: for the intervals, and for the distances' limits."""
    if data.y is None:
        y = np.zeros(len(data.X))
    elif numeric:
        y = with_gaps_filled(np.asarray(data.y, float))
    else:
        y = pd.factorize(np.reshape(data.y, (len(data.X), -1))[:, 0])[0]
    grouping = samples = settle_groups(data, y, not numeric)
    if grouping.source and (grouping.count or 0) < _FEWEST_GROUPS:
        samples = settle_groups(data.X, y, not numeric)
    groups, units = (None if g.labels is None else g.labels[rows] for g in (grouping, samples))
    return groups, units


def _checked(data: Dataset) -> Any:
    if not isinstance(data, Dataset):
        raise ValueError(f"data must be a Dataset, such as Dataset(X), got {type(data).__name__}")
    if is_series(data.X):
        return as_recordings(data.X)
    core.require_finite(X := as_table(data.X), "X")
    return X


def save(
    model: Any,
    path: str | os.PathLike[str],
    data: Dataset | None = None,
    *,
    alpha: float = _novelty.ALPHA,
) -> None:
    """Write a model to one file, which replaces ``path`` only when it is complete.

    Parameters
    ----------
    model : estimator
        Any estimator, recipe or search of swarmfit, or a Pipeline of them.
    path : path-like
    data : Dataset, optional
        What the model was fitted on. With it, `load_deployed` and ``swarmfit predict`` can match
        columns by name or wavelength, check the rate and duration, tell unknown samples and
        give intervals.
    alpha : float
        The share of ordinary new samples that may be called unknown.

    Raises
    ------
    ValueError
        If the model holds another library's estimator or a function, or if ``path`` is a file
        that is not a model.

    Examples
    --------
    >>> import tempfile
    >>> import swarmfit as sf
    >>> model = sf.KELMClassifier().fit([[0.0], [1.0]], ["tea", "coffee"])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sf.save(model, f"{folder}/drinks.swarmfit")
    ...     sf.load(f"{folder}/drinks.swarmfit").predict([[0.9]]).tolist()
    ['coffee']
    """
    if not hasattr(model, "get_params"):
        raise ValueError(f"model must be an estimator, got {type(model).__name__}")
    Deployed.of(model, data, alpha=alpha).save(path)


def load(path: str | os.PathLike[str]) -> Any:
    """Return the model in a file that `save` or ``swarmfit fit --out`` wrote. No code in it runs.

    Raises
    ------
    ValueError
        If the file is no model, is damaged, or needs a newer swarmfit.
    """
    return read_model_file(path)["model"]


def load_deployed(path: str | os.PathLike[str]) -> Deployed:
    """Return the model in a file as a `Deployed`, with what the file says of its data."""
    sections = read_model_file(path)
    try:
        data = dict(sections["data"])
        version, known = data.pop("version", 1), data.pop("known")
        if version not in (1, _DATA_VERSION):
            raise ValueError(f"its data section has version {version}; upgrade swarmfit")
        if known and version == 1:
            data["known"] = _novelty.check_from_views(sections["model"], known)
        elif known:
            data["known"] = _novelty.restored(known)
        return Deployed(sections["model"], **data)
    except (ValueError, TypeError, LookupError, AttributeError) as error:
        raise ValueError(f"{path} is damaged, or from a newer swarmfit: {error}") from None
