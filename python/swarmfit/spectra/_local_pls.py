"""Locally weighted partial least squares."""

from .._step import NativeRegressor


class LocalPLSRegressor(NativeRegressor):
    """Predict each row by a PLS model of its nearest training rows.

    Nearness is measured in the whitened scores of a PLS on all the rows, and nearer rows weigh
    more. It suits large, varied libraries of spectra. The model holds the training rows, and each
    prediction costs one small PLS fit.

    Parameters
    ----------
    n_components : int
        Of the global scores, and the most of a local model. The predictions with a quarter of
        them (rounded up) to all of them are averaged.
    n_neighbors : int
        All the rows, if there are fewer.
    n_jobs : int or None

    Examples
    --------
    >>> X = [[0.0], [1.0], [2.0], [3.0], [4.0]]
    >>> model = LocalPLSRegressor(1, n_neighbors=2).fit(X, [2.0, 1.0, 0.0, 2.0, 4.0])
    >>> model.predict([[0.5], [3.5]]).round(3).tolist()
    [1.5, 3.0]
    """

    _step = "local_pls_regressor"

    def __init__(
        self, n_components: int = 20, *, n_neighbors: int = 200, n_jobs: int | None = None
    ) -> None:
        self.n_components = n_components
        self.n_neighbors = n_neighbors
        self.n_jobs = n_jobs
