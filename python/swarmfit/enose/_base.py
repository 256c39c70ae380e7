"""What the transformers of recordings share."""

from contextlib import nullcontext
from typing import Any

from sklearn.utils import Tags

from .._core.enose import Curves
from .._series import as_curves
from .._step import NativeTransformer, StatelessTransformer


class SeriesTransformer(NativeTransformer):
    """Takes a (recordings, time, sensors) array, or a list of (time, sensors) arrays."""

    _blas = nullcontext()
    n_jobs = None

    def _checked(self, X: Any, *, reset: bool) -> Curves:
        curves = as_curves(X)
        if reset:
            self.n_features_in_ = curves.sensors
        elif curves.sensors != vars(self).get("n_features_in_", curves.sensors):
            raise ValueError(
                f"X has {curves.sensors} sensors, but {type(self).__name__} was fitted on "
                f"{self.n_features_in_}"
            )
        return curves

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags


class RecordingWiseTransformer(StatelessTransformer, SeriesTransformer):
    """Treats each recording by itself."""
