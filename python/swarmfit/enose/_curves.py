"""Steps that treat each recording by itself, and so also work unfitted."""

from collections.abc import Sequence

from ._base import RecordingWiseTransformer


class BlockAverage(RecordingWiseTransformer):
    """Replace each block of consecutive readings by its mean.

    Parameters
    ----------
    size : int, optional
        The readings in a block: 10 turns 10 Hz into one step a second. A shorter last block is
        averaged too.
    steps : int, optional
        In place of ``size``: cut each recording, whatever its length, into this many nearly equal
        blocks. A recording with fewer readings repeats some.

    Examples
    --------
    >>> BlockAverage(2).transform([[[1], [3], [5], [9], [4]]]).ravel().tolist()
    [2.0, 7.0, 4.0]
    """

    _step = "block_average"

    def __init__(self, size: int | None = None, *, steps: int | None = None) -> None:
        self.size = size
        self.steps = steps


class RemoveBaseline(RecordingWiseTransformer):
    """Express each sensor's readings relative to the start of the recording.

    Parameters
    ----------
    kind : "difference", "ratio" or "log-ratio"
        Subtract the baseline, divide by it, or take the natural logarithm of that ratio. A ratio
        refuses a baseline of 0, and a log ratio any reading that is not above 0.
    steps : int
        The baseline is the mean of this many first readings.
    floor : float, optional
        For the log ratio: readings and baselines below this count as this, and none is refused.

    Examples
    --------
    >>> RemoveBaseline("ratio").transform([[[4], [6], [10]]]).ravel().tolist()
    [1.0, 1.5, 2.5]
    """

    _step = "remove_baseline"

    def __init__(
        self, kind: str = "difference", steps: int = 1, floor: float | None = None
    ) -> None:
        self.kind = kind
        self.steps = steps
        self.floor = floor


class SelectSensors(RecordingWiseTransformer):
    """Keep some of the sensors, such as all but those for temperature and humidity.

    Parameters
    ----------
    sensors : list of int
        Their places, counted from 0.

    Examples
    --------
    >>> SelectSensors([2, 0]).transform([[[4, 5, 6], [7, 8, 9]]]).tolist()
    [[[6.0, 4.0], [9.0, 7.0]]]
    """

    _step = "select_sensors"

    def __init__(self, sensors: Sequence[int]) -> None:
        self.sensors = sensors


class TimeWindow(RecordingWiseTransformer):
    """Keep the steps from ``start`` up to, but not including, ``stop``.

    Parameters
    ----------
    start : int
        Counted from 0. A recording that ends before it is refused.
    stop : int, optional
        A recording that ends before it keeps what it has.

    Examples
    --------
    >>> TimeWindow(1, 3).transform([[[4], [6], [10], [11]]]).ravel().tolist()
    [6.0, 10.0]
    """

    _step = "time_window"

    def __init__(self, start: int = 0, stop: int | None = None) -> None:
        self.start = start
        self.stop = stop
