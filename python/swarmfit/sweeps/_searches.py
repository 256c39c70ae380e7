"""A model search on a data set, as a problem of a sweep."""

from typing import Any

import sklearn
from scipy.optimize import OptimizeResult
from sklearn.base import clone
from sklearn.utils import indexable

from ..search import SwarmSearchCV, parameter_spaces
from ._budget import Budget
from ._identity import describe
from ._methods import Variant
from ._problems import BaseProblem, run_arguments

# The sweep sets these for each run, or they leave its result as it is.
_NOT_THE_PROBLEM = {"method", "population", "options", "max_evals", "max_time", "n_jobs"}
_NOT_THE_PROBLEM |= {"random_state", "refit", "progress"}


class SearchProblem(BaseProblem):
    """A model search on a data set, for `sweep`.

    A row's ``score`` is the search's ``best_score_``, ``fun`` is minus that, and ``x`` holds the
    best parameters. The score chose its winner, so it compares optimisers but flatters the model.

    Parameters
    ----------
    search : SwarmSearchCV
        The estimator, space, folds and scorer. The sweep sets the method, its options, the budget
        and ``random_state``, and refits nothing.
    X, y, groups
        As for `SwarmSearchCV.fit`.
    name : str, optional
        The label in the table. The default is the estimator's class.
    version : str or int, optional
        Needed for a store if the search holds code from outside swarmfit and scikit-learn.

    Examples
    --------
    >>> import swarmfit as sf
    >>> from sklearn.datasets import load_iris
    >>> search = sf.SwarmSearchCV(sf.KELMClassifier(), {"C": sf.Real(1, 1e4, log=True)})
    >>> iris = sf.SearchProblem(search, *load_iris(return_X_y=True), name="iris")
    >>> bool(sf.sweep(iris, ["pso", "random"], 2, max_evals=20)["score"].min() > 0.9)
    True
    """

    scored = True

    def __init__(
        self,
        search: SwarmSearchCV,
        X: Any,
        y: Any = None,
        groups: Any = None,
        *,
        name: str | None = None,
        version: str | int | None = None,
    ) -> None:
        if not isinstance(search, SwarmSearchCV):
            raise ValueError(f"search must be a SwarmSearchCV, got {search!r}")
        self.name = type(search.estimator).__name__ if name is None else str(name)
        self._given_name = None if name is None else self.name
        self.version = None if version is None else str(version)
        self.search = search
        self.data = indexable(X, y, groups)

    @property
    def dim(self) -> int:
        return max(
            len(each.names) for each in parameter_spaces(self.search.estimator, self.search.space)
        )

    def _check(self, budget: Budget) -> None:
        if budget.target is not None:
            raise ValueError(f"target does not apply to the model search {self.name!r}")

    def _versions(self) -> dict[str, str]:
        return {"scikit-learn": sklearn.__version__}

    def _solve(self, variant: Variant, seed: int, budget: Budget, n_jobs: Any) -> OptimizeResult:
        if variant.owns_loop:
            raise ValueError(f"a model search needs ask and tell, which {variant.label} lacks")
        search = clone(self.search).set_params(
            random_state=seed, refit=False, progress=False, **run_arguments(variant, budget, n_jobs)
        )
        search.fit(*self.data)
        return OptimizeResult(
            x=search.best_params_,
            fun=-search.best_score_,
            nfev=search.n_evals_,
            history=-search.history_,
            history_nfev=search.history_n_evals_,
        )

    def _identity(self) -> dict[str, Any]:
        owner = f"sf.SearchProblem for {self.name!r}"
        settings = self.search.get_params(deep=False)
        settings = {key: settings[key] for key in sorted(settings.keys() - _NOT_THE_PROBLEM)}
        return {
            "search": describe([type(self.search), settings], self.version, owner),
            "data": describe(self.data, self.version, owner),
            # Code of the user's is known by the name and version that it is given.
            "version": self.version and [self._given_name, self.version],
        }
