"""Partial least squares."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.metrics import accuracy_score, r2_score

from .. import _core
from .._input import Targets
from .._step import NativeClassifier, NativeRegressor, SupervisedTransformer, WeightedStep


class _PLS(WeightedStep):
    """The diagnostics that every form of PLS has."""

    @property
    def n_components_(self) -> int:
        return len(self.state_["rotations"])

    @property
    def x_weights_(self) -> np.ndarray:
        return self.state_["weights"].T

    @property
    def x_loadings_(self) -> np.ndarray:
        return self.state_["loadings"].T

    @property
    def x_rotations_(self) -> np.ndarray:
        return self.state_["rotations"].T

    @property
    def y_loadings_(self) -> np.ndarray:
        return self.state_["y_loadings"].T

    @property
    def coef_(self) -> np.ndarray:
        return self.state_["coef"]

    @property
    def intercept_(self) -> np.ndarray:
        return self.state_["y_mean"][0] - self.coef_ @ self.state_["x_mean"][0]

    @property
    def vip_(self) -> np.ndarray:
        explained = self.state_["score_squares"][0] * (self.y_loadings_**2).sum(axis=0)
        shares = explained / (explained.sum() or 1)
        return np.sqrt(self.n_features_in_ * self.x_weights_**2 @ shares)

    def hotelling_t2(self, X: ArrayLike) -> np.ndarray:
        """Return each row's squared Mahalanobis distance in the space of the scores."""
        scores = self._apply_as("pls", X)
        variances = self.state_["score_squares"][0] / max(1, self.state_["n_samples"].item() - 1)
        return scores**2 @ (1 / np.where(variances > 0, variances, 1))

    def q_residuals(self, X: ArrayLike) -> np.ndarray:
        """Return each row's sum of squares that the components leave unexplained."""
        return self._apply_as("pls_residuals", X)[:, 0]

    def _apply_as(self, step: str, X: ArrayLike) -> np.ndarray:
        # All these Steps keep the same state.
        settings, state = self._fitted()
        return self._run(_core.steps.Step(step, {"targets": "numbers"} | settings).apply, state, X)


class PLS(ClassNamePrefixFeaturesOutMixin, SupervisedTransformer, _PLS):
    """Partial least squares scores, from centred and unscaled data.

    It also predicts. For a model at the end of a search, use `PLSRegressor` or `PLSClassifier`.

    Parameters
    ----------
    n_components : int
        Fewer are kept if the data's rank is less.
    targets : "auto", "classes" or "numbers"
        Classes become indicator columns. "auto" takes floats as numbers, and integers and text
        as classes.
    n_jobs : int or None

    Attributes
    ----------
    n_components_ : int
    x_weights_, x_loadings_, x_rotations_ : ndarray of shape (n_features, n_components_)
    y_loadings_ : ndarray of shape (n_targets, n_components_)
    coef_ : ndarray of shape (n_targets, n_features)
    intercept_ : ndarray of shape (n_targets,)
        The prediction is ``X @ coef_.T + intercept_``.
    vip_ : ndarray of shape (n_features,)
        Variable importance in projection. Its squares average 1.

    Examples
    --------
    >>> from sklearn.datasets import load_wine
    >>> PLS(3).fit_transform(*load_wine(return_X_y=True)).shape
    (178, 3)
    """

    _step = "pls"
    _stores: ClassVar = {"target_classes": "_classes", "flat_target": "_flat_target"}

    def __init__(
        self, n_components: int = 2, *, targets: str = "auto", n_jobs: int | None = None
    ) -> None:
        self.n_components = n_components
        self.targets = targets
        self.n_jobs = n_jobs

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return numbers or classes, whichever `fit` was given."""
        outputs = self._apply_as("pls_regressor", X)
        if self._classes is not None:
            return self._classes[outputs.argmax(axis=1)]
        return outputs[:, 0] if self._flat_target else outputs

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the R² or the accuracy of `predict`."""
        predicted = self.predict(X)
        return (r2_score if self._classes is None else accuracy_score)(
            y, predicted, sample_weight=sample_weight
        )

    def _remember(self, y: Any, targets: Targets) -> None:
        self._classes = targets.classes if self._fitted_settings["targets"] == "classes" else None
        self._flat_target = np.asarray(y).ndim == 1

    @property
    def _n_features_out(self) -> int:
        return self.n_components_


class _PLSModel(_PLS):
    def __init__(self, n_components: int = 10, *, n_jobs: int | None = None) -> None:
        self.n_components = n_components
        self.n_jobs = n_jobs


class PLSRegressor(NativeRegressor, _PLSModel):
    """PLS regression of one target or many. Parameters and attributes are those of `PLS`.

    Examples
    --------
    >>> model = PLSRegressor(1).fit([[0.0, 1.0], [1.0, 2.0], [2.0, 3.0]], [10.0, 20.0, 30.0])
    >>> model.predict([[3.0, 4.0]]).round(6).tolist()
    [40.0]
    """

    _step = "pls_regressor"


class PLSClassifier(NativeClassifier, _PLSModel):
    """PLS-DA: the class whose indicator column is predicted highest. See `PLS`.

    Examples
    --------
    >>> PLSClassifier(1).fit([[0.0], [0.2], [1.0], [1.2]], list("aabb")).predict([[0.9]]).tolist()
    ['b']
    """

    _step = "pls_classifier"

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each class's predicted indicator; with two classes, the second's less 0.5."""
        return self._decisions(X)
