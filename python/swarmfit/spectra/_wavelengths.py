"""Selection of a band of wavelengths."""

import numpy as np
from numpy.typing import ArrayLike

from .._step import RowWiseTransformer


class WavelengthRange(RowWiseTransformer):
    """Keep the columns from ``low`` to ``high``, both included, in their own order.

    Parameters
    ----------
    low, high : float or None
        In the units of ``axis``. None leaves that side open.
    axis : array-like of shape (n_features,) or None
        Each column's wavelength or wavenumber, ascending or descending. With None, ``low`` and
        ``high`` are column positions, from 0.
    n_jobs : int or None

    Examples
    --------
    >>> WavelengthRange(1000, 1100, axis=[1200, 1100, 1000]).transform([[0.1, 0.2, 0.3]]).tolist()
    [[0.2, 0.3]]
    """

    _step = "wavelength_range"

    def __init__(
        self,
        low: float | None = None,
        high: float | None = None,
        axis: ArrayLike | None = None,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.low = low
        self.high = high
        self.axis = axis
        self.n_jobs = n_jobs

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the names of the columns that are kept."""
        names = super().get_feature_names_out(input_features)
        # An unfitted copy knows no column names, so it takes a plain array without a warning.
        positions = WavelengthRange(**self.get_params())._apply([range(len(names))])
        return names[positions[0].astype(int)]
