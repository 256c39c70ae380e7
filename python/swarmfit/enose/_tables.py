"""From recordings to a table with one row each, for the models that take tables."""

from typing import Any

from .._arguments import seed_from
from .._input import Targets
from ._base import RecordingWiseTransformer, SeriesTransformer


class ResponseFeatures(RecordingWiseTransformer):
    """Describe each sensor's curve by five numbers.

    They are the mean of the first third, the mean of the last third, the last reading, the
    integral by the trapezoid rule and the mean slope. Time counts in steps. The columns hold the
    first feature of every sensor, then the second, and so on.

    Examples
    --------
    >>> ResponseFeatures().transform([[[0], [2], [4], [6], [8], [10]]]).tolist()
    [[1.0, 9.0, 10.0, 25.0, 2.0]]
    """

    _step = "response_features"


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

    _step = "flatten"

    def __init__(self, steps: int | None = None) -> None:
        self.steps = steps

    @property
    def steps_(self) -> int:
        settings, state = self._fitted()
        return int(settings["steps"] or state["steps"].item())


class Rocket(SeriesTransformer):
    """Describe each recording by random convolution kernels, for a linear model to choose from.

    After MiniRocket (Dempster, Schmidt and Webb, 2021). A kernel has nine evenly spaced taps, and
    runs along the sum of a few sensors, so put `ScaleSensors` first. Its eight features are the
    shares of its outputs above eight thresholds, which come from one training recording.

    Parameters
    ----------
    n_kernels : int
        The table has eight times as many columns.
    random_state : int, Generator, RandomState or None

    Examples
    --------
    >>> Rocket(84).fit_transform([[[0], [2], [4]], [[5], [1], [0], [3]]]).shape
    (2, 672)
    """

    _step = "rocket"

    def __init__(self, n_kernels: int = 1260, *, random_state: Any = 0) -> None:
        self.n_kernels = n_kernels
        self.random_state = random_state

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        return seed_from(value) % 2**53 if name == "random_state" else value
