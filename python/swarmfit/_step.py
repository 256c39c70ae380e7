"""scikit-learn estimators over the core's Steps."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import (
    ClassifierMixin,
    MultiOutputMixin,
    OneToOneFeatureMixin,
    RegressorMixin,
    TransformerMixin,
)
from sklearn.utils import Tags, check_consistent_length

from . import _core
from ._arguments import seed_from
from ._blas import single_threaded_blas
from ._input import (
    Targets,
    as_group_numbers,
    as_weights,
    both_targets,
    check_features,
    class_targets,
    numeric_targets,
)
from ._learner import Learner
from ._threads import thread_count

_NO_TARGETS = Targets()


class NativeStep(Learner):
    """An estimator whose parameters are the settings of the Step named ``_step``.

    What it learns is ``state_``, a dict of 2-D arrays.
    """

    _step: ClassVar[str]
    # Held during a fit. No Step calls BLAS to apply what it has learned.
    _blas: ClassVar[AbstractContextManager] = single_threaded_blas
    # Whether it cross-validates inside its fit, which then takes ``groups``.
    _makes_folds: ClassVar[bool] = False
    n_jobs: int | None

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Learn from the rows of ``X`` and return the estimator."""
        self._learn(X, y, transform=False)
        return self

    def _learn(
        self,
        X: ArrayLike,
        y: ArrayLike | None,
        *,
        transform: bool,
        weights: Any = None,
        groups: Any = None,
    ) -> Any:
        self._forget()
        table = self._checked(X, reset=True)
        targets = self._targets(y)
        if groups is not None:
            targets = targets._replace(groups=as_group_numbers(groups, len(table)))
        if weights is not None:
            table, targets = _counted_rows(table, targets, as_weights(weights, len(table)))
        settings = self._settings_for(table, targets)
        step = _core.steps.Step(self._step, settings)
        arguments = table, targets.arrays, thread_count(self.n_jobs)
        with self._blas:
            self.state_, rows = (
                step.fit_apply(*arguments) if transform else (step.fit(*arguments), None)
            )
        self._fitted_settings = settings
        self._remember(y, targets)
        return rows

    def _loaded(self) -> None:
        """A setting that is newer than the file follows its parameter."""
        if "state_" in vars(self):
            settings = self.__dict__.setdefault("_fitted_settings", {})
            for name in self._setting_names() - settings.keys():
                settings[name] = self._setting(name, getattr(self, name), _NO_TARGETS)

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """``X`` as the core takes it. Its width is recorded (``reset``) or compared."""
        return check_features(self, X, reset=reset)

    def _targets(self, y: Any) -> Targets:
        return _NO_TARGETS

    def _remember(self, y: Any, targets: Targets) -> None:
        """Keep what the outputs need to know about ``y``."""

    @classmethod
    @cache
    def _get_param_names(cls) -> list[str]:
        # scikit-learn reads the signature anew for each clone, which outlasts a small fit.
        return super()._get_param_names()

    @classmethod
    @cache
    def _setting_names(cls) -> list[str]:
        return [name for name in cls._get_param_names() if name != "n_jobs"]

    def _settings(self, targets: Targets) -> dict[str, Any]:
        return {
            name: self._setting(name, getattr(self, name), targets)
            for name in self._setting_names()
        }

    def _settings_for(self, table: np.ndarray, targets: Targets) -> dict[str, Any]:
        """The settings of a plain fit, which may also depend on the type of its input."""
        return self._settings(targets)

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        """A parameter's value as the core takes it."""
        return value

    def _reads_headings(self) -> bool:
        """Whether a DataFrame's headings change the result. A search in the core sees none."""
        return False

    def _fitted(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        self._require_fitted()
        return self._fitted_settings, self.state_

    def _apply(self, X: ArrayLike, *, probabilities: bool = False) -> np.ndarray:
        settings, state = self._fitted()
        step = _core.steps.Step(self._step, settings)
        return self._run(step.probabilities if probabilities else step.apply, state, X)

    def _run(self, work: Callable, state: dict[str, np.ndarray], X: ArrayLike) -> np.ndarray:
        return work(state, self._checked(X, reset=False), thread_count(self.n_jobs))


class WeightedStep(NativeStep):
    def fit(
        self, X: ArrayLike, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learn from the rows of ``X`` and return the estimator. A weight of 0 leaves a row out."""
        self._learn(X, y, transform=False, weights=sample_weight)
        return self


def _counted_rows(
    table: np.ndarray, targets: Targets, weights: np.ndarray
) -> tuple[np.ndarray, Targets]:
    """The rows whose weight is not 0, and their targets with the weights."""
    targets = targets._replace(weights=weights)
    if weights.all():
        return table, targets
    # Checked whole, so that an error names the user's row.
    check_consistent_length(*(values for values in targets.arrays if len(values)))
    _core.steps.require_finite(table, "X")
    _core.steps.require_finite(targets.numbers, "y")
    kept = np.flatnonzero(weights)
    return table[kept], targets.take(kept)


class NativeTransformer(TransformerMixin, NativeStep):
    def transform(self, X: ArrayLike) -> np.ndarray:
        """Return the transformed rows of ``X``, as float64."""
        return self._apply(X)

    def fit_transform(
        self, X: ArrayLike, y: ArrayLike | None = None, **fit_params: Any
    ) -> np.ndarray:
        """Return what `fit` and then `transform` would, reading and checking ``X`` once."""
        if fit_params:
            return self.fit(X, y, **fit_params)._apply(X)
        return self._learn(X, y, transform=True)


class ColumnKeepingTransformer(OneToOneFeatureMixin, NativeTransformer):
    _blas = nullcontext()


class StatelessTransformer(NativeTransformer):
    """Learns nothing, so it also works unfitted."""

    def fit_transform(
        self, X: ArrayLike, y: ArrayLike | None = None, **fit_params: Any
    ) -> np.ndarray:
        """Return what `fit` and then `transform` would, in one pass over ``X``."""
        if fit_params:
            return super().fit_transform(X, y, **fit_params)
        table = self._checked(X, reset=True)
        self._fitted_settings, self.state_ = self._fitted()
        step = _core.steps.Step(self._step, self._fitted_settings)
        return step.apply(self.state_, table, thread_count(self.n_jobs))

    def _fitted(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        return self._settings(_NO_TARGETS), {}

    def __sklearn_is_fitted__(self) -> bool:
        return True

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


class RowWiseTransformer(StatelessTransformer, ColumnKeepingTransformer):
    """Treats each row by itself."""


class SupervisedTransformer(NativeTransformer):
    """Learns from classes or from numbers, as its parameter ``targets`` says."""

    targets: str

    def _targets(self, y: Any) -> Targets:
        return both_targets(y, classes=self.targets == "classes", numbers=self.targets == "numbers")

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        if name == "random_state":
            return seed_from(value) % 2**53
        if name != "targets" or value != "auto":
            return value
        rows, classes = len(targets.labels), len(targets.classes)
        if targets.floats or not rows:
            return "numbers"
        if targets.numbers.size and rows > 20 and classes > rows / 2:
            raise ValueError(
                f"y holds {classes} different integers in {rows} rows, which could be classes or "
                "measurements: set targets='classes' or targets='numbers'"
            )
        return "classes"

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class NativeClassifier(ClassifierMixin, NativeStep):
    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the class of each row of ``X``."""
        winners = self._apply(X).argmax(axis=1)
        return self.classes_[winners]

    def _decisions(self, X: ArrayLike) -> np.ndarray:
        scores = self._apply(X)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def _targets(self, y: Any) -> Targets:
        return class_targets(y)

    def _remember(self, y: Any, targets: Targets) -> None:
        self.classes_ = targets.classes

    def _setting(self, name: str, value: Any, targets: Targets) -> Any:
        if name != "class_weight" or not isinstance(value, Mapping):
            return value
        classes = targets.classes.tolist()
        # A fold may lack a class, so an extra key is a slip only while a class has no weight.
        if (unknown := [key for key in value if key not in classes]) and set(classes) - set(value):
            raise ValueError(f"class_weight names {unknown}, but the classes are {classes}")
        return [value.get(label, 1.0) for label in classes]


class NativeRegressor(MultiOutputMixin, RegressorMixin, NativeStep):
    _stores: ClassVar = {"flat_target": "_flat_target"}

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the prediction for each row of ``X``, shaped like the ``y`` given to `fit`."""
        predictions = self._apply(X)
        return predictions[:, 0] if self._flat_target else predictions

    def _targets(self, y: Any) -> Targets:
        return numeric_targets(y)

    def _remember(self, y: Any, targets: Targets) -> None:
        self._flat_target = np.asarray(y).ndim == 1
