"""What is exported: a model's graph, and the names and sizes of what it takes and gives."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from .._arguments import whole_number
from ..deploy import Deployed
from ..io import Dataset
from ..one_class import SIMCA
from . import _drift  # noqa: F401
from ._ensembles import parts
from ._graph import Node, rowwise
from ._lowering import predicted

# Beyond this, the edges of the blocks alone would make a header of many megabytes.
_MOST_STEPS = 1_000_000


@dataclass(frozen=True)
class Subject:
    scores: Node
    probabilities: Node | None
    classifies: bool
    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    steps: int | None
    rate: float | None

    @classmethod
    def of(cls, given: Any, steps: int | None = None) -> Self:
        """``given`` is a fitted estimator or a `Deployed`."""
        model = given.model if isinstance(given, Deployed) else given
        if not hasattr(model, "get_params"):
            kind = type(model).__name__
            raise ValueError(f"model must be a fitted estimator or a Deployed, got {kind}")
        inside = list(parts(model))
        deployed = given if isinstance(given, Deployed) else Deployed.of(model)
        if not (width := getattr(inside[0], "n_features_in_", None)):
            raise ValueError(
                f"the model's {type(inside[0]).__name__} is not fitted: call fit first"
            )
        steps = _length(inside, steps, deployed.steps)
        if steps and deployed.step_range:
            # A length that predict would refuse.
            sample = np.zeros((1, steps, width))
            deployed.prepared(Dataset(sample, feature_names=deployed.feature_names))
        scores, probabilities = predicted(model, Node("input", (), width, steps=steps))
        # PLS is a transformer, but predicts classes too.
        classes = getattr(model, "classes_", getattr(inside[-1], "_classes", None))
        targets = deployed.target_names if classes is None else classes.tolist()
        if isinstance(inside[-1], SIMCA):
            targets = ["genuine (1) or not (-1)"]
        columns = deployed.feature_names
        if not columns and deployed.axis is not None:
            columns = tuple(f"{place:.12g}" for place in deployed.axis)
        inputs = _names(columns, width, "sensor" if steps else "column")
        outputs = _names(targets, scores.width, "target")
        return cls(
            scores, probabilities, classes is not None, inputs, outputs, steps, deployed.rate
        )

    @property
    def answer(self) -> Node:
        """What ``out`` gets."""
        if not self.classifies:
            return self.scores
        return self.probabilities or rowwise("winner", self.scores)


def _names(given: Any, count: int, kind: str) -> tuple[str, ...]:
    return tuple(
        map(str, given) if len(given) == count else (f"{kind} {k + 1}" for k in range(count))
    )


def _length(inside: list[Any], asked: int | None, saved: int | None) -> int | None:
    """How many readings a recording has; None for a table."""
    takers = [
        part
        for part in inside
        if hasattr(part, "_typical_length") and getattr(part, "_takes_series", True)
    ]
    if not takers:
        if asked is not None:
            raise ValueError("steps is for recordings, but the model takes a table")
        return None
    if asked is None:
        asked = saved or takers[0]._typical_length
    if asked is None:
        raise ValueError("the model does not record how many readings a recording has: give steps")
    if (steps := whole_number("steps", asked, least=1)) > _MOST_STEPS:
        raise ValueError(f"steps must be at most {_MOST_STEPS:,}, got {steps:,}")
    return steps
