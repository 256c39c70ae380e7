"""From recordings to a table with one row each, for the models that take tables."""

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
