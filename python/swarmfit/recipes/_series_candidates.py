"""The pipelines that the recipes try on recordings."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from .._arguments import seed_from, whole_number
from ..enose import (
    BlockAverage,
    Flatten,
    RemoveBaseline,
    ResponseFeatures,
    Rocket,
    ScaleSensors,
    SelectSensors,
)
from ..models import RNNClassifier
from ..spectra import Standardize
from ._parts import Steps
from ._problem import TuningProblem

# Gas sensors answer slowly, so a few points describe a curve; more would add only noise and time.
_CURVE_STEPS = 16
RNN_STEPS = 30
# A third of Rocket's default: a blend holds several sets of kernels.
_KERNELS = 420
# Up to this share of a sensor's readings may be dropouts, which the log ratio clips.
_DROPOUTS = 0.01

# A baseline is drift on one nose and part of the smell on another, so both are tried.
BASELINES = ("none", "difference")


def _typical_length(problem: TuningProblem) -> int:
    return int(np.median(list(map(len, problem.X))))


def _averaged(problem: TuningProblem, steps: int) -> BlockAverage:
    """Blocks of one size, so that time runs alike in long and short recordings."""
    return BlockAverage(-(-_typical_length(problem) // whole_number("steps", steps, least=1)))


def series_fronts(problem: TuningProblem, rng: np.random.Generator) -> dict[str, Steps]:
    """The ways to turn recordings into a table for a KELM, by the pipeline's name."""
    average = _averaged(problem, 2 * _CURVE_STEPS)
    steps = min(_CURVE_STEPS, _typical_length(problem))
    sensors, scale = ("sensors", ScaleSensors()), ("scale", Standardize())
    fronts: dict[str, Steps] = {}
    for name, view in _views(problem, average.transform(problem.X)).items():
        rocket = Rocket(_KERNELS, random_state=seed_from(rng))
        fronts[f"{name}curves"] = [*view, sensors, ("curves", Flatten(steps))]
        fronts[f"{name}Rocket"] = [*view, sensors, ("rocket", rocket), scale]
    if not problem.classifies:
        # An amount is often linear in the readings, which the robust scaling would bend.
        fronts["plain curves"] = [("curves", Flatten()), scale]
        fronts["features"] = [sensors, ("features", ResponseFeatures()), scale]
    return {f"{name}, KELM": [("average", average), *front] for name, front in fronts.items()}


def _views(problem: TuningProblem, curves: Any) -> dict[str, Steps]:
    """The readings as they are, and rid of each thing that may differ by day or board."""
    views: dict[str, Steps] = {"": [], "baseline removed, ": [("baseline", RemoveBaseline())]}
    readings = np.concatenate(curves)
    if (readings <= 0).mean(axis=0).max() <= _DROPOUTS:
        floor = float(readings[readings > 0].min()) / 2
        views["log ratio, "] = [("baseline", RemoveBaseline("log-ratio", floor=floor))]
    if problem.classifies and problem.groups is not None:
        kept = np.flatnonzero(~_ambient(curves, problem.y, problem.groups)).tolist()
        if 0 < len(kept) < problem.width:
            views["no ambient channels, "] = [("select", SelectSensors(kept))]
    return views


def _ambient(curves: Any, labels: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Whether each sensor's level tells more of the day or place than of the class."""
    levels = np.asarray(Flatten(1).fit_transform(ScaleSensors().fit_transform(curves)))
    by_class = _means_within(levels, labels)
    return _means_within(levels - by_class, groups).var(axis=0) > by_class.var(axis=0)


def _means_within(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """For each row, the mean of the rows that have its key."""
    which = np.unique(keys, return_inverse=True)[1]
    sums = np.transpose([np.bincount(which, column) for column in table.T])
    return (sums / np.bincount(which)[:, None])[which]


def rnn_pipeline(problem: TuningProblem, steps: int, baseline: str, **settings: Any) -> Pipeline:
    if baseline not in (names := (*BASELINES, "ratio")):
        raise ValueError(f"baseline must be auto, {', '.join(names)}; got {baseline!r}")
    relative: Steps = [] if baseline == "none" else [("baseline", RemoveBaseline(baseline))]
    front = [("average", _averaged(problem, steps)), *relative, ("sensors", ScaleSensors())]
    return Pipeline([*front, ("rnn", RNNClassifier(scale=False, **settings))])
