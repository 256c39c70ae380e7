"""The face of an estimator that picks another and then answers through it."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.metaestimators import available_if
from sklearn.utils.validation import check_is_fitted

from .._learner import Learner
from .._threads import inherited_n_jobs


def _chosen_has(method: str) -> Callable[[Delegator], bool]:
    return lambda self: hasattr(self._methods_from(), method)


class Delegator(Learner):
    _stores: ClassVar = {
        name: f"{name}_" for name in ("best_estimator", "best_params", "best_score")
    }
    n_jobs: int | None
    best_estimator_: BaseEstimator

    def _prototype(self) -> Any:
        """An estimator with the methods that the chosen one will have."""
        raise NotImplementedError

    def _methods_from(self) -> Any:
        return self.best_estimator_ if "best_estimator_" in vars(self) else self._prototype()

    def _forget(self) -> None:
        """A fit that fails must not leave the old choice answering."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)

    def _chosen(self) -> BaseEstimator:
        if "best_estimator_" not in vars(self):
            check_is_fitted(self, "best_estimator_", msg="this %(name)s has no fitted model yet")
        return self.best_estimator_

    def _ask(self, method: str, *data: Any, **options: Any) -> Any:
        with inherited_n_jobs(self.n_jobs):
            return getattr(self._chosen(), method)(*data, **options)

    @available_if(_chosen_has("predict"))
    def predict(self, X: Any) -> np.ndarray:
        """Predict with ``best_estimator_``."""
        return self._ask("predict", X)

    @available_if(_chosen_has("predict_proba"))
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return the class probabilities of ``best_estimator_``."""
        return self._ask("predict_proba", X)

    @available_if(_chosen_has("predict_log_proba"))
    def predict_log_proba(self, X: Any) -> np.ndarray:
        """Return the log probabilities of ``best_estimator_``."""
        return self._ask("predict_log_proba", X)

    @available_if(_chosen_has("decision_function"))
    def decision_function(self, X: Any) -> np.ndarray:
        """Return the decision values of ``best_estimator_``."""
        return self._ask("decision_function", X)

    @available_if(_chosen_has("transform"))
    def transform(self, X: Any) -> np.ndarray:
        """Transform with ``best_estimator_``."""
        return self._ask("transform", X)

    @property
    def classes_(self) -> np.ndarray:
        return self._chosen().classes_

    @property
    def n_features_in_(self) -> int:
        return self._chosen().n_features_in_

    @property
    def feature_names_in_(self) -> np.ndarray:
        return self._chosen().feature_names_in_
