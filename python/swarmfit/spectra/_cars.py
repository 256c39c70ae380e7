"""Wavelength selection."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.feature_selection import SelectorMixin

from .._step import SupervisedTransformer


class CARS(SupervisedTransformer, SelectorMixin):
    """Competitive adaptive reweighted sampling: keep the columns that PLS leans on.

    Each run fits PLS on a sample of the rows, keeps a shrinking share of the columns with the
    largest coefficients, and draws among them by weight. The run with the least RMSECV wins. CARS
    learns from ``y``, so it belongs inside a cross-validated Pipeline.

    Parameters
    ----------
    n_runs : int
    n_components : int
        PLS components. A subset's RMSECV is the least over 1 to this many.
    cv : int
        Folds, dealt out in the order of the targets. They keep the ``groups`` of `fit` whole.
    sample_fraction : float
        The share of the rows that each run fits on.
    targets : "auto", "classes" or "numbers"
        As in `PLS`.
    random_state : int, Generator, RandomState or None
        Fixed by default, so that the selection which a search scored is the one it refits.
    n_jobs : int or None

    Attributes
    ----------
    rmsecv_ : ndarray of shape (n_runs,)
        It chose the columns, so it understates the error on new rows.
    subsets_ : ndarray of bool, shape (n_runs, n_features)
    n_selected_ : ndarray of shape (n_runs,)
    best_run_ : int

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(80, 50))
    >>> CARS(random_state=0).fit(X, X[:, 7] - X[:, 30]).get_support()[[7, 30]].tolist()
    [True, True]
    """

    _step = "cars"
    _makes_folds = True
    __metadata_request__fit: ClassVar = {"groups": True}

    def __init__(
        self,
        n_runs: int = 50,
        n_components: int = 10,
        cv: int = 5,
        *,
        sample_fraction: float = 0.9,
        targets: str = "auto",
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_runs = n_runs
        self.n_components = n_components
        self.cv = cv
        self.sample_fraction = sample_fraction
        self.targets = targets
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: ArrayLike, y: ArrayLike | None = None, groups: Any = None) -> Self:
        """Choose the columns. If ``groups`` has several values, each stays in one fold."""
        self._learn(X, y, transform=False, groups=groups)
        return self

    @property
    def rmsecv_(self) -> np.ndarray:
        return self.state_["rmsecv"][0]

    @property
    def subsets_(self) -> np.ndarray:
        return self.state_["runs_survived"] > np.arange(len(self.rmsecv_))[:, np.newaxis]

    @property
    def n_selected_(self) -> np.ndarray:
        return self.subsets_.sum(axis=1)

    @property
    def best_run_(self) -> int:
        return int(self.rmsecv_.argmin())

    def _get_support_mask(self) -> np.ndarray:
        return self._fitted()[1]["runs_survived"][0] > self.best_run_
