"""The lowerings of the estimators that predict."""

import math
from itertools import combinations
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from .. import models, spectra
from .._learner import State
from ..one_class import SIMCA
from ._graph import Node, distances, in_double, linear, rowwise, scaled, softmax, total
from ._lowering import Outputs, predicts

# The share of a prediction's deviation by which float may typically move it.
_MOST_ROUNDING = 2e-4


@predicts(spectra.PLS, spectra.PLSRegressor, spectra.PLSClassifier)
def _pls(model: Any, x: Node) -> Outputs:
    state = model.state_
    variances = state["score_squares"] @ state["y_loadings"] ** 2 / state["n_samples"]
    errors = np.linalg.norm(model.coef_ * state["x_mean"], axis=1) * np.finfo(np.float32).epsneg
    if (errors > _MOST_ROUNDING * np.sqrt(variances)).any():
        x = in_double(x)
    return Outputs(linear(x, model.coef_, state["x_mean"], state["y_mean"]))


def gaussian(x: Node, rows: np.ndarray, gamma: float) -> Node:
    return rowwise("exponential", distances(x, rows), -float(gamma))


def _kernel(model: Any, x: Node) -> Node:
    """Its value at each row of the support."""
    settings, state = model._fitted()
    support, gamma = state["support"], state["gamma"].item()
    if settings["kernel"] == "rbf":
        return gaussian(scaled(x, 1, state["center"]), support, gamma)
    if settings["kernel"] == "linear":
        return linear(x, support)
    products = linear(x, gamma * support, offset=settings["coef0"])
    return in_double(rowwise("power", products, float(settings["degree"])))


@predicts(models.KELMRegressor, models.KELMClassifier)
def _kelm(model: Any, x: Node) -> Outputs:
    state = model.state_
    if model._fitted_settings["kernel"] == "linear":
        scores = linear(x, state["dual_coef"] @ state["support"], offset=state["intercept"])
    else:
        scores = linear(_kernel(model, x), state["dual_coef"], offset=state["intercept"])
    if "temperature" not in state:
        return Outputs(scores)
    return Outputs(scores, softmax(scores, state["temperature"].item()))


def pair_weights(state: State) -> csr_array:
    """An SVM's weights, with a row for each pair of classes and a column a support vector."""
    starts, weights = state["class_starts"][0].astype(int), state["dual_coef"]
    owners = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    pairs = combinations(range(len(starts) - 1), 2)
    return csr_array(
        [(owners == a) * weights[b - 1] + (owners == b) * weights[a] for a, b in pairs]
    )


def coupled(decisions: Node, state: State) -> Node:
    classes = len(state["dual_coef"]) + 1
    odds = scaled(decisions, 1 / state["temperatures"])
    return Node("couple", (odds,), classes, (classes,), scratch=classes**2, needs_double=True)


@predicts(models.SVMClassifier)
def _svm(model: Any, x: Node) -> Outputs:
    state, classes = model.state_, len(model.classes_)
    if "normals" in state:
        decisions = linear(x, state["normals"], state["center"], state["biases"])
    else:
        decisions = linear(_kernel(model, x), pair_weights(state), offset=state["biases"])
    if "temperatures" in state:
        return Outputs(*[coupled(decisions, state)] * 2)
    if classes == 2:
        return Outputs(linear(decisions, [[1], [-1]]))
    return Outputs(Node("votes", (decisions,), classes, (classes,), scratch=classes))


@predicts(models.GRNNRegressor, models.GRNNClassifier)
def _grnn(model: Any, x: Node) -> Outputs:
    state = model.state_
    if "targets" in state:
        scale, offset = state["target_scale"][0], state["target_offset"]
        targets, weights = np.hsplit(state["targets"].astype(float), [len(scale)])
        # A weighted fit keeps each row's targets times its weight, and then that weight.
        weights = weights if weights.size else np.ones((len(targets), 1))
        targets = targets / weights / scale + offset
    else:
        sizes = state["class_sizes"][0].astype(int)
        targets, weights = np.eye(len(sizes)).repeat(sizes, axis=0), np.ones(1)
    squares = distances(scaled(x, state["scale"], state["center"]), state["support"])
    # Not the rate itself, which may be as large as a double can be.
    width = 1 / state["rate"].item() / math.log(2)
    shares = softmax(scaled(squares, -1, offset=width * np.log(weights)), width)
    means = linear(shares, targets.T)
    return Outputs(means, means if "class_sizes" in state else None)


@predicts(models.RNNClassifier)
def _rnn(model: Any, x: Node) -> Outputs:
    layout = model._layout()
    U, W, V, b_h, b_y = layout.split(model.weights_.astype(float))
    units = linear(scaled(x, 1 / model.scale_, model.mean_), U.T, offset=b_h)
    settings = layout.hidden, ("relu", "tanh", "lstm").index(layout.cell), W.T
    kept = layout.hidden * (2 if layout.cell == "lstm" else 1)
    last = Node("recurrent", (units,), layout.hidden, settings, kept=kept, scratch=layout.units)
    logits = linear(last, V.T, offset=b_y)
    return Outputs(logits, softmax(logits, 1))


@predicts(SIMCA)
def _simca(model: Any, x: Node) -> Outputs:
    """1 or -1. Q is the squared distance from the centre, less the squares of the scores."""
    state = model.state_
    of_t2, of_q = state["weights"][0]
    parts = [scaled(distances(x, state["center"]), of_q)]
    if model.n_components_:
        squares = rowwise("power", linear(x, state["loadings"], state["center"]), 2.0)
        parts.append(linear(squares, of_t2 / state["spread"] ** 2 - of_q))
    accepted_or_not = rowwise("winner", linear(total(parts), [[0], [1]], offset=[1, 0]))
    return Outputs(linear(accepted_or_not, [[1, -1]]))
