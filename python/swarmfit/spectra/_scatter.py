"""Scatter correction."""

import numpy as np

from .._step import ColumnKeepingTransformer, RowWiseTransformer


class SNV(RowWiseTransformer):
    """Standard normal variate: centre each spectrum and divide by its standard deviation.

    A flat spectrum, whose deviation is below 1e-13 of its mean, becomes all zeros.

    Parameters
    ----------
    ddof : int
        The deviation divides by ``n_features - ddof``. MATLAB's ``std`` uses 1.
    n_jobs : int or None

    Examples
    --------
    >>> SNV().fit_transform([[1.0, 3.0], [0.7, 0.7]]).tolist()
    [[-1.0, 1.0], [0.0, 0.0]]
    """

    _step = "snv"

    def __init__(self, ddof: int = 0, *, n_jobs: int | None = None) -> None:
        self.ddof = ddof
        self.n_jobs = n_jobs


class MSC(ColumnKeepingTransformer):
    """Multiplicative scatter correction: remove each spectrum's offset and slope.

    Both come from regressing the spectrum on the mean training spectrum. One with no slope (below
    1e-13 of its size), such as a flat one, becomes flat at the reference's mean level. If the
    reference is flat, only offsets are removed.

    Parameters
    ----------
    n_jobs : int or None

    Attributes
    ----------
    reference_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> MSC().fit([[1.0, 2.0, 4.0]]).transform([[12.0, 14.0, 18.0]]).round(6).tolist()
    [[1.0, 2.0, 4.0]]
    """

    _step = "msc"

    def __init__(self, *, n_jobs: int | None = None) -> None:
        self.n_jobs = n_jobs

    @property
    def reference_(self) -> np.ndarray:
        return self.state_["reference"][0]


class EMSC(ColumnKeepingTransformer):
    """Extended multiplicative signal correction: remove each spectrum's slope and curved baseline.

    Each spectrum is regressed on the mean training spectrum and a polynomial in the column number.
    One with nothing of the reference in it becomes the reference's own baseline. If the reference
    is itself such a polynomial, only baselines are removed.

    Parameters
    ----------
    order : int
        The polynomial's degree; 0 is `MSC`.
    n_jobs : int or None

    Attributes
    ----------
    reference_ : ndarray of shape (n_features,)

    Examples
    --------
    >>> EMSC(1).fit([[1.0, 5.0, 2.0, 4.0]]).transform([[2.0, 11.0, 6.0, 11.0]]).round(6).tolist()
    [[1.0, 5.0, 2.0, 4.0]]
    """

    _step = "emsc"

    def __init__(self, order: int = 2, *, n_jobs: int | None = None) -> None:
        self.order = order
        self.n_jobs = n_jobs

    @property
    def reference_(self) -> np.ndarray:
        return self.state_["reference"][0]
