"""The lowerings of the transformers for recordings. They take one reading at a time."""

from itertools import combinations
from typing import Any

import numpy as np

from .. import enose
from ._graph import Node, rowwise, scaled
from ._lowering import transforms
from ._tables import selected

# As in scale_sensors.cpp.
_LARGEST_SCORE = 10.0


def _length(x: Node, least: int = 1) -> int:
    if (x.steps or 0) < least:
        raise ValueError(f"the model needs longer recordings: a step gets {x.steps} of {least}")
    return x.steps or 0


def _blocks(x: Node, edges: np.ndarray) -> Node:
    count = len(edges) - 1
    if np.array_equal(edges, np.arange(_length(x) + 1)):
        return x
    return Node("blocks", (x,), x.width, (x.width, count, edges), count, kept=2 * x.width)


def resampled(x: Node, steps: int) -> Node:
    return _blocks(x, np.arange(steps + 1) * _length(x) // steps)


def _collected(x: Node) -> Node:
    size = _length(x) * x.width
    return Node("collect", (x,), size, (x.width,), kept=size)


def integrated(x: Node, weights: np.ndarray) -> Node:
    """For each column of ``weights``, every sensor's sum over time."""
    size = weights.shape[1] * x.width
    return Node("integrate", (x,), size, (x.width, weights.shape[1], weights), kept=size)


@transforms(enose.BlockAverage)
def _block_average(step: Any, x: Node) -> Node:
    if step.steps:
        return resampled(x, int(step.steps))
    return _blocks(x, np.r_[0 : _length(x) : int(step.size), _length(x)])


@transforms(enose.TimeWindow)
def _time_window(step: Any, x: Node) -> Node:
    length = _length(x, step.start + 1)
    return _blocks(x, np.arange(step.start, min(length, step.stop or length) + 1, dtype=int))


@transforms(enose.RemoveBaseline)
def _remove_baseline(step: Any, x: Node) -> Node:
    kind, first = ("difference", "ratio", "log-ratio").index(step.kind), int(step.steps)
    settings = x.width, first, kind, float(step.floor or 0)
    kept = (first + 1) * x.width
    return Node("baseline", (x,), x.width, settings, _length(x, first), kept, stride=x.width)


@transforms(enose.SelectSensors)
def _select_sensors(step: Any, x: Node) -> Node:
    return selected(x, step.sensors)


def compressed(x: Node, state: dict[str, np.ndarray]) -> Node:
    return rowwise("arcsinh", scaled(x, 1 / state["spread"], state["median"]))


@transforms(enose.ScaleSensors)
def _scale_sensors(step: Any, x: Node) -> Node:
    if "median" not in step.state_:
        return scaled(x, step.gain_, step.mean_)
    scores = scaled(compressed(x, step.state_), step.gain_, step.mean_)
    return rowwise("clip", scores, -_LARGEST_SCORE, _LARGEST_SCORE)


@transforms(enose.Flatten)
def _flatten(step: Any, x: Node) -> Node:
    return _collected(resampled(x, step.steps_))


@transforms(enose.ResponseFeatures)
def _response_features(step: Any, x: Node) -> Node:
    """Each feature is linear in the readings, so its weights are its values on single pulses."""
    length = _length(x)
    pulses = (np.eye(1, length, t)[..., None] for t in range(length))
    return integrated(x, np.vstack([*map(enose.ResponseFeatures().transform, pulses)]))


@transforms(enose.Rocket)
def _rocket(step: Any, x: Node) -> Node:
    dilations, biases = step.state_["dilations"][0], step.state_["biases"].astype(float)
    patterns, k = np.array([*combinations(range(9), 3)]), np.arange(len(dilations))
    margins = (k + k // len(patterns)) % 2 * 4 * dilations
    margins[2 * margins >= _length(x)] = 0
    kernels = np.c_[dilations, margins, patterns[k % len(patterns)], step.state_["sensors"]]
    settings = x.steps, x.width, len(k), kernels.astype(int), biases
    # Readings that were scaled in float would fall on other sides of the biases.
    return Node("rocket", (_collected(x),), biases.size, settings, needs_double=True)
