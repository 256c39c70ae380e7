"""Authentication of one class by data-driven SIMCA."""

from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import OutlierMixin

from .._arguments import whole_number
from .._core import steps
from .._input import as_group_numbers, check_features
from .._learner import Learner
from .._pipelines import last_step
from ..validation import make_folds
from ._limits import checked_alpha, limit_of
from ._pca import FEWEST_SAMPLES, Subspace, held_out_distances, least_distances, usual_components

_FOLDS = 10
# The chance that a set without outliers loses a row.
_OUTLIER_RISK = 0.01


class SIMCA(OutlierMixin, Learner):
    """Accept samples of the one class that it learned, and reject all others.

    This is data-driven soft independent modelling of class analogy (DD-SIMCA; Pomerantsev and
    Rodionova). A sample's T² and Q from a PCA are each scaled to a chi-squared variable, and added.
    The scales and the limit come from cross-validation, as a row's own PCA understates its Q.

    Parameters
    ----------
    n_components : int or "auto"
        "auto" is a quarter of the samples or of the columns, whichever is less, and at most 40.
    alpha : float
        The share of genuine new samples that may be rejected.
    keep_outliers : bool
        Learn even the rows that lie far from all the others, which would widen the class.

    Attributes
    ----------
    n_components_ : int
    outliers_ : ndarray of int
        The rows that were not learned.
    state_ : dict
        "center", "loadings" (a row a component), "spread" (the standard deviation of each score),
        and the "weights" of T² and Q in the squared distance.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> X, _ = load_iris(return_X_y=True)
    >>> SIMCA().fit(X[:45]).predict(X[48:52]).tolist()
    [1, 1, -1, -1]
    """

    _stores: ClassVar = {"outliers": "outliers_"}
    offset_ = -1.0
    outliers_: np.ndarray

    def __init__(
        self, n_components: int | str = "auto", alpha: float = 0.05, *, keep_outliers: bool = False
    ) -> None:
        self.n_components = n_components
        self.alpha = alpha
        self.keep_outliers = keep_outliers

    def fit(self, X: ArrayLike, y: Any = None, groups: ArrayLike | None = None) -> Self:
        """Learn from genuine samples; ``y`` is ignored. Give replicate scans one of ``groups``."""
        self._forget()
        alpha = checked_alpha(self.alpha)
        rows = self._checked(X, reset=True)
        units = np.arange(len(rows)) if groups is None else as_group_numbers(groups, len(rows))
        if (count := len(np.unique(units))) < FEWEST_SAMPLES:
            raise ValueError(
                f"SIMCA needs at least {FEWEST_SAMPLES} genuine samples, got {count} sample(s)"
                + f" in {len(rows)} rows" * (count < len(rows))
            )
        components, held_out = self._cross_validated(rows, units)
        risk = _OUTLIER_RISK / held_out.size
        far = np.maximum(
            [limit_of(each, count, risk) for each in held_out.T], least_distances(rows)
        )
        kept = (held_out <= far).all(axis=1) | bool(self.keep_outliers)
        self.outliers_ = np.flatnonzero(~kept)
        if not kept.all():
            rows, units = rows[kept], units[kept]
            components, held_out = self._cross_validated(rows, units)

        # A multiple of a chi-squared variable has a variance of twice that multiple times its mean.
        squares = held_out**2
        scales = squares.var(axis=0) / np.maximum(2 * squares.mean(axis=0), np.finfo(float).tiny)
        weights = 1 / np.maximum(scales, least_distances(rows) ** 2)
        limit = max(1, limit_of(np.sqrt(squares @ weights), len(np.unique(units)), alpha))
        arrays = vars(Subspace.of(rows, components)) | {"weights": weights / limit**2}
        self.state_ = {name: np.atleast_2d(array) for name, array in arrays.items()}
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return 1 for each row that is accepted as genuine, and -1 for each other."""
        return np.where(self.decision_function(X) >= 0, 1, -1)

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """Return 1 less each row's distance from the class: negative if it is rejected."""
        return self.score_samples(X) - self.offset_

    def score_samples(self, X: ArrayLike) -> np.ndarray:
        """Return minus each row's distance from the class, where the limit is 1."""
        return -np.sqrt(self.distance_parts(X).sum(axis=1))

    def distance_parts(self, X: ArrayLike) -> np.ndarray:
        """Return each row's weighted T² and Q, as two columns. It is accepted up to a sum of 1."""
        self._require_fitted()
        state = self.state_
        subspace = Subspace(state["center"][0], state["loadings"], state["spread"][0])
        with np.errstate(over="ignore"):
            return subspace.distances(self._checked(X, reset=False)) ** 2 * state["weights"]

    @property
    def n_components_(self) -> int:
        self._require_fitted()
        return len(self.state_["loadings"])

    def _checked(self, X: Any, *, reset: bool) -> np.ndarray:
        rows = np.asarray(check_features(self, X, reset=reset), float)
        steps.require_finite(rows, "X")
        return rows

    def _cross_validated(self, rows: np.ndarray, units: np.ndarray) -> tuple[int, np.ndarray]:
        """The number of components, and each row's `held_out_distances` with it."""
        folds = make_folds(np.zeros(len(rows)), True, units, _FOLDS, 0)
        if isinstance(self.n_components, str) and self.n_components == "auto":
            components = usual_components(len(np.unique(units)), rows.shape[1])
        else:
            components = whole_number("n_components", self.n_components, least=1)
            if components > (most := min(rows.shape[1], *(len(train) - 1 for train, _ in folds))):
                raise ValueError(
                    f"n_components is {components}, but cross-validation of {len(rows)} rows of "
                    f"{rows.shape[1]} feature(s) allows at most {most}"
                )
        return components, held_out_distances(rows, components, folds)


def simca_in(model: Any) -> SIMCA | None:
    """The SIMCA that ``model`` is, or ends in."""
    return last if isinstance(last := last_step(model), SIMCA) else None
