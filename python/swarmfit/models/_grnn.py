"""General regression neural networks."""

from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import is_classifier

from .. import _core
from .._arguments import seed_from
from .._input import Targets, as_table
from .._step import NativeClassifier, NativeRegressor, WeightedStep
from .._threads import thread_count


class LeaveOneOut(NamedTuple):
    """For each spread, the mean squared error and every row's prediction from the other rows."""

    errors: np.ndarray
    predictions: np.ndarray


class _GRNN(WeightedStep):
    def __init__(
        self,
        spread: float | str | ArrayLike = "auto",
        *,
        method: str = "pso",
        max_evals: int | None = None,
        random_state: int | np.random.RandomState | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.spread = spread
        self.method = method
        self.max_evals = max_evals
        self.random_state = random_state
        self.n_jobs = n_jobs

    @property
    def spread_(self) -> float | np.ndarray:
        spread = self.state_["spread"][0]
        return spread.item() if len(spread) == 1 else spread

    @property
    def leave_one_out_error_(self) -> float:
        if "leave_one_out_error" not in self.state_:
            raise AttributeError("a given spread is not scored: call leave_one_out")
        return self.state_["leave_one_out_error"].item()

    def leave_one_out(self, X: ArrayLike, y: ArrayLike, spreads: ArrayLike) -> LeaveOneOut:
        """Predict each row from all the others, at each spread. The estimator is left as it is.

        Parameters
        ----------
        X, y
            As for `fit`.
        spreads : array-like of shape (n_spreads,) or (n_spreads, n_features)

        Returns
        -------
        errors : ndarray of shape (n_spreads,)
            Mean squared errors; for classes, of the probabilities against 0 and 1.
        predictions : ndarray of shape (n_spreads, n_samples, ...)
            Shaped like ``y``; for classes, a probability for each in sorted order.
        """
        table, candidates = as_table(X), np.asarray(spreads, dtype=float)
        if candidates.ndim > 2 or not candidates.size:
            raise ValueError(
                "spreads must have the shape (n_spreads,) or (n_spreads, n_features), "
                f"got {candidates.shape}"
            )
        errors, predictions = _core.grnn.leave_one_out(
            table,
            self._targets(y).arrays,
            is_classifier(self),
            candidates if candidates.ndim == 2 else candidates.reshape(-1, 1),
            thread_count(self.n_jobs),
        )
        shape = (len(table), -1) if is_classifier(self) else np.shape(y)
        return LeaveOneOut(np.array(errors), predictions.reshape(len(errors), *shape))

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        return seed_from(value) % 2**53 if name == "random_state" else value

    def _settings(self, targets: Targets) -> dict[str, Any]:
        return super()._settings(targets) | {"float32": False}

    def _settings_for(self, table: np.ndarray, targets: Targets) -> dict[str, Any]:
        return self._settings(targets) | {"float32": table.dtype == np.float32}


class GRNNClassifier(_GRNN, NativeClassifier):
    """Class probabilities as each class's share of the weights ``2**(-d**2 / spread**2)``.

    A training row counts one half at a distance of ``spread``, as in MATLAB's ``newgrnn``. A query
    far from all rows takes the class of the nearest. A model fitted on float32 predicts in float32.

    Parameters
    ----------
    spread : float, array-like of shape (n_features,), "auto" or "per_feature"
        "auto" is the one spread with the least leave-one-out error. "per_feature" tunes a spread
        for each feature with a swarm, which suits mixed units and irrelevant features.
    method : str
        The optimiser for "per_feature": a method of `minimize` other than "grid".
    max_evals : int or None
        Its budget of leave-one-out passes. None is 200 and 100 a feature, up to 3,000.
    random_state : int, RandomState or None
        Its seed.
    n_jobs : int or None

    Attributes
    ----------
    classes_ : ndarray
    spread_ : float or ndarray of shape (n_features,)
    leave_one_out_error_ : float
        Of a tuned spread. The tuning minimised it, so it flatters the model.

    Examples
    --------
    >>> model = GRNNClassifier(spread=1).fit([[0.0], [1.0]], ["tea", "rum"])
    >>> model.predict([[0.0]]).tolist(), model.predict_proba([[0.0]]).round(2).tolist()
    (['tea'], [[0.33, 0.67]])
    """

    _step = "grnn_classifier"

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return each class's share of the weights. The largest is `predict`."""
        return self._apply(X)

    def _apply(self, X: ArrayLike, *, probabilities: bool = False) -> np.ndarray:
        return super()._apply(X).astype(self.state_["support"].dtype, copy=False)


class GRNNRegressor(_GRNN, NativeRegressor):
    """The mean of the training targets, one or many, weighted by ``2**(-d**2 / spread**2)``.

    A model fitted on float32 ``X`` computes in float32, and returns it if ``y`` was float32 too.

    Parameters
    ----------
    spread, method, max_evals, random_state, n_jobs
        As in `GRNNClassifier`. All targets share the spread, and count in their own units.

    Attributes
    ----------
    spread_, leave_one_out_error_
        As in `GRNNClassifier`.

    Examples
    --------
    >>> GRNNRegressor(spread=0.001).fit([[0.0], [1.0]], [10, 20]).predict([[0.4], [0.5]]).tolist()
    [10.0, 15.0]
    """

    _step = "grnn_regressor"
    _stores: ClassVar = {"single_output": "_single_output"}

    def _remember(self, y: Any, targets: Targets) -> None:
        super()._remember(y, targets)
        self._single_output = self.state_["support"].dtype == targets.numbers.dtype == np.float32

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the prediction for each row of ``X``, shaped like the ``y`` given to `fit`."""
        predictions = super().predict(X)
        return predictions.astype(np.float32) if self._single_output else predictions
