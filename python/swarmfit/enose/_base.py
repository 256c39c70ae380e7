"""What the transformers of recordings share."""

from contextlib import nullcontext
from inspect import unwrap
from typing import Any, ClassVar

from sklearn.utils import Tags

from .._core.enose import Curves
from .._series import as_curves
from .._step import NativeTransformer, StatelessTransformer


class SeriesTransformer(NativeTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Takes a (recordings, time, sensors) array, or a list of (time, sensors) arrays."""

    _stores: ClassVar = {"typical_length": "_typical_length"}
    _typical_length: int | None = None
    _blas = nullcontext()
    n_jobs = None
    # Without scikit-learn's wrapper for frames, which adds a third to a small call.
    transform = unwrap(NativeTransformer.transform)
    fit_transform = unwrap(NativeTransformer.fit_transform)

    def _checked(self, X: Any, *, reset: bool) -> Curves:
        curves = as_curves(X)
        if reset:
            self.n_features_in_, self._typical_length = curves.sensors, curves.typical_length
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


class RecordingWiseTransformer(StatelessTransformer, SeriesTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Treats each recording by itself."""

    fit_transform = unwrap(StatelessTransformer.fit_transform)
