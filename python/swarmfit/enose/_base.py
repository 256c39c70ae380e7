"""What the transformers of recordings share."""

from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from .. import _core
from .._series import Series, as_series, on_host

Recordings = np.ndarray | list[np.ndarray]


def is_series(X: Any) -> bool:
    """Whether ``X`` is meant as recordings rather than as a table."""
    if isinstance(X, list | tuple) or (getattr(X, "ndim", None) == 1):
        return len(X) > 0 and np.ndim(on_host(next(iter(X)))) == 2
    return getattr(X, "ndim", None) == 3


def recordings(values: np.ndarray, lengths: np.ndarray) -> Recordings:
    """Recordings that lie end to end, as one array if their lengths agree, or else as a list."""
    if (lengths == lengths[0]).all():
        return values.reshape(len(lengths), lengths[0], -1)
    return Series(values, lengths).split()


def as_recordings(X: Any) -> Recordings:
    """``X`` checked, and in a form whose recordings can be picked by number."""
    series = as_series(X)
    return recordings(series.values, series.lengths)


def first_rows(lengths: np.ndarray) -> np.ndarray:
    return lengths.cumsum() - lengths


def steps_within(lengths: np.ndarray) -> np.ndarray:
    """For each row, its step in its own recording."""
    return np.arange(lengths.sum()) - np.repeat(first_rows(lengths), lengths)


def resampled(values: np.ndarray, lengths: np.ndarray, steps: int) -> np.ndarray:
    """The means of ``steps`` nearly equal blocks of each recording. Short ones repeat readings."""
    edges = first_rows(lengths)[:, None] + lengths[:, None] * np.arange(steps + 1) // steps
    starts = edges[:, :-1].ravel()
    means = _core.spans.means(values, starts, np.maximum(edges[:, 1:].ravel(), starts + 1))
    return means.reshape(len(lengths), steps, -1)


class SeriesTransformer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Takes a (recordings, time, sensors) array, or a list of (time, sensors) arrays."""

    # The fitted attribute without which `transform` cannot work, if there is one.
    _learned: ClassVar[str | None] = None

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from the recordings ``X`` and return the transformer."""
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        series = as_series(X)
        self._learn(series.values, series.lengths)
        self.n_features_in_ = series.values.shape[1]
        return self

    def transform(self, X: Any) -> Any:
        """Return the transformed recordings, as float64."""
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        series = as_series(X)
        sensors = series.values.shape[1]
        if sensors != vars(self).get("n_features_in_", sensors):
            raise ValueError(
                f"X has {sensors} sensors, but {type(self).__name__} was fitted on "
                f"{self.n_features_in_}"
            )
        return self._apply(series.values, series.lengths)

    def fit_transform(self, X: Any, y: Any = None) -> Any:
        """Return what `fit` and then `transform` would, reading and checking ``X`` once."""
        series = as_series(X)
        return self.fit(series).transform(series)

    def _learn(self, values: np.ndarray, lengths: np.ndarray) -> None:
        """Set the fitted attributes. The recordings lie end to end in ``values``."""

    def _apply(self, values: np.ndarray, lengths: np.ndarray) -> Recordings:
        raise NotImplementedError

    def __sklearn_is_fitted__(self) -> bool:
        return self._learned is None or self._learned in vars(self)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        tags.requires_fit = self._learned is not None
        return tags
