"""What a model says of new samples."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._matching import as_input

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
    X = as_input(deployed.model, X)
    predicted = deployed.model.predict(X)
    chances = lows = highs = [None] * len(predicted)
    if hasattr(deployed.model, "predict_proba"):
        chances = deployed.model.predict_proba(X).max(axis=1).tolist()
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
