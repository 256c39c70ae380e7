"""What every estimator is: a kind, its settings and named arrays."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

State = dict[str, np.ndarray]


class Learner(BaseEstimator):
    """What it learns is ``state_``, which it uses with the settings that it was fitted with.

    It also states what a model file keeps of it, beside its parameters.
    """

    # Raised when what is stored changes its meaning; saving/ must then convert the older files.
    _version: ClassVar[int] = 1
    # Each name in the file and its attribute, which is free to change. A subclass adds its own.
    _stores: ClassVar[dict[str, str]] = {
        "width": "n_features_in_",
        "column_names": "feature_names_in_",
        "column_numbers": "_column_numbers",
        "classes": "classes_",
        "output": "_sklearn_output_config",
        "settings": "_fitted_settings",
        "arrays": "state_",
    }
    # The attributes that are left out, because `_loaded` makes them again.
    _derived: ClassVar[tuple[str, ...]] = ()
    _fitted_settings: dict[str, Any]
    state_: State

    def _for_file(self) -> Self:
        """The estimator, or a copy without arrays that `_loaded` can make again."""
        return self

    def _missing_bytes(self) -> int:
        """The size of those arrays, so that a forged file cannot ask for any amount."""
        return 0

    def _loaded(self) -> None:
        """Finish an estimator that was read from a file."""

    def __sklearn_is_fitted__(self) -> bool:
        return "state_" in vars(self)

    def _forget(self) -> None:
        """A fit that fails must not leave the old model answering for the new columns."""
        self.__dict__.pop("state_", None)

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"this {type(self).__name__} is not fitted yet: call fit first")


def learned_array(name: str) -> Any:
    """An attribute that is the array ``name`` of ``state_``."""

    def read(self: Learner) -> np.ndarray:
        self._require_fitted()
        if name not in self.state_:
            raise AttributeError(f"this {type(self).__name__} has no {name}_")
        return self.state_[name]

    def write(self: Learner, array: np.ndarray) -> None:
        self.state_ = vars(self).get("state_", {}) | {name: array}

    return property(read, write)


def learned_row(name: str) -> Any:
    """The same for an array that the core keeps as one row."""
    array = learned_array(name)
    return property(
        lambda self: array.fget(self)[0], lambda self, row: array.fset(self, np.atleast_2d(row))
    )
