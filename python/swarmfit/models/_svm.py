"""Support vector classification."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.metaestimators import available_if

from .._input import Targets
from .._step import NativeClassifier, WeightedStep


class SVMClassifier(NativeClassifier, WeightedStep):
    """A support vector machine for each pair of classes, which vote.

    Parameters
    ----------
    C : float
    kernel : "rbf", "linear" or "poly"
    gamma, gamma_factor, degree, coef0, class_weight, n_jobs
        As in `KELMClassifier`.
    probability : bool
        Calibrate each pair on 5-fold decisions. The most probable class is then the prediction.
    tol : float
        The violation of the optimality conditions at which the solver stops.
    max_iter : int
        The most solver steps for a pair of classes.

    Attributes
    ----------
    classes_ : ndarray
    support_ : ndarray of int
        The support vectors' rows in the training data, class after class.
    n_iter_ : ndarray of int
        Solver steps for each pair.
    coef_ : ndarray of shape (n_pairs, n_features)
        With a linear kernel, the weights of each pair, signed as in scikit-learn.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> SVMClassifier().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    True
    """

    _step = "svm_classifier"

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        gamma: float | str = "scale",
        probability: bool = False,
        *,
        gamma_factor: float = 1.0,
        degree: int = 3,
        coef0: float = 0.0,
        class_weight: dict | str | None = None,
        tol: float = 1e-3,
        max_iter: int = 10_000_000,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.gamma = gamma
        self.probability = probability
        self.gamma_factor = gamma_factor
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.tol = tol
        self.max_iter = max_iter
        self.n_jobs = n_jobs

    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of ``X``. A weight multiplies its row's ``C``; 0 leaves it out."""
        self._learn(X, y, transform=False, weights=sample_weight)
        if (weights := np.asarray(sample_weight)).ndim:
            # The core numbered the rows that it was given.
            rows = self.state_["support_rows"]
            rows[:] = np.flatnonzero(weights)[rows.astype(np.intp)]
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return each class's votes plus a confidence below 1/3; with two classes, the margin.

        With ``probability=True`` these are the probabilities; with two, the second's less 0.5.
        """
        return self._decisions(X)

    @available_if(lambda self: self.probability)
    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return class probabilities. It needs ``probability=True``."""
        return self._apply(X, probabilities=True)

    @property
    def support_(self) -> np.ndarray:
        used = self.state_["dual_coef"].any(axis=0)
        return self.state_["support_rows"][0, used].astype(np.intp)

    @property
    def n_iter_(self) -> np.ndarray:
        return self.state_["steps"][0].astype(np.intp)

    @property
    def coef_(self) -> np.ndarray:
        if "normals" not in self.state_:
            raise AttributeError("only a linear kernel has coef_")
        return self.state_["normals"] * (-1 if len(self.classes_) == 2 else 1)

    def _remember(self, y: Any, targets: Targets) -> None:
        super()._remember(y, targets)
        if self.n_iter_.max() >= self.max_iter:
            message = f"the SVM stopped at max_iter={self.max_iter}: scale X or lower C"
            warnings.warn(message, ConvergenceWarning, stacklevel=3)
