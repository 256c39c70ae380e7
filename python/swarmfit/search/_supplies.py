"""The weights and groups of a search, in the form that the core takes."""

from typing import Any

import numpy as np

from .._input import as_group_numbers, as_weights
from .._step import NativeStep, NativeTransformer, WeightedStep
from ._metadata import Metadata, group_arguments, routing_is_on


class NotNative(Exception):
    """The core cannot run this search."""


class Supplies:
    """The core holds one array for each use: the weights of the model, of those transformers that
    get any and of the scorers, and the groups."""

    def __init__(self, metadata: Metadata, scorers: list[str]) -> None:
        self._metadata = metadata
        self._arrays: dict[str, Any] = {}
        self.unused = set(metadata.fit)
        for name in scorers:
            arguments = metadata.scores.get(name, {})
            if arguments.keys() - {"sample_weight"}:
                raise NotNative
            self._agree("scorers", arguments.get("sample_weight"))

    def add(self, step: NativeStep, prefix: str) -> bool:
        """Note what a step gets, and return whether that includes weights."""
        if not self._metadata.fit and self._metadata.groups is None:
            return False
        arguments = group_arguments(step, self._metadata.groups) | self._arguments(step, prefix)
        weights = arguments.pop("sample_weight", None) if isinstance(step, WeightedStep) else None
        if step._makes_folds:
            self._agree("groups", arguments.pop("groups", None))
        if arguments:
            raise NotNative
        if not isinstance(step, NativeTransformer):
            self._agree("model", weights)
        elif weights is not None:
            self._agree("transformers", weights)
        return weights is not None

    def weights(self, use: str, rows: int) -> np.ndarray:
        return as_weights(self._arrays.get(use), rows)

    def groups(self, rows: int) -> np.ndarray:
        return as_group_numbers(self._arrays.get("groups"), rows)

    def _arguments(self, step: NativeStep, prefix: str) -> dict[str, Any]:
        """What the Pipelines around ``step`` would hand to it."""
        given = self._metadata.fit
        if prefix and routing_is_on():
            requests = step.get_metadata_routing().fit.requests
            # An argument that a step neither asks for nor declines is scikit-learn's to refuse.
            if any(asked is None and own in given for own, asked in requests.items()):
                raise NotNative
            names = {own: own if asked is True else asked for own, asked in requests.items()}
        else:
            names = {name.removeprefix(prefix): name for name in given if name.startswith(prefix)}
        self.unused -= set(names.values())
        return {own: given[name] for own, name in names.items() if name in given}

    def _agree(self, use: str, values: Any) -> None:
        known = self._arrays.setdefault(use, values)
        if known is not values and not np.array_equal(known, values):
            raise NotNative
