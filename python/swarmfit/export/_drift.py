"""The lowering of `ODHSClassifier`, as it stands: the exported model learns no more."""

from typing import Any

import numpy as np

from .._learner import State
from ..drift import ODHSClassifier
from ._ensembles import placed
from ._graph import Node, combined, linear, rowwise, scaled, softmax, total
from ._lowering import Outputs, predicts
from ._models import coupled, gaussian, pair_weights
from ._recordings import compressed, integrated, resampled
from ._tables import selected


@predicts(ODHSClassifier)
def _odhs(model: Any, x: Node) -> Outputs:
    settings, state = model._fitted_settings, model.state_
    rows = _coordinates(settings["scaling"], state, x)
    kernel = gaussian(rows, state["rows"][: len(state["labels"])], settings["gamma"])
    mean = total(
        scaled(placed(_probabilities(member, kernel), member["classes"][0], len(model.classes_)), w)
        for member, w in zip(model._members, model._weights(), strict=True)
    )
    return Outputs(mean, mean)


def _probabilities(member: State, kernel: Node) -> Node:
    if member["classes"].size == 1:
        return linear(kernel, np.zeros((1, kernel.width)), offset=1)
    if "support_slots" in member:
        support = selected(kernel, member["support_slots"][0])
        return coupled(linear(support, pair_weights(member), offset=member["biases"]), member)
    scores = linear(selected(kernel, member["slots"][0]), member["coefficients"])
    return softmax(scores, member["temperature"].item())


def _coordinates(kind: str, state: State, x: Node) -> Node:
    """As `scaled` in drift/_scaling.py, after `curve_table` for recordings."""
    if kind == "sensors":
        levels = np.eye((len(state["gain"]) + 1) // 2)
        curves = compressed(resampled(x, len(levels)), state)
        rises = levels[:, 1:] - levels[:, :1]
        return scaled(integrated(curves, np.c_[levels, rises]), state["gain"])
    if x.steps:
        levels = np.eye(len(state["sizes"]) // x.width)
        rises = levels[:, 1:] - levels[:, :1]
        x = integrated(resampled(x, len(levels)), np.c_[levels[:, :1], rises])
    if kind == "log":
        x = rowwise("signed_logarithm", x)
    if kind == "pattern":
        x = _pattern(scaled(x, 1 / state["sizes"]))
    return scaled(x, 1 / state["scale"], state["mean"])


def _pattern(relative: Node) -> Node:
    width = relative.width
    logs = rowwise("logarithm", scaled(rowwise("absolute", relative), 1, offset=0.01), 0.0)
    level = linear(logs, np.full((1, width), 1 / width))
    gains = linear(rowwise("exponential", level, -1.0), np.full((width, 1), 3))
    ratios = rowwise("arcsinh", combined("times", relative, gains))
    return total([placed(ratios, range(width), width + 1), placed(level, [width], width + 1)])
