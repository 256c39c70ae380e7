"""`RNNClassifier`."""

import warnings
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils import Tags, check_consistent_length

from ..._arguments import real_number, seed_from, whole_number
from ..._core import rnn, steps, swarm
from ..._input import class_targets
from ..._learner import Learner, State, learned_array
from ..._progress import progress_bar
from ..._series import Series, as_curves, as_float32, as_series, on_host, typical_length
from ..._threads import thread_count
from ...optimize import Space, best_of_restarts, check_settings
from ...spectra import Standardize
from ._layout import Layout
from ._loss import RNNLoss

_NO_LABELS = np.empty(0, np.intp)
_TRAINER_SETTINGS = (
    *("epochs", "batch_size", "optimizer", "learning_rate", "momentum", "weight_decay"),
    *("schedule", "clip_norm", "patience"),
)


class RNNClassifier(ClassifierMixin, Learner):
    """A recurrent network whose starting weights a swarm finds, and which BPTT then trains.

    ``X`` is an array or tensor of shape (recordings, time, sensors), or a list of (time, sensors)
    arrays of any lengths. The class is read from the last state. Arithmetic is float32.

    Parameters
    ----------
    hidden_size : int
    cell : "relu", "tanh" or "lstm"
    init : str, None or array
        The method of `minimize`, other than "grid", that searches a box around a stable start.
        One that is no swarm, such as "random" or "cmaes", scores as many points as ABC would.
        None is one draw, and an array is the flat weights to start from.
    epochs, batch_size : int
    population, init_iterations, restarts : int
        The swarm's members and cycles, and how many independent runs compete. The paper has 100,
        20 and 10.
    init_options : dict, optional
        The swarm's own settings, as in `minimize`. ABC's ``limit`` is 100 by default.
    optimizer : "adam" or "sgd"
    learning_rate : float or "auto"
        "auto" is 0.01, but without gates at most 0.15 over the median length. SGD gets three
        times that.
    momentum : float
        For SGD.
    weight_decay : float
        Each step shrinks the weights by this times the learning rate.
    schedule : "cosine" or "constant"
    clip_norm : float or None
        The longest that a batch's gradient may be.
    early_stopping : bool
        Hold out ``validation_fraction`` of each class, stop after ``patience`` epochs without a
        lower loss on it, and keep the best weights.
    validation_fraction : float
    patience : int
    scale : bool
        Standardise each sensor by the training recordings.
    random_state : int, Generator, RandomState or None
    n_jobs : int or None
    progress : bool

    Attributes
    ----------
    classes_ : ndarray
    weights_ : ndarray
        Flat, as `rnn_loss` takes them; they apply to ``(X - mean_) / scale_``.
    mean_, scale_ : ndarray of shape (sensors,)
    loss_curve_, validation_loss_curve_ : ndarray
        One entry an epoch.
    swarm_history_ : ndarray
        The least loss of any restart, after the first population and after each iteration.
    swarm_evals_ : int

    Examples
    --------
    >>> X = np.random.default_rng(0).normal(size=(120, 8, 3))
    >>> y = np.where(X[:, :, 0].sum(axis=1) > 0, "ripe", "green")
    >>> RNNClassifier(random_state=0).fit(X[:90], y[:90]).score(X[90:], y[90:]) > 0.8
    True
    """

    _stores: ClassVar = {"swarm_evals": "swarm_evals_", "typical_length": "_typical_length"}
    _typical_length: int | None = None
    weights_ = learned_array("weights")
    mean_ = learned_array("mean")
    scale_ = learned_array("scale")
    loss_curve_ = learned_array("loss_curve")
    validation_loss_curve_ = learned_array("validation_loss_curve")
    swarm_history_ = learned_array("swarm_history")

    def __init__(
        self,
        hidden_size: int = 20,
        cell: str = "relu",
        init: Any = "abc",
        epochs: int = 500,
        batch_size: int = 32,
        *,
        population: int = 100,
        init_iterations: int = 20,
        restarts: int = 1,
        init_options: dict[str, Any] | None = None,
        optimizer: str = "adam",
        learning_rate: float | str = "auto",
        momentum: float = 0.9,
        weight_decay: float = 0.0,
        schedule: str = "cosine",
        clip_norm: float | None = 1.0,
        early_stopping: bool = False,
        validation_fraction: float = 0.15,
        patience: int = 50,
        scale: bool = True,
        random_state: Any = None,
        n_jobs: int | None = None,
        progress: bool = False,
    ) -> None:
        self.hidden_size = hidden_size
        self.cell = cell
        self.init = init
        self.epochs = epochs
        self.batch_size = batch_size
        self.population = population
        self.init_iterations = init_iterations
        self.restarts = restarts
        self.init_options = init_options
        self.optimizer = optimizer
        self.learning_rate = learning_rate
        self.momentum = momentum
        self.weight_decay = weight_decay
        self.schedule = schedule
        self.clip_norm = clip_norm
        self.early_stopping = early_stopping
        self.validation_fraction = validation_fraction
        self.patience = patience
        self.scale = scale
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.progress = progress

    def fit(self, X: Any, y: Any) -> Self:
        """Search for a start, train from it, and return the estimator."""
        self._forget()
        series, targets = as_series(X), class_targets(on_host(y))
        check_consistent_length(series.lengths, targets.labels)
        if len(targets.classes) < 2:
            raise ValueError("y has only one class; at least 2 are needed")
        hidden = whole_number("hidden_size", self.hidden_size, least=1)
        layout = Layout(series.values.shape[1], hidden, len(targets.classes), self.cell)
        shape, trainer = layout.native, self._trainer(series)
        rng = np.random.default_rng(seed_from(self.random_state))

        series, labels, count = self._validation_last(series, targets.labels, rng)
        training_rows = series.lengths[:count].sum()
        mean, scale = self._scaling(series.values[:training_rows])
        values = as_float32(series, (mean, scale), self.n_jobs).values
        training = Series(values[:training_rows], series.lengths[:count])
        start, history, self.swarm_evals_ = self._start(layout, training, labels[:count], rng)

        with progress_bar("Training", self.progress) as update:

            def report(epoch: int, loss: float) -> None:
                if update:
                    update(epoch / self.epochs, f"loss {loss:.4g}")

            weights, losses, validation_losses, recoveries = trainer.train(
                shape,
                start,
                (values, series.lengths, labels),
                count,
                seed_from(rng),
                report if update else None,
                thread_count(self.n_jobs),
            )
        state = {"weights": weights[0], "mean": mean, "scale": scale, "swarm_history": history}
        state["loss_curve"] = np.array(losses)
        state["validation_loss_curve"] = np.array(validation_losses)
        self._typical_length = typical_length(series)
        self._adopt(layout, state, targets.classes)
        if recoveries:
            message = f"training diverged, and went on at 1/{4**recoveries} of the learning rate"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the class of each recording."""
        winners = self._logits(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the softmax outputs."""
        return steps.softmax(self._logits(X), 1)

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the logits; with two classes, the second's less the first's."""
        logits = self._logits(X)
        return logits[:, 1] - logits[:, 0] if logits.shape[1] == 2 else logits

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the accuracy."""
        return super().score(X, on_host(y), sample_weight)

    def to_torch(self) -> Any:
        """Return an ``nn.Module`` that maps raw recordings to the same logits."""
        from ._torch import RecurrentNet

        layout = self._layout()
        return RecurrentNet(layout, layout.split(self.weights_), self.mean_, self.scale_)

    @classmethod
    def from_torch(cls, module: Any, classes: Any = None) -> Self:
        """Return a fitted classifier with the weights of a torch module.

        Parameters
        ----------
        module : nn.Module, or a pair of layers
            From `to_torch`, or any with one ``nn.RNN`` or ``nn.LSTM`` and one ``nn.Linear`` that
            reads its last state. Its own ``forward`` is not looked at.
        classes : array-like, optional
            The label of each output; by default its number. A single logit stands for two
            classes, and a positive one for the second.
        """
        from ._torch import read_module

        layout, state = read_module(module)
        labels = np.arange(layout.classes) if classes is None else np.asarray(classes)
        if labels.shape != (layout.classes,):
            raise ValueError(f"classes must name the {layout.classes} outputs, got {classes!r}")
        return cls(layout.hidden, layout.cell)._adopt(layout, state, labels)

    def _adopt(self, layout: Layout, state: State, classes: np.ndarray) -> Self:
        self._fitted_settings = {"hidden_size": layout.hidden, "cell": layout.cell}
        self.classes_, self.n_features_in_, self.state_ = classes, layout.sensors, state
        return self

    def _layout(self) -> Layout:
        self._require_fitted()
        hidden, cell = self._fitted_settings["hidden_size"], self._fitted_settings["cell"]
        return Layout(self.n_features_in_, hidden, len(self.classes_), cell)

    def _trainer(self, series: Series) -> rnn.Trainer:
        settings = {name: getattr(self, name) for name in _TRAINER_SETTINGS}
        if isinstance(self.learning_rate, str) and self.learning_rate == "auto":
            # Without gates, a change in W compounds over every step that a unit remembers.
            steps = 1 if self.cell == "lstm" else np.median(series.lengths)
            settings["learning_rate"] = min(0.01, 0.15 / steps) * (
                3 if self.optimizer == "sgd" else 1
            )
        return rnn.Trainer(settings)

    def _validation_last(
        self, series: Series, labels: np.ndarray, rng: np.random.Generator
    ) -> tuple[Series, np.ndarray, int]:
        """The recordings and labels with those held out at the end, and how many come before."""
        if not self.early_stopping:
            return series, labels, len(labels)
        share = real_number("validation_fraction", self.validation_fraction)
        if not 0 < share < 1:
            raise ValueError(f"validation_fraction must lie between 0 and 1, got {share}")
        held = np.zeros(len(labels), bool)
        for label in range(labels.max() + 1):
            rows = rng.permutation(np.flatnonzero(labels == label))
            held[rows[: min(len(rows) - 1, max(1, round(share * len(rows))))]] = True
        if not held.any():
            raise ValueError("early_stopping needs a class with two recordings or more")
        order, parts = np.argsort(held, kind="stable"), series.split()
        return as_series([parts[i] for i in order]), labels[order], int((~held).sum())

    def _scaling(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if not self.scale:
            return np.zeros(values.shape[1]), np.ones(values.shape[1])
        scaler = Standardize(n_jobs=self.n_jobs).fit(values)
        return scaler.mean_, scaler.scale_

    def _start(
        self, layout: Layout, series: Series, labels: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, int]:
        """The weights to train from, and the history and evaluations of the search for them."""
        if not (self.init is None or isinstance(self.init, str)):
            start = np.asarray(on_host(self.init), dtype=float)
            if start.shape != (layout.size,) or not np.isfinite(start).all():
                raise ValueError(f"init must be {layout.size} finite weights, got {start.shape}")
            return start, np.empty(0), 0
        box = layout.box(float(np.median(series.lengths)))
        if self.init is None:
            return rng.uniform(*box.T), np.empty(0), 0
        if self.init not in (methods := [m for m in swarm.method_names() if m != "grid"]):
            raise ValueError(f"init must be one of {methods}, None or weights, got {self.init!r}")

        cycles = whole_number("init_iterations", self.init_iterations, least=0)
        population = whole_number("population", self.population, least=1)
        # Only a swarm has cycles. Others get ABC's evaluations: a cycle scores each source twice.
        is_swarm = self.init in ("abc", "pso", "gwo", "ngo")
        space = Space(box)
        settings = check_settings(
            space,
            options=({"limit": 100} if self.init == "abc" else {}) | dict(self.init_options or {}),
            population=population,
            max_iter=cycles if is_swarm else None,
            max_evals=None if is_swarm else population * (2 * cycles + 1),
            x0=None,
            rng=rng,
            maximize=False,
        )
        loss = RNNLoss(
            series, labels, hidden_size=layout.hidden, cell=layout.cell, n_jobs=self.n_jobs
        )
        restarts = whole_number("restarts", self.restarts, least=1)
        return best_of_restarts(
            loss, space, self.init, settings, restarts, thread_count(self.n_jobs), self.progress
        )

    def _logits(self, X: Any) -> np.ndarray:
        layout, curves = self._layout(), as_curves(X)
        if curves.sensors != layout.sensors:
            raise ValueError(
                f"X has {curves.sensors} sensors, but this RNNClassifier was fitted on "
                f"{layout.sensors}"
            )
        series = as_float32(curves, (self.mean_, self.scale_), self.n_jobs)
        recordings = series.values, series.lengths, _NO_LABELS
        logits = rnn.logits(layout.native, self.weights_, recordings, thread_count(self.n_jobs))
        if not np.isfinite(logits).all():
            raise ValueError(
                f"the network overflows on recording {np.isfinite(logits).all(axis=1).argmin()}, "
                "which is far longer or larger than those it learned from"
            )
        return logits

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags
