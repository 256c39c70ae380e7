"""Putting the sensors on one scale."""

import numpy as np

from .._core.enose import Curves
from .._series import NO_SCALING, Recordings
from .._threads import thread_count
from ._base import SeriesTransformer

# Turns the median distance from the median into a normal distribution's standard deviation.
_NORMAL_SPREAD = 1.4826
# Relative differences below this are rounding, such as averaging leaves in a constant channel.
_ROUNDING = 1e-12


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

    _learned = "gain_"

    def __init__(self, kind: str = "robust") -> None:
        self.kind = kind

    def _learn(self, curves: Curves) -> None:
        if self.kind not in ("robust", "standard"):
            raise ValueError(f"kind must be 'robust' or 'standard', got {self.kind!r}")
        threads, robust = thread_count(None), self.kind == "robust"
        if robust:
            self.median_, spread = np.array([*map(_median_and_spread, curves.by_sensor(threads))]).T
            self.spread_ = np.where(spread > 0, spread, 1)
        self.mean_, deviation = curves.sensor_moments(self._compression(), threads)
        varies = spread > 0 if robust else deviation > _ROUNDING * np.abs(self.mean_)
        self.gain_ = varies / np.where(varies, deviation, 1)

    def _compression(self) -> np.ndarray:
        return np.array([self.median_, self.spread_]) if "median_" in vars(self) else NO_SCALING

    def _apply(self, curves: Curves, threads: int) -> Recordings:
        return curves.sensor_scores(
            self._compression(), np.array([self.mean_, self.gain_]), threads
        )


def _median_and_spread(readings: np.ndarray) -> tuple[float, float]:
    """Overwrites the readings. The spread of a constant sensor is 0."""
    median = _lower_median(readings, 0)
    readings -= median
    distances = np.abs(readings, out=readings)
    ties = int(np.count_nonzero(distances <= _ROUNDING * abs(median)))
    return median, _NORMAL_SPREAD * _lower_median(distances, ties) if ties < len(readings) else 0.0


def _lower_median(values: np.ndarray, skipped: int) -> float:
    """Of all but the ``skipped`` smallest. Never halfway between a reading and an overflow code."""
    middle = (len(values) + skipped - 1) // 2
    values.partition(middle)
    return float(values[middle])
