"""Putting the sensors on one scale."""

from .._learner import learned_row
from ._base import SeriesTransformer


class ScaleSensors(SeriesTransformer):
    """Give each sensor mean 0 and standard deviation 1 over all the training readings.

    A sensor that is constant in training gives 0, whatever it reads later.

    Parameters
    ----------
    kind : "robust" or "standard"
        "robust" first takes ``asinh((x - median) / spread)``, which is linear for usual readings
        and logarithmic for far ones, and limits the result to ±10. An overflow code such as
        4294967295 then neither flattens a sensor's real readings nor swamps the other sensors.
        "standard" gives plain z-scores.

    Attributes
    ----------
    median_, spread_ : ndarray of shape (sensors,)
        For "robust" only. The spread is 1.48 times the median distance from the median, among the
        readings that differ from it.
    mean_, gain_ : ndarray of shape (sensors,)
        What is then subtracted, and the factor that follows: 1 over the standard deviation, or 0.

    Examples
    --------
    >>> X = [[[1, 7], [2, 7], [3, 7], [4, 7], [4294967295, 7]]]
    >>> ScaleSensors().fit_transform(X)[0].T.round(2).tolist()
    [[-0.59, -0.54, -0.47, -0.4, 2.0], [0.0, 0.0, 0.0, 0.0, 0.0]]
    """

    _step = "scale_sensors"
    median_, spread_, mean_, gain_ = map(learned_row, ("median", "spread", "mean", "gain"))

    def __init__(self, kind: str = "robust") -> None:
        self.kind = kind
