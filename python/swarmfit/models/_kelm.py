"""Kernel extreme learning machines."""

import numpy as np
from numpy.typing import ArrayLike

from .._step import NativeClassifier, NativeRegressor, WeightedStep


class _KELM(WeightedStep):
    @property
    def gamma_(self) -> float:
        return self.state_["gamma"].item()

    @property
    def C_(self) -> float:
        return self.state_["C"].item()


class KELMClassifier(NativeClassifier, _KELM):
    """Kernel ridge regression on targets of +1 and -1, one column a class.

    The exact fit holds one n x n matrix, and is refused with MemoryError if that cannot fit.

    Parameters
    ----------
    C : float
        The inverse of the ridge. Spectra often want 1e4 to 1e10.
    gamma : float, "scale" or "median"
        "scale" is ``1 / (n_features * X.var())``, as in scikit-learn. "median" is one over the
        median squared distance between training rows (at most 128 of them).
    kernel : "rbf", "linear" or "poly"
        ``exp(-gamma * |x - z|**2)``, ``x @ z`` or ``(gamma * x @ z + coef0)**degree``.
    gamma_factor : float
        Multiplies ``gamma``, so that a search can range around "scale" or "median".
    degree : int
    coef0 : float
        At least 0.
    class_weight : dict, "balanced" or None
        Multiplies ``C`` for the rows of each class.
    landmarks : int or None
        With more rows than this, the kernel is reduced (Nyström) to so many of them, evenly
        spread. All rows are still learned, in linear time and memory. None is the exact model.
    n_jobs : int or None
        Threads; None is every CPU that this process may use.

    Attributes
    ----------
    classes_ : ndarray
    gamma_ : float
        The gamma in use.
    C_ : float
        ``C``, or less if so small a ridge would be lost in the kernel's rounding error.

    Examples
    --------
    >>> model = KELMClassifier().fit([[0.0], [0.2], [1.0], [1.2]], ["tea", "tea", "rum", "rum"])
    >>> model.predict([[0.1], [1.1]]).tolist()
    ['tea', 'rum']
    """

    _step = "kelm_classifier"

    def __init__(
        self,
        C: float = 100.0,
        gamma: float | str = "scale",
        *,
        kernel: str = "rbf",
        gamma_factor: float = 1.0,
        degree: int = 3,
        coef0: float = 1.0,
        class_weight: dict | str | None = None,
        landmarks: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.gamma_factor = gamma_factor
        self.degree = degree
        self.coef0 = coef0
        self.class_weight = class_weight
        self.landmarks = landmarks
        self.n_jobs = n_jobs

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return the output for each class; with two classes, for the second alone."""
        return self._decisions(X)

    def predict_proba(self, X: ArrayLike) -> np.ndarray:
        """Return a softmax of the outputs, at a temperature fitted on leave-one-out outputs."""
        return self._apply(X, probabilities=True)


class KELMRegressor(NativeRegressor, _KELM):
    """Kernel ridge regression with ``alpha = 1 / C``, for one target or many.

    Parameters
    ----------
    C, gamma, kernel, gamma_factor, degree, coef0, landmarks, n_jobs
        As in `KELMClassifier`.
    center_targets : bool or "auto"
        Model the targets' offsets from their training mean. "auto" does so whenever gamma too
        comes from the data. With a numeric gamma or the linear kernel it leaves the published
        KELM, which equals ``KernelRidge`` and predicts 0 far from the data.

    Attributes
    ----------
    gamma_, C_ : float
        As in `KELMClassifier`.

    Examples
    --------
    >>> model = KELMRegressor(C=1e6, kernel="linear").fit([[1.0], [2.0]], [2.0, 4.0])
    >>> model.predict([[3.0]]).round(3).tolist()
    [6.0]
    """

    _step = "kelm_regressor"

    def __init__(
        self,
        C: float = 100.0,
        gamma: float | str = "scale",
        *,
        kernel: str = "rbf",
        gamma_factor: float = 1.0,
        degree: int = 3,
        coef0: float = 1.0,
        center_targets: bool | str = "auto",
        landmarks: int | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.C = C
        self.gamma = gamma
        self.kernel = kernel
        self.gamma_factor = gamma_factor
        self.degree = degree
        self.coef0 = coef0
        self.center_targets = center_targets
        self.landmarks = landmarks
        self.n_jobs = n_jobs
