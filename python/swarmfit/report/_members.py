"""A fitted model taken apart: its members, their preprocessing, and what their outputs follow."""

from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import is_classifier

from .._pipelines import after_steps, steps_in
from .._step import ColumnKeepingTransformer
from ..models import member_outputs
from ..spectra import WavelengthRange

# So many swaps fix an effect to about a tenth of its size.
_SWAPS = 64


class Member(NamedTuple):
    name: str
    # One for all outputs, or one for each target.
    weight: np.ndarray
    # The leading steps, after which a column is still a wavelength, and the others.
    front: list
    rest: list

    def preprocessed(self, X: Any) -> Any:
        return after_steps(self.front, X)

    def columns(self, width: int) -> np.ndarray:
        """The columns of the data that are left after ``front``."""
        kept = np.arange(width, dtype=float)[None]
        for step in self.front:
            kept = step.transform(kept) if isinstance(step, WavelengthRange) else kept
        return kept[0].astype(int)

    def outputs(self, preprocessed: Any) -> np.ndarray:
        """Its share of the blend's outputs."""
        *steps, last = self.rest
        classes = last.classes_ if is_classifier(last) else None
        return self.weight * member_outputs(last, after_steps(steps, preprocessed), classes)

    def describe_front(self) -> str:
        return ", ".join(type(step).__name__ for step in self.front)


def members_of(model: Any) -> list[Member]:
    """A blend lists its weightiest member first. Any other model is its own only member."""
    model = getattr(model, "best_estimator_", model)
    named = getattr(model, "members_", [("model", model)])
    members = []
    for (name, each), weight in zip(named, getattr(model, "weights_", [1]), strict=True):
        steps = steps_in(each)
        front = list(takewhile(lambda step: isinstance(step, ColumnKeepingTransformer), steps))
        members.append(Member(name, np.atleast_1d(weight), front, steps[len(front) :]))
    return members


def swap_effects(members: list[Member], X: Any, parts: np.ndarray) -> np.ndarray:
    """How far the outputs move when one part of a sample is taken from another sample of ``X``.

    ``parts`` numbers the part of each column or sensor. The result has a row for each part, and a
    column for each target or one for all classes. 1 is the effect of swapping the whole sample.

    Parts are swapped after each member's preprocessing. In a raw spectrum the seams would be
    steps, and a derivative would measure those.
    """
    rng = np.random.default_rng(0)
    takers = rng.permutation(max(len(X), _SWAPS))[:_SWAPS] % len(X)
    givers = (takers + rng.integers(1, len(X), _SWAPS)) % len(X)
    samples = [[X[i] for i in rows] for rows in (takers, givers)]
    choices = [*np.eye(parts.max() + 1, dtype=bool), np.ones(parts.max() + 1, bool)]
    moves: Any = 0
    for member in members:
        own, other = map(member.preprocessed, samples)
        kept = parts[member.columns(len(parts))]
        outputs = np.array([member.outputs(_swapped(own, other, each[kept])) for each in choices])
        moves += outputs - member.outputs(own)
    squares = (moves**2).sum(axis=1)
    if is_classifier(members[0].rest[-1]):
        squares = squares.sum(axis=1, keepdims=True)
    return np.sqrt(squares[:-1] / np.where(squares[-1] > 0, squares[-1], 1))


def _swapped(own: Any, other: Any, chosen: np.ndarray) -> Any:
    if own[0].ndim == 1:
        return np.where(chosen, other, own)
    # Recordings may differ in length.
    return [
        np.where(chosen, theirs[np.arange(len(ours)) * len(theirs) // len(ours)], ours)
        for ours, theirs in zip(own, other, strict=True)
    ]
