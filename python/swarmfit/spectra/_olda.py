"""Linear discriminant projections."""

from typing import Any

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import Tags

from .._input import Targets, class_targets
from .._step import NativeTransformer


class _Discriminant(ClassNamePrefixFeaturesOutMixin, NativeTransformer):
    def __init__(
        self, n_components: int | None = None, *, ridge: float = 1e-10, n_jobs: int | None = None
    ) -> None:
        self.n_components = n_components
        self.ridge = ridge
        self.n_jobs = n_jobs

    @property
    def components_(self) -> np.ndarray:
        return self.state_["components"]

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _targets(self, y: Any) -> Targets:
        return class_targets(y)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


class OLDA(_Discriminant):
    """Project onto Foley-Sammon vectors.

    Each maximises the ratio of between-class to within-class scatter while orthogonal to the
    earlier ones. With more features than rows it separates any labels perfectly, so put `PLS`
    before it.

    Parameters
    ----------
    n_components : int or None
        It may exceed the number of classes, and is capped at the number of features. None is one
        less than the number of classes.
    ridge : float
        Added to the within-class scatter, as a share of a feature's mean scatter.
    n_jobs : int or None

    Attributes
    ----------
    components_ : ndarray of shape (n_components, n_features)
        Orthonormal rows.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> OLDA(3).fit_transform(*load_iris(return_X_y=True)).shape
    (150, 3)
    """

    _step = "olda"


class LDA(_Discriminant):
    """Project onto canonical variates, in which each class has unit variance every way.

    Distances there are Mahalanobis distances, which suits a kernel model. The parameters and
    attributes are those of `OLDA`, but the components are not orthonormal.

    Examples
    --------
    >>> from sklearn.datasets import load_iris
    >>> LDA().fit_transform(*load_iris(return_X_y=True)).shape
    (150, 2)
    """

    _step = "lda"
