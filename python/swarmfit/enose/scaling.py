"""Putting the sensors on one scale."""

import numpy as np

from ._base import Recordings, SeriesTransformer, recordings

# Turns the median distance from the median into a normal distribution's standard deviation.
_NORMAL_SPREAD = 1.4826
# Relative differences below this are rounding, such as averaging leaves in a constant channel.
_ROUNDING = 1e-12
_LARGEST_SCORE = 10.0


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

    def _learn(self, values: np.ndarray, lengths: np.ndarray) -> None:
        if self.kind not in ("robust", "standard"):
            raise ValueError(f"kind must be 'robust' or 'standard', got {self.kind!r}")
        sensors = np.array(values.T, float, order="C")
        varies = np.ptp(sensors, axis=1) > _ROUNDING * np.abs(sensors[:, 0])
        if self.kind == "robust":
            self.median_, self.spread_ = np.array(list(map(_median_and_spread, sensors))).T
            sensors = self._compressed(sensors.T).T
        self.mean_ = sensors.mean(axis=1)
        self.gain_ = varies / np.where(varies, sensors.std(axis=1), 1)

    def _compressed(self, values: np.ndarray) -> np.ndarray:
        result = values - self.median_
        result /= self.spread_
        return np.arcsinh(result, out=result)

    def _apply(self, values: np.ndarray, lengths: np.ndarray) -> Recordings:
        robust = "median_" in vars(self)
        scores = (self._compressed(values) if robust else values) - self.mean_
        scores *= self.gain_
        if robust:
            scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE, out=scores)
        return recordings(scores, lengths)


def _median_and_spread(readings: np.ndarray) -> tuple[float, float]:
    median = _lower_median(readings)
    distances = np.abs(readings - median)
    distances = distances[distances > _ROUNDING * abs(median)]
    return median, _NORMAL_SPREAD * _lower_median(distances) if distances.size else 1.0


def _lower_median(values: np.ndarray) -> float:
    """Always one of the values, never halfway between a reading and an overflow code."""
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])
