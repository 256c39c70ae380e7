"""The pipelines that the recipes try on recordings."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from .._arguments import whole_number
from ..enose import BlockAverage, Flatten, RemoveBaseline, ResponseFeatures, ScaleSensors
from ..models import RNNClassifier
from ._parts import Steps
from ._problem import TuningProblem

# Gas sensors answer slowly, so a few points describe a curve; more would add only noise and time.
_CURVE_STEPS = 16
RNN_STEPS = 30

# A baseline is drift on one nose and part of the smell on another, so both are tried.
BASELINES = ("none", "difference")


def _typical_length(problem: TuningProblem) -> int:
    return int(np.median(list(map(len, problem.X))))


def _prepared(problem: TuningProblem, steps: int, baseline: str) -> Steps:
    """Blocks of one size, so that time runs alike in long and short recordings."""
    if baseline not in (names := (*BASELINES, "ratio")):
        raise ValueError(f"baseline must be auto, {', '.join(names)}; got {baseline!r}")
    size = -(-_typical_length(problem) // whole_number("steps", steps, least=1))
    relative: Steps = [] if baseline == "none" else [("baseline", RemoveBaseline(baseline))]
    return [("average", BlockAverage(size)), *relative, ("sensors", ScaleSensors())]


def _named(name: str, baseline: str) -> str:
    return name if baseline == "none" else f"baseline removed, {name}"


def table_fronts(problem: TuningProblem) -> dict[str, Steps]:
    """The ways to turn recordings into a table."""
    steps = min(_CURVE_STEPS, _typical_length(problem))
    return {
        _named(name, baseline): [*_prepared(problem, 4 * _CURVE_STEPS, baseline), (name, table)]
        for baseline in BASELINES
        for name, table in (("curves", Flatten(steps)), ("features", ResponseFeatures()))
    }


def rnn_pipeline(problem: TuningProblem, steps: int, baseline: str, **settings: Any) -> Pipeline:
    rnn = RNNClassifier(scale=False, **settings)
    return Pipeline([*_prepared(problem, steps, baseline), ("rnn", rnn)])


def rnn_pipelines(problem: TuningProblem, seed: int) -> dict[str, Pipeline]:
    return {
        _named("RNN", baseline): rnn_pipeline(problem, RNN_STEPS, baseline, random_state=seed)
        for baseline in BASELINES
    }
