"""What the transformers of recordings share."""

from typing import Any, ClassVar, Self

from sklearn.base import TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .._core.enose import Curves
from .._learner import Storable
from .._series import Recordings, as_curves
from .._threads import thread_count


class SeriesTransformer(TransformerMixin, Storable, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Takes a (recordings, time, sensors) array, or a list of (time, sensors) arrays."""

    # The fitted attribute without which `transform` cannot work, if there is one.
    _learned: ClassVar[str | None] = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the recordings ``X`` and return the transformer."""
        self._fit(X, check=True)
        return self

    def transform(self, X: Any) -> Any:
        """Return the transformed recordings, as float64."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        curves = as_curves(X)
        if curves.sensors != vars(self).get("n_features_in_", curves.sensors):
            raise ValueError(
                f"X has {curves.sensors} sensors, but {type(self).__name__} was fitted on "
                f"{self.n_features_in_}"
            )
        return self._apply(curves, thread_count(None))

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Return what `fit` and then `transform` would, reading and checking ``X`` once."""
        return self._apply(self._fit(X, check=False), thread_count(None))

    def _fit(self, X: Any, *, check: bool) -> Curves:
        for name in [name for name in vars(self) if name[-1] == "_"]:
            delattr(self, name)
        curves = as_curves(X)
        if check:
            curves.check(thread_count(None))
        self._learn(curves)
        self.n_features_in_ = curves.sensors
        return curves

    def _learn(self, curves: Curves) -> None:
        """Set the fitted attributes."""

    def _apply(self, curves: Curves, threads: int) -> Recordings:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return self._learned is None or self._learned in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.requires_fit = self._learned is not None
        return tags
