"""What every reader returns."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_PER_ROW = ("y", "ids", "groups", "split", "sample_ids", "dates")


@dataclass(frozen=True, eq=False)
class Dataset:
    """Measurements, one sample a row, with what the file says about them.

    Attributes
    ----------
    X : ndarray of shape (samples, features) or (recordings, time, sensors)
        Recordings that differ in length are a list of (time, sensors) arrays.
    y : ndarray or None
        Class labels or measured values.
    axis : ndarray or None
        The wavelength or wavenumber of each feature.
    ids : ndarray or None
        The name of each sample.
    feature_names : tuple of str
        The heading of each feature or sensor; empty if the file gives none.
    target : str or None
        The name of ``y``, as the file spells it; several names are joined by commas.
    left_out : dict
        For each column that is neither a feature nor the target, the reason.
    groups : ndarray or None
        Rows with the same value belong on one side of a split.
    split : ndarray or None
        The file's own split: 0 for training rows, 1 for test rows.
    target_names : tuple of str
        The name of each column of a two-dimensional ``y``, if the file gives them.
    rate : float or None
        The readings a second of recordings, if their files state it.
    quantity : str or None
        What spectra measure, such as ``"absorbance"`` or ``"% transmittance"``, if the files say.
    axis_unit : str or None
        The unit of ``axis``, such as ``"nm"`` or ``"1/cm"``, if the files say.
    sample_ids : ndarray or None
        The sample that each row measures, if a table tells that apart from ``ids``.
    dates : ndarray or None
        The day of each recording, if all are known.

    Examples
    --------
    >>> Dataset(np.zeros((2, 3)), y=np.array(["tea", "coffee"])).X.shape
    (2, 3)
    """

    X: Any
    y: np.ndarray | None = None
    axis: np.ndarray | None = None
    ids: np.ndarray | None = None
    feature_names: tuple[str, ...] = ()
    target: str | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    groups: np.ndarray | None = None
    split: np.ndarray | None = None
    target_names: tuple[str, ...] = ()
    rate: float | None = None
    quantity: str | None = None
    axis_unit: str | None = None
    sample_ids: np.ndarray | None = None
    dates: np.ndarray | None = None

    def by_split(self) -> tuple[Dataset, Dataset]:
        """Return the training rows and the test rows of ``split``."""
        if self.split is None:
            raise ValueError("the data has no split of its own, such as an .npz's array 'split'")
        if self.split.ndim != 1 or (values := np.unique(self.split).tolist()) != [0, 1]:
            found = self.split.shape if self.split.ndim != 1 else values[:5]
            raise ValueError(
                f"split must hold 0 for training rows and 1 for test rows, got {found}"
            )
        return self.take(np.flatnonzero(self.split == 0)), self.take(np.flatnonzero(self.split))

    def resampled(self, axis: ArrayLike | None) -> Dataset:
        """Return these spectra on ``axis``, such as a `Deployed` model's. See `Resample`.

        Examples
        --------
        >>> data = Dataset(np.array([[1.0, 2.0, 3.0]]), axis=np.array([900, 904, 908]))
        >>> data.resampled([902, 906]).X.tolist()
        [[1.5, 2.5]]
        """
        from ..spectra import Resample

        if axis is None:
            raise ValueError("there is no wavelength axis to resample to")
        if self.axis is None or np.shape(self.X[:1])[1:] != np.shape(self.axis):
            raise ValueError("it has no wavelength for each column, so it cannot be resampled")
        rising = np.argsort(self.axis)
        step = Resample(np.asarray(self.axis)[rising], axis)
        X = np.asarray(step.transform(np.asarray(self.X)[:, rising]))
        return replace(self, X=X, axis=np.asarray(axis, float), feature_names=())

    def take(self, chosen: np.ndarray) -> Dataset:
        """Return the rows at the positions ``chosen``."""
        per_row = {name: getattr(self, name) for name in ("X", *_PER_ROW)}
        return replace(self, **{n: _rows(v, chosen) for n, v in per_row.items() if v is not None})


def _rows(values: Any, chosen: np.ndarray) -> Any:
    """By position, whatever index pandas has given them."""
    if isinstance(values, list | tuple):
        return [values[i] for i in chosen]
    return getattr(values, "iloc", values)[chosen]


def require_targets(data: Dataset, place: object) -> Dataset:
    """Refuse samples whose target is missing."""
    import pandas as pd

    if data.y is not None and (missing := np.argwhere(pd.isna(data.y))).size:
        i, *column = missing[0]
        name = data.target_names[column[0]] if data.target_names and column else data.target
        called = "" if data.ids is None else f" ({str(data.ids[i])!r})"
        raise ValueError(
            f"{place}: column {name!r} is empty, or marked as missing, in sample {i + 1}{called}"
        )
    return data


def join_targets(names: Sequence[str], columns: Sequence[np.ndarray]) -> np.ndarray | None:
    if len(columns) < 2:
        return columns[0] if columns else None
    for name, column in zip(names, columns, strict=True):
        if column.dtype.kind not in "fiu" or column.ndim != 1:
            raise ValueError(
                f"each of several targets must be a column of numbers; {name!r} is not"
            )
        if names.count(name) > 1:
            raise ValueError(f"the target {name!r} is given twice")
    return np.column_stack(columns)
