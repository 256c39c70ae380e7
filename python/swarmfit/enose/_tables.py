"""From recordings to a table with one row each, for the models that take tables."""

import numpy as np

from .._arguments import whole_number
from .._core.enose import Curves
from ._base import SeriesTransformer


class ResponseFeatures(SeriesTransformer):
    """Describe each sensor's curve by five numbers.

    They are the mean of the first third, the mean of the last third, the last reading, the
    integral by the trapezoid rule and the mean slope. Time counts in steps. The columns hold the
    first feature of every sensor, then the second, and so on.

    Examples
    --------
    >>> ResponseFeatures().transform([[[0], [2], [4], [6], [8], [10]]]).tolist()
    [[1.0, 9.0, 10.0, 25.0, 2.0]]
    """

    def _apply(self, curves: Curves, threads: int) -> np.ndarray:
        return curves.response_features(threads)


class Flatten(SeriesTransformer):
    """Lay each recording out as one row: every sensor at the first step, then at the second.

    Parameters
    ----------
    steps : int, optional
        Each recording is first brought to this many steps, as by `BlockAverage`. The default is
        the median length of the training recordings.

    Attributes
    ----------
    steps_ : int

    Examples
    --------
    >>> Flatten(2).fit_transform([[[1, 10], [3, 30], [5, 50], [7, 70]]]).tolist()
    [[2.0, 20.0, 6.0, 60.0]]
    """

    _learned = "steps_"

    def __init__(self, steps: int | None = None) -> None:
        self.steps = steps

    def _learn(self, curves: Curves) -> None:
        steps = int(np.median(curves.lengths)) if self.steps is None else self.steps
        self.steps_ = whole_number("steps", steps, least=1)

    def _apply(self, curves: Curves, threads: int) -> np.ndarray:
        return curves.resampled(self.steps_, threads).reshape(-1, self.steps_ * curves.sensors)
