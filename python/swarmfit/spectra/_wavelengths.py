"""Steps that change the wavelengths: a band of them, or another grid."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .._input import Targets, heading_axis
from .._step import RowWiseTransformer


class _AxisStep(RowWiseTransformer):
    """Without ``axis``, it takes the numbers that head a DataFrame."""

    _stores: ClassVar = {"headed_axis": "_headed_axis"}
    _headed_axis: np.ndarray | None = None
    axis: ArrayLike | None

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if reset:
            self._headed_axis = heading_axis(X)
        return super()._checked(X, reset=reset)

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        return self._headed_axis if name == "axis" and value is None else value

    def _reads_headings(self) -> bool:
        return self.axis is None

    def _apply(self, X: ArrayLike, *, probabilities: bool = False) -> np.ndarray:
        if "n_features_in_" in vars(self):
            return super()._apply(X)
        return type(self)(**self.get_params())._learn(X, None, transform=True)


class WavelengthRange(_AxisStep):
    """Keep the columns from ``low`` to ``high``, both included, in their own order.

    Parameters
    ----------
    low, high : float or None
        In the units of ``axis``. None leaves that side open.
    axis : array-like of shape (n_features,) or None
        Each column's wavelength or wavenumber, ascending or descending. With None, it is the
        headings of a DataFrame if they are numbers; otherwise ``low`` and ``high`` are column
        positions, from 0.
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
        axis = self._headed_axis if self.axis is None else self.axis
        positions = WavelengthRange(self.low, self.high, axis)._apply([range(len(names))])
        return names[positions[0].astype(int)]


class Resample(_AxisStep):
    """Put spectra on another wavelength grid, by cubic interpolation between neighbouring points.

    Nothing is extrapolated: a new wavelength outside ``axis`` is an error. So is one inside a gap,
    which is a step of more than ten times the median step.

    Parameters
    ----------
    axis : array-like of shape (n_features,) or None
        Each column's wavelength or wavenumber, ascending or descending. With None, it is the
        headings of a DataFrame if they are numbers, and otherwise the positions from 0.
    new_axis : array-like or None
        The wavelengths of the result, in the same unit and in any order. With None, they are
        evenly spaced from the first of ``axis`` to its last, and as many.
    n_jobs : int or None

    Examples
    --------
    >>> Resample([1200, 1100, 1000], [1000, 1050]).transform([[3.0, 2.0, 1.0]]).tolist()
    [[1.0, 1.5]]
    """

    _step = "resample"

    def __init__(
        self,
        axis: ArrayLike | None = None,
        new_axis: ArrayLike | None = None,
        *,
        n_jobs: int | None = None,
    ) -> None:
        self.axis = axis
        self.new_axis = new_axis
        self.n_jobs = n_jobs

    def _checked(self, X: Any, *, reset: bool) -> Any:
        table = super()._checked(X, reset=reset)
        headings, axis = self._headed_axis, np.asarray(self.axis, float)
        if reset and headings is not None and headings.shape == axis.shape:
            differs = ~np.isclose(headings, axis, rtol=1e-3, atol=0)
            if differs.any():
                raise ValueError(
                    f"column {differs.argmax()} is headed {X.columns[differs.argmax()]}, but axis "
                    f"has {axis[differs.argmax()]:g} there; leave axis out, or give X as an array"
                )
        return table

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the new wavelengths, as text."""
        names = super().get_feature_names_out(input_features)
        axis, new_axis = self._headed_axis if self.axis is None else self.axis, self.new_axis
        if new_axis is None:
            if axis is None:
                return names
            ends = np.asarray(axis, float)
            new_axis = np.linspace(ends[0], ends[-1], len(names))
        return np.array([f"{each:.10g}" for each in np.asarray(new_axis, float)], object)
