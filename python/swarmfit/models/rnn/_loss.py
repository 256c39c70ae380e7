"""The loss of many weight vectors at once."""

from typing import Any

import numpy as np

from ..._arguments import whole_number
from ..._core import rnn
from ..._series import as_curves, as_float32, on_host
from ..._threads import thread_count
from ._layout import Layout


class RNNLoss(rnn.Loss):
    """The mean cross-entropy of a network on fixed recordings, as an objective for `minimize`.

    Parameters
    ----------
    X, y, hidden_size, cell, n_jobs
        As in `rnn_loss`.
    n_classes : int, optional
        By default, as many as ``y`` needs.

    Attributes
    ----------
    bounds : ndarray of shape (n_weights, 2)
        The box that `RNNClassifier` searches. It suits standardised sensors.

    Examples
    --------
    >>> import swarmfit as sf
    >>> X = np.random.default_rng(0).normal(size=(40, 10, 3))
    >>> loss = sf.RNNLoss(X, X[:, -1, 0] > 0, hidden_size=4)
    >>> result = sf.minimize(loss, loss.bounds, method="abc", max_evals=2000, rng=0)
    >>> result.fun == loss(result.x) < np.log(2)
    np.True_
    """

    def __init__(
        self,
        X: Any,
        y: Any,
        *,
        hidden_size: int,
        cell: str = "relu",
        n_classes: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        series = as_float32(X, n_jobs=n_jobs)
        labels = _class_numbers(y, n_classes)
        classes = (
            int(labels.max()) + 1 if n_classes is None else whole_number("n_classes", n_classes)
        )
        hidden = whole_number("hidden_size", hidden_size, least=1)
        self._layout = Layout(series.values.shape[1], hidden, classes, cell)
        self._steps = float(np.median(series.lengths))
        self._threads = thread_count(n_jobs)
        recordings = series.values, series.lengths, labels
        super().__init__(self._layout.native, recordings, self._threads)

    @property
    def bounds(self) -> np.ndarray:
        return self._layout.box(self._steps)

    def __call__(self, weights: Any) -> Any:
        """Return the loss of one weight vector, or of each row of several."""
        rows = _weight_rows(weights)
        losses = self.evaluate(np.atleast_2d(rows), self._threads)
        return losses if rows.ndim == 2 else float(losses[0])

    def gradient(self, weights: Any) -> np.ndarray:
        """Return the gradient at one weight vector, by backpropagation through time."""
        return super().gradient(_weight_rows(weights))[0]


def rnn_loss(
    weights: Any, X: Any, y: Any, *, hidden_size: int, cell: str = "relu", n_jobs: int | None = None
) -> Any:
    """Return the mean cross-entropy of each weight vector, computed in float32.

    Parameters
    ----------
    weights : array of shape (m, n_weights) or (n_weights,)
        U, W and V in row-major order, then b_h and b_y: 644 numbers for 7 sensors, 20 units and 4
        classes. Their count gives the number of classes.
    X : array of shape (recordings, time, sensors), or a list of (time, sensors) arrays
        Used as it is, with no scaling.
    y : array of shape (recordings,)
        Output numbers from 0. Other labels are numbered in sorted order.
    hidden_size : int
    cell : "relu", "tanh" or "lstm"
    n_jobs : int or None

    Returns
    -------
    ndarray of shape (m,), or float
        Infinity where the network overflows.

    Examples
    --------
    >>> rnn_loss(np.zeros((2, 644)), np.ones((3, 60, 7)), [0, 3, 1], hidden_size=20).round(3)
    array([1.386, 1.386])
    """
    rows, curves = _weight_rows(weights), as_curves(X)
    hidden = whole_number("hidden_size", hidden_size, least=1)
    recurrent = Layout(curves.sensors, hidden, 0, cell).size
    classes, spare = divmod(rows.shape[-1] - recurrent, hidden + 1)
    if classes < 1 or spare:
        raise ValueError(
            f"with {curves.sensors} sensors, hidden_size={hidden} and cell={cell!r}, a "
            f"weight vector has {recurrent} + {hidden + 1} x classes numbers, got {rows.shape[-1]}"
        )
    loss = RNNLoss(curves, y, hidden_size=hidden, cell=cell, n_classes=classes, n_jobs=n_jobs)
    return loss(rows)


def _weight_rows(weights: Any) -> np.ndarray:
    rows = np.asarray(on_host(weights), dtype=float)
    if rows.ndim not in (1, 2):
        raise ValueError(f"weights must have the shape (m, n_weights), got {rows.shape}")
    if not np.isfinite(rows).all():
        raise ValueError(f"weights is not finite at {np.argwhere(~np.isfinite(rows))[0].tolist()}")
    return rows


def _class_numbers(y: Any, classes: int | None) -> np.ndarray:
    labels = np.asarray(on_host(y))
    if labels.ndim != 1 or not labels.size:
        raise ValueError(f"y must hold a label for each recording, got shape {labels.shape}")
    if labels.dtype.kind in "iub" or (
        labels.dtype.kind == "f" and (labels == labels.round()).all()
    ):
        return labels.astype(np.intp)
    if labels.dtype.kind == "f":
        raise ValueError("y must hold classes, not continuous values or NaN")
    names, numbers = np.unique(labels, return_inverse=True)
    if classes not in (None, len(names)):
        raise ValueError(f"y has {len(names)} labels, but the network has {classes} outputs")
    return numbers
