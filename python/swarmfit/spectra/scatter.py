"""Scatter correction."""

from .._step import RowWiseTransformer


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
