"""Scaling of rows and columns."""

import numpy as np

from .._step import ColumnKeepingTransformer, RowWiseTransformer, WeightedStep


class Standardize(ColumnKeepingTransformer, WeightedStep):
    """Z-scores for each column, from the training rows. A constant column is only centred.

    Parameters
    ----------
    n_jobs : int or None

    Attributes
    ----------
    mean_, scale_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> Standardize().fit_transform([[0.0, 5.0], [4.0, 5.0]]).tolist()
    [[-1.0, 0.0], [1.0, 0.0]]
    """

    _step = "standardize"

    def __init__(self, *, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    @property
    def mean_(self) -> np.ndarray:
        return self.state_["mean"][0]

    @property
    def scale_(self) -> np.ndarray:
        return self.state_["scale"][0]


class Normalize(RowWiseTransformer):
    """Scale each spectrum by its own size. One that has no size becomes all zeros.

    Parameters
    ----------
    kind : "l2", "minmax" or "max"
        To unit length, to the range 0 to 1, or to a largest absolute value of 1. For "minmax", a
        range below 1e-13 of the largest absolute value is no size.
    n_jobs : int or None

    Examples
    --------
    >>> Normalize().transform([[3.0, 4.0]]).round(6).tolist()
    [[0.6, 0.8]]
    """

    _step = "normalize"

    def __init__(self, kind: str = "l2", *, n_jobs: int | None = None) -> None:
        self.kind = kind
        self.n_jobs = n_jobs


class Absorbance(RowWiseTransformer):
    """Absorbance, ``log10(1 / R)``, from reflectance or transmittance as a fraction.

    Parameters
    ----------
    floor : float or None
        Values below it count as ``floor``. With None, a value that is not positive is an error.
    n_jobs : int or None

    Examples
    --------
    >>> Absorbance().transform([[1.0, 0.01]]).round(6).tolist()
    [[0.0, 2.0]]
    """

    _step = "absorbance"

    def __init__(self, *, floor: float | None = None, n_jobs: int | None = None) -> None:
        self.floor = floor
        self.n_jobs = n_jobs
