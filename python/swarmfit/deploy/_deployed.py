"""A fitted model with a description of its training data."""

import os
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from sklearn.base import is_regressor

from .. import _novelty
from .._series import as_curves, is_series
from .._threads import inherited_n_jobs
from ..io import Dataset, is_labelled
from ..one_class import checked_alpha
from ..search import Delegator
from ..spectra import looks_like_spectra
from ._identification import Identification, identified
from ._matching import checked, matched
from ._samples import as_samples, checksum, described_targets, within_limit
from ._sections import write_deployed
from ._standards import in_precision_of
from ._summary import Update
from ._update import updated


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
        The files of the recordings that it has learned since its fit.
    target_range : ndarray of shape (2, targets) or None
        The least and the greatest training value of each numeric target.
    margins : ndarray of shape (targets,) or None
        Half the width of each one's 95% interval.
    residuals : ndarray of shape (samples, targets) or None
        The held-out residuals of the fit, from which its intervals come. NaN where there is none.
    training, standards : Dataset or None
        The labelled samples of the fit, and those learned since, with their groups, ids and dates.
        Together they take at most 64 MiB. Set them to None to save a model without them.
    checksum : int or None
        Of the training samples, by which they are recognised if they are given again.
    updates : tuple of Update
        What each update did, the oldest first.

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
    residuals: np.ndarray | None = field(default=None, repr=False)
    training: Dataset | None = field(default=None, repr=False)
    standards: Dataset | None = field(default=None, repr=False)
    updates: tuple[Update, ...] = ()
    checksum: int | None = field(default=None, repr=False)

    @classmethod
    def of(cls, model: Any, data: Dataset | None = None, *, alpha: float = _novelty.ALPHA) -> Self:
        """Describe ``data``, which ``model`` was fitted on. Without it no sample is unknown.

        ``alpha`` is the share of ordinary new samples that may be called unknown.
        """
        alpha = checked_alpha(alpha)
        names = tuple(map(str, getattr(model, "feature_names_in_", ())))
        width = getattr(model, "n_features_in_", None)
        if data is None:
            return cls(model, names, width=width)
        X = checked(data)
        if width not in (None, X[0].shape[-1]):
            raise ValueError(f"the data has {X[0].shape[-1]} features, but the model takes {width}")
        lengths = list(map(len, X)) if is_series(X) else None
        numeric = data.y is not None and hasattr(model, "__sklearn_tags__") and is_regressor(model)
        samples, units = as_samples(replace(data, X=X), numeric)
        spectra = not lengths and (data.axis is not None or looks_like_spectra(samples.X))
        labels = None if numeric else samples.y
        keeps = hasattr(model, "predict") and within_limit(samples, None)[0]
        return cls(
            model,
            feature_names=tuple(data.feature_names) or names,
            axis=None if data.axis is None else np.asarray(data.axis),
            width=X[0].shape[-1],
            rate=data.rate,
            steps=as_curves(X).typical_length if lengths else None,
            step_range=(min(lengths), max(lengths)) if lengths else None,
            target_names=data.target_names or ((data.target,) if data.target else ()),
            known=_novelty.learn_check(model, samples.X, labels, units, spectra, alpha),
            quantity=data.quantity,
            axis_unit=data.axis_unit,
            training=in_precision_of(samples, None) if keeps else None,
            checksum=checksum(samples),
            **described_targets(model, samples) if numeric else {},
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
        return matched(self, data)

    def identify(self, data: Dataset) -> list[Identification]:
        """Return an `Identification` for each row or recording of ``data``."""
        if not hasattr(self.model, "predict"):
            raise ValueError(f"this {type(self.model).__name__} makes no predictions")
        return identified(self, self.prepared(data))

    def learned(self, data: Dataset) -> Self:
        """Count the samples of ``data`` as known from now on, and return this object.

        The model itself is not changed. Beyond 2,000 known samples, the oldest are forgotten.
        """
        X = self.prepared(data)
        self.known = self.known.extended(X) if self.known else None
        return self

    def updated(
        self, standards: Dataset, *, training: Dataset | None = None, new_classes: bool = False
    ) -> Self:
        """Return a new `Deployed` that has also learned ``standards``. This one is not changed.

        A bias correction and refits with weighted rows compete on standards that are left out in
        turn. The intervals and the check for unknown samples are renewed, and the last of
        ``updates`` has the error before and after.

        Parameters
        ----------
        standards : Dataset
            Labelled samples from the new instrument, season or board. One that the model has
            already learned corrects its label.
        training : Dataset, optional
            What the model was fitted on, if the attribute ``training`` is None. Other data is
            refused.
        new_classes : bool
            Add a class that the model does not know, which is otherwise an error.

        Examples
        --------
        >>> import swarmfit as sf
        >>> X = np.random.default_rng(0).normal(size=(50, 3))
        >>> y = X.sum(axis=1)
        >>> first = Deployed.of(sf.PLSRegressor().fit(X[:40], y[:40]), Dataset(X[:40], y[:40]))
        >>> update = first.updated(Dataset(X[40:] + 0.5, y[40:])).updates[-1]
        >>> update.method, round(update.before[0], 2), round(update.after[0], 2)
        ('bias', 1.5, 0.0)
        """
        with inherited_n_jobs(self.model.n_jobs if isinstance(self.model, Delegator) else None):
            return updated(self, standards, training, new_classes)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the model and the description to one file, as `save` does."""
        write_deployed(self, path)
