"""Steps that treat each recording by itself, and so also work unfitted."""

import numpy as np

from .. import _core
from .._arguments import whole_number
from ._base import (
    Recordings,
    SeriesTransformer,
    first_rows,
    recordings,
    resampled,
    steps_within,
)


class BlockAverage(SeriesTransformer):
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

    def __init__(self, size: int | None = None, *, steps: int | None = None) -> None:
        self.size = size
        self.steps = steps

    def _apply(self, values: np.ndarray, lengths: np.ndarray) -> Recordings:
        if (self.size is None) == (self.steps is None):
            raise ValueError(f"give either size or steps, got {self.size!r} and {self.steps!r}")
        if self.size is None:
            return resampled(values, lengths, whole_number("steps", self.steps, least=1))
        size = whole_number("size", self.size, least=1)
        blocks = -(-lengths // size)
        starts = np.repeat(first_rows(lengths), blocks) + size * steps_within(blocks)
        return recordings(
            _core.spans.means(values, starts, np.append(starts[1:], len(values))), blocks
        )


class RemoveBaseline(SeriesTransformer):
    """Express each sensor's readings relative to the start of the recording.

    Parameters
    ----------
    kind : "difference" or "ratio"
        Subtract the baseline, or divide by it. A ratio refuses a baseline of 0.
    steps : int
        The baseline is the mean of this many first readings.

    Examples
    --------
    >>> RemoveBaseline("ratio").transform([[[4], [6], [10]]]).ravel().tolist()
    [1.0, 1.5, 2.5]
    """

    def __init__(self, kind: str = "difference", steps: int = 1) -> None:
        self.kind = kind
        self.steps = steps

    def _apply(self, values: np.ndarray, lengths: np.ndarray) -> Recordings:
        if self.kind not in ("difference", "ratio"):
            raise ValueError(f"kind must be 'difference' or 'ratio', got {self.kind!r}")
        steps = whole_number("steps", self.steps, least=1)
        _require_length(lengths, steps, f"a baseline of {steps} steps")
        starts = first_rows(lengths)
        baselines = _core.spans.means(values, starts, starts + steps)
        if self.kind == "ratio" and not baselines.all():
            recording, sensor = np.argwhere(baselines == 0)[0]
            raise ValueError(
                f"sensor {sensor} of recording {recording} has a baseline of 0, so it has no "
                "ratio; use kind='difference'"
            )
        result = _core.spans.relative(
            values, starts, starts + lengths, baselines, self.kind == "ratio"
        )
        return recordings(result, lengths)


class TimeWindow(SeriesTransformer):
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

    def __init__(self, start: int = 0, stop: int | None = None) -> None:
        self.start = start
        self.stop = stop

    def _apply(self, values: np.ndarray, lengths: np.ndarray) -> Recordings:
        start = whole_number("start", self.start, least=0)
        _require_length(lengths, start + 1, f"a window that starts at step {start}")
        stops = lengths
        if self.stop is not None:
            stops = np.minimum(lengths, whole_number("stop", self.stop, least=start + 1))
        firsts = first_rows(lengths)
        return recordings(_core.spans.joined(values, firsts + start, firsts + stops), stops - start)


def _require_length(lengths: np.ndarray, least: int, purpose: str) -> None:
    if lengths.min() < least:
        raise ValueError(
            f"recording {lengths.argmin()} has {lengths.min()} steps, too few for {purpose}"
        )
