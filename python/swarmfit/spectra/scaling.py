"""Scaling of rows and columns."""

import numpy as np

from .._step import ColumnKeepingTransformer


class Standardize(ColumnKeepingTransformer):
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
