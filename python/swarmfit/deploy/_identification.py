"""What a model says of new samples."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .._learner import Learner
from .._pipelines import as_input, last_step

if TYPE_CHECKING:
    from ._deployed import Deployed


class Identification(NamedTuple):
    """What a model says of one sample.

    Attributes
    ----------
    label : object
        The nearest class, even of an unknown sample; for a regressor, a number or a list of them.
    probability : float or None
        Of ``label``, if the model gives probabilities.
    unknown : bool
        Whether the sample is too far from all training data for ``label`` to mean anything.
    distance : float
        From the training data, where 1 is the limit; NaN if the model was saved without its data.
    low, high : float, list of float or None
        The 95% interval of a numeric ``label``. It does not hold for a flagged sample.
    out_of_range : bool
        Whether a numeric ``label`` lies beyond the training targets.
    reason : str
        Why the sample is unknown or out of range; empty if it is neither.
    """

    label: Any
    probability: float | None
    unknown: bool
    distance: float
    low: Any = None
    high: Any = None
    out_of_range: bool = False
    reason: str = ""


def identified(deployed: Deployed, X: Any) -> list[Identification]:
    far, signs = (
        deployed.known.distances(X) if deployed.known else ([math.nan] * len(X), [""] * len(X))
    )
    predicted, chances = _answers(deployed.model, as_input(deployed.model, X))
    lows = highs = [None] * len(predicted)
    if deployed.margins is not None:
        lows, highs = (
            (predicted - deployed.margins).tolist(),
            (predicted + deployed.margins).tolist(),
        )
    rows = zip(
        predicted.tolist(),
        chances,
        far,
        lows,
        highs,
        signs,
        _beyond(deployed, predicted),
        strict=True,
    )
    return [
        Identification(
            label,
            chance,
            distance > 1,
            distance,
            low,
            high,
            bool(beyond),
            "; ".join([sign] * (distance > 1) + beyond),
        )
        for label, chance, distance, low, high, sign, beyond in rows
    ]


def _answers(model: Any, X: Any) -> tuple[np.ndarray, list]:
    """The predictions, and the probability of each, or None."""
    if not hasattr(model, "predict_proba"):
        return model.predict(X), [None] * len(X)
    chances, classes = model.predict_proba(X), np.asarray(model.classes_)
    # Ours predict their likeliest class. Another library's may vote, or have a threshold.
    ours = isinstance(last := last_step(model), Learner) and not hasattr(last, "best_estimator_")
    # Far from all training rows, probabilities round to a tie, but one class is still the nearest.
    leading = chances > chances.max(axis=1, keepdims=True) - 1e-6
    if ours and np.count_nonzero(leading) == len(chances):
        places = chances.argmax(axis=1)
    else:
        places = (model.predict(X)[:, None] == classes).argmax(axis=1)
    return classes[places], chances[np.arange(len(places)), places].tolist()


def _beyond(deployed: Deployed, predicted: np.ndarray) -> list[list[str]]:
    """For each sample, a remark on each value that lies outside the training range."""
    remarks: list[list[str]] = [[] for _ in predicted]
    if deployed.target_range is not None:
        values, (least, most) = predicted.reshape(len(predicted), -1), deployed.target_range
        for i, k in np.argwhere((values < least) | (values > most)):
            name = (
                f"{deployed.target_names[k]} "
                if 1 < len(least) == len(deployed.target_names)
                else ""
            )
            side = "below" if values[i, k] < least[k] else "above"
            remarks[i].append(f"{name}{side} the training range")
    return remarks
