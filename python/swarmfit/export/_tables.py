"""The lowerings of the transformers for tables."""

import math
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from .. import spectra
from .._core.steps import Step
from ..search import SwarmSelector
from ._graph import Node, linear, rowwise, scaled
from ._lowering import transforms

# The settings of op_rescale.
_ZERO, _MEAN, _LEAST = range(3)
_LENGTH, _PEAK, _ALONG, _NOTHING = range(4)
_PROBES_AT_ONCE = 256


@transforms(spectra.SavitzkyGolay, spectra.MovingAverage, spectra.Derivative)
@transforms(spectra.WavelengthRange, spectra.Resample, spectra.CARS)
def _probed(step: Any, x: Node) -> Node:
    """A linear Step's matrix is what it makes of the identity."""
    settings, state = step._fitted()
    native = Step(step._step, settings)
    parts = [
        csr_array(native.apply(state, np.eye(min(_PROBES_AT_ONCE, x.width - k), x.width, k), 1))
        for k in range(0, x.width, _PROBES_AT_ONCE)
    ]
    return linear(x, vstack(parts).T)


def selected(x: Node, columns: Any) -> Node:
    return linear(x, eye_array(x.width, format="csr")[np.asarray(columns, int)])


@transforms(SwarmSelector)
def _selector(step: Any, x: Node) -> Node:
    return selected(x, step.get_support(indices=True))


@transforms(spectra.Standardize)
def _standardize(step: Any, x: Node) -> Node:
    return scaled(x, 1 / step.scale_, step.mean_)


@transforms(spectra.PLS)
def _pls_scores(step: Any, x: Node) -> Node:
    return linear(x, step.x_rotations_.T, step.state_["x_mean"])


@transforms(spectra.OLDA, spectra.LDA)
def _discriminant(step: Any, x: Node) -> Node:
    return linear(x, step.components_, step.state_["mean"])


@transforms(spectra.Absorbance)
def _absorbance(step: Any, x: Node) -> Node:
    return scaled(rowwise("logarithm", x, float(step.floor or 0)), -1 / math.log(10))


def _rescaled(
    x: Node,
    origin: int,
    measure: int,
    size: float = 1,
    *,
    basis: Any = (),
    shape: np.ndarray | None = None,
    baseline: np.ndarray | None = None,
) -> Node:
    span = len(basis), basis if len(basis) else None
    return rowwise("rescale", x, origin, *span, measure, shape, float(size), baseline)


@transforms(spectra.SNV)
def _snv(step: Any, x: Node) -> Node:
    return _rescaled(x, _MEAN, _LENGTH, math.sqrt(x.width - step.ddof))


@transforms(spectra.Normalize)
def _normalize(step: Any, x: Node) -> Node:
    origin = _LEAST if step.kind == "minmax" else _ZERO
    return _rescaled(x, origin, _LENGTH if step.kind == "l2" else _PEAK)


@transforms(spectra.MSC, spectra.EMSC)
def _scatter(step: Any, x: Node) -> Node:
    # MSC is EMSC of order 0, and the reference is its own mean spectrum.
    order = step._fitted()[0].get("order", 0)
    state = spectra.EMSC(order).fit([step.reference_]).state_
    shape, size = state["shape"][0], float(np.linalg.norm(state["shape"]))
    return _rescaled(
        x,
        _MEAN,
        _ALONG if size else _NOTHING,
        size,
        basis=state["basis"][1:],
        shape=shape / size if size else None,
        baseline=step.reference_ - shape,
    )
