"""Describes an estimator and its space to the core, if the core can run all of it."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import Any

from sklearn.pipeline import Pipeline
from sklearn.utils import get_tags

from .._core import search as core
from .._input import Targets, as_table, both_targets
from .._series import as_curves, is_series
from .._step import NativeStep
from ._every_c import shared_kernels
from ._metadata import NO_METADATA, Metadata
from ._space import ParameterSpace
from ._supplies import NotNative, Supplies

_PASS_THROUGH = core.StepTemplate("", {}, [])

# The templates that can fill one place in the chain, and the dimension that picks among them.
_Place = tuple[list[core.StepTemplate], int | None]


def native_scorer(
    space: ParameterSpace,
    y: Any,
    splits: list,
    scoring: Any,
    loss_weight: float = 0,
    metadata: Metadata = NO_METADATA,
    has_axis: bool = False,
    proposals: int | None = None,
) -> Callable[..., core.CrossValidation] | None:
    """A function from X to its cross-validation in the core, if the core can run it.

    ``scoring`` is one scorer, or several by name, of which the first steers.
    Given each column's bit as well, it scores masks of those bits.
    ``has_axis`` says that X will be a DataFrame headed by wavelengths.
    ``proposals`` is the search's budget, if it has one.
    """
    named = scoring if isinstance(scoring, dict) else {"score": scoring}
    try:
        supplies = Supplies(metadata, list(named))
        # A dry run first: our reading of y may not suit somebody else's estimator.
        (dry := _Compiler(space, None, supplies)).slots()
    except NotNative:
        return None
    if has_axis and dry.reads_headings:
        return None
    kind = get_tags(space.estimator).estimator_type
    classifies = kind == "classifier"
    usual, known = "accuracy" if classifies else "r2", core.metric_names(classifies)
    metrics = [usual if metric is None else metric for metric in named.values()]
    if kind not in ("classifier", "regressor") or any(metric not in known for metric in metrics):
        return None
    targets = both_targets(y, classes=classifies, numbers=not classifies)
    rows = len(targets.labels if classifies else targets.numbers)
    targets = targets._replace(
        weights=supplies.weights("model", rows), groups=supplies.groups(rows)
    )
    kernels = partial(shared_kernels, space, splits, proposals)
    slots = _Compiler(space, targets, supplies, kernels).slots()
    weights = supplies.weights("scorers", rows), supplies.weights("transformers", rows)
    settings = targets.arrays, splits, slots, metrics, loss_weight, *weights

    def cross_validation(X: Any, bits: Sequence[int] = ()) -> core.CrossValidation:
        series = is_series(X)
        samples = as_curves(X).packed() if series else as_table(X)
        return core.CrossValidation(samples, series, *settings, bits)

    return cross_validation


class _Compiler:
    def __init__(
        self,
        space: ParameterSpace,
        targets: Targets | None,
        supplies: Supplies,
        kernels: Callable[[NativeStep, str], int] = lambda *_: 0,
    ) -> None:
        self._kernels = kernels
        self._space = space
        self._targets = targets
        self._supplies = supplies
        self._unused = set(space.names)
        self.reads_headings = False

    def slots(self) -> list[core.Slot]:
        places = self._places(self._space.estimator, "")
        if self._unused or self._supplies.unused:
            raise NotNative
        return [core.Slot(*place) for place in places]

    def _places(self, node: Any, prefix: str) -> list[_Place]:
        if node is None or (isinstance(node, str) and node == "passthrough"):
            return []
        if type(node) is Pipeline:
            parts = (self._fillings(step, prefix + name) for name, step in node.steps)
            return list(chain.from_iterable(parts))
        # A subclass made elsewhere may override fit or predict.
        if isinstance(node, NativeStep) and "_step" in vars(type(node)):
            return [([self._template(node, prefix)], None)]
        raise NotNative

    def _fillings(self, step: Any, name: str) -> list[_Place]:
        """The places for one step of a Pipeline, which the space may choose."""
        if not (items := self._space.items(name)):
            return self._places(step, f"{name}__")
        self._unused.discard(name)
        chains = [self._places(item, f"{name}__") for item in items]
        if any(dimension is not None for places in chains for _, dimension in places):
            raise NotNative
        return [
            (
                [places[k][0][0] if k < len(places) else _PASS_THROUGH for places in chains],
                self._space.names.index(name),
            )
            for k in range(max(map(len, chains)))
        ]

    def _template(self, step: NativeStep, prefix: str) -> core.StepTemplate:
        searched = [name for name in step._setting_names() if prefix + name in self._space.names]
        self._unused -= {prefix + name for name in searched}
        self.reads_headings |= step._reads_headings()
        weighted = self._supplies.add(step, prefix)
        if self._targets is None:
            return _PASS_THROUGH
        knobs = [
            core.Knob(
                name,
                self._space.names.index(prefix + name),
                [step._setting(name, v, self._targets) for v in self._space.items(prefix + name)],
            )
            for name in searched
        ]
        largest = {name: self._space.largest(prefix + name) for name in searched}
        outlook = core.Outlook(largest, self._kernels(step, prefix))
        settings = step._settings(self._targets)
        return core.StepTemplate(step._step, settings, knobs, weighted, outlook)
